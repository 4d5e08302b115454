package sheet

import (
	"cmp"
	"slices"
	"strings"

	"mcptray/internal/text"
	"mcptray/servers/kit"
)

// assign gives each field its column, and returns the first doubt about one.
func (r *reader) assign(h header) (doubt error) {
	found, taken := r.candidates(h), map[int]bool{}
	for i, f := range r.Fields {
		r.columns = append(r.columns, newColumn(f))
		switch given := r.given(f.Key); {
		case given == "":
			continue
		case strings.EqualFold(given, noColumn):
			found[i] = nil
		case len(found[i]) == 0:
			for index := range h.cells {
				if strings.EqualFold(given, letters(index)) {
					found[i] = []candidate{{index, 0}}
				}
			}
			if len(found[i]) == 0 {
				doubt = cmp.Or(doubt, r.undecided(f.Key, text.T("It has no column named “%s”, which was chosen for “%s”.", given, f.Label)))
			}
		}
		for _, c := range found[i] {
			taken[c.index] = true
		}
	}
	for i, c := range r.columns {
		if r.given(c.Key) == "" {
			found[i] = slices.DeleteFunc(found[i], func(c candidate) bool { return taken[c.index] })
		}
		switch free := found[i]; {
		case len(free) > 1 && free[0].rank == free[1].rank:
			doubt = cmp.Or(doubt, r.undecided(c.Key, text.T("“%s” could be column %s or column %s.", c.Label, h.describe(free[0].index), h.describe(free[1].index))))
		case len(free) > 0:
			c.index, c.Header, taken[free[0].index] = free[0].index, h.cells[free[0].index], true
		}
	}
	for i, c := range r.columns {
		if other := slices.IndexFunc(found[i], func(c candidate) bool { return !taken[c.index] }); other >= 0 && c.Found() {
			r.Notes = append(r.Notes, text.T("“%s” is read from column %s, and not from %s.", c.Label, h.describe(c.index), h.describe(found[i][other].index)))
		}
	}
	if f := r.lacking(func(i int) bool { return r.columns[i].Found() }); f != nil {
		doubt = cmp.Or(doubt, r.undecided(f.Key, text.T("No column in row %d was recognised as “%s”. It has: %s.", h.row, f.Label, brief(strings.Join(h.cells, ", "), 200))))
	}
	return doubt
}

func (r *reader) offerColumns(h header) {
	choices := make([]kit.Answer, len(h.cells))
	uses := map[string]int{"": 1, noColumn: 1}
	for _, cell := range h.cells {
		uses[strings.ToLower(cell)]++
	}
	for index, cell := range h.cells {
		// A name still holds when columns are moved, so it is kept wherever it is clear.
		if choices[index] = (kit.Answer{Value: cell, Label: brief(cell, 40)}); uses[strings.ToLower(cell)] > 1 {
			choices[index] = kit.Answer{Value: letters(index), Label: text.T("Column %s", h.describe(index))}
		}
	}
	for _, c := range r.columns {
		setting, chosen := kit.Setting{Key: c.Key, Label: c.Label}, ""
		if !c.Required {
			setting.Choices, chosen = []kit.Option{{Value: noColumn, Label: "None"}}, noColumn
		}
		if c.Found() {
			chosen = choices[c.index].Value
		}
		r.offer(setting, chosen, c.sample(), choices...)
	}
}

func (h header) describe(index int) string { return describeColumn(index, h.cells[index]) }

func describeColumn(index int, header string) string {
	if header == "" {
		return letters(index)
	}
	return letters(index) + " (" + brief(header, 40) + ")"
}

// letters names a column as a spreadsheet does.
func letters(index int) string {
	if index < 0 {
		return ""
	}
	return letters(index/26-1) + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[index%26:][:1]
}

// brief puts text on one line of about size bytes at most.
func brief(s string, size int) string {
	cut := kit.Cut(s, size)
	if len(cut) < len(s) {
		cut += "…"
	}
	return text.OneLine(cut)
}
