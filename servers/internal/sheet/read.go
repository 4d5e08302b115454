package sheet

import (
	"context"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
	"mcptray/servers/internal/office"
)

// progressRows is how many rows are read between reports of progress.
const progressRows = 8192

// maxReserved is how many columns are given room for every row at once, which saves copying them as they grow.
const maxReserved = 16

// Options say how to read one file.
type Options struct {
	Settings definition.Settings
	// File is its name, for messages. It is empty if there is no other.
	File string
	// OneOfSeveral is set if the settings are shared with other files, which may be laid out in other ways.
	OneOfSeveral bool
	// Progress, if set, is told of each further lot of rows.
	Progress func(rows int)
}

// A reader is one reading of one file.
type reader struct {
	*Table
	oneOfSeveral bool
	progress     func(rows int)
	taken        map[int]bool // the columns that have a use
	unused       []*Column
}

// Read reads a file's table, by what the file holds and not by its name. If it fails, the Table still has the Picks
// that could mend that. If not, the Table may have Doubts: its rows are read all the same, so that the caller can
// add its own, and the user is asked everything at once.
func Read(ctx context.Context, schema *Schema, file []byte, opts Options) (*Table, error) {
	table := &Table{File: opts.File, schema: schema, settings: opts.Settings}
	r := &reader{Table: table, oneOfSeveral: opts.OneOfSeveral, progress: opts.Progress}
	if r.progress == nil {
		r.progress = func(int) {}
	}
	find := r.findInText
	if office.MayBe(file) {
		find = r.findInWorkbook
	}
	h, err := find(ctx, file)
	if err != nil {
		return r.Table, err
	}
	r.header, r.Layout = h, h.layout
	r.assign()
	columns := r.allColumns()
	if err := r.fill(ctx, columns); err != nil {
		return r.Table, err
	}
	r.header.grid = grid{} // it holds the file
	r.readNumbers(columns)
	r.readDates()
	r.warnOfUnused()
	return r.Table, nil
}

// allColumns are the fields' columns, and all others that are read.
func (r *reader) allColumns() []*Column {
	all := slices.Concat(r.columns, r.unused)
	for _, c := range r.columns {
		all = slices.Concat(all, c.Rivals, c.Places)
	}
	return all
}

func (r *reader) fill(ctx context.Context, columns []*Column) error {
	var totals, headers List
	h := r.header
	labels := newLabels(r.columns)
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return len(c.indexes) == 0 })
	r.rows = make([]int32, 0, h.grid.size)
	for _, c := range columns[:min(len(columns), maxReserved)] {
		c.cells = make([]int32, 0, h.grid.size)
	}
	err := h.grid.rows(func(number int, cells []string) error {
		switch {
		case number < h.row:
			r.Preamble = append(r.Preamble, brief(strings.Join(cells, " "), 200))
			return nil
		case number == h.row:
			return nil
		case labels.isTotal(cells):
			totals.Add(number)
			return nil
		case repeatsHeader(columns, cells):
			headers.Add(number)
			return nil
		case len(r.rows) == maxRows:
			return health.Invalid(text.T("It has over 5 million rows."), text.T("Split it, such as by year."))
		case h.grid.separated && filled(cells[min(len(cells), len(h.cells)):]) > 0:
			r.overfull = append(r.overfull, len(r.rows))
		}
		r.rows = append(r.rows, int32(number)) //nolint:gosec // A file of MaxSize has fewer.
		for _, c := range columns {
			c.add(cells)
		}
		if len(r.rows)%progressRows > 0 {
			return nil
		}
		r.progress(progressRows)
		return ctx.Err()
	})
	r.progress(len(r.rows) % progressRows)
	for _, c := range columns {
		c.ids = nil
	}
	r.NoteRows("Totals are left out: %s.", totals)
	r.NoteRows("Repeats of the header are left out: %s.", headers)
	return err
}

// repeatsHeader looks at the first two columns that are read.
func repeatsHeader(columns []*Column, cells []string) bool {
	differs := func(c *Column) bool {
		return c.Header == "" || c.index() >= len(cells) || strings.TrimSpace(cells[c.index()]) != c.Header
	}
	return len(columns) > 0 && !slices.ContainsFunc(columns[:min(len(columns), 2)], differs)
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

// filled counts the cells that are not blank.
func filled(cells []string) (n int) {
	for _, cell := range cells {
		if isFilled(cell) {
			n++
		}
	}
	return n
}
