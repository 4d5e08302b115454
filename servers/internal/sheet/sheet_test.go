package sheet

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
)

var sales = Schema{Key: "s", Tabs: []string{"order"}, Needs: [][]Key{{"sku"}, {"quantity"}}, Fields: []Field{
	{Key: "sku", Label: "SKU", Kind: Code, Headers: "sku 货号"},
	{Key: "quantity", Label: "Quantity", Kind: Count, Headers: "quantity qty 数量"},
	{Key: "amount", Label: "Amount", Kind: Money, Headers: "amount 金额 total"},
	{Key: "date", Label: "Date", Kind: Date, Headers: "date 日期"},
}}

// read gives a line for each row or its fault, and then the notes; or else the error.
func read(tb testing.TB, file string, pairs ...string) string {
	tb.Helper()
	settings := definition.Settings{}
	for pair := range slices.Chunk(pairs, 2) {
		settings["s_"+pair[0]] = pair[1:]
	}
	t, err := Read(tb.Context(), &sales, []byte(file), Options{Settings: settings})
	if err == nil {
		err = t.Doubts()
	}
	if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	for i := range t.Len() {
		var used []*Column
		var words []string
		for _, c := range t.columns {
			if !c.Found() {
				continue
			}
			used = append(used, c)
			switch c.Kind {
			case Text, Code:
				words = append(words, c.Text(i))
			case Date:
				words = append(words, c.Day(i).String())
			default:
				words = append(words, c.Number(i).Value.Trim(0).String()+c.Number(i).Currency)
			}
		}
		if fault := t.Check(i, used...); fault != nil {
			words = []string{fault.String()}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(append(lines, t.Notes...), "\n")
}

func encoded(e encoding.Encoding, text string) string {
	out, _ := e.NewEncoder().String(text)
	return out
}

func TestEveryWayToSaveASheetGivesTheSameRows(t *testing.T) {
	const clean = "SKU,Qty,Amount,Date\n007,2,1234.5,2026-03-04\nB-2,10,8,2026-03-25\n"
	const chinese = "销售明细\n日期,货号,数量,金额\n2026年3月4日,007,2件,1234.5\n2026/3/25 9:05,B-2,１０,8\n"
	want := "007 2 1234.5 2026-03-04\nB-2 10 8 2026-03-25"
	for name, file := range map[string]string{
		"clean":         clean,
		"Windows":       "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":       strings.ReplaceAll(clean, "\n", "\r"),
		"Unicode text":  encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(clean, ",", "\t")),
		"Chinese":       chinese,
		"Chinese Excel": encoded(simplifiedchinese.GBK, chinese),
		"two languages": strings.Replace(clean, "SKU,Qty,Amount,Date", "货号/SKU,数量 Qty*,金额（含税）,Date (UTC)", 1),
		"German Excel":  encoded(charmap.Windows1252, "sep=;\nUmsätze, März;;;\n;;;\nsku;QTY;amount;date\n007;2;1.234,50;04.03.2026\n;;;\nB-2;10;8,-;25.03.26\n"),
		"French":        "SKU;Qty;Amount;Date\n007;2;1\u202f234,5;04/03/2026\nB-2;10;8,00;25/03/2026\n",
		"American":      "Date, SKU, Qty, Amount\n3/4/2026 1:05 PM, 007, 2, \"1,234.50\"\n3/25/26, B-2, 10, 8\n",
		"words":         "Date|SKU|Qty|Amount\nWed, March 4th, 2026|'007|2 pcs|1'234.50\n25-Mar-26|B-2|10.0|+8\n",
		"a program's":   "sku,qty,amount,date\n\"=\"\"007\"\"\",2,1234.4999999999998,2026-03-04T23:59:00-08:00\nB-2,1.000e+01,8E0,20260325\n",
		"Excel's days":  ",SKU,Qty,Amount,Date,Note\n,007,2,1234.5,46085.75,\"two\nlines\"\n,B-2,10,8,46106,12\" wide\n",
		"a page as .xls": "<html><body><table><tr><th colspan=4>Sales</th><tr><th>SKU<th>Qty<th>Amount<th>Date</tr><tr><td>007</td><td>2</td><td>1,234.50</td>" +
			"<td><b>2026-03-04</b></td></tr><tr><td>B&#45;2<td>10<td>8&nbsp;<td>2026-03-25</table>",
		"title and date": "Stock,\nDate:,2026-04-01\n\n" + clean,
	} {
		if got := read(t, file); got != want {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestWhatIsUnclearIsNamedAndCanBeSettled(t *testing.T) {
	for _, c := range []struct {
		file, settings, want string
	}{
		{"SKU,Qty\nA,1.200\n", "", "error: Row 2, column B (Qty): “1.200” could be 1.2 or 1200.*s_decimal"},
		{"SKU,Qty\nA,1.200\n", "decimal=comma", "A 1200"},
		{"SKU;Qty;Amount\nA;1.200;3,50\n", "", "A 1200 3.5"},
		{"SKU;Qty\nA;1.200\nB;1.5\nC;2,5\n", "", "error: Row 2"},
		{"SKU,Qty\nA,0.125\nB,1.250\n", "", "A 0.125\nB 1.25"},
		{"SKU,Qty,Date\nA,1,01/02/2026\n", "", "error: Row 2, column C (Date): “01/02/2026” could be 1 February 2026 or 2 January 2026.*s_dates"},
		{"SKU,Qty,Date\nA,1,01/02/2026\n", "dates=mdy", "2026-01-02"},
		{"SKU,Qty,Date\nA,1,13/02/2026\nA,1,02/13/2026\nA,1,01/02/2026\n", "", "error: Row 4"},
		{"SKU,Qty,Date\nA,1,3.15.2026\nA,1,3.4.2026\n", "", "2026-03-15*2026-03-04"},
		{"SKU,Qty,Date\nA,1,2026-02-30\nB,1,soon\nC,1,\n", "", "Row 2, column C (Date): “2026-02-30” is not a date.*Row 3*Row 4, column C (Date): it is empty"},
		{"SKU,Qty,Qty\nA,1,2\n", "", "error: “Quantity” could be column B (Qty) or column C (Qty)"},
		{"SKU,Qty,Qty\nA,1,2\n", "quantity=c", "A 2"},
		{"SKU,Qty,Amount,Total\nA,1,2,3\n", "", "A 1 2\n“Amount” is read from column C (Amount), and not from D (Total)"},
		{"SKU,Qty,Amount\nA,1,x\n", "amount=none", "A 1"},
		{"Lager\nArtikel;Menge\nA;1\n", "", "error: No column in row 2 was recognised as “SKU” and “Quantity”. It has: Artikel, Menge"},
		{"Lager\nArtikel;Menge\nA;1\n", "sku=artikel quantity=Menge", "A 1"},
		{"SKU,Qty\nA,1\n", "sku=Code", "error: It has no column named “Code”"},
		{"SKU,Qty\nA,1,200\n", "", "Row 2: it has more cells than the header"},
		{"SKU,Qty,Note\nA,1,\"a\nb\"\n\nB,x\n", "", "Row 4, column B (Qty): “x” is not a number"},
		{"SKU,Qty\n\"A,1\nB,2\n", "", "error: Row 2 has a quotation mark"},
		{"SKU,Qty\n6.90123E+12,1\n", "", "Row 2, column A (SKU): “6.90123E+12” is a long code"},
		{"SKU,Qty\nTotal Care,1\nTOTAL-2,1\nNorth Total,2\nSKU,Qty\n合计：,2\n", "", "Total Care 1\nTOTAL-2 1\nTotals are left out: rows 4 and 6.\nRepeats of the header are left out: row 5."},
		{"SKU,Qty,Amount (EUR)\nA,1,2\nB,1,($3.50)\nC,1,￥4\nD,1,5 元\nE,1,6-\nF,1,£ -\nG,1,5%\n", "", "A 1 2EUR\nB 1 -3.5$\nC 1 4¥\nD 1 5CNY\nE 1 -6EUR\nF 1 0GBP\nRow 8"},
		{encoded(charmap.Windows1252, "SKU,Qty\nCafé’s,1\n"), "", "Café’s 1"},
		{"SKU,Qty,Amount\nA,1,AU $20.00\nB,1,C $7.50\nC,1,US $1.00\n", "", "A 1 20AUD\nB 1 7.5C$\nC 1 1USD"},
		{"SKU,Qty,Date\nA,1,13/02/2026\nA,1,01/02/2026\n", "dates=mdy", "2026-02-13*2026-02-01"},
		{"Code,Qty,Date\nA,1.200,01/02/2026\n", "", "error: No column*could be 1.2 or 1200*1 February*s_sku, s_decimal and s_dates"},
		{"<table><tr><td>SKU<td>Qty<td>Date<tr><td rowspan=2>A<td>1<td rowspan=2>2026-03-04<tr><td>2", "", "A 1 2026-03-04\nA 2 2026-03-04"},
		{"SKU,Qty\nCafé,1\n", "", "Café 1"},
		{encoded(simplifiedchinese.GBK, "SKU,数量\nA,1\n"), "", "error: *s_encoding"},
		{encoded(simplifiedchinese.GBK, "SKU,数量\nA,1\n"), "encoding=gbk", "A 1"},
		{"", "", "error: It has no table"},
		{"<!doctype html>\n<p>a,b", "", "error: It is a web page"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "", "error: The workbook is damaged"},
		{"PK\x03\x04", "", "error: It is not a CSV"},
	} {
		got := read(t, c.file, strings.FieldsFunc(c.settings, func(r rune) bool { return r == '=' || r == ' ' })...)
		testbed.Holds(t, got, strings.Split(c.want, "*")...)
		if strings.HasPrefix(got, "error") != strings.HasPrefix(c.want, "error") {
			t.Errorf("%q gave %s", c.file, got)
		}
	}
}

func TestAShortYearIsTheOneNearToday(t *testing.T) {
	year := time.Now().Year()
	for _, format := range []string{"SKU,Qty,Date\nA,1,01/12/%[1]d\nA,1,13/01/%[1]d\n", "SKU,Qty,Date\nA,1,%[1]d/12/01\nA,1,%[1]d/01/13\n"} {
		testbed.Holds(t, read(t, fmt.Sprintf(format, year%100)), fmt.Sprintf("A 1 %[1]d-12-01\nA 1 %[1]d-01-13", year))
	}
}

// LibreOffice saved the workbook.
func TestAWorkbookGivesItsStoredValuesFromTheRightWorksheet(t *testing.T) {
	book := testbed.ReadFile(t, "testdata/shop.xlsx")
	testbed.Holds(t, read(t, book), "00042 1.234 1234.5EUR 2026-03-04\nB-2 2 0.3GBP 2026-03-05\nRow 7, column C (Qty): “many”", "Totals are left out: row 8.")
	testbed.Holds(t, read(t, book, "sheet", "stock"), "00042 7")
	testbed.Holds(t, read(t, book, "sheet", "April"), "no worksheet named “April”")
	unnamed := sales
	unnamed.Tabs = nil
	_, err := Read(t.Context(), &unnamed, []byte(book), Options{})
	testbed.Holds(t, fmt.Sprint(err), "Several worksheets could be the right one: Stock and Orders.")
}

func TestAnyAmountReadsBackFromAnyStyle(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	for range 3000 {
		cents := random.Int64N(1 << (1 + random.IntN(40)))
		style := [][2]string{{",", "."}, {".", ","}, {" ", ","}, {"'", "."}, {"", "."}, {"", ","}}[random.IntN(6)]
		whole := fmt.Sprint(cents / 100)
		for at := len(whole) - 3; at > 0; at -= 3 {
			whole = whole[:at] + style[0] + whole[at:]
		}
		frame := []string{"-%s", "(%s)", "-$%s", "$-%s", "%s- USD", "−%s €"}[random.IntN(6)]
		cell := fmt.Sprintf(frame, fmt.Sprintf("%s%s%02d", whole, style[1], cents%100))
		n := parseNumber(cell, Money)[strings.Index(".,", style[1])]
		if !n.Valid || n.Value.Sign() > 0 || n.Value.Pad(2).Coef() != uint64(cents) {
			t.Fatalf("%q gave %+v", cell, n)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("SKU;Qty;Amount;Date\n=\"007\";1.200;(€3,50);4 Mar 26\nTotal;;\n")
	f.Add("货号,数量,日期\n\"A\n\",.5,01/02/03 4:05\n")
	f.Add("<table><tr><td>SKU<td colspan=2>Qty<tr><td rowspan=2>A<td>1<tr><td>2")
	f.Add(testbed.ReadFile(f, "testdata/shop.xlsx"))
	f.Fuzz(func(t *testing.T, file string) {
		if first, second := read(t, file), read(t, file); first != second {
			t.Errorf("one file gave %q and %q", first, second)
		}
	})
}

func FuzzCell(f *testing.F) {
	for _, cell := range []string{"US$ 1,23,456.78", "(1.234,5 €)", ".5", "2026年3月4日", "Wed, 4 Mar 26 10:00", "46085.5"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for _, n := range parseNumber(cell, Money) {
			if again := parseNumber(n.Value.Trim(0).String(), Money)[0]; n.Valid && !strings.Contains(cell, exact) && (!again.Valid || !again.Value.Equal(n.Value)) {
				t.Errorf("%q gave %v, which reads as %v", cell, n, again)
			}
		}
		for _, day := range parseDate(withoutTime(cell)).different() {
			if ParseDay(day.String()) != day {
				t.Errorf("%q gave the day %d", cell, day)
			}
		}
	})
}
