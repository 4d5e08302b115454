package orders

import (
	"cmp"
	"strings"

	"mcptray/internal/state/definition"
	"mcptray/servers/internal/sheet"
)

// An outcome is what a status says of a line. Where several apply, the greatest wins.
type outcome uint8

const (
	unsaid outcome = iota
	sold
	partlyRefunded // a sale, if the sheet says how much
	unknown        // kept out of the totals, and shown beside them
	someRefund     // "Refund", which may be either of the next two
	refunded       // the sale itself is marked, so it nets to nothing
	refundLine     // a line of its own, which is subtracted
	unpaid
	calledOff // cancelled, void or failed
	other     // a fee or a transfer
	unread    // no line at all
)

// isLeftOut reports whether a line is known to be neither a sale nor a refund.
func (o outcome) isLeftOut() bool { return o >= unpaid }

// The statuses that mean the same in every shop, with commas between, as statusKey writes them.
var vocabulary = map[outcome]string{
	sold: "paid,sale,sold,order,payment,purchase,invoice,invoiced,complete,completed,success,successful,succeeded,done,settled," +
		"captured,confirmed,processing,processed,in process,packed,picked up,collected,received,fulfilled,unfulfilled," +
		"partially fulfilled,shipped,shipping,unshipped,partially shipped,dispatched,sent,in transit,out for delivery," +
		"delivered,delivered to buyer,to ship,to receive,ready to ship,awaiting shipment,awaiting collection," +
		"awaiting fulfillment,waiting for pick up,order received,refund requested,return requested,not returned,not refunded," +
		"no refund,no return,销售,已付款,已支付,支付成功,买家已付款,待发货,未发货,等待卖家发货,等待商家发货,备货中,部分发货,卖家部分发货," +
		"已发货,卖家已发货,商家已发货,待收货,等待买家确认,等待买家确认收货,已收货,已签收,待评价,完成,已完成,交易成功,交易完成," +
		"没有申请退款,无退款,未退款,无售后,无售后或售后取消,退款关闭,售后关闭,售后处理中,售后中,退款中,申请退款,买家已经申请退款," +
		"等待卖家同意,卖家拒绝退款,卖家已经同意退款,等待买家退货,买家已经退货,等待卖家确认收货,换货成功,补寄成功",
	partlyRefunded: "partially refunded,partly refunded,partial refund,部分退款",
	someRefund:     "refund,return,chargeback,credit note,退款,退货,退货退款,销售退货",
	refunded:       "fully refunded,return/refund,returning to seller,rejected by buyer,退款完成,全额退款,售后完成",
	unpaid: "unpaid,not paid,pending payment,payment pending,awaiting payment,to pay,draft,checkout draft," +
		"未付款,待付款,未支付,待支付,等待买家付款,待成团",
	calledOff: "cancel,void,failed,payment failed,declined,abandoned,取消,作废,关闭,支付失败",
}

// openings are the statuses that may go on to say why, or by whom.
var openings = map[outcome]string{
	refunded:  "refunded,returned,已退款,已退货,退款成功,已发货退款成功,未发货退款成功,已收货退款成功",
	calledOff: "cancelled,canceled,voided,已取消,已作废,已关闭,交易关闭,交易取消,订单取消,订单关闭",
}

// statusKey takes the differences out of "Pending_Payment" and WooCommerce's "wc-pending-payment".
func statusKey(status string) string {
	status = strings.TrimPrefix(strings.TrimRight(sheet.Fold(status), ".。"), "wc-")
	return strings.Join(strings.FieldsFunc(status, func(r rune) bool { return r == ' ' || r == '_' || r == '-' }), " ")
}

var statusBreaks = strings.NewReplacer(" - ", ",", " – ", ",", " — ", ",")

// meaningOf reads a status. One in parts, such as "Shipped - Returned to Seller", has the greatest of their outcomes.
func (f *format) meaningOf(status string) outcome {
	meaning := unsaid
	for part := range strings.SplitSeq(statusBreaks.Replace(sheet.Fold(status)), ",") {
		meaning = max(meaning, f.meaningOfPart(statusKey(part)))
	}
	return meaning
}

func (f *format) meaningOfPart(key string) outcome {
	if key == "" {
		return unsaid
	}
	if meaning, ok := f.statuses[key]; ok {
		return meaning
	}
	for meaning, words := range vocabulary {
		if strings.Contains(","+words+",", ","+key+",") {
			return meaning
		}
	}
	for meaning, words := range openings {
		for word := range strings.SplitSeq(words, ",") {
			if strings.HasPrefix(key, word) {
				return meaning
			}
		}
	}
	return unknown
}

// meaningIn reads a cell of one of the columns that hold a status, in some of which yes and no say enough.
func (f *format) meaningIn(field sheet.Key, cell string) outcome {
	yes, no := sheet.IsYes(cell), sheet.IsNothing(cell)
	switch {
	case cell == "":
		return unsaid
	case field == cancelled && no, field == afterSale && no:
		return unsaid
	case field == cancelled:
		return calledOff
	case field == afterSale && yes:
		return refunded
	case field == payment && yes:
		return sold
	case field == payment && (no || statusKey(cell) == "pending"):
		return unpaid
	}
	meaning := f.meaningOf(cell)
	switch {
	case meaning == someRefund && field == event:
		return refundLine
	case meaning == someRefund && field == afterSale:
		return refunded
	}
	return meaning
}

var statusQuestion = sheet.Question{Key: "statuses", Meanings: []definition.Option{
	{Value: "sale", Label: "A sale"},
	{Value: "no-sale", Label: "Not a sale"},
	{Value: "refunded", Label: "Sold, then refunded"},
	{Value: "refund", Label: "A refund to subtract"},
}}

var answeredOutcomes = map[string]outcome{"sale": sold, "no-sale": calledOff, "refunded": refunded, "refund": refundLine}

// blankStatus stands for an empty one, where other rows say that they are sales.
const blankStatus = "(empty)"

// A statusColumn is one of the columns that say what became of a line.
type statusColumn struct {
	*sheet.Column
	meanings []outcome // by the cell's ID
}

// maxStatuses bounds how many of a column's statuses are looked up. A column with more holds something else.
const maxStatuses = 2000

// readStatuses gives the meaning of each status: the user's, or else the format's.
func readStatuses(t *sheet.Table, f *format, field sheet.Key) statusColumn {
	c := statusColumn{Column: t.Column(field)}
	saysSold := false
	for id, cell := range c.Distinct() {
		meaning := unknown
		if id < maxStatuses || field == cancelled {
			meaning = f.meaningIn(field, cell)
		}
		meaning = cmp.Or(answeredOutcomes[t.Answered(statusQuestion, cell)], meaning)
		saysSold = saysSold || meaning == sold
		c.meanings = append(c.meanings, meaning)
	}
	if saysSold && t.Layout < 0 && (field == status || field == payment) {
		c.meanings[0] = cmp.Or(answeredOutcomes[t.Answered(statusQuestion, blankStatus)], unknown)
	}
	return c
}
