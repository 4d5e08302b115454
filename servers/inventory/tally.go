package inventory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/govalues/decimal"

	"mcptray/servers/kit"
	"mcptray/servers/sheet"
)

const (
	maxCurrencies = 30
	// maxShares is how many categories, and how many channels, all currencies have room for together.
	maxShares   = 90
	topProducts = 10
)

// A tally adds up the lines of a report.
type tally struct {
	orders   *orders
	products []*item // by the orders' SKU; nil for one that is not in stock
	hasStock bool

	books    map[int32]*book // by currency
	count    int             // of orders
	counted  []bool          // by order
	firstIn  []int32         // by order: the currency that it was first counted in
	alsoIn   map[[2]int32]bool
	lines    int
	statuses []int // lines that are sales, by status

	cancelled, refunds, unmatched, repeats, unnumbered, unlisted sheet.List
}

// A book is the tally of one currency.
type book struct {
	orders         int
	sales, refunds decimal.Decimal
	skus, channels map[int32]*sum
}

type sum struct{ units, net decimal.Decimal }

func (s *sum) add(other sum) { s.units, s.net = plus(s.units, other.units), plus(s.net, other.net) }

func addTo[K comparable](sums map[K]*sum, key K, value sum) {
	if s := sums[key]; s != nil {
		s.add(value)
	} else {
		sums[key] = new(value)
	}
}

func newTally(o *orders, s *stock) *tally {
	t := &tally{
		orders: o, products: make([]*item, len(o.skus)), hasStock: s != nil, books: map[int32]*book{},
		counted: make([]bool, len(o.sold)), firstIn: make([]int32, len(o.sold)), alsoIn: map[[2]int32]bool{}, statuses: make([]int, len(o.statuses)),
	}
	for id, sku := range o.skus {
		if s != nil {
			t.products[id] = s.bySKU[fold(sku)]
		}
	}
	return t
}

func (t *tally) add(l *line) {
	if t.lines++; l.treatment == cancelled {
		t.cancelled.Add(l.row)
		return
	}
	b := t.books[l.currency]
	if b == nil {
		b = &book{skus: map[int32]*sum{}, channels: map[int32]*sum{}}
		t.books[l.currency] = b
	}
	value := sum{l.quantity, l.amount}
	if l.treatment == refund {
		value, b.refunds = sum{l.quantity.Neg(), l.amount.Neg()}, plus(b.refunds, l.amount)
		if t.refunds.Add(l.row); l.order != 0 && !t.orders.sold[l.order] {
			t.unmatched.Add(l.row)
		}
	} else {
		b.sales = plus(b.sales, l.amount)
		t.statuses[l.status]++
		t.countOrder(l, b)
	}
	addTo(b.skus, l.sku, value)
	addTo(b.channels, l.channel, value)
	if l.repeat {
		t.repeats.Add(l.row)
	}
	if t.hasStock && t.products[l.sku] == nil {
		t.unlisted.Add(l.row)
	}
}

// countOrder counts a line's order once in all, and once in each currency that it has.
func (t *tally) countOrder(l *line, b *book) {
	switch key := [2]int32{l.order, l.currency}; {
	case l.order == 0:
		t.unnumbered.Add(l.row)
		t.count++
		b.orders++
	case !t.counted[l.order]:
		t.counted[l.order], t.firstIn[l.order] = true, l.currency
		t.count++
		b.orders++
	case t.firstIn[l.order] != l.currency && !t.alsoIn[key]:
		t.alsoIn[key] = true
		b.orders++
	}
}

// takings are a report's figures in one currency.
type takings struct {
	Currency   string      `json:"currency"`
	Orders     int         `json:"orders"`
	Units      json.Number `json:"units"`
	Sales      string      `json:"sales"`
	Refunds    string      `json:"refunds"`
	Net        string      `json:"net"`
	Categories []share     `json:"categories"`
	Channels   []share     `json:"channels"`
	Products   []share     `json:"top_products"`
}

// A share is one part of the takings, after refunds.
type share struct {
	SKU   string      `json:"sku,omitempty"`
	Name  string      `json:"name,omitempty"`
	Units json.Number `json:"units"`
	Net   string      `json:"net"`
}

const unstated = "(not stated)"

func (t *tally) takings() []takings {
	currencies := slices.SortedFunc(maps.Keys(t.books), func(a, b int32) int {
		return cmp.Or(t.books[b].orders-t.books[a].orders, strings.Compare(t.orders.currencies[a], t.orders.currencies[b]))
	})
	currencies = currencies[:min(len(currencies), maxCurrencies)]
	all, room := []takings{}, maxShares/max(1, len(currencies))
	for _, currency := range currencies {
		b := t.books[currency]
		var whole sum
		categories, channels, products := map[string]*sum{}, map[string]*sum{}, make([]named, 0, len(b.skus))
		for sku, s := range b.skus {
			product := cmp.Or(t.products[sku], &item{sku: t.orders.skus[sku]})
			addTo(categories, cmp.Or(product.category, unstated), *s)
			products = append(products, named{product.sku, product.name, *s})
		}
		for channel, s := range b.channels {
			addTo(channels, cmp.Or(t.orders.channels[channel], unstated), *s)
			whole.add(*s)
		}
		all = append(all, takings{
			cmp.Or(kit.Cut(t.orders.currencies[currency], 40), unstated), b.orders, quantity(whole.units), money(b.sales), money(b.refunds), money(whole.net),
			shares(categories, room), shares(channels, room), write(ranked(products)[:min(len(products), topProducts, room)]),
		})
	}
	return all
}

type named struct {
	sku, name string
	sum
}

func ranked(all []named) []named {
	slices.SortFunc(all, func(a, b named) int {
		if order := b.net.Cmp(a.net); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.sku, b.sku), strings.Compare(a.name, b.name))
	})
	return all
}

// shares lists the largest sums. The rest are the last one, so that the list still adds up.
func shares(sums map[string]*sum, room int) []share {
	var all []named
	for name, s := range sums {
		all = append(all, named{"", name, *s})
	}
	if all = ranked(all); len(all) > room {
		rest := named{name: fmt.Sprintf("(%d others)", len(all)-room+1)}
		for _, n := range all[room-1:] {
			rest.add(n.sum)
		}
		all = append(all[:room-1], rest)
	}
	return write(all)
}

func write(all []named) []share {
	shares := make([]share, len(all))
	for i, n := range all {
		shares[i] = share{kit.Cut(n.sku, 60), kit.Cut(n.name, 60), quantity(n.units), money(n.net)}
	}
	return shares
}
