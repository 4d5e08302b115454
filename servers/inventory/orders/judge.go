package orders

import (
	"slices"

	"github.com/govalues/decimal"

	"mcptray/internal/base/text"
	"mcptray/servers/internal/sheet"
)

// A judge decides what the columns of money in an unknown sheet mean.
type judge struct {
	*evidence
	pricing
	others []*sheet.Column // every column that could be the amount
}

func (j *judge) answer(c *sheet.Column) string { return j.Answered(moneyQuestion, c.Subject()) }

func (j *judge) take(c *sheet.Column, meaning string) {
	switch meaning {
	case meansUnit:
		j.unit = c
	case meansLine:
		j.line = c
	case meansOrder:
		j.goods = c
	}
}

func (j *judge) settlePrice(c *sheet.Column) {
	if c == nil {
		return
	}
	if meaning := j.answer(c); meaning != "" {
		j.take(c, meaning)
		return
	}
	j.unit = c
}

// checkLonePrice is for a price that no amount bears out.
func (j *judge) checkLonePrice() {
	if j.unit == nil || j.Answer(moneyQuestion, j.unit.Subject()) != "" {
		return
	}
	if steady, growing := j.againstQuantity(j.unit); growing > steady {
		message := text.T("Column %s grows with the quantity, so it may be the line's total and not the price of one.", j.unit)
		j.Ask(moneyQuestion, j.unit, message, meansUnit, meansLine)
	}
}

// A verdict is what the sheet shows one column of amounts to be.
type verdict struct {
	column   *sheet.Column
	meaning  string // empty if the sheet does not settle it
	strength int    // how well the other columns bear it out
	doubt    string
	options  []string
	note     string
}

// The strengths of a verdict.
const (
	byElimination = iota + 1
	byPrice
	byName
	byPriceAndDiscount
)

func (j *judge) settleAmount(first *sheet.Column) {
	var verdicts []verdict
	j.others = slices.Concat([]*sheet.Column{first}, first.Rivals)
	for _, c := range j.others {
		switch meaning := j.answer(c); {
		case meaning == meansNothing:
		case meaning != "":
			j.Use(c)
			j.take(c, meaning)
			if meaning == meansLine {
				j.unit = nil
			}
			return
		case c.Chosen || c.HasNumbers() || len(first.Rivals) == 0:
			verdicts = append(verdicts, j.weigh(c))
		}
	}
	if len(verdicts) == 0 {
		return
	}
	best := slices.MaxFunc(verdicts, func(a, b verdict) int { return a.strength - b.strength })
	for _, v := range verdicts {
		contested := v.column != best.column && v.meaning == best.meaning && best.strength == byElimination
		if contested && j.differ(v.column, best.column) {
			j.AskForColumn(amount, text.T("“%s” could be column %s or column %s.", first.Label, best.column, v.column))
			return
		}
	}
	j.Use(best.column)
	if best.meaning == "" {
		j.Ask(moneyQuestion, best.column, best.doubt, best.options...)
		j.line = best.column // so that nothing more is asked in its place
		return
	}
	if best.note != "" {
		j.Notes = append(j.Notes, best.note)
	}
	j.take(best.column, best.meaning)
	if best.meaning == meansLine && best.strength != byPrice { // an empty amount is then not known
		j.unit = nil
	}
}

func (j *judge) weigh(c *sheet.Column) verdict {
	if j.unit != nil && j.counts.Found() {
		if m := j.againstPrice(c, j.unit); m.rows > 0 {
			return j.weighAgainstPrice(c, m)
		}
	}
	return j.weighAlone(c)
}

func (j *judge) weighAgainstPrice(c *sheet.Column, m match) verdict {
	v := verdict{column: c, meaning: meansLine}
	switch {
	case m.discounted > 0 && m.equal+m.discounted == m.rows:
		v.strength = byPriceAndDiscount
	case m.equal == m.rows:
		v.strength = byPrice
	case j.withinOrders(c).isOrders():
		v.meaning, v.strength = meansOrder, byElimination
		v.note = text.T("Column %s is the whole order's, so each line is its price times its quantity, "+
			"less any discount that this shows.", c)
	case m.copied > 0 && m.equal+m.copied == m.rows:
		v.meaning, v.options = "", []string{meansUnit, meansLine}
		v.doubt = text.T("Column %s equals the price whatever the quantity, so both may be the price of one, "+
			"or the line's total.", c)
	case c.Chosen || c.IsNamed(lineTotals) && m.over.Count == 0:
		v.strength = byName
	case m.isMostlyEqual() || m.over.Count == 0 && !m.isFarOff():
		v.strength = byElimination
		v.note = text.T("Column %s is taken as it stands where it is not the price times the quantity: %s.", c, m.unequal)
	default:
		v.meaning, v.options = "", []string{meansLine, meansOrder, meansNothing}
		v.doubt = text.T("Column %s is not the price times the quantity in %s, so it may hold shipping, "+
			"tax or other lines.", c, m.unequal)
	}
	return v
}

