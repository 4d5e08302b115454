package inventory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/govalues/decimal"
	"golang.org/x/text/unicode/norm"

	"mcptray/internal/text"
	"mcptray/servers/sheet"
)

var (
	skuField = sheet.Field{
		Key: "sku", Label: "SKU", Required: true,
		Headers: "sku skucode skuid skunumber skuno variantsku productsku itemsku sellersku sku编码 sku编号 货号 商品编码 商品编号 商品货号 商家编码 产品编码 产品编号 物料编码 存货编码 " +
			"itemcode productcode stockcode itemnumber itemno productnumber articlenumber articleno partnumber partno productid itemid 编码 code 条码 条形码 barcode",
	}
	nameField = sheet.Field{
		Key: "name", Label: "Name",
		Headers: "productname itemname 商品名称 产品名称 品名 物料名称 存货名称 名称 name title product item 商品 产品 description",
	}
	categoryField = sheet.Field{Key: "category", Label: "Category", Headers: "category productcategory 分类 类别 品类 类目 商品分类 商品类别 产品分类 产品类别 producttype productgroup"}
	priceField    = sheet.Field{
		Key: "price", Label: "Price", Kind: sheet.Money,
		Headers: "unitprice price saleprice salesprice sellingprice retailprice itemprice priceeach 单价 售价 销售单价 销售价 商品单价 零售价 价格",
	}

	stockSchema = sheet.Schema{Key: "stock", Tabs: []string{"stock", "inventory", "库存"}, Fields: []sheet.Field{
		skuField,
		{
			Key: "quantity", Label: "Quantity", Kind: sheet.Count, Required: true,
			Headers: "onhand quantityonhand qtyonhand stockonhand instock stock stockquantity stockqty stocklevel currentstock quantityinstock qtyinstock " +
				"库存数量 库存 库存量 库存数 现有库存 当前库存 实际库存 现存量 结存数量 quantity qty 数量 inventory available 可用库存 units count",
		},
		nameField, categoryField,
		{Key: "warehouse", Label: "Warehouse", Headers: "warehouse warehousename 仓库 仓库名称 所在仓库 库房 location store site depot 门店"},
		priceField,
		{
			Key: "reorder", Label: "Reorder level", Kind: sheet.Count,
			Headers: "reorderlevel reorderpoint reorderat reorder minstock minimumstock safetystock minqty minimum min 安全库存 补货点 补货线 再订货点 最低库存 库存下限 预警库存 库存预警",
		},
	}}
)

// fold makes names equal that differ only in case, width or how an accent is stored.
func fold(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))) }

// quantity writes a count as a JSON number.
func quantity(d decimal.Decimal) json.Number { return json.Number(d.Trim(0).String()) }

// money writes an amount as text, so that no reader rounds it.
func money(d decimal.Decimal) string { return d.Trim(2).Pad(2).String() }

// plus adds exactly. sheet's limits on numbers and rows keep a sum from overflowing.
func plus(a, b decimal.Decimal) decimal.Decimal {
	sum, _ := a.Add(b)
	return sum
}

// An item is one SKU in one warehouse.
type item struct {
	sku, name, category, warehouse string
	stock, price, reorder          sheet.Number // the stock is not valid if any of its rows is not

	rows  []int  // in the sheet
	words string // its SKU and name, folded
	next  *item  // the same SKU in another warehouse
}

// low reports whether the item is at or under its reorder level, or has none left.
func (i *item) low() bool { return i.stock.Valid && i.stock.Value.Cmp(i.reorder.Value) <= 0 }

type stock struct {
	items      []*item
	low        []*item           // the lowest first
	bySKU      map[string]*item  // the first of each, by its folded SKU
	warehouses map[string]string // by folded name
	categories map[string]string

	notes   []string
	faults  []*sheet.Fault
	repeats []*item
}

func readStock(t *sheet.Table) *stock {
	s := &stock{bySKU: make(map[string]*item, t.Len()), warehouses: map[string]string{}, categories: map[string]string{}, notes: t.Notes}
	sku, count, name, price, reorder := t.Column("sku"), t.Column("quantity"), t.Column("name"), t.Column("price"), t.Column("reorder")
	category, warehouse := spelledOnce(t.Column("category"), s.categories), spelledOnce(t.Column("warehouse"), s.warehouses)
	placed := make(map[[2]string]*item, t.Len())
	for i := range t.Len() {
		if fault := t.Check(i, sku); fault != nil {
			s.faults = append(s.faults, fault)
			continue
		}
		for _, c := range []*sheet.Column{count, price, reorder} {
			if fault := t.Check(i, c); fault != nil && (c.Required || c.ID(i) != 0) {
				s.faults = append(s.faults, fault)
			}
		}
		key := [2]string{fold(sku.Text(i)), warehouse(i)}
		if earlier := placed[key]; earlier != nil {
			if earlier.rows = append(earlier.rows, t.Row(i)); len(earlier.rows) == 2 {
				s.repeats = append(s.repeats, earlier)
			}
			earlier.stock.Value, earlier.stock.Valid = plus(earlier.stock.Value, count.Number(i).Value), earlier.stock.Valid && count.Number(i).Valid
			continue
		}
		placed[key] = &item{
			sku: sku.Text(i), name: name.Text(i), category: category(i), warehouse: key[1],
			stock: count.Number(i), price: price.Number(i), reorder: reorder.Number(i), rows: []int{t.Row(i)}, words: key[0],
		}
		s.items = append(s.items, placed[key])
	}
	s.link()
	s.low = slices.DeleteFunc(slices.Clone(s.items), func(it *item) bool { return !it.low() })
	slices.SortStableFunc(s.low, func(a, b *item) int { return a.stock.Value.Cmp(b.stock.Value) })
	return s
}

