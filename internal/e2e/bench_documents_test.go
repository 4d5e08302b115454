package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mcptray/internal/testbed"
)

var documentKinds = strings.Fields("pdf docx pptx xlsx odt odp ods xls rtf")

// documentOf writes a document of so many pages, each of 40 lines or rows.
func documentOf(b *testing.B, kind string, pages int) string {
	const line, link = "The client approves each stage of the design before the next one begins", `<Relationship Id="a" Type="x/%s" Target=%q/>`
	lines := func(format string) string { return strings.Repeat(fmt.Sprintf(format, line), 40*pages) }
	office := func(main, content, kind, part string) string {
		folder, name := filepath.Split(main)
		return zipOf(b, "_rels/.rels", "<R>"+fmt.Sprintf(link, "officeDocument", main)+"</R>", main, content,
			folder+"_rels/"+name+".rels", "<R>"+fmt.Sprintf(link, kind, "a.xml")+"</R>", folder+"a.xml", part)
	}
	open := func(kind, content string) string {
		manifest := `<manifest><file-entry full-path="/" media-type="` + kind + `"/></manifest>`
		return zipOf(b, "META-INF/manifest.xml", manifest, "content.xml", "<content>"+content+"</content>")
	}
	switch kind {
	case "pdf":
		return testbed.PDF(testbed.PDFPage{Content: testbed.PDFText(slices.Repeat([]string{line}, 40)...), Copies: pages - 1})
	case "docx":
		const paragraph = `<w:p><w:pPr><w:jc w:val="left"/></w:pPr><w:r><w:rPr><w:sz w:val="22"/></w:rPr><w:t>%s</w:t></w:r></w:p>`
		return office("word/document.xml", "<w:document>"+lines(paragraph)+"</w:document>", "settings", "<a/>")
	case "pptx":
		slides := "<p><sldIdLst>" + strings.Repeat(`<sldId r:id="a"/>`, pages) + "</sldIdLst></p>"
		return office("ppt/presentation.xml", slides, "slide",
			"<sld>"+strings.Repeat(`<a:p><a:r><a:rPr lang="en"/><a:t>`+line+"</a:t></a:r></a:p>", 40)+"</sld>")
	case "xlsx":
		return office("xl/workbook.xml", `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`, "worksheet",
			"<worksheet>"+lines(`<row><c t="inlineStr"><is><t>%s</t></is></c><c><v>12.5</v></c></row>`)+"</worksheet>")
	case "odt":
		return open("text", lines(`<text:p text:style-name="P1">%s</text:p>`))
	case "odp":
		return open("presentation", "<draw:page><draw:frame><draw:text-box>"+lines("<text:p>%s</text:p>")+"</draw:text-box></draw:frame></draw:page>")
	case "ods":
		const row = `<table-row><table-cell><p>%s</p></table-cell><table-cell value-type="float" value="12.5"><p>12.5</p></table-cell></table-row>`
		return open("spreadsheet", "<table>"+lines(row)+"</table>")
	case "xls":
		var cells strings.Builder
		for row := range uint16(40 * pages) {
			cells.WriteString(testbed.Record(0x204, "\x00"+line, row, 0, 0, uint16(len(line))) + testbed.Record(0x27E, "", row, 1, 0, 50, 0))
		}
		return testbed.OldWorkbook("", cells.String())
	}
	return `{\rtf1 ` + lines(`\pard\fs22 %s\par `) + "}"
}

// zipOf packs names and contents in turn.
func zipOf(b *testing.B, parts ...string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for pair := range slices.Chunk(parts, 2) {
		w, err := archive.Create(pair[0])
		testbed.Must(b, err)
		_, _ = io.WriteString(w, pair[1])
	}
	testbed.Must(b, archive.Close())
	return file.String()
}

// BenchmarkDocuments reads to its end a document of 1 page and one of 300, of each kind, with no text kept.
func BenchmarkDocuments(b *testing.B) {
	h := testbed.NewHome(b)
	testbed.WriteFile(b, h.Path("work", "first.pdf"), documentOf(b, "pdf", 1))
	h.Run("add", "files", "--set", "folders=work")
	h.Run("connect", "files")
	command := func() *exec.Cmd { return h.Entry(h.Cursor, "files") }
	for _, kind := range documentKinds {
		for _, pages := range []int{1, 300} {
			name := fmt.Sprintf("%d.%s", pages, kind)
			testbed.WriteFile(b, h.Path("work", name), documentOf(b, kind, pages))
			b.Run(fmt.Sprintf("%s/pages=%d", kind, pages), func(b *testing.B) {
				client := connect(b, command(), testbed.Legacy, nil)
				client.Call("read_text_file", `{"path":"first.pdf","pages":"1"}`) // which starts the engine
				for b.Loop() {
					testbed.Must(b, os.Chtimes(h.Path("work", name), time.Time{}, time.Now()))
					testbed.Holds(b, client.Call("read_text_file", `{"path":"`+name+`","tail":1}`), "next one begins")
				}
			})
		}
	}
}

// BenchmarkDocumentSearch searches 1,000 documents of 5 pages, of every kind in turn: first, and with their text kept.
func BenchmarkDocumentSearch(b *testing.B) {
	h := testbed.NewHome(b)
	for i := range 1000 {
		kind := documentKinds[i%len(documentKinds)]
		testbed.WriteFile(b, h.Path("work", fmt.Sprint(i/100), fmt.Sprint(i, ".", kind)), documentOf(b, kind, 5))
	}
	h.Run("add", "files", "--set", "folders=work")
	h.Run("connect", "files")
	client := connect(b, h.Entry(h.Cursor, "files"), testbed.Legacy, nil)
	client.Call("read_text_file", `{"path":"0/0.pdf"}`)
	time.Sleep(2 * time.Second) // the text of a file that has only just changed is not kept
	search := func(b *testing.B) {
		found := "ran out of time"
		for strings.Contains(found, "ran out of time") { // as it may on a busy computer
			found = client.Call("search_file_contents", `{"query":"needle"}`)
		}
		if found != "No matches found" {
			b.Fatal(found)
		}
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			kept, _ := filepath.Glob(h.Path(".mcptray", "data", "files", "cache", "text-*"))
			for _, folder := range kept {
				testbed.Must(b, os.RemoveAll(folder))
			}
			b.StartTimer()
			search(b)
		}
	})
	b.Run("second", func(b *testing.B) {
		for b.Loop() {
			search(b)
		}
	})
}
