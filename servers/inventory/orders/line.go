package orders

import (
	"cmp"
	"strings"

	"github.com/govalues/decimal"

	"mcptray/servers/internal/sheet"
	"mcptray/servers/inventory/stock"
)

// head gives the row to take an order's value from: the row itself, or the order's first if its own cell is empty.
func (r *reader) head(i int, c *sheet.Column) int {
	if !c.Empty(i) || r.order.Empty(i) {
		return i
	}
	return int(r.heads[r.order.ID(i)])
}

// readLine fills in l, or else leaves it unread and records why.
func (r *reader) readLine(i int, l *line) {
	read := *l
	read.day = r.date.Day(r.head(i, r.date))
	read.channel = r.channels[r.channel.ID(r.head(i, r.channel))]
	read.outcome, read.status = r.outcomeOf(i)
	if read.outcome.isLeftOut() { // its figures do not matter, and are often rubbed out
		*l = read
		return
	}
	problem := r.Check(r.head(i, r.date), r.date)
	if problem == nil {
		problem = r.readFigures(i, &read)
	}
	if problem != nil {
		problem.Row = r.Row(i)
		r.book.faults = append(r.book.faults, fault{problem, read.day})
		return
	}
	read.product = r.productOf(i)
	*l = read
}

// outcomeOf weighs a row's statuses, and gives the one that decides.
func (r *reader) outcomeOf(i int) (outcome, int32) {
	result, cell := unsaid, ""
	weigh := func(c statusColumn, row int) {
		meaning := c.meanings[c.ID(row)]
		if meaning == unpaid && !r.onCredit.Empty(r.head(i, r.onCredit)) {
			meaning = sold
		}
		if meaning > result {
			result, cell = meaning, cmp.Or(c.Distinct()[c.ID(row)], blankStatus)
		}
	}
	weigh(r.status, r.head(i, r.status.Column))
	weigh(r.payment, r.head(i, r.payment.Column))
	weigh(r.event, i)
	weigh(r.afterSale, i)
	switch at := r.cancelledRow(i); {
	case r.cancelled.meanings[r.cancelled.ID(at)] == calledOff:
		return calledOff, 0
	case r.paidOn.Found() && r.paidOn.Empty(r.head(i, r.paidOn)):
		return unpaid, 0
	}
	id, ok := r.statusIDs[cell]
	if !ok {
		id = r.book.statuses.id(cell)
		r.statusIDs[cell] = id
	}
	return max(result, sold), id
}

// cancelledRow gives the row that says whether a line is cancelled.
func (r *reader) cancelledRow(i int) int {
	if r.cancelsLines {
		return i
	}
	return r.head(i, r.cancelled.Column)
}

// readFigures fills in a line's quantity, money and currency.
func (r *reader) readFigures(i int, l *line) *sheet.Fault {
	if r.holdsWholeOrder(i) {
		l.quantity = sumOfLines(r.count.Text(i))
		return r.readCurrency(i, i, r.goods, l)
	}
	from, at := r.source(i), i
	if from == nil && r.goods == nil { // the table has a doubt that says so
		return nil
	}
	if from == nil {
		from, at = r.goods, r.head(i, r.goods)
	}
	count, problem := r.readCount(i, l.outcome == refundLine && from != r.unit)
	problem = cmp.Or(problem, r.checkMoney(i, at, from))
	if problem != nil {
		return problem
	}
	value, fits := r.value(i, count)
	if !fits {
		return r.Fault(i, from, "“%s” times the quantity is too large.")
	}
	l.quantity, l.amount = count.Abs(), value
	switch isNegative := count.IsNeg() || from.Number(at).Value.IsNeg(); {
	case !isNegative:
		r.readRefund(i, l)
	case l.outcome == unknown && r.book.statuses.list[l.status] != blankStatus:
		l.amount = value.Neg()
	default:
		l.outcome = refundLine
	}
	return r.readCurrency(i, at, from, l)
}

// readCount gives one where the sheet has no quantities. A refund of money alone may have none.
func (r *reader) readCount(i int, mayBeEmpty bool) (decimal.Decimal, *sheet.Fault) {
	switch {
	case !r.count.Found():
		return decimal.One, nil
	case mayBeEmpty && r.count.Empty(i):
		return decimal.Zero, nil
	}
	return r.count.Number(i).Value, r.Check(i, r.count)
}

