package orders

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/text"
	"mcptray/servers/internal/sheet"
)

// A Binder makes a Book out of sheets, one at a time, so that only one's cells are in memory.
type Binder struct {
	book   *Book
	tables []*sheet.Table
	parts  []part
}

// largeSheet is the number of rows from which a collection is worth its time.
const largeSheet = 250_000

// NewBinder returns one with no sheets.
func NewBinder() *Binder {
	return &Binder{book: &Book{products: newNumbering[product](), channels: newNames(), statuses: newNames(), currencies: newNames()}}
}

// Add takes a table's orders, and releases it. It may add to its doubts, and to what it lets the user choose.
// saved is zero if the time of its file is not known.
func (bd *Binder) Add(t *sheet.Table, saved time.Time) {
	if t.Len() >= largeSheet { // its lines then take the place of what reading it left, and do not come on top
		runtime.GC()
	}
	bd.parts = append(bd.parts, newReader(bd.book, t, saved).read())
	bd.tables = append(bd.tables, t)
	t.Release()
}

// Finish gives the book, and has the tables offer the statuses that are not known.
func (bd *Binder) Finish() *Book {
	b := bd.book
	b.products.ids = nil
	b.merge(bd.parts)
	b.eachOrder(b.settleOrder)
	b.first, b.last = span(b.lines)
	for _, s := range b.unknownStatuses() {
		bd.tables[s.origin].Offer(statusQuestion, s.name, text.Count(s.lines, "The status of one line", "The status of %d lines"))
	}
	return b
}

// A reader turns one table's rows into lines.
type reader struct {
	*sheet.Table
	pricing
	book   *Book
	format *format
	origin uint16

	date, order, count, sku, name, variant, category *sheet.Column
	channel, currency, returned, paidOn, onCredit    *sheet.Column
	status, payment, afterSale, cancelled, event     statusColumn

	heads      []int32 // by order: its first row, which alone has some values in some exports
	bySKU      []int32 // products, by the IDs of these columns
	byName     map[[2]int32]int32
	channels   []int32
	stated     []string // the currency column's codes
	currencies map[string]int32
	statusIDs  map[string]int32

	cancelsLines bool       // one line may be cancelled without the rest of its order
	free         sheet.List // the rows with no amount
}

func newReader(b *Book, s *sheet.Table, saved time.Time) *reader {
	r := &reader{Table: s, book: b, format: &format{}, origin: uint16(len(b.sheets))} //nolint:gosec // The caller limits them.
	if s.Layout >= 0 {
		r.format = &formats[s.Layout]
	}
	b.sheets = append(b.sheets, origin{s.File, r.format.Name, saved})
	r.pricing = settlePricing(s)
	r.readStatuses()
	r.date, r.order, r.count = s.Column(date), s.Column(order), s.Column(quantity)
	r.sku, r.name, r.variant, r.category = s.Column(sku), s.Column(name), s.Column(variant), s.Column(category)
	r.channel, r.currency = s.Column(channel), s.Column(currency)
	r.returned, r.paidOn, r.onCredit = s.Column(returnedUnits), s.Column(paidOn), s.Column(onCredit)

	r.bySKU = make([]int32, len(r.sku.Distinct()))
	r.byName = map[[2]int32]int32{}
	for _, name := range r.channel.Distinct() {
		r.channels = append(r.channels, b.channels.id(name))
	}
	r.currencies, r.statusIDs = map[string]int32{}, map[string]int32{}
	for _, name := range r.currency.Distinct() {
		code, _ := sheet.Currency(name)
		r.stated = append(r.stated, cmp.Or(code, strings.ToUpper(sheet.Fold(name)), r.format.currency, currencyAbove(s.Preamble)))
	}
	r.heads = make([]int32, len(r.order.Distinct()))
	for i := s.Len() - 1; i >= 0; i-- {
		r.heads[r.order.ID(i)] = int32(i) //nolint:gosec // There are no more than rows.
	}
	return r
}

func (r *reader) readStatuses() {
	read := func(field sheet.Key) statusColumn { return readStatuses(r.Table, r.format, field) }
	r.status, r.payment = read(status), read(payment)
	r.afterSale, r.cancelled, r.event = read(afterSale), read(cancelled), read(event)
	r.cancelsLines = r.cancelled.IsNamed("cancelled canceled iscancelled voided")
	tellsRefunds := slices.ContainsFunc(r.event.meanings, func(o outcome) bool { return o > unknown })
	if r.Layout < 0 && !r.event.Chosen && !tellsRefunds { // it is the type of something else
		r.Drop(event)
		r.event = read(event)
	}
}

// currencyAbove finds the currency in a line such as "All amounts in USD, unless specified".
func currencyAbove(preamble []string) string {
	for _, line := range preamble {
		if _, after, ok := strings.Cut(line, "amounts in "); ok {
			code, _ := sheet.Currency(after[:min(len(after), 3)])
			return code
		}
	}
	return ""
}

// A part is one sheet's lines, whose orders are indexes into its own numbers.
type part struct {
	lines   []line
	numbers []string
}

func (r *reader) read() part {
	own := &Book{lines: make([]line, r.Len()), orders: len(r.order.Distinct())}
	summaries := r.findSummaries()
	var remarks, summed sheet.List
	for i := range own.lines {
		l := &own.lines[i]
		row := int32(r.Row(i)) //nolint:gosec // The table keeps it as one.
		*l = line{day: r.date.Day(i), row: row, order: r.order.ID(i), origin: r.origin, outcome: unread}
		switch {
		case r.isRemark(i):
			remarks.Add(r.Row(i))
		case summaries[i]:
			summed.Add(r.Row(i))
		default:
			r.readLine(i, l)
		}
	}
	if r.goods != nil || r.orderOff != nil || r.orderRefund != nil {
		own.eachOrder(func(indexes []int) { r.shareOut(own.lines, indexes) })
	}
	lines := slices.DeleteFunc(own.lines, func(l line) bool { return l.outcome == unread })
	r.spreadCurrency(lines)
	r.NoteRows("Remarks are left out: %s.", remarks)
	r.NoteRows("Rows that only sum their order are left out: %s.", summed)
	r.NoteRows("Lines with no amount count as free: %s.", r.free)
	r.checkNumbers()
	r.report()
	return part{lines, r.order.Distinct()}
}

// checkNumbers warns of order numbers that no longer tell orders apart.
func (r *reader) checkNumbers() {
	if slices.ContainsFunc(r.order.Distinct(), sheet.IsShortened) {
		r.Warnings = append(r.Warnings, text.T("Excel has cut short the order numbers in column %s, "+
			"so orders cannot be told apart. "+
			"Export the file again, and do not save it from Excel.", r.order))
	}
}

func (r *reader) report() {
	for _, note := range r.Notes {
		r.book.notes = append(r.book.notes, sheet.InFile(r.File, note))
	}
	note := text.T("An export of %s does not show every refund, so the net may be too high by those.", r.format.Name)
	if r.format.hidesRefunds && !slices.Contains(r.book.notes, note) {
		r.book.notes = append(r.book.notes, note)
	}
	for _, warning := range r.Warnings {
		r.book.Warn(sheet.InFile(r.File, warning))
	}
}

// isRemark recognises a row with no date and no figures, such as a footer or a line that explains the columns.
func (r *reader) isRemark(i int) bool {
	if r.date.Day(i) != 0 || r.count.Number(i).Valid || r.Check(i) != nil {
		return false
	}
	from := cmp.Or(r.source(i), r.goods)
	return from == nil || !strings.ContainsAny(from.Text(i), "0123456789")
}
