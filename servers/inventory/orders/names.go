package orders

import (
	"mcptray/servers/internal/sheet"
	"mcptray/servers/inventory/stock"
)

// A numbering gives each of some things one number, by a key. Zero is for none.
type numbering[T any] struct {
	list []T
	ids  map[string]int32
}

func newNumbering[T any]() numbering[T] {
	return numbering[T]{list: make([]T, 1), ids: map[string]int32{"": 0}}
}

// number keeps the first thing that has a key.
func (n *numbering[T]) number(key string, thing T) int32 {
	id, ok := n.ids[key]
	if !ok {
		id = int32(len(n.list)) //nolint:gosec // There are no more than rows.
		n.ids[key] = id
		n.list = append(n.list, thing)
	}
	return id
}

// names gives each name one number, whatever its letter case.
type names struct{ numbering[string] }

func newNames() names { return names{newNumbering[string]()} }

func (n *names) id(name string) int32 { return n.number(sheet.Fold(name), name) }

// A product is what a line sells, as its sheet describes it.
type product struct {
	key                 string // as in the stock
	sku, name, category string
}

func (b *Book) productID(sku, name, category string) int32 {
	key := stock.Key(sku, name)
	return b.products.number(key, product{key, sku, name, category})
}
