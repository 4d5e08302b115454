package e2e

import (
	"bytes"
	"compress/flate"
	"io"
	"strings"
	"testing"

	"mcptray/internal/testbed"
)

func openParts(kind, content string) officeParts {
	return officeParts{
		"META-INF/manifest.xml": `<manifest><file-entry full-path="/" media-type="x.` + kind + `"/></manifest>`,
		"content.xml":           "<content>" + content + "</content>",
	}
}

func TestOtherDocumentsThatExplodeAreRefusedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	const million, piece, memory = 1_000_000, "a row or a tag has over 10 MB", "strings, styles and links take over"
	const text, deep = "text and empty cells come to over", "nested over 256 deep"
	repeat, record := strings.Repeat, testbed.Record
	zipped := func(parts officeParts) string { return parts.zipped(t, 20_000) }
	row := func(rows, columns, text string) string {
		return `<table><table-row number-rows-repeated="` + rows + `"><table-cell number-columns-repeated="` + columns + `">` +
			"<p>" + text + "</p></table-cell></table-row></table>"
	}
	linked := func(body, kind, part string) string {
		return zipped(wordParts(body).with("word/a.xml", "<a>"+part+"</a>").
			with("word/_rels/document.xml.rels", "<R>"+officeLink("a", kind, "a.xml")+"</R>").
			with("word/_rels/a.xml.rels", "<R>"+officeLink("a", kind, "a.xml")+"</R>"))
	}
	longString := record(0xFC, "\x00"+repeat("a", 8000), 0, 0, 0, 0, 8000)
	var sharing, sparse strings.Builder
	for i := range uint16(20_000) {
		sharing.WriteString(record(0xFD, "", i, 0, 0, 0, 0) + record(0xFD, "", i, 1, 0, 0, 0))
	}
	for i := range uint16(2000) {
		sparse.WriteString(record(0x27E, "", i, 16_000, 0, 6, 0))
	}

	h := testbed.NewHome(t)
	testbed.WriteFile(t, h.Path("shared", "plan.odt"), zipped(openParts("text", "<p>the needle</p>")))
	client := cappedFiles(t, h)
	for name, c := range map[string][2]string{
		"cells.ods":      {zipped(openParts("spreadsheet", row("1000000", "16000", "a"))), memory},
		"row.ods":        {zipped(openParts("spreadsheet", row("1", "16000", repeat("a", million)))), piece},
		"repeated.ods":   {zipped(openParts("spreadsheet", row("100000", "1", repeat("a", million)))), text},
		"rows.odt":       {zipped(openParts("text", row("2000000000", "100", "a"))), text},
		"row.odt":        {zipped(openParts("text", row("1", "16000", repeat("a", million)))), piece},
		"spaces.odt":     {zipped(openParts("text", "<p>a"+repeat(`<s c="2000000000"/>`, 200_000)+"</p>")), piece},
		"depth.odt":      {zipped(openParts("text", repeat("<list>", million))), deep},
		"lists.odt":      {zipped(openParts("text", repeat("<list-style/>", 100_000))), memory},
		"ring.odp":       {zipped(openParts("presentation", `<frame><object href="."/></frame>`)), "nested over 4 deep"},
		"spans.docx":     {zipped(wordParts("<tr>" + repeat(`<tc><gridSpan val="2000000000"/></tc>`, 1000) + "</tr>")), piece},
		"equation.docx":  {zipped(wordParts("<oMath>" + repeat("<f><num>", million))), deep},
		"numbering.docx": {linked(`<p><pPr><numId val="1"/></pPr></p>`, "numbering", repeat("<abstractNum/>", 100_000)), memory},
		"chart.docx":     {linked(`<chart r:id="a"/>`, "chart", "<ser><val>"+repeat("<pt>1</pt>", 100_000)+"</val></ser>"), memory},
		"diagram.docx":   {linked(`<relIds dm="a"/>`, "diagramData", `<relIds dm="a"/>`), "nested over 4 deep"},
		"merges.xlsx":    {zipped(excelParts("<row><c><v>1</v></c></row>" + repeat(`<mergeCell ref="A1:XFD9"/>`, 10_000))), text},
		"repeated.xls":   {testbed.OldWorkbook(longString, sharing.String()), "100 MB of text"},
		"sparse.xls":     {testbed.OldWorkbook("", sparse.String()), text},
		"depth.rtf":      {`{\rtf1` + repeat("{", million), deep},
		"text.rtf":       {`{\rtf1 ` + repeat("a", 12*million) + "}", piece},
	} {
		testbed.WriteFile(t, h.Path("shared", name), c[0])
		testbed.Holds(t, name+client.Fail("read_text_file", `{"path":"`+name+`","tail":1}`), "TOO_LARGE", c[1])
	}
	testbed.Holds(t, client.Call("search_file_contents", `{"query":"needle","caseSensitive":true}`),
		"plan.odt:1: the needle", "could not be read: 19.")
}

// deflated packs so many copies of a piece. It packs one, and repeats the result.
func deflated(t *testing.T, piece string, copies int) string {
	t.Helper()
	var packed bytes.Buffer
	w, err := flate.NewWriter(&packed, flate.DefaultCompression)
	testbed.Must(t, err)
	_, _ = io.WriteString(w, piece)
	testbed.Must(t, w.Flush())
	const start, end = "\x78\x9c", "\x03\x00"
	return start + strings.Repeat(packed.String(), copies) + end
}

func TestAPDFThatSwellsOrHangsIsStoppedAndTheNextIsRead(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	plain := testbed.PDFPage{Content: testbed.PDFText("the needle")}
	spaces := deflated(t, strings.Repeat(" ", 1<<20), 900)
	longLinks := "/Subtype/Link/Rect[0 0 1 1]/A<</S/URI/URI(" + strings.Repeat("a", 60_000) + ")>>"
	for name, page := range map[string]testbed.PDFPage{
		"swelling.pdf": {Content: spaces, Filter: "/FlateDecode"},
		"pages.pdf":    {Copies: 50_000},
		"text.pdf":     {Annotations: []string{longLinks}, Copies: 2000},
		"slow.pdf":     {Content: deflated(t, strings.Repeat("0 0 m 600 0 l 300 800 l f\n", 1000), 100), Filter: "/FlateDecode"},
	} {
		testbed.WriteFile(t, h.Path("shared", name), testbed.PDF(plain, page))
	}
	client := cappedFiles(t, h)

	testbed.Holds(t, client.Fail("read_text_file", `{"path":"swelling.pdf"}`), "TOO_LARGE", "on page 2, it needs", "memory")
	testbed.Holds(t, client.Fail("read_text_file", `{"path":"pages.pdf"}`), "TOO_LARGE", "over 50,000 pages")
	testbed.Holds(t, client.Fail("read_text_file", `{"path":"text.pdf","tail":1}`), "TOO_LARGE")
	testbed.Holds(t, client.Fail("read_media_file", `{"path":"slow.pdf","page":2}`), "TOO_LARGE", "over 15 seconds")
	testbed.Holds(t, client.Call("read_text_file", `{"path":"swelling.pdf","pages":"1"}`), "the needle")
}
