// Package orders makes a shop's sales out of sheets of orders, and adds them up. A known export is read as its row in
// formats.go says. Any other sheet is tested against itself, and what that leaves open is asked.
package orders

import (
	"cmp"
	"slices"
	"time"

	"github.com/govalues/decimal"

	"mcptray/internal/base/text"
	"mcptray/servers/internal/sheet"
)

// A Book is the lines of one or more sheets of orders.
type Book struct {
	lines       []line
	sheets      []origin
	first, last sheet.Day
	orders      int // one more than the greatest order of a line

	products                       numbering[product]
	channels, statuses, currencies names

	notes, warnings []string
	faults          []fault
}

// An origin is a sheet that lines came from.
type origin struct {
	file   string      // empty if it is the only one
	format text.Phrase // empty if it is no known export
	saved  time.Time
}

// A line is one row of a sheet. Its names are indexes into its book's lists, where zero is none.
type line struct {
	quantity, amount decimal.Decimal // not negative, but for the amount of a line whose status is unknown
	refund           decimal.Decimal // the part of a sale's amount that was paid back

	day                                       sheet.Day
	row                                       int32
	order, product, channel, status, currency int32
	origin                                    uint16
	outcome                                   outcome
	repeat                                    bool // an earlier line of its order is the same
}

// A fault is a row that cannot be read.
type fault struct {
	*sheet.Fault
	day sheet.Day // zero if that is not known
}

// Len is the number of lines.
func (b *Book) Len() int { return len(b.lines) }

// Formats names the known exports that it was read from.
func (b *Book) Formats() (all []string) {
	for _, o := range b.sheets {
		if o.format != "" && !slices.Contains(all, o.format.String()) {
			all = append(all, o.format.String())
		}
	}
	return all
}

// Files is the number of sheets that it was read from.
func (b *Book) Files() int { return len(b.sheets) }

// Span gives the first and last day with a line, or zeros.
func (b *Book) Span() (first, last sheet.Day) { return b.first, b.last }

func span(lines []line) (first, last sheet.Day) {
	for i := range lines {
		if day := lines[i].day; day != 0 {
			first, last = min(cmp.Or(first, day), day), max(last, day)
		}
	}
	return first, last
}

// maxRemarks bounds the notes, and the warnings, that many files can put in an answer.
const maxRemarks = 15

func firstRemarks(all []string) []string {
	if len(all) <= maxRemarks {
		return all
	}
	return append(all[:maxRemarks:maxRemarks], text.T("There are %d more like those.", len(all)-maxRemarks))
}

// Notes say how the sheets were read.
func (b *Book) Notes() []string { return firstRemarks(b.notes) }

// Cautions are the warnings that hold for a report on any dates.
func (b *Book) Cautions() []string { return firstRemarks(b.warnings) }

// Warn adds one, such as for a file that was passed over.
func (b *Book) Warn(warning string) { b.warnings = append(b.warnings, warning) }

// Warnings say all that may make its figures wrong or incomplete.
func (b *Book) Warnings() []string {
	var held []string
	for _, s := range b.unknownStatuses() {
		held = append(held, text.T("“%s”", s.name))
	}
	all := b.Cautions()
	if held != nil {
		warning := text.T("Lines are kept out of the totals until you say what their status means: %s.", text.List(held))
		all = append(slices.Clip(all), warning)
	}
	return slices.Concat(all, sheet.DescribeFaults(b.faultsIn(0, 1<<30)))
}

// faultsIn gives the rows that cannot be read, and may be of some dates.
func (b *Book) faultsIn(from, to sheet.Day) (faults []*sheet.Fault) {
	for _, f := range b.faults {
		if f.day == 0 || from <= f.day && f.day <= to {
			faults = append(faults, f.Fault)
		}
	}
	return faults
}

// maxUnknown is how many unknown statuses are asked about at once.
const maxUnknown = 20

type unknownStatus struct {
	name   string
	lines  int
	origin uint16 // the first that has it
}

func (b *Book) unknownStatuses() (all []unknownStatus) {
	places := map[int32]int{}
	for i := range b.lines {
		l := &b.lines[i]
		if l.outcome != unknown {
			continue
		}
		if at, ok := places[l.status]; ok {
			all[at].lines++
		} else if len(all) < maxUnknown {
			places[l.status] = len(all)
			all = append(all, unknownStatus{b.statuses.list[l.status], 1, l.origin})
		}
	}
	return all
}

// eachOrder calls visit with the lines of each order, as indexes in their order. A line with no order is one alone.
func (b *Book) eachOrder(visit func(indexes []int)) {
	first, next := make([]int32, b.orders), make([]int32, len(b.lines)) // both count lines from 1
	var indexes []int
	for i := len(b.lines) - 1; i >= 0; i-- {
		if order := b.lines[i].order; order != 0 {
			next[i] = first[order]
			first[order] = int32(i + 1) //nolint:gosec // There are no more than rows.
		} else {
			indexes = append(indexes[:0], i)
			visit(indexes)
		}
	}
	for _, n := range first {
		for indexes = indexes[:0]; n != 0; n = next[n-1] {
			indexes = append(indexes, int(n-1))
		}
		if len(indexes) > 0 {
			visit(indexes)
		}
	}
}
