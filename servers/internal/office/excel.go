package office

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strconv"
	"strings"

	"mcptray/servers/internal/markup"
)

// An excelBook is what the sheets of an .xlsx file share.
type excelBook struct {
	*Workbook
	strings []string
	styles  []cellStyle
	people  map[string]string
}

type cellStyle struct {
	format numberFormat
	look   markup.Look
}

// An excelSheet is read from its part each time, so a sheet of any length takes little memory.
type excelSheet struct {
	*excelBook
	part string
}

func (b *Workbook) loadExcel(ctx context.Context) error {
	a := b.archive
	links, err := a.links(ctx, a.main)
	if err != nil {
		return err
	}
	book := &excelBook{Workbook: b}
	listed := 0
	err = a.items(ctx, a.main, func(group string, e element) error {
		switch {
		case group == "" && e.name == "workbookPr":
			b.from1904 = e.flag("date1904", b.from1904)
		case group == "sheets" && e.name == "sheet":
			listed++
			return book.addSheet(ctx, e, links.follow(e))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if listed == 0 {
		return errors.New("it has no sheets")
	}
	shared := func(kind string) string { // some programs do not link to them
		return cmp.Or(links.first(kind), a.resolve(path.Dir(a.main), kind+".xml"))
	}
	if part := shared("sharedStrings"); a.parts[part] != nil {
		if err := a.read(ctx, part, book.readStrings); err != nil {
			return err
		}
	}
	if part := shared("styles"); a.parts[part] != nil {
		if err := book.readStyles(ctx, part); err != nil {
			return err
		}
	}
	book.people, err = a.people(ctx, links.first("person"))
	return err
}

func (b *excelBook) addSheet(ctx context.Context, e element, to link) error {
	if to.kind != "worksheet" && (to.kind != "chartsheet" || !b.asText) {
		return nil
	}
	name, state := e.attr("name"), e.attr("state")
	b.Sheets = append(b.Sheets, Sheet{name, state != "" && state != "visible", &excelSheet{b, to.target}})
	if err := b.archive.keep(ctx, itemCost+len(name)); err != nil {
		return err
	}
	return b.archive.willUnpack(to.target) // once, however often its rows are read
}

func (b *excelBook) readStrings(d *decoder, _ element) {
	for e := range d.children() {
		if e.name == "si" {
			text := b.readRichText(d)
			b.strings = append(b.strings, text)
			d.keep(stringCost + len(text))
		}
	}
}

// readRichText reads a string, which may be in runs with looks of their own.
func (b *excelBook) readRichText(d *decoder) string {
	var line markup.Line
	var look markup.Look
	for e := range d.inside() {
		switch e.name {
		case "rPh": // a pronunciation guide
			d.skip()
		case "r":
			look = markup.Look{}
		case "rPr":
			if b.asText {
				look = readFormat(d, e, links{}).look()
			}
		case "t":
			line.Add(unescape(d.text()), look)
			d.hold(line.Len())
		}
	}
	return line.Take()
}

func (b *excelBook) readStyles(ctx context.Context, part string) error {
	custom := map[int]numberFormat{}
	var fonts []markup.Look
	var styles [][2]int // the format and the font of each
	err := b.archive.read(ctx, part, func(d *decoder, _ element) {
		group := ""
		for e := range d.inside() {
			switch {
			case d.depth == 2:
				group = e.name
			case d.depth > maxDepth:
				d.fail(errDeep)
			case group == "numFmts" && e.name == "numFmt":
				format, err := customFormat(e.attr("formatCode"))
				custom[e.number("numFmtId", 0)] = format
				d.fail(err)
				d.keep(itemCost + len(e.attr("formatCode")))
			case group == "fonts" && e.name == "font":
				fonts = append(fonts, readFormat(d, e, links{}).look())
				d.keep(stringCost)
			case group == "cellXfs" && e.name == "xf":
				styles = append(styles, [2]int{e.number("numFmtId", 0), e.number("fontId", 0)})
				d.keep(itemCost)
			}
		}
	})
	if err != nil {
		return err
	}
	b.styles = make([]cellStyle, len(styles))
	for i, ids := range styles {
		b.styles[i] = cellStyle{formatNumbered(ids[0], custom), at(fonts, ids[1])}
	}
	return nil
}

// formatNumbered gives one of the workbook's own formats, or else a built-in one.
func formatNumbered(id int, custom map[int]numberFormat) numberFormat {
	if format, ok := custom[id]; ok {
		return format
	}
	return builtinFormat(id)
}

// at is list[i], or the zero value if there is none.
func at[T any](list []T, i int) (none T) {
	if i < 0 || i >= len(list) {
		return none
	}
	return list[i]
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
		code, err := strconv.ParseUint(after[:min(4, len(after))], 16, 16)
		if err == nil && len(after) > 4 && after[4] == '_' {
			out.WriteRune(rune(code))
			text = after[5:]
		} else {
			out.WriteString("_x")
			text = after
		}
	}
}

func (s *excelSheet) rows(ctx context.Context, visit func(row) error) error {
	return s.archive.readCounted(ctx, s.part, func(d *decoder, _ element) {
		var r row
		for e := range d.inside() {
			switch e.name {
			case "extLst", "AlternateContent": // these have a "row" of another kind
				d.skip()
			case "row":
				r.number, r.hidden = max(r.number+1, e.number("r", 0)), e.flag("hidden", false)
				r.cells = s.readRow(d, r.cells[:0])
				if len(r.cells) > 0 && d.err == nil {
					d.fail(visit(r))
				}
			}
		}
	})
}

func (s *excelSheet) readRow(d *decoder, cells []Cell) []Cell {
	column, size := 0, 0
	for e := range d.inside() {
		if e.name != "c" {
			continue
		}
		_, stated := cellAt(e.attr("r"))
		column = cmp.Or(stated, column+1)
		switch cell := s.readCell(d, e); {
		case column > maxColumns:
			d.fail(errFarColumn)
		case cell.Text != "":
			cells = place(cells, column, cell)
			size += len(cell.Text)
			d.hold(size)
		}
	}
	return cells
}

var errNoString = errors.New("a cell's text is missing")

func (s *excelSheet) readCell(d *decoder, c element) Cell {
	var value, inline, formula string
	for e := range d.inside() {
		switch e.name {
		case "v":
			value = d.text()
		case "is":
			inline = s.readRichText(d)
		case "t": // some programs leave out the "is" round it
			value += d.text()
			d.hold(len(value))
		case "f":
			formula = d.text()
		case "extLst":
			d.skip()
		}
	}
	style := at(s.styles, c.number("s", 0))
	var cell Cell
	switch kind := c.attr("t"); {
	case inline != "":
		cell.Text = inline
	case value == "" && formula != "" && kind != "str": // saved by a program that does not calculate
		cell.Text = "=" + formula
	case value == "":
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(s.strings) {
			d.fail(errNoString)
		}
		cell.Text = at(s.strings, index)
	case kind == "b":
		cell = truth(value != "0" && value != "false")
	case kind == "d":
		cell.Text = isoMoment(value)
	case kind == "" || kind == "n":
		cell = style.format.cell(value, s.from1904)
	default:
		cell.Text = unescape(value)
	}
	return s.styled(cell, style.look)
}

func truth(value bool) Cell { return Cell{Text: strings.ToUpper(strconv.FormatBool(value))} }

// isoMoment writes a date that is stored as text in the same way as one that is stored as a number.
func isoMoment(stored string) string {
	date, clock, _ := strings.Cut(strings.TrimSuffix(stored, "Z"), "T")
	clock, _, _ = strings.Cut(clock, ".")
	if clock == "00:00:00" {
		return date
	}
	return strings.TrimSpace(date + " " + clock)
}
