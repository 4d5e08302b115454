package orders

import (
	"cmp"
	"slices"

	"github.com/govalues/decimal"

	"mcptray/internal/base/lazy"
	"mcptray/servers/internal/sheet"
)

// evidence measures a sheet's columns against each other.
type evidence struct {
	*sheet.Table
	counts, orders, discounts *sheet.Column
	products                  *sheet.Column // whatever tells them apart
	compared                  int           // how many pairs of rows againstQuantity last looked at
}

func newEvidence(t *sheet.Table) *evidence {
	return &evidence{
		Table: t, counts: t.Column(quantity), orders: t.Column(order), discounts: t.Column(discount),
		products: cmp.Or(found(t.Column(sku)), t.Column(name)),
	}
}

var (
	cent     = decimal.MustNew(1, 2)
	halfCent = decimal.MustNew(5, 3)
)

// times gives zero if the product is too large.
func times(a, b decimal.Decimal) decimal.Decimal {
	product, _ := a.Mul(b)
	return product.Abs()
}

// near allows for a price that was rounded to the cent before it was multiplied by count.
func near(a, b, count decimal.Decimal) bool {
	return a.CmpAbs(b) == 0 || sheet.Minus(a.Abs(), b.Abs()).CmpAbs(times(halfCent, count).Max(cent)) <= 0
}

// A match counts the rows by how their amount compares with their price times their quantity.
type match struct {
	rows, equal   int
	discounted    int // it is less by the row's discount
	copied        int // it is the price alone
	far           int // it is under half
	unequal, over sheet.List
}

// isMostlyEqual allows for a slip in one row of twenty.
func (m match) isMostlyEqual() bool { return m.unequal.Count*20 <= m.rows }

// isFarOff reports that the amounts are too low to be explained by discounts.
func (m match) isFarOff() bool { return m.far*2 > m.rows }

func (e *evidence) againstPrice(amounts, prices *sheet.Column) (m match) {
	for i := range e.Len() {
		amount, price, count := amounts.Number(i), prices.Number(i), e.counts.Number(i)
		if !amount.Valid || !price.Valid || !count.Valid || count.Value.IsZero() {
			continue
		}
		m.rows++
		full := times(price.Value, count.Value)
		switch {
		case near(amount.Value, full, count.Value):
			m.equal++
			continue
		case isDiscounted(amount.Value, full, e.discounts.Number(i).Value, count.Value):
			m.discounted++
			continue
		case amount.Value.CmpAbs(price.Value) == 0:
			m.copied++
		case amount.Value.CmpAbs(full) > 0:
			m.over.Add(e.Row(i))
		case times(amount.Value, decimal.Two).Less(full):
			m.far++
		}
		m.unequal.Add(e.Row(i))
	}
	return m
}

// isDiscounted tries a discount as money off the line or off each unit, as a fraction and as a percentage.
func isDiscounted(amount, full, discount, count decimal.Decimal) bool {
	if discount.IsZero() {
		return false
	}
	discount = discount.Abs()
	share := times(discount, full)
	for _, off := range []decimal.Decimal{discount, times(discount, count), share, times(share, cent)} {
		if near(amount, sheet.Minus(full, off), count) {
			return true
		}
	}
	return false
}

// A spread counts the later lines of orders by how a column compares with its first value in that order.
type spread struct{ same, blank, different int }

// isOrders reports whether the column has one value to an order, on each of its lines or on just one.
func (s spread) isOrders() bool { return s.same+s.blank > 20*s.different }

func (e *evidence) withinOrders(c *sheet.Column) (s spread) {
	first := make([]int32, len(e.orders.Distinct())) // the row with the order's first value, counted from 1
	for i := e.Len() - 1; i >= 0; i-- {
		if !c.Number(i).Value.IsZero() {
			first[e.orders.ID(i)] = int32(i + 1) //nolint:gosec // There are no more than rows.
		}
	}
	for i := range e.Len() {
		at := int(first[e.orders.ID(i)]) - 1
		if e.orders.Empty(i) || at < 0 || at == i {
			continue
		}
		isSameProduct := !e.products.Empty(i) && e.products.ID(i) == e.products.ID(at)
		switch value := c.Number(i).Value; {
		case c.Empty(i):
			s.blank++
		case !value.Equal(c.Number(at).Value):
			s.different++
		case !isSameProduct || e.counts.ID(i) != e.counts.ID(at): // a repeated line, or its refund, shows nothing
			s.same++
		}
	}
	return s
}

// sampleRows is how many rows show well enough how a value follows the quantity.
const sampleRows = 50_000

// againstQuantity compares rows that sell one product in different quantities. A price of one is steady between
// them, and a line's total grows in step.
func (e *evidence) againstQuantity(c *sheet.Column) (steady, growing int) {
	e.compared = 0
	last := map[int32]int{}
	for i := range min(e.Len(), sampleRows) {
		value, count := c.Number(i).Value, e.counts.Number(i).Value
		if e.products.Empty(i) || !value.IsPos() || !count.IsPos() {
			continue
		}
		at, seen := last[e.products.ID(i)]
		last[e.products.ID(i)] = i
		earlierValue, earlierCount := c.Number(at).Value, e.counts.Number(at).Value
		if !seen || earlierCount.Equal(count) {
			continue
		}
		e.compared++
		if earlierValue.Equal(value) {
			steady++
		} else if near(times(value, earlierCount), times(earlierValue, count), times(count, earlierCount)) {
			growing++
		}
	}
	return steady, growing
}

// differ reports whether two columns disagree in any row.
func (e *evidence) differ(a, b *sheet.Column) bool {
	for i := range e.Len() {
		if !a.Number(i).Value.Equal(b.Number(i).Value) {
			return true
		}
	}
	return false
}

// againstAmount looks at the rows that have a refund. It is taken off already if, in each of them, it and the amount
// add up to another column, or to the price times the quantity.
func (e *evidence) againstAmount(refunds, amounts *sheet.Column, others []*sheet.Column) (isTakenOff, exceeds bool) {
	prices := e.Column(price)
	rows, addUp := 0, 0
	for i := range e.Len() {
		refund, amount, count := refunds.Number(i).Value.Abs(), amounts.Number(i).Value, e.counts.Number(i).Value
		if refund.IsZero() || amount.IsNeg() {
			continue
		}
		rows++
		exceeds = exceeds || amount.Less(refund)
		whole := sheet.Plus(amount, refund)
		isWhole := func(c *sheet.Column) bool { return c != amounts && near(c.Number(i).Value, whole, decimal.One) }
		if slices.ContainsFunc(others, isWhole) || near(times(prices.Number(i).Value, count), whole, count) {
			addUp++
		}
	}
	return rows > 0 && addUp == rows, exceeds
}

// hasFees reports whether the sheet is a statement of what a platform or a bank pays out.
func (e *evidence) hasFees() bool { return slices.ContainsFunc(e.Headers(), feeHeader().MatchString) }

var feeHeader = lazy.Regexp(`(?i)(^|[^a-z])(fees?|commission|payout)($|[^a-z])|手续费|佣金|服务费`)

// isAlwaysWhole reports whether each refund is its own line's whole value.
func (e *evidence) isAlwaysWhole(refunds *sheet.Column, p pricing) bool {
	for i := range e.Len() {
		value, _ := p.value(i, e.counts.Number(i).Value)
		if refund := refunds.Number(i).Value; !refund.IsZero() && refund.CmpAbs(value) != 0 {
			return false
		}
	}
	return true
}
