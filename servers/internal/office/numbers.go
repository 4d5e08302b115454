package office

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A numberFormat is as much of a cell's format as changes what its number means. Rounding is
// left out, so that the value is exact.
type numberFormat struct {
	date, clock bool
	elapsed     bool // hours go on past 24
	percent     bool
	digits      int // the width that zeros fill, as in a postcode

	unit, negativeUnit string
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

// customFormat reads a format code such as "dd/mm/yyyy". Its second section, if any, is for negative numbers.
func customFormat(code string) (numberFormat, error) {
	if utf8.RuneCountInString(code) > maxFormat {
		return numberFormat{}, errLargeFormat
	}
	f, rest := formatSection(code)
	if negative, _ := formatSection(rest); negative.unit != "" {
		f.negativeUnit = negative.unit
	}
	return f, nil
}

// formatSection reads a code up to its first semicolon, and returns what follows that.
func formatSection(code string) (f numberFormat, others string) {
	var bare, unit, currency strings.Builder
	var conditional, amongDigits, afterDigits bool
	for code != "" && code[0] != ';' {
		first, size := utf8.DecodeRuneInString(code)
		rest, literal := code[size:], ""
		_, next := utf8.DecodeRuneInString(rest)
		switch {
		case first == '"':
			literal, rest, _ = strings.Cut(rest, `"`)
		case first == '[': // a colour, a condition, [h], or a currency and its language as in [$€-407]
			var inside string
			inside, rest, _ = strings.Cut(rest, "]")
			f.elapsed = f.elapsed || inside != "" && strings.Trim(inside, "hmsHMS") == ""
			conditional = conditional || strings.ContainsAny(inside, "<=>")
			if named, ok := strings.CutPrefix(inside, "$"); ok {
				literal, _, _ = strings.Cut(named, "-")
			}
		case first == '\\':
			literal, rest = rest[:next], rest[next:]
		case first == '_' || first == '*':
			rest = rest[next:]
		case isCurrencySign(first):
			literal = string(first)
		default:
			amongDigits = amongDigits || afterDigits && strings.ContainsRune(digitPlaces, first)
			bare.WriteRune(first)
		}
		unit.WriteString(literal)
		if first == '[' || strings.ContainsFunc(literal, isCurrencySign) {
			currency.WriteString(literal)
		}
		afterDigits = afterDigits || literal != "" && strings.ContainsAny(bare.String(), digitPlaces)
		code = rest
	}
	letters := strings.ReplaceAll(strings.ToLower(bare.String()), "general", "")
	// A format that shows 12000 as 12K, or as 1.2万, has a unit that is not the stored number's.
	if inThousands := strings.HasSuffix(strings.TrimRight(letters, " )"), ","); inThousands || amongDigits || conditional {
		f.unit = currency.String()
	} else {
		f.unit = unit.String()
	}
	f.unit = strings.Trim(f.unit, " \u00a0()-+")
	f.clock = f.elapsed || strings.ContainsAny(letters, "hs")
	f.date = strings.ContainsAny(letters, "yd") || !f.clock && strings.Contains(letters, "m")
	f.percent = strings.Contains(letters, "%")
	if strings.Trim(letters, "0") == "" && !amongDigits {
		f.digits = len(letters)
	}
	return f, strings.TrimPrefix(code, ";")
}

// digitPlaces stand for digits in a format code.
const digitPlaces = "0#?"

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// lastDay is 31 December 9999, as Excel counts days.
const lastDay = 2958465

// cell is number for one that is stored as text.
func (f numberFormat) cell(stored string, from1904 bool) Cell {
	n, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil {
		return Cell{Text: stored}
	}
	return f.number(n, from1904)
}

// number writes a cell's number as what it stands for: a date in ISO form, or a plain decimal.
func (f numberFormat) number(n float64, from1904 bool) Cell {
	switch {
	case (f.date || f.clock) && n >= 0 && n <= lastDay:
		return Cell{Text: f.moment(n, from1904)}
	case f.date || f.clock:
		return Cell{Text: decimal(n), Number: true}
	case f.percent:
		return Cell{Text: decimal(n*100) + "%"}
	case n < 0:
		return Cell{decimal(n), true, cmp.Or(f.negativeUnit, f.unit)}
	case n == math.Trunc(n):
		text := decimal(n)
		return Cell{strings.Repeat("0", max(0, f.digits-len(text))) + text, true, f.unit}
	}
	return Cell{decimal(n), true, f.unit}
}

// decimal keeps the 15 digits that Excel does, which hides 0.1+0.2's tail.
func decimal(n float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func (f numberFormat) moment(days float64, from1904 bool) string {
	seconds := int64(math.Round(days * 86400))
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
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
