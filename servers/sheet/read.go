package sheet

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/text"
	"mcptray/servers/kit"
)

// progressRows is how many rows are read between reports of progress.
const progressRows = 8192

// Read reads a file's table. It tells progress of each further lot of rows. If it fails, the Table
// still has the Picks that could mend that.
func Read(ctx context.Context, schema *Schema, file []byte, settings kit.Settings, progress func(rows int)) (*Table, error) {
	r := &reader{schema, &Table{}, settings}
	find := r.findInText
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) {
		find = r.findInWorkbook
	}
	h, err := find(ctx, file)
	if err != nil {
		return r.Table, err
	}
	// The rows are read even if a column is in doubt, so that the user has samples to choose by.
	doubt := r.assign(h)
	if err := r.fill(ctx, h, progress); err != nil {
		return r.Table, err
	}
	doubt = cmp.Or(doubt, r.readNumbers(), r.readDates())
	r.offerColumns(h)
	return r.Table, doubt
}

func (r *reader) fill(ctx context.Context, h header, progress func(int)) error {
	var totals, headers List
	key := r.columns[0]
	err := h.grid.rows(func(number int, cells []string) error {
		if number <= h.row {
			return nil
		}
		switch name := key.of(cells); {
		case isTotal(name, cells):
			totals.Add(number)
			return nil
		case name != "" && name == key.Header:
			headers.Add(number)
			return nil
		case len(r.rows) == maxRows:
			return health.Invalid(text.T("It has over 5 million rows."), text.T("Split it, such as by year."))
		case h.grid.separated && filled(cells[min(len(cells), len(h.cells)):]) > 0:
			r.overfull = append(r.overfull, len(r.rows))
		}
		r.rows = append(r.rows, number)
		for _, c := range r.columns {
			c.add(cells)
		}
		if len(r.rows)%progressRows > 0 {
			return nil
		}
		progress(progressRows)
		return ctx.Err()
	})
	progress(len(r.rows) % progressRows)
	for _, c := range r.columns {
		c.ids = nil
	}
	if totals.Count > 0 {
		r.Notes = append(r.Notes, text.T("Totals are left out: %s.", totals))
	}
	if headers.Count > 0 {
		r.Notes = append(r.Notes, text.T("Repeats of the header are left out: %s.", headers))
	}
	return err
}

var totalWords = strings.Fields("total totals subtotal grandtotal sum 合计 总计 小计 汇总 共计")

// isTotal reports whether a row sums up others. name is its cell for the first field.
func isTotal(name string, cells []string) bool {
	if name != "" { // only a label, or one as Excel's Subtotal writes it: a SKU may hold such a word
		if strings.ContainsAny(name[len(name)-1:], digits) {
			return false
		}
		lower, bare := strings.ToLower(name), squeeze(name)
		for _, word := range totalWords {
			if bare == word || word != "sum" && strings.HasSuffix(lower, " "+word) {
				return true
			}
		}
		return false
	}
	for _, cell := range cells {
		bare := squeeze(cell)
		for _, word := range totalWords {
			if bare == word || word != "sum" && strings.Contains(bare, word) {
				return true
			}
		}
	}
	return false
}

// filled counts the cells that are not blank.
func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}
