package inventory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
	"mcptray/servers/sheet"
)

type reportInput struct {
	Month string `json:"month,omitempty" max:"30" example:"2026-12" about:"a month, as YYYY-MM; or else give from and to"`
	From  string `json:"from,omitempty" max:"30" example:"2026-12-01" about:"the first day, as YYYY-MM-DD"`
	To    string `json:"to,omitempty" max:"30" example:"2026-12-07" about:"the last day, which is included"`
}

func (in reportInput) days() (from, to sheet.Day, _ error) {
	from, to = sheet.ParseDay(in.From), sheet.ParseDay(in.To)
	if in.Month != "" {
		if from = sheet.ParseDay(in.Month + " 01"); len(in.Month) < 6 || strings.Trim(in.Month[:4], "0123456789") != "" {
			from = 0
		}
		to = sheet.DayOf(from.Time().AddDate(0, 1, -1))
	}
	switch {
	case in.Month != "" && in.From+in.To != "" || from == 0 || to == 0:
		return 0, 0, kit.Fail(toolerror.InvalidArgument, `Give either a month, or both from and to, as dates that exist. Example: {"month": "2026-12"} or {"from": "2026-12-01", "to": "2026-12-07"}`)
	case to < from:
		return 0, 0, kit.Fail(toolerror.InvalidArgument, "to is before from. Swap them.")
	}
	return from, to, nil
}

type report struct {
	From       sheet.Day `json:"from"`
	To         sheet.Day `json:"to"`
	Orders     int       `json:"orders"`
	Currencies []takings `json:"currencies"`
	remarks
}

// progressLines is how many lines are added up between looks at the time.
const progressLines = 1 << 15

func (s *server) report(ctx context.Context, in reportInput) (r report, err error) {
	if r.From, r.To, err = in.days(); err != nil {
		return r, err
	}
	m := &meter{}
	orders, stale, err := s.orders.current(ctx, m)
	if err != nil {
		return r, err
	}
	stock, stockNotes, err := s.stock.current(ctx, m)
	if err != nil { // the sales still stand
		stock, stockNotes = nil, []string{"There are no categories. " + err.Error()}
	}
	t := newTally(orders, stock)
	m.total = m.done + len(orders.lines)
	for lot := range slices.Chunk(orders.lines, progressLines) {
		for i := range lot {
			if l := &lot[i]; r.From <= l.day && l.day <= r.To {
				t.add(l)
			}
		}
		if m.add(ctx, len(lot), "Adding up the orders"); ctx.Err() != nil {
			return r, ctx.Err()
		}
	}
	r.Orders, r.Currencies = t.count, t.takings()
	if stock != nil {
		stockNotes = append(stockNotes, about(&stockSchema, describeRepeats(stock.repeats))...)
	}
	r.remarks = s.remark(stale, orders.unreadable(r.From, r.To), t.notes(), stockNotes, about(&ordersSchema, orders.notes))
	return r, ctx.Err()
}

// unreadable names the rows that a report leaves out, though they may belong in it.
func (o *orders) unreadable(from, to sheet.Day) []string {
	var faults []*sheet.Fault
	for i, day := range o.faultDays {
		if day == 0 || from <= day && day <= to {
			faults = append(faults, o.faults[i])
		}
	}
	if faults == nil {
		return nil
	}
	return append([]string{fmt.Sprintf("The figures may be incomplete. Rows left out as unreadable: %d.", len(faults))}, about(&ordersSchema, describeFaults(faults))...)
}

// span gives the first and last day with a line, or zeros.
func (o *orders) span() (first, last sheet.Day) {
	for i := range o.lines {
		day := o.lines[i].day
		first, last = min(cmp.Or(first, day), day), max(last, day)
	}
	return first, last
}

// notes say which of the rules the lines met.
func (t *tally) notes() (notes []string) {
	say := func(rows sheet.List, format string) {
		if rows.Count > 0 {
			notes = append(notes, fmt.Sprintf(format, rows.Count, rows))
		}
	}
	if t.lines == 0 && len(t.orders.lines) > 0 {
		first, last := t.orders.span()
		notes = append(notes, fmt.Sprintf("No order line is in these dates. The sheet runs from %s to %s.", first, last))
	}
	say(t.cancelled, "Cancelled lines are left out: %d (%s).")
	say(t.refunds, "Refunds, and lines with a negative amount or quantity, are subtracted: %d (%s).")
	say(t.unmatched, "Refunds whose order has no sale in the sheet: %d (%s). If the sheet marks the sale itself as refunded, net is too low by those.")
	say(t.repeats, "Lines that repeat another of their order, and are counted all the same: %d (%s).")
	say(t.unnumbered, "Lines with no order number, each counted as an order: %d (%s).")
	say(t.unlisted, "Lines whose SKU is not in the stock sheet, and so have no category: %d (%s).")
	if len(t.books) > 1 {
		notes = append(notes, fmt.Sprintf("There are %d currencies, which are not added together.", len(t.books)))
	}
	if len(t.books) > maxCurrencies {
		notes = append(notes, fmt.Sprintf("Only the %d with the most orders are shown. Check that the right column is read as the currency.", maxCurrencies))
	}
	var statuses []string
	for id, lines := range t.statuses {
		if lines > 0 && id > 0 && len(statuses) < 20 {
			statuses = append(statuses, fmt.Sprintf("%.40s (%d)", t.orders.statuses[id], lines))
		}
	}
	if statuses != nil {
		notes = append(notes, "Lines of these statuses count as sales: "+strings.Join(statuses, ", ")+".")
	}
	return notes
}