// link chains each SKU's items, and gives all of them the name and category that only one row may have.
func (s *stock) link() {
	for _, it := range slices.Backward(s.items) {
		if it.next = s.bySKU[it.words]; it.next != nil {
			it.name, it.category = cmp.Or(it.name, it.next.name), cmp.Or(it.category, it.next.category)
		}
		s.bySKU[it.words] = it
	}
	for _, it := range s.items {
		first := s.bySKU[it.words]
		it.name, it.category = cmp.Or(it.name, first.name), cmp.Or(it.category, first.category)
		it.words += " " + fold(it.name)
	}
}

// spelledOnce reads a column whose names may differ only in case, and gives each its first spelling.
func spelledOnce(c *sheet.Column, spellings map[string]string) func(i int) string {
	names := slices.Clone(c.Distinct())
	for id, name := range names[1:] {
		names[id+1] = cmp.Or(spellings[fold(name)], name)
		spellings[fold(name)] = names[id+1]
	}
	return func(i int) string { return names[c.ID(i)] }
}

func (s *stock) findings() []string {
	return slices.Concat(s.notes, describeFaults(s.faults), describeRepeats(s.repeats))
}

func describeRepeats(items []*item) (notes []string) {
	for _, it := range items[:min(len(items), 5)] {
		var rows sheet.List
		for _, row := range it.rows {
			rows.Add(row)
		}
		notes = append(notes, text.T("%s is repeated in %s, which are added together.", it.label(), rows))
	}
	if len(items) > 5 {
		notes = append(notes, text.T("%d more items have repeated rows.", len(items)-5))
	}
	return notes
}

func (i *item) label() string {
	if i.warehouse == "" {
		return i.sku
	}
	return i.sku + " (" + i.warehouse + ")"
}

// A listed item is one as an answer gives it.
type listed struct {
	SKU       string       `json:"sku"`
	Name      string       `json:"name,omitempty"`
	Category  string       `json:"category,omitempty"`
	Warehouse string       `json:"warehouse,omitempty"`
	Stock     *json.Number `json:"stock"` // null if it cannot be read
	Price     string       `json:"price,omitempty"`
	Currency  string       `json:"currency,omitempty"`
	Reorder   json.Number  `json:"reorder_level,omitempty"`
	Low       bool         `json:"low,omitempty"`
}

func (i *item) listed() listed {
	l := listed{SKU: i.sku, Name: i.name, Category: i.category, Warehouse: i.warehouse, Low: i.low()}
	if i.stock.Valid {
		l.Stock = new(quantity(i.stock.Value))
	}
	if i.price.Valid {
		l.Price, l.Currency = money(i.price.Value), i.price.Currency
	}
	if i.reorder.Valid {
		l.Reorder = quantity(i.reorder.Value)
	}
	return l
}

// notesOn are the findings for an answer about some items: all that is about their rows, and the first of the rest.
func (s *stock) notesOn(items []*item) []string {
	var own []*sheet.Fault
	var repeats []*item
	for _, it := range items {
		if len(it.rows) > 1 {
			repeats = append(repeats, it)
		}
		for _, row := range it.rows {
			at, _ := slices.BinarySearchFunc(s.faults, row, func(f *sheet.Fault, row int) int { return f.Row - row })
			for ; at < len(s.faults) && s.faults[at].Row == row; at++ {
				own = append(own, s.faults[at])
			}
		}
	}
	notes := slices.Concat(s.notes, describeFaults(own), describeRepeats(repeats))
	if others := len(s.faults) - len(own); others > 0 {
		first := s.faults[slices.IndexFunc(s.faults, func(f *sheet.Fault) bool { return !slices.Contains(own, f) })]
		notes = append(notes, fmt.Sprintf("Cells that cannot be read elsewhere: %d, which batch_sync_products lists. %s", others, first))
	}
	return about(&stockSchema, notes)
}