func (j *judge) weighAlone(c *sheet.Column) verdict {
	v := verdict{column: c, meaning: meansLine, strength: byElimination}
	if c.IsNamed(lineTotals) {
		v.strength = byName
		return v
	}
	steady, growing := j.againstQuantity(c)
	switch spread := j.withinOrders(c); {
	case spread.isOrders() && c.IsNamed(orderTotals):
		v.meaning = meansOrder
		v.note = text.T("Column %s is the whole order's, and is shared among its lines by quantity.", c)
	case spread.isOrders():
		v = verdict{column: c, options: []string{meansOrder, meansLine, meansUnit}}
		v.doubt = text.T("Column %s has one value for all the lines of an order, so it may be the whole order's.", c)
	case !c.Chosen && c.IsNamed(payouts) && j.hasFees():
		v = verdict{column: c, options: []string{meansLine, meansNothing}}
		v.doubt = text.T("The sheet lists fees, so column %s may be what is paid out after them, and not the sale.", c)
	case steady > growing && steady*2 > j.compared:
		v = verdict{column: c, options: []string{meansUnit, meansLine}}
		v.doubt = text.T("Column %s is the same for a product whatever the quantity, so it may be the price of one.", c)
	}
	return v
}

// settleDiscount takes a discount off only where the line's value does not already allow for it.
func (j *judge) settleDiscount(c *sheet.Column) {
	if j.line == nil && j.goods == nil {
		j.checkLonePrice()
	}
	if c == nil || !slices.ContainsFunc(c.Numbers(), func(n sheet.Number) bool { return !n.Value.IsZero() }) {
		return
	}
	meaning := j.answer(c)
	// An amount that is exactly the price times the quantity is before any discount that the price lacks.
	mayBeGross := j.unit != nil && j.goods == nil || j.line != nil && j.line.IsNamed(grossTotals)
	if meaning == "" && !mayBeGross {
		j.Notes = append(j.Notes, text.T("The amounts are taken to be after the discounts in column %s.", c))
		return
	}
	marked := slices.ContainsFunc(c.Numbers(), func(n sheet.Number) bool { return n.Percent })
	if meaning == "" && j.line == nil && (marked || c.IsNamed("discountpercent discountpercentage discountpct")) {
		meaning = meansPercent
	}
	switch meaning {
	case meansOff:
		j.off = c
	case meansPercent:
		j.off, j.percent = c, wholeOf(c)
	case "":
		message := text.T("Nothing shows how the discount in column %s applies, or whether the price already allows for it.", c)
		j.Ask(moneyQuestion, c, message, meansOff, meansPercent, meansNothing)
	}
}

// wholeOf tells a column of 0.15 from one of 15.
func wholeOf(c *sheet.Column) decimal.Decimal {
	if slices.ContainsFunc(c.Numbers(), func(n sheet.Number) bool { return !n.Percent && n.Value.CmpAbs(decimal.One) > 0 }) {
		return decimal.Hundred
	}
	return decimal.One
}

// settleRefund tells an order's refund, written once or on each of its lines, from a line's own.
func (j *judge) settleRefund(c *sheet.Column) {
	if c == nil {
		return
	}
	meaning := j.answer(c)
	if meaning == "" && j.withinOrders(c).isOrders() {
		meaning = meansOrder
		if j.isAlwaysWhole(c, j.pricing) {
			meaning = meansLine
		}
	}
	if meaning == "" && j.line != nil {
		meaning = j.weighRefund(c)
	}
	switch meaning {
	case meansOrder:
		j.orderRefund = c
	case meansNothing:
	default:
		j.refund = c
	}
}

// weighRefund tells whether a line's refund is still to come off its amount.
func (j *judge) weighRefund(c *sheet.Column) string {
	switch isTakenOff, exceeds := j.againstAmount(c, j.line, j.others); {
	case isTakenOff:
		j.Notes = append(j.Notes, text.T("Column %s already allows for the refunds in column %s.", j.line, c))
		return meansNothing
	case exceeds:
		message := text.T("A refund in column %s is more than its line's amount, which may already allow for it.", c)
		j.Ask(moneyQuestion, c, message, meansOff, meansNothing)
	}
	return meansOff
}
