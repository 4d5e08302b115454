package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govalues/decimal"

	"mcptray/servers/sheet"
)

var ordersSchema = sheet.Schema{Key: "orders", Tabs: []string{"order", "sales", "订单", "销售"}, OneOf: []string{"amount", "price"}, Fields: []sheet.Field{
	skuField,
	{
		Key: "date", Label: "Date", Kind: sheet.Date, Required: true,
		Headers: "orderdate date saledate salesdate purchasedate dateordered orderedat ordertime invoicedate transactiondate 订单日期 下单日期 销售日期 日期 下单时间 订单时间 订单创建时间 交易时间 交易日期 " +
			"createdat created datetime 创建时间 付款时间 支付时间 时间 timestamp day",
	},
	{
		Key: "quantity", Label: "Quantity", Kind: sheet.Count, Required: true,
		Headers: "quantitysold qtysold unitssold quantity qty orderquantity orderqty quantityordered quantitypurchased 销售数量 购买数量 商品数量 数量 销量 件数 units",
	},
	{
		Key: "amount", Label: "Amount", Kind: sheet.Money,
		Headers: "linetotal lineamount amount netamount salesamount itemtotal 金额 销售金额 销售额 成交金额 实付金额 实收金额 total totalamount totalprice subtotal revenue sales 总价 总金额 小计",
	},
	priceField,
	{Key: "order", Label: "Order number", Headers: "orderid ordernumber orderno ordernum orderref 订单号 订单编号 订单id 单号 order invoicenumber invoiceno invoice receiptnumber 订单"},
	{Key: "channel", Label: "Channel", Headers: "channel saleschannel 渠道 销售渠道 platform marketplace 平台 source 来源 订单来源 店铺"},
	{Key: "status", Label: "Status", Headers: "orderstatus status 订单状态 状态 交易状态 financialstatus paymentstatus"},
	{Key: "currency", Label: "Currency", Headers: "currency currencycode ccy 币种 货币 币别"},
}}

// A treatment is what a report does with a line.
type treatment uint8

const (
	sale treatment = iota
	refund
	cancelled
)

// treatments go by how a status starts. "Refund requested" and "partially refunded" are still sales.
var treatments = []struct {
	treatment
	whole, start string
}{
	{cancelled, "cancel void 取消 作废 关闭", "cancelled canceled voided 已取消 已作废 已关闭 交易关闭 交易取消 订单取消"},
	{refund, "refund return chargeback 退款 退货 退货退款", "refunded returned 已退款 已退货 退款成功 退款完成"},
}

func treatmentOf(status string) treatment {
	status = strings.TrimRight(fold(status), ".。")
	for _, t := range treatments {
		if slices.Contains(strings.Fields(t.whole), status) || slices.ContainsFunc(strings.Fields(t.start), func(s string) bool { return strings.HasPrefix(status, s) }) {
			return t.treatment
		}
	}
	return sale
}

// A line is one row of the orders sheet. Its names are indexes into the lists of its orders, where zero is none.
type line struct {
	quantity, amount                      decimal.Decimal // neither is negative
	day                                   sheet.Day
	row                                   int
	order, sku, channel, status, currency int32
	treatment                             treatment
	repeat                                bool // an earlier line of its order is the same
}

type orders struct {
	lines                                []line
	skus, channels, statuses, currencies []string
	sold                                 []bool // by order: whether it has a line that is a sale
	notes                                []string
	faults                               []*sheet.Fault
	faultDays                            []sheet.Day // zero where that is not known
}

func (o *orders) findings() []string { return slices.Concat(o.notes, describeFaults(o.faults)) }

// names gives each name of a column one number, whatever its spelling.
type names struct {
	column *sheet.Column
	ids    []int32 // by the column's own
	list   []string
}

func newNames(c *sheet.Column, key func(string) string) names {
	n, known := names{column: c}, make(map[string]int32, len(c.Distinct()))
	for _, name := range c.Distinct() {
		id, ok := known[key(name)]
		if !ok {
			id = int32(len(n.list)) //nolint:gosec // There are no more than rows.
			known[key(name)], n.list = id, append(n.list, name)
		}
		n.ids = append(n.ids, id)
	}
	return n
}

func (n names) at(i int) int32 { return n.ids[n.column.ID(i)] }

// An orderReader turns a table's rows into lines.
type orderReader struct {
	*sheet.Table
	sku, date, count, amount, price, order, currency *sheet.Column
	skus, channels, statuses                         names

	stated     []string // the currency column's values as codes, by ID
	currencies map[string]int32
	first      []heading // by order
	multiply   bool      // whether an empty amount is the price times the quantity
}

// A heading is what some exports write on only one line of an order.
type heading struct{ channel, status, currency int32 }

