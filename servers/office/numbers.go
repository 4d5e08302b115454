package office

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"
)

// A numberFormat is as much of a cell's format as changes what its number means. Currency signs
// and rounding are left out, so that the value is exact.
type numberFormat struct {
	date, clock bool
	elapsed     bool // hours go on past 24
	percent     bool
	digits      int // the width that zeros fill, as in a postcode
}

// builtinFormat gives the format that a workbook names by number alone (ECMA-376, 18.8.30).
func builtinFormat(id int) numberFormat {
	between := func(low, high int) bool { return low <= id && id <= high }
	return numberFormat{
		percent: between(9, 10), elapsed: id == 46,
		date:  between(14, 17) || id == 22 || between(27, 31) || id == 36 || between(50, 54) || between(57, 58),
		clock: between(18, 22) || between(32, 35) || between(45, 47) || between(55, 56),
	}
}

// customFormat reads a format code such as "dd/mm/yyyy", without its quoted text and colours.
func customFormat(code string) numberFormat {
	var f numberFormat
	var bare strings.Builder
	for code = strings.ToLower(code); code != "" && code[0] != ';'; {
		first, rest := code[0], code[1:]
		switch first {
		case '"':
			_, rest, _ = strings.Cut(rest, `"`)
		case '[':
			var inside string
			inside, rest, _ = strings.Cut(rest, "]")
			f.elapsed = f.elapsed || inside != "" && strings.Trim(inside, "hms") == ""
		case '\\', '_', '*':
			rest = rest[min(1, len(rest)):]
		default:
			bare.WriteByte(first)
		}
		code = rest
	}
	letters := strings.ReplaceAll(bare.String(), "general", "")
	f.clock = f.elapsed || strings.ContainsAny(letters, "hs")
	f.date = strings.ContainsAny(letters, "yd") || !f.clock && strings.Contains(letters, "m")
	f.percent = strings.Contains(letters, "%")
	if strings.Trim(letters, "0") == "" {
		f.digits = len(letters)
	}
	return f
}

func (a archive) numberFormats(ctx context.Context, part string) ([]numberFormat, error) {
	if a[part] == nil {
		return nil, nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	styles, err := decode[struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}](ctx, a, part)
	custom := map[int]numberFormat{}
	for _, f := range styles.Custom {
		custom[f.ID] = customFormat(f.Code)
	}
	formats := make([]numberFormat, len(styles.Cells))
	for i, cell := range styles.Cells {
		var ok bool
		if formats[i], ok = custom[cell.ID]; !ok {
			formats[i] = builtinFormat(cell.ID)
		}
	}
	return formats, err
}

// lastDay is 31 December 9999, as Excel counts days.
const lastDay = 2958465

// number writes a cell's number as what it stands for: a date in ISO form, or a plain decimal.
func (b *workbook) number(stored, style string) string {
	n, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	var f numberFormat
	if i, _ := strconv.Atoi(style); i >= 0 && i < len(b.formats) {
		f = b.formats[i]
	}
	switch {
	case (f.date || f.clock) && n >= 0 && n <= lastDay:
		return b.moment(n, f)
	case f.percent:
		return decimal(n*100) + "%"
	case n >= 0 && n == math.Trunc(n):
		text := decimal(n)
		return strings.Repeat("0", max(0, f.digits-len(text))) + text
	}
	return decimal(n)
}

// decimal keeps the 15 digits that Excel does, which hides 0.1+0.2's tail.
func decimal(n float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func (b *workbook) moment(days float64, f numberFormat) string {
	seconds := int64(math.Round(days * 86400))
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if b.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 { // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	t := time.Unix(epoch.Unix()+seconds, 0).UTC()
	switch {
	case f.elapsed:
		return strconv.FormatInt(seconds/3600, 10) + t.Format(":04:05")
	case !f.date:
		return t.Format(time.TimeOnly)
	case f.clock:
		return t.Format(time.DateTime)
	}
	return t.Format(time.DateOnly)
}
