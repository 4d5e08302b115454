package sheet

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"mcptray/internal/health"
	"mcptray/internal/text"
)

const (
	// headerRows is how far down a header may be, not counting empty rows.
	headerRows = 50
	// maxColumns is how many columns are looked at.
	maxColumns = 1000
)

// A visitor is given each row that is not empty, and its number. The cells are reused.
type visitor func(number int, cells []string) error

// A grid is a worksheet, or a text as split by one separator.
type grid struct {
	name      string
	separated bool
	rows      func(visitor) error
}

// A header is the row that names a grid's columns.
type header struct {
	grid  grid
	row   int // zero if there is none
	cells []string
	known int // how many fields it names
	words int // how many cells could be names
}

func (h header) beats(other header) bool {
	return cmp.Or(cmp.Compare(h.known, other.known), cmp.Compare(h.words, other.words)) > 0
}

func noTable() error {
	return health.Invalid(text.T("It has no table with a row of column names."), text.T("Check that it is the right file, and that its columns have names."))
}

func (r *reader) findHeader(g grid) (best header, err error) {
	seen, enough := 0, errors.New("enough")
	err = g.rows(func(number int, cells []string) error {
		h := header{grid: g, row: number}
		for _, cell := range cells[:min(len(cells), maxColumns)] {
			cell, _, _ = strings.Cut(cell, exact)
			if h.cells = append(h.cells, strings.TrimSpace(cell)); cell != "" && !strings.ContainsAny(cell, digits) {
				h.words++
			}
		}
		for _, found := range r.candidates(h) {
			h.known += min(1, len(found))
		}
		if h.known < 2 { // one such word may be in a title
			h.known = 0
		}
		if filled(h.cells) > 1 && h.beats(best) {
			best = h
		}
		if seen++; seen == headerRows {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		err = nil
	}
	return best, err
}

// A candidate is a column that may be a field's. The lower its rank, the surer that is.
type candidate struct{ index, rank int }

// candidates gives each field's columns, the surest first. For a field that was chosen, those are the ones of that name.
func (r *reader) candidates(h header) [][]candidate {
	found := make([][]candidate, len(r.Fields))
	spellings := make([][]string, len(h.cells))
	for index, cell := range h.cells {
		spellings[index] = spellingsOf(cell)
	}
	for i, f := range r.Fields {
		names, given := strings.Fields(f.Headers), r.given(f.Key)
		for index, cell := range h.cells {
			if given != "" {
				if strings.EqualFold(cell, given) {
					found[i] = append(found[i], candidate{index, 0})
				}
				continue
			}
			for n, spelling := range spellings[index] {
				if rank := slices.Index(names, spelling); rank >= 0 {
					found[i] = append(found[i], candidate{index, 2*rank + min(n, 1)})
					break
				}
			}
		}
		slices.SortStableFunc(found[i], func(a, b candidate) int { return a.rank - b.rank })
	}
	return found
}

// complete reports whether a header names all that is required.
func (r *reader) complete(h header) bool {
	found := r.candidates(h)
	return r.lacking(func(i int) bool { return len(found[i]) > 0 }) == nil
}

// lacking returns the first required field that a sheet does not have, or nil.
func (r *reader) lacking(has func(field int) bool) *Field {
	var either *Field
	satisfied := false
	for i := range r.Fields {
		f := &r.Fields[i]
		if f.Required && !has(i) {
			return f
		}
		if slices.Contains(r.OneOf, f.Key) {
			either, satisfied = cmp.Or(either, f), satisfied || has(i)
		}
	}
	if satisfied {
		return nil
	}
	return either
}

// spellingsOf gives the names that a header may stand for: itself, then without a remark in brackets
// or a currency, and then each half of one in two languages.
func spellingsOf(header string) []string {
	if header == "" || len(header) > 200 {
		return nil
	}
	name, _ := splitRemark(header)
	only := func(han bool) string {
		return squeeze(strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Han, r) != han {
				return -1
			}
			return r
		}, name))
	}
	return []string{squeeze(header), squeeze(name), only(true), only(false)}
}

// splitRemark parts "Amount (USD)" or "amount_usd" into its name and the currency, if the remark is one.
func splitRemark(header string) (name, currency string) {
	header = width.Fold.String(header)
	if at := strings.IndexAny(header, "([【"); at > 0 {
		currency, _ = Currency(strings.Trim(header[at:], "()[]【】* "))
		return header[:at], currency
	}
	at := strings.LastIndexAny(header, " _/") + 1
	if currency, ok := Currency(header[at:]); ok && at > 0 {
		return header[:at], currency
	}
	return header, ""
}

// squeeze keeps only letters and digits, in lower case.
func squeeze(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(s))
}
