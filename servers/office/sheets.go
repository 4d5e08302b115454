package office

import (
	"context"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const maxColumns = 16384 // Excel's own limit

// A Workbook is an Excel file.
type Workbook struct {
	Sheets []Sheet

	archive  archive
	strings  []string
	formats  []numberFormat // by a cell's style
	from1904 bool
}

// A Sheet is one of a workbook's sheets of cells.
type Sheet struct {
	Name   string
	Hidden bool

	part string
}

// A Cell is a value as text. A date is in ISO form.
type Cell struct {
	Text   string
	Number bool   // Text is a plain decimal, whatever the user's language
	Unit   string // what a number's format writes beside it, such as a currency sign
}

// OpenWorkbook opens the Excel file in r.
func OpenWorkbook(ctx context.Context, r io.ReaderAt, size int64) (*Workbook, error) {
	a, main, err := open(ctx, r, size)
	if err == nil && !strings.HasPrefix(main, "xl/") {
		err = ErrNotOffice
	}
	if err != nil {
		return nil, err
	}
	return a.workbook(ctx, main)
}

func (a archive) workbook(ctx context.Context, main string) (*Workbook, error) {
	index, err := decode[struct {
		Options reference   `xml:"workbookPr"`
		Sheets  []reference `xml:"sheets>sheet"`
	}](ctx, a, main)
	if err != nil {
		return nil, err
	}
	if len(index.Sheets) == 0 {
		return nil, errors.New("it has no sheets")
	}
	links, err := a.links(ctx, main)
	if err != nil {
		return nil, err
	}
	book := &Workbook{archive: a}
	for _, sheet := range index.Sheets {
		if link, state := links.follow(sheet), sheet.get("state"); link.Kind == "worksheet" { // a chart has no cells
			book.Sheets = append(book.Sheets, Sheet{Name: sheet.get("name"), Hidden: state != "" && state != "visible", part: link.Target})
		}
	}
	book.from1904, _ = strconv.ParseBool(index.Options.get("date1904"))
	if book.strings, err = a.sharedStrings(ctx, links.first("sharedStrings")); err != nil {
		return nil, err
	}
	book.formats, err = a.numberFormats(ctx, links.first("styles"))
	return book, err
}

// Rows gives visit each row that is not empty, and its number. It reuses cells, and stops at visit's first error.
func (b *Workbook) Rows(ctx context.Context, sheet Sheet, visit func(number int, cells []Cell) error) error {
	return b.archive.tokens(ctx, sheet.part, phonetic, (&rowReader{book: b, emit: visit}).take)
}

// writeWorkbook writes each sheet as CSV under its name, without its empty rows.
func (a archive) writeWorkbook(ctx context.Context, w io.Writer, main string) error {
	book, err := a.workbook(ctx, main)
	if err != nil {
		return err
	}
	for _, sheet := range book.Sheets {
		note := ""
		if sheet.Hidden {
			note = ", hidden"
		}
		if _, err := fmt.Fprintf(w, "[Sheet %q%s]\n", sheet.Name, note); err != nil {
			return err
		}
		table := csv.NewWriter(w)
		err := book.Rows(ctx, sheet, func(_ int, cells []Cell) error {
			row := make([]string, len(cells))
			for i, cell := range cells {
				row[i] = cell.Text
			}
			return table.Write(row)
		})
		if table.Flush(); err != nil || table.Error() != nil {
			return errors.Join(err, table.Error())
		}
	}
	return nil
}

var phonetic = map[string]bool{"rPh": true}

func (a archive) sharedStrings(ctx context.Context, part string) (all []string, err error) {
	if a[part] == nil {
		return nil, nil
	}
	var text []byte
	inText := false
	err = a.tokens(ctx, part, phonetic, func(token xml.Token) error {
		switch t := token.(type) {
		case xml.StartElement:
			inText = t.Name.Local == "t"
		case xml.CharData:
			if inText {
				text = append(text, t...)
			}
		case xml.EndElement:
			if inText = false; t.Name.Local == "si" {
				all, text = append(all, unescape(string(text))), text[:0]
			}
		}
		return nil
	})
	return all, err
}

// unescape undoes the _x000D_ in which Excel writes what XML cannot hold.
func unescape(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "_x")
		if !found {
			return out.String() + text
		}
		out.WriteString(before)
		if code, err := strconv.ParseUint(after[:min(4, len(after))], 16, 16); err == nil && len(after) > 4 && after[4] == '_' {
			out.WriteRune(rune(code))
			text = after[5:]
		} else {
			out.WriteString("_x")
			text = after
		}
	}
}

// A rowReader turns a sheet's tokens into rows of cells.
type rowReader struct {
	book *Workbook
	emit func(int, []Cell) error

	row            []Cell
	number         int // of the row
	column         int // of the cell, counted from 1
	kind, style    string
	value, formula []byte
	into           *[]byte // where text goes, if anywhere
}

func (r *rowReader) take(token xml.Token) error {
	switch t := token.(type) {
	case xml.CharData:
		if r.into != nil {
			*r.into = append(*r.into, t...)
		}
	case xml.StartElement:
		switch t.Name.Local {
		case "row":
			stated, _ := strconv.Atoi(attribute(t, "r"))
			r.row, r.column, r.number = r.row[:0], 0, max(r.number+1, stated)
		case "c":
			r.kind, r.style, r.value, r.formula = attribute(t, "t"), attribute(t, "s"), r.value[:0], r.formula[:0]
			r.column = max(r.column+1, columnOf(attribute(t, "r")))
		case "v", "t":
			r.into = &r.value
		case "f":
			r.into = &r.formula
		}
	case xml.EndElement:
		switch r.into = nil; t.Name.Local {
		case "c":
			return r.endCell()
		case "row":
			if len(r.row) > 0 {
				return r.emit(r.number, r.row)
			}
		}
	}
	return nil
}

// columnOf reads the letters of a reference such as "AB12". It is 0 if there are none.
func columnOf(reference string) (column int) {
	for _, letter := range reference {
		if letter < 'A' || letter > 'Z' || column > maxColumns {
			break
		}
		column = column*26 + int(letter-'A'+1)
	}
	return column
}

func (r *rowReader) endCell() error {
	var cell Cell
	text := string(r.value)
	switch index, err := strconv.Atoi(text); {
	case r.column > maxColumns:
		return errors.New("a cell is beyond the last column")
	case text == "" && len(r.formula) > 0 && r.kind != "str": // saved by a program that does not calculate
		text = "=" + string(r.formula)
	case text == "":
	case r.kind == "s":
		if err != nil || index < 0 || index >= len(r.book.strings) {
			return errors.New("a cell's text is missing")
		}
		text = r.book.strings[index]
	case r.kind == "b":
		text = strings.ToUpper(strconv.FormatBool(index != 0))
	case r.kind == "" || r.kind == "n":
		cell = r.book.number(text, r.style)
		text = cell.Text
	default:
		text = unescape(text)
	}
	if cell.Text = text; text != "" && r.column > len(r.row) {
		r.row = append(append(r.row, make([]Cell, r.column-1-len(r.row))...), cell)
	}
	return nil
}