func readOrders(t *sheet.Table) *orders {
	r := &orderReader{
		Table: t, sku: t.Column("sku"), date: t.Column("date"), count: t.Column("quantity"), amount: t.Column("amount"), price: t.Column("price"),
		order: t.Column("order"), currency: t.Column("currency"), currencies: map[string]int32{"": 0},
		skus: newNames(t.Column("sku"), fold), channels: newNames(t.Column("channel"), fold), statuses: newNames(t.Column("status"), fold),
	}
	r.survey()
	o := &orders{lines: make([]line, 0, t.Len()), skus: r.skus.list, channels: r.channels.list, statuses: r.statuses.list, sold: make([]bool, len(r.first)), notes: t.Notes}
	treatment := make([]treatment, len(o.statuses))
	for id, status := range o.statuses {
		treatment[id] = treatmentOf(status)
	}
	for i := range t.Len() {
		l, fault := r.line(i, treatment)
		if fault != nil {
			o.faults, o.faultDays = append(o.faults, fault), append(o.faultDays, r.date.Day(i))
			continue
		}
		o.lines, o.sold[l.order] = append(o.lines, l), o.sold[l.order] || l.treatment == sale
	}
	o.currencies = make([]string, len(r.currencies))
	for code, id := range r.currencies {
		o.currencies[id] = code
	}
	if len(o.currencies) == 2 && !r.currency.Found() { // people often write the sign on only some rows
		for i := range o.lines {
			o.lines[i].currency = 1
		}
	}
	o.markRepeats()
	return o
}

// survey learns what can be told only from all the rows.
func (r *orderReader) survey() {
	for _, name := range r.currency.Distinct() {
		code, _ := sheet.Currency(name)
		r.stated = append(r.stated, cmp.Or(code, strings.ToUpper(fold(name))))
	}
	r.first, r.multiply = make([]heading, len(r.order.Distinct())), r.price.Found()
	for i := range r.Len() {
		if order := r.order.ID(i); order != 0 && r.first[order] == (heading{}) {
			r.first[order] = heading{r.channels.at(i), r.statuses.at(i), r.currency.ID(i)}
		}
		// If amounts are something else, such as a whole order's on its first line, an empty one is unknown.
		if amount, price := r.amount.Number(i), r.price.Number(i); r.multiply && amount.Valid && price.Valid {
			product, err := price.Value.Mul(r.count.Number(i).Value)
			r.multiply = err != nil || !r.count.Number(i).Valid || product.CmpAbs(amount.Value) == 0
		}
	}
}

func (r *orderReader) line(i int, treatments []treatment) (line, *sheet.Fault) {
	l, from := line{day: r.date.Day(i), row: r.Row(i), order: r.order.ID(i), sku: r.skus.at(i)}, r.amount
	first := r.first[l.order]
	l.channel, l.status = cmp.Or(r.channels.at(i), first.channel), cmp.Or(r.statuses.at(i), first.status)
	if l.treatment = treatments[l.status]; l.treatment == cancelled { // its figures do not matter, and are often rubbed out
		return l, r.Check(i, r.date)
	}
	if r.amount.ID(i) == 0 && r.multiply {
		from = r.price
	}
	if fault := r.Check(i, r.date, r.sku, r.count, from); fault != nil {
		return l, fault
	}
	count, value := r.count.Number(i).Value, from.Number(i)
	if count.IsNeg() || value.Value.IsNeg() {
		l.treatment = refund
	}
	if l.quantity, l.amount = count.Abs(), value.Value.Abs(); from == r.price {
		var err error
		if l.amount, err = l.amount.Mul(l.quantity); err != nil || !sheet.InRange(l.amount) {
			return l, &sheet.Fault{Row: l.row, Column: from, Cell: from.Text(i), Why: "“%s” times the quantity is too large."}
		}
	}
	currency, agree := sheet.OneCurrency(r.stated[cmp.Or(r.currency.ID(i), first.currency)], value.Currency)
	if !agree {
		return l, &sheet.Fault{Row: l.row, Column: from, Cell: from.Text(i), Why: "“%s” is not in the currency that its row states."}
	}
	if _, known := r.currencies[currency]; !known {
		r.currencies[currency] = int32(len(r.currencies)) //nolint:gosec // There are no more than rows.
	}
	l.currency = r.currencies[currency]
	return l, nil
}

// markRepeats compares each line with the 50 before it in its order.
func (o *orders) markRepeats() {
	last, before := make([]int, len(o.sold)), make([]int, len(o.lines)+1) // both count lines from 1
	for i := range o.lines {
		l := &o.lines[i]
		if l.order == 0 {
			continue
		}
		before[i+1], last[l.order] = last[l.order], i+1
		for n, steps := before[i+1], 0; n > 0 && steps < 50 && !l.repeat; n, steps = before[n], steps+1 {
			other := &o.lines[n-1]
			l.repeat = other.sku == l.sku && other.day == l.day && other.treatment == l.treatment && other.quantity.Equal(l.quantity) && other.amount.Equal(l.amount)
		}
	}
}
