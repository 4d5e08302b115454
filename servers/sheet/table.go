package sheet

import (
	"slices"
	"strconv"
	"strings"

	"mcptray/internal/text"
	"mcptray/servers/kit"
)

// A Table is the rows of a sheet below its header, without those that are empty or totals.
type Table struct {
	Notes []string // what a person should know about how it was read
	Picks []kit.Pick

	columns  []*Column
	rows     []int // their numbers in the sheet
	overfull []int // the indexes of those with more cells than the header
}

// Len is the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Row is the number that the sheet shows for the row at index i.
func (t *Table) Row(i int) int { return t.rows[i] }

// Column returns a field's column. If the sheet has none, all its cells are empty.
func (t *Table) Column(key string) *Column {
	return t.columns[slices.IndexFunc(t.columns, func(c *Column) bool { return c.Key == key })]
}

// A Fault is a cell or a row that cannot be used.
type Fault struct {
	Row    int
	Column *Column // nil for the whole row
	Cell   string
	Why    text.Phrase // it has a %s for the cell, unless that is empty
}

func (f Fault) String() string {
	why := f.Why.String()
	if f.Cell != "" {
		why = f.Why.With(brief(f.Cell, 40))
	}
	if f.Column == nil {
		return text.T("Row %d: %s", f.Row, why)
	}
	return text.T("Row %d, column %s: %s", f.Row, describeColumn(f.Column.index, f.Column.Header), why)
}

// Check returns the first fault in the row at index i, among the given columns that must have a value, or nil.
func (t *Table) Check(i int, columns ...*Column) *Fault {
	if _, found := slices.BinarySearch(t.overfull, i); found {
		return &Fault{Row: t.rows[i], Why: "it has more cells than the header, so a value may hold the separator without quotation marks."}
	}
	for _, c := range columns {
		var why text.Phrase
		switch {
		case c.ID(i) == 0:
			why = "it is empty."
		case c.Kind == Date && c.Day(i) == 0:
			why = "“%s” is not a date."
		case (c.Kind == Count || c.Kind == Money) && !c.Number(i).Valid:
			why = "“%s” is not a number, or is too large."
		case c == t.columns[0] && isShortened(c.Text(i)):
			why = "“%s” is a long code that Excel has cut short. Format the column as text, and enter it again."
		default:
			continue
		}
		return &Fault{t.rows[i], c, c.Text(i), why}
	}
	return nil
}

// isShortened recognises the likes of 6.90123E+12.
func isShortened(code string) bool {
	digits, power, found := strings.Cut(code, "E+")
	return found && len(power) == 2 && strings.Trim(digits+power, "0123456789.,") == ""
}

// A Column holds each different value once, since a long sheet repeats most of them.
type Column struct {
	Field
	Header string

	index   int // in the sheet, or -1
	cells   []int32
	values  []string // the first is empty
	ids     map[string]int32
	numbers []Number
	days    []Day
}

func newColumn(f Field) *Column {
	return &Column{Field: f, index: -1, values: []string{""}, ids: map[string]int32{"": 0}}
}

// Found reports whether the sheet has the column.
func (c *Column) Found() bool { return c.index >= 0 }

// ID is the same for equal cells, zero for an empty one, and less than Distinct.
func (c *Column) ID(i int) int32 {
	if !c.Found() {
		return 0
	}
	return c.cells[i]
}

// Distinct lists the texts of a column of the kind Text, by ID.
func (c *Column) Distinct() []string { return c.values }

// Text is a cell as it was written.
func (c *Column) Text(i int) string {
	value, _, _ := strings.Cut(c.values[c.ID(i)], exact)
	return value
}

// Number is a cell of the kind Count or Money.
func (c *Column) Number(i int) Number { return c.numbers[c.ID(i)] }

// Day is a cell of the kind Date.
func (c *Column) Day(i int) Day { return c.days[c.ID(i)] }

// of returns the column's cell in a row, without what a spreadsheet does not show of it.
func (c *Column) of(cells []string) string {
	if c.index < 0 || c.index >= len(cells) {
		return ""
	}
	cell := strings.TrimSpace(cells[c.index])
	if inner, ok := strings.CutPrefix(cell, `="`); ok { // this and the apostrophe keep Excel from dropping zeros
		cell = strings.TrimSuffix(inner, `"`)
	} else if len(cell) > 1 && cell[0] == '\'' && cell[1] >= '0' && cell[1] <= '9' {
		cell = cell[1:]
	}
	if c.Kind == Text || c.Kind == Date {
		cell, _, _ = strings.Cut(cell, exact)
	}
	if c.Kind == Date {
		cell = withoutTime(cell)
	}
	return cell
}

func (c *Column) add(cells []string) {
	if !c.Found() {
		return
	}
	cell := c.of(cells)
	id, ok := c.ids[cell]
	if !ok {
		cell, id = strings.Clone(cell), int32(len(c.values)) //nolint:gosec // There are at most maxRows.
		c.ids[cell], c.values = id, append(c.values, cell)
	}
	c.cells = append(c.cells, id)
}

// first is the index of the first row with a value.
func (c *Column) first(id int) int { return slices.Index(c.cells, int32(id)) } //nolint:gosec // It is an ID.

func (c *Column) sample() string {
	var shown []string
	for id := 1; id < min(4, len(c.values)); id++ {
		shown = append(shown, brief(c.Text(c.first(id)), 30))
	}
	return strings.Join(shown, "  ·  ")
}

// A List names rows in a message: the first few, and how many more.
type List struct {
	Count int
	first []string
}

// Add adds a row by its number.
func (l *List) Add(row int) {
	if l.Count++; l.Count <= 5 {
		l.first = append(l.first, strconv.Itoa(row))
	}
}

func (l List) String() string {
	switch more := l.Count - len(l.first); {
	case l.Count == 1:
		return text.T("row %s", l.first[0])
	case more > 0:
		return text.T("rows %s and %d more", strings.Join(l.first, ", "), more)
	}
	return text.T("rows %s", text.List(l.first))
}
