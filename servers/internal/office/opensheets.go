package office

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
)

// An openSheet is a sheet of an .ods file, as it is being read.
type openSheet struct {
	*grid
	story       *openStory
	book        *Workbook
	styles      []columnStyle
	row, column int // of the next cell, counted from 1
}

// A columnStyle is that of the cells that name none, in the columns up to last.
type columnStyle struct {
	last int
	name string
}

func (s *openSheet) columnStyle() string {
	i, _ := slices.BinarySearchFunc(s.styles, s.column, func(c columnStyle, column int) int { return c.last - column })
	return at(s.styles, i).name
}

func (b *Workbook) loadOpenSheets(ctx context.Context) error {
	p := b.archive.newProse(ctx, io.Discard)
	p.plain = !b.asText
	return b.archive.read(ctx, openContent, func(d *decoder, _ element) {
		story := newOpenStory(p, d)
		for e := range d.inside() {
			switch {
			case story.takeStyle(d, e):
			case e.name == "tracked-changes", e.name == "dde-links":
				d.skip()
			case e.name == "table":
				sheet := &openSheet{grid: newGrid(), story: story, book: b, row: 1}
				hidden := story.style("table", e.attr("style-name")).look().Hidden
				b.Sheets = append(b.Sheets, Sheet{e.attr("name"), hidden, sheet.grid})
				d.keep(4*itemCost + len(e.attr("name")))
				sheet.read(d)
			}
		}
	})
}

// repeats is how many rows or columns an element stands for.
func repeats(e element, what string) int { return max(1, e.number("number-"+what+"-repeated", 1)) }

func isCollapsed(e element) bool { return cmp.Or(e.attr("visibility"), "visible") != "visible" }

func (s *openSheet) read(d *decoder) {
	column := 1
	for e := range d.inside() {
		switch e.name {
		case "table-column":
			d.keep(itemCost + len(e.attr("default-cell-style-name")))
			next := min(column+repeats(e, "columns"), maxColumns+1)
			if isCollapsed(e) && column < next {
				s.details.hiddenColumns = append(s.details.hiddenColumns, [2]int{column, next - 1})
			}
			s.styles = append(s.styles, columnStyle{next - 1, e.attr("default-cell-style-name")})
			column = next
		case "table-row":
			s.readRow(d, e)
		case "shapes":
			s.addNote(d, note{belowAll, s.story.apart(s.story.read)})
		}
	}
}

func (s *openSheet) addNote(d *decoder, n note) {
	if n.text != "" && s.book.asText {
		s.details.notes = append(s.details.notes, n)
		d.keep(itemCost + len(n.text))
	}
}

func (s *openSheet) readRow(d *decoder, r element) {
	first := len(s.cells)
	s.column = 1
	for e := range d.children() {
		cell := s.readCell(d, e)
		d.keep(len(cell.Text) + len(cell.Unit))
		across, down := e.number("number-columns-spanned", 1), e.number("number-rows-spanned", 1)
		if across > 1 || down > 1 {
			s.details.merges = append(s.details.merges, Merge{s.row, s.column, s.row + down - 1, s.column + across - 1})
			d.keep(itemCost)
		}
		times := repeats(e, "columns")
		for i := 0; cell.Text != "" && i < times && d.err == nil; i++ {
			d.fail(s.add(s.row, s.column+i, cell))
			d.keep(cellCost)
		}
		s.column += times
	}
	cells, times := s.cells[first:], repeats(r, "rows")
	for i := 0; len(cells) > 0 && i < times && d.err == nil; i++ {
		if isCollapsed(r) {
			s.hiddenRows[s.row+i] = true
			d.keep(cellCost)
		}
		if i > 0 {
			d.keep(cellCost * len(cells))
			s.repeat(cells, i)
		}
	}
	s.row += times
}

// repeat copies cells so many rows down.
func (g *grid) repeat(cells []placedCell, down int) {
	for _, cell := range cells {
		cell.row += int32(down) //nolint:gosec // The file's allowance of memory ends long before.
		g.cells = append(g.cells, cell)
	}
}

// readCell gives a cell's value. Its text is as the user's language shows it, and rounded.
func (s *openSheet) readCell(d *decoder, cell element) Cell {
	story := s.story
	story.comment = func(author, text string) { s.addNote(d, cellComment(s.row, s.column, author, text)) }
	var lines []string
	size := 0
	for e := range d.children() {
		text := story.apart(func() { story.take(e) })
		if e.name == "p" {
			lines = append(lines, text)
		} else if e.name != "annotation" {
			s.addNote(d, note{s.row, text})
		}
		size += stringCost + len(text)
		d.hold(size)
	}
	style := cmp.Or(cell.attr("style-name"), s.columnStyle())
	value := openValue(cell, strings.Join(lines, "\n"))
	return s.book.styled(value, story.style("table-cell", style).look())
}

func openValue(cell element, shown string) Cell {
	var format numberFormat
	switch cell.attr("value-type") {
	case "date":
		return Cell{Text: isoMoment(cell.attr("date-value"))}
	case "time":
		return Cell{Text: cmp.Or(openDuration(cell.attr("time-value")), shown)}
	case "boolean":
		return truth(cell.flag("boolean-value", false))
	case "percentage":
		format.percent = true
	case "currency":
		format.unit = cmp.Or(unitIn(shown), cell.attr("currency"))
	case "float":
		if strings.HasPrefix(shown, "0") && strings.TrimLeft(shown, "0") == cell.attr("value") {
			format.digits = len(shown)
		}
		whole, _, _ := strings.Cut(cell.attr("value"), ".")
		if strings.HasPrefix(digitsOf(shown), digitsOf(whole)) { // or else it may be shown in thousands
			format.unit = unitIn(shown)
		}
	default:
		return Cell{Text: cmp.Or(shown, cell.attr("string-value"))}
	}
	if strings.HasPrefix(shown, "#") && strings.Trim(shown, "#") != "" { // an error, whose value is stored as 0
		return Cell{Text: shown}
	}
	return format.cell(cmp.Or(cell.attr("value"), shown), false)
}

// unitIn gives what is written before or after a number.
func unitIn(shown string) string {
	unit := strings.TrimFunc(shown, func(r rune) bool {
		return unicode.IsDigit(r) || unicode.IsSpace(r) || strings.ContainsRune("+-−(),.'’", r)
	})
	isPartOfTheNumber := digitsOf(unit) != "" || unit == "E" || unit == "/"
	if isPartOfTheNumber || digitsOf(shown) == "" || len(unit) > maxFormat {
		return ""
	}
	return unit
}

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// openDuration gives "09:30:00" for "PT09H30M00S", and "" for what it cannot read.
func openDuration(stored string) string {
	length, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(stored, "PT")))
	if err != nil {
		return ""
	}
	seconds := int(length.Round(time.Second).Seconds())
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}