// holdsWholeOrder recognises WooCommerce's other style of row, whose cells have a line of text for each product.
// Its value is the order's subtotal, which is shared out later.
func (r *reader) holdsWholeOrder(i int) bool {
	return r.Layout >= 0 && r.goods != nil && r.goods.Number(i).Valid && strings.Contains(r.count.Text(i), "\n")
}

func sumOfLines(cell string) (sum decimal.Decimal) {
	for word := range strings.FieldsSeq(cell) {
		if n, err := decimal.Parse(word); err == nil && sheet.InRange(n) {
			sum = sheet.Plus(sum, n.Abs())
		}
	}
	return sum
}

// checkMoney looks at a row's value, which may be in another row of its order, and at what comes off it.
func (r *reader) checkMoney(i, at int, from *sheet.Column) *sheet.Fault {
	if r.Layout >= 0 && from.Empty(at) { // as for a replacement, in Amazon's
		r.free.Add(r.Row(i))
	} else if problem := r.Check(at, from); problem != nil {
		return problem
	}
	for _, c := range [...]*sheet.Column{r.off, r.refund, r.orderOff, r.orderRefund, r.goods} {
		if c != nil && !c.Number(i).Valid && strings.ContainsAny(c.Text(i), "0123456789") && !sheet.IsYes(c.Text(i)) {
			return r.Check(i, c)
		}
	}
	return nil
}

// readRefund applies what a row says of how much of it was paid back.
func (r *reader) readRefund(i int, l *line) {
	if l.outcome > refunded || l.outcome == unknown {
		return
	}
	if units := r.returned.Number(i).Value; units.IsPos() && units.Less(l.quantity) && l.outcome == refunded {
		l.outcome, l.refund = sold, portion(l.amount, units, l.quantity)
		l.quantity = sheet.Minus(l.quantity, units)
		return
	}
	if r.refund == nil {
		if l.outcome == partlyRefunded && r.orderRefund == nil {
			l.outcome = unknown
		}
		return
	}
	stated := r.refund.Number(i)
	isOnlyAskedFor := r.afterSale.meanings[r.afterSale.ID(i)] == sold
	switch {
	case !stated.Valid && (sheet.IsYes(r.refund.Text(i)) || r.format.meaningOf(r.refund.Text(i)) == refunded):
		l.outcome = refunded
	case stated.Value.IsZero() || isOnlyAskedFor:
	case l.amount.IsZero() && r.goods == nil && r.Layout < 0:
		l.outcome, l.amount = refundLine, stated.Value.Abs()
	default:
		l.outcome, l.refund = sold, stated.Value.Abs()
	}
}

func (r *reader) readCurrency(i, at int, from *sheet.Column, l *line) *sheet.Fault {
	code, agree := sheet.OneCurrency(r.stated[r.currency.ID(r.head(i, r.currency))], from.Number(at).Currency)
	if !agree {
		return r.Fault(at, from, "“%s” is not in the currency that its row states.")
	}
	id, ok := r.currencies[code]
	if !ok {
		id = r.book.currencies.id(code)
		r.currencies[code] = id
	}
	l.currency = id
	return nil
}

// spreadCurrency gives every line the sheet's one currency, since people often write the sign on only some rows.
func (r *reader) spreadCurrency(lines []line) {
	delete(r.currencies, "")
	if len(r.currencies) != 1 || r.currency.Found() && r.Layout < 0 {
		return
	}
	for _, id := range r.currencies {
		for i := range lines {
			lines[i].currency = id
		}
	}
}

func (r *reader) productOf(i int) int32 {
	if id := r.sku.ID(i); id != 0 {
		if r.bySKU[id] == 0 {
			r.bySKU[id] = r.book.productID(r.sku.Text(i), r.name.Text(i), r.category.Text(i))
		}
		return r.bySKU[id]
	}
	key := [2]int32{r.name.ID(i), r.variant.ID(i)}
	id, ok := r.byName[key]
	if !ok {
		id = r.book.productID("", stock.VariantName(r.name.Text(i), r.variant.Text(i)), r.category.Text(i))
		r.byName[key] = id
	}
	return id
}
