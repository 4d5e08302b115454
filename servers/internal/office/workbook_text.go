package office

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"mcptray/servers/internal/markup"
)

// writeWorkbook writes each sheet as CSV under its name, without its empty rows.
func (a *archive) writeWorkbook(ctx context.Context, w io.Writer) error {
	book := &Workbook{archive: a, asText: true}
	if err := book.load(ctx); err != nil {
		return err
	}
	work := textAllowance(a.size)
	for _, sheet := range book.Sheets {
		if err := book.writeSheet(ctx, w, sheet, &work); err != nil {
			return err
		}
	}
	return nil
}

func (b *Workbook) writeSheet(ctx context.Context, w io.Writer, sheet Sheet, work *allowance) error {
	l, err := sheet.source.layout(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(l.merges, func(a, b Merge) int { return cmp.Compare(a.Top, b.Top) })
	slices.SortStableFunc(l.notes, func(a, b note) int { return cmp.Compare(a.row, b.row) })
	if _, err := io.WriteString(w, sheetHeading(sheet, l)); err != nil {
		return err
	}
	out := &sheetWriter{out: w, table: csv.NewWriter(w), layout: l, work: work}
	if err := b.rows(ctx, sheet, out.writeRow); err != nil {
		return err
	}
	if err := out.writeNotes(belowAll); err != nil || b.archive.parts[l.drawings] == nil {
		return cmp.Or(err, out.flush())
	}
	if err := out.flush(); err != nil {
		return err
	}
	p := b.archive.newProse(ctx, w)
	err = b.archive.read(ctx, l.drawings, func(d *decoder, _ element) { p.section("Drawings", newStory(p, d, nil).read) })
	return cmp.Or(err, p.err)
}

func sheetHeading(sheet Sheet, l layout) string {
	heading := fmt.Sprintf("[Sheet %q]\n", sheet.Name)
	if sheet.Hidden {
		heading = fmt.Sprintf("[Sheet %q, hidden]\n", sheet.Name)
	}
	var columns []string
	for _, run := range l.hiddenColumns {
		name := columnName(run[0])
		if run[1] > run[0] {
			name += " to " + columnName(run[1])
		}
		columns = append(columns, name)
	}
	if len(columns) > 0 {
		heading += markup.Note("Hidden columns", strings.Join(columns, ", ")) + "\n"
	}
	return heading
}

// A sheetWriter writes rows in order. It takes the merges and notes from its layout as it comes to them.
type sheetWriter struct {
	layout
	out    io.Writer
	table  *csv.Writer
	texts  []string
	covers []Merge    // by column, the latest merge that reaches it
	work   *allowance // for the cells that merges cover
}

func (s *sheetWriter) writeRow(r row) error {
	if err := s.writeNotes(r.number - 1); err != nil {
		return err
	}
	s.texts = s.texts[:0]
	filled := 0
	for _, cell := range r.cells {
		s.texts = append(s.texts, cell.shown())
		if cell.Text != "" {
			filled++
		}
	}
	if err := s.markCovered(r.number, filled == 1); err != nil {
		return err
	}
	if r.hidden {
		s.texts[0] = "[Hidden row] " + s.texts[0]
	}
	return s.table.Write(s.texts)
}

// markCovered fills the places that merged cells cover. A title alone in its row needs nothing after it.
func (s *sheetWriter) markCovered(number int, alone bool) error {
	for ; len(s.merges) > 0 && s.merges[0].Top <= number; s.merges = s.merges[1:] {
		m := s.merges[0]
		for column := max(1, m.Left); column <= min(m.Right, maxColumns); column++ {
			s.covers = append(s.covers, make([]Merge, max(0, column-len(s.covers)))...)
			s.covers[column-1] = m
		}
		if err := s.work.spend(int64(max(0, min(m.Right, maxColumns)-m.Left))); err != nil {
			return err
		}
	}
	for len(s.covers) > 0 && s.covers[len(s.covers)-1].Bottom < number {
		s.covers = s.covers[:len(s.covers)-1]
	}
	for i, m := range s.covers {
		if m.Bottom < number || alone && i >= len(s.texts) {
			continue
		}
		s.texts = append(s.texts, make([]string, max(0, i+1-len(s.texts)))...)
		if m.Top < number {
			s.texts[i] = cmp.Or(s.texts[i], fromAbove)
		} else if m.Left <= i {
			s.texts[i] = cmp.Or(s.texts[i], fromLeft)
		}
	}
	return s.work.spend(int64(len(s.covers)))
}

// writeNotes writes those of the rows up to last.
func (s *sheetWriter) writeNotes(last int) error {
	for ; len(s.notes) > 0 && s.notes[0].row <= last; s.notes = s.notes[1:] {
		if err := s.flush(); err != nil {
			return err
		}
		if _, err := io.WriteString(s.out, s.notes[0].text+"\n"); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheetWriter) flush() error {
	s.table.Flush()
	return s.table.Error()
}

func cellComment(row, column int, author, text string) note {
	return note{row, markup.Comment("Comment on "+columnName(column)+strconv.Itoa(row), author, text)}
}

// columnName gives "AB" for 28.
func columnName(column int) (name string) {
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

// cellAt reads a reference such as "AB12". What it lacks is 0.
func cellAt(reference string) (row, column int) {
	for _, char := range reference {
		switch letter := char &^ ('a' - 'A'); {
		case char == ':':
			return row, column
		case 'A' <= letter && letter <= 'Z' && column <= maxColumns:
			column = column*26 + int(letter-'A'+1)
		case '0' <= char && char <= '9' && row < belowAll/10:
			row = row*10 + int(char-'0')
		}
	}
	return row, column
}
