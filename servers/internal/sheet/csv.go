package sheet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"mcptray/internal/base/charset"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

func notASheet() error {
	return health.Invalid(text.T("It is not a CSV, .xlsx, .xls or .ods file."),
		text.T("Save it from your spreadsheet program as one of those."))
}

// findInText tries each separator, and keeps the one that gives the best header.
func (r *reader) findInText(_ context.Context, file []byte) (best header, err error) {
	if bytes.HasPrefix(file, []byte("%PDF-")) {
		return best, notASheet()
	}
	if file, err = r.decode(file); err != nil {
		return best, err
	}
	switch {
	case bytes.IndexByte(file, 0) >= 0:
		return best, notASheet()
	case bytes.HasPrefix(bytes.TrimSpace(file), []byte("<")):
		return r.findInPage(file)
	case bytes.IndexByte(file, '\n') < 0: // Excel's "CSV (Macintosh)"
		file = bytes.ReplaceAll(file, []byte("\r"), []byte("\n"))
	}
	size := min(bytes.Count(file, []byte("\n")), maxRows)
	for _, separator := range ",;\t|" {
		rows := func(visit visitor) error { return records(file, separator, visit) }
		h, fault := r.findHeader(grid{separated: true, size: size, rows: rows})
		err = cmp.Or(err, fault)
		if h.beats(best) {
			best = h
		}
	}
	if best.row == 0 {
		return best, cmp.Or(err, noTable())
	}
	return best, nil
}

func (r *reader) findInPage(file []byte) (header, error) {
	h, err := r.findHeader(grid{rows: func(visit visitor) error { return htmlRows(file, visit) }})
	if err == nil && h.words < 3 && h.known == 0 {
		err = health.Invalid(text.T("It is a web page, such as one for signing in, and not a sheet."),
			text.T("Give a CSV or .xlsx file, or a link that downloads one."))
	}
	return h, err
}

// decode gives a file as UTF-8. Excel's plain CSV is in the encoding of the computer that saved it.
func (r *reader) decode(file []byte) ([]byte, error) {
	var c charset.Charset
	isUTF8 := utf8.Valid(file)
	if !isUTF8 && !charset.Marked(file).Known() {
		c = charset.Named(r.given(encodingSetting.Key))
		if !c.Known() {
			c = charset.Guess(bytes.NewReader(file), charset.WesternOrChinese)
		}
		r.offer(encodingSetting, c.Name, "")
		if !c.Known() {
			return nil, r.undecided(encodingSetting.Key, text.T("It does not say which language its letters are saved in."))
		}
	}
	file, c = charset.Decode(file, c)
	if c.IsUTF8() && !isUTF8 {
		file = bytes.ToValidUTF8(file, []byte("\uFFFD"))
	}
	return file, nil
}

// records numbers rows as a spreadsheet does, where a cell may hold several lines.
func records(file []byte, separator rune, visit visitor) error {
	open := func(data []byte) *csv.Reader {
		in := csv.NewReader(bytes.NewReader(data))
		in.Comma, in.FieldsPerRecord, in.ReuseRecord, in.TrimLeadingSpace = separator, -1, true, separator != '\t'
		return in
	}
	in := open(file)
	in.LazyQuotes = true // for 12" and the like
	for inner := 0; ; {
		start := in.InputOffset()
		cells, err := in.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := in.FieldPos(0)
		number, raw := line-inner, bytes.Trim(file[start:in.InputOffset()], "\r\n")
		if breaks := bytes.Count(raw, []byte("\n")); breaks > 0 {
			if _, err := open(raw).Read(); err != nil { // a stray quote has swallowed the rows after it
				return health.Invalid(text.T("Row %d has a quotation mark that is never closed.", number),
					text.T("Remove it, or save the file again from your spreadsheet program."))
			}
			inner += breaks
		}
		if slices.ContainsFunc(cells, isFilled) {
			if err := visit(number, cells); err != nil {
				return err
			}
		}
	}
}
