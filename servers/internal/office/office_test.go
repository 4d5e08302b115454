package office

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"mcptray/internal/testbed"
)

func textOf(tb testing.TB, file []byte) (string, error) {
	tb.Helper()
	var out strings.Builder
	err := WriteText(tb.Context(), &out, bytes.NewReader(file), int64(len(file)))
	return out.String(), err
}

func TestSavedFilesGiveTheirText(t *testing.T) {
	for name, want := range map[string]string{
		"brief.docx": "# Launch brief\nWe launch on Friday[^2] & rest.\n设计\t完成\nBefore\nIn a box\n- Logo\n- Poster\n" +
			"Item | Note | Cost\nPaper and ink |  | 12\n[Header]\nDraft\n[Footnotes]\n[^2] If it is dry.\n",
		"budget.xlsx": "[Sheet \"预算\"]\n\"Paper, \"\"matt\"\"\",,2026-03-04,7%,00042\n0.3,09:30:00,2.5 days,#DIV/0!,TRUE\n[Sheet \"Notes\"]\n\"launch\ndate\"\n",
		"pitch.pptx":  "[Slide 1]\nPoint 1\n[Slide 2]\nPoint 2\n[Notes]\nSpeak slowly\n[Slide 3]\nPoint 3\n[Slide 4]",
	} {
		file, err := os.ReadFile("testdata/" + name)
		testbed.Must(t, err)
		if got, err := textOf(t, file); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%s gave %q, %v\nwant %q", name, got, err, want)
		}
	}
}

// pack zips a file whose main part is the first, from names and contents in turn.
func pack(tb testing.TB, parts ...string) []byte {
	tb.Helper()
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	parts = append(parts, "_rels/.rels", `<Relationships><Relationship Type="x/officeDocument" Target="/`+parts[0]+`"/></Relationships>`)
	for i := 0; i < len(parts); i += 2 {
		part, err := w.CreateHeader(&zip.FileHeader{Name: parts[i]})
		testbed.Must(tb, err)
		_, _ = io.WriteString(part, parts[i+1])
	}
	testbed.Must(tb, w.Close())
	return file.Bytes()
}

func book(tb testing.TB, options, format, cells string) []byte {
	tb.Helper()
	return pack(tb,
		"xl/Workbook.xml", `<workbook xmlns:r="r"><workbookPr `+options+`/><sheets><sheet name="S" state="hidden" r:id="a"/></sheets></workbook>`,
		"xl/_rels/Workbook.xml.rels", `<R><Relationship Id="a" Type="x/worksheet" Target="s.xml"/><Relationship Type="x/styles" Target="styles.xml"/>`+
			`<Relationship Type="x/sharedStrings" Target="../xl/strings.xml"/></R>`,
		"xl/styles.xml", `<s><numFmts><numFmt numFmtId="164" formatCode='`+format+`'/></numFmts><cellXfs><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></s>`,
		"xl/strings.xml", `<sst><si><r><t>東</t></r><r><t>京_x0009__x005F_x0009_</t></r><rPh><t>トウキョウ</t></rPh></si></sst>`,
		"xl/s.xml", `<x:worksheet><x:row>`+cells+`</x:row></x:worksheet>`)
}

func TestCellsReadAsWhatTheyStandFor(t *testing.T) {
	for _, c := range [][4]string{
		{"", "", `<c s="1"><v>46085</v></c><c s="1"><v>1</v></c>`, "2026-03-04,1900-01-01"},
		{`date1904="1"`, "", `<c s="1"><v>44623</v></c>`, "2026-03-04"},
		{"", `[$-804]yyyy"年"m"月"d"日" h:mm;@`, `<c><v>46085.75</v></c>`, "2026-03-04 18:00:00"},
		{"", `[h]:mm`, `<c><v>1.5</v></c>`, "36:00:00"},
		{"", `mmm`, `<c><v>46085</v></c>`, "2026-03-04"},
		{"", `[Red]#,##0.00\ \d_s"ays"`, `<c><v>1234.5</v></c>`, "1234.5 days"},
		{"", `0.00E+00`, `<c><v>1.2E-3</v></c>`, "0.0012"},
		{"", "General", `<c><v>0.30000000000000004</v></c><c r="C1" t="s"><v>0</v></c><c r="XFD1"/>`, "0.3,,東京\t_x0009_"},
		{"", "", `<c t="inlineStr"><is><t>007</t></is></c><c><f>A1*2</f></c><c t="str"><f>""</f><v></v></c>`, "007,=A1*2"},
	} {
		if got, err := textOf(t, book(t, c[0], c[1], c[2])); err != nil || got != "[Sheet \"S\", hidden]\n"+c[3]+"\n" {
			t.Errorf("%s in %s gave %q, %v; want %s", c[2], c[1], got, err, c[3])
		}
	}
}

func TestDamageIsAnErrorAndNeverEmptyText(t *testing.T) {
	for name, file := range map[string][]byte{
		"a missing string": book(t, "", "", `<c t="s"><v>7</v></c>`),
		"a far column":     book(t, "", "", `<c r="ZZZZZZZZZZZZZZZZ1"><v>7</v></c>`),
		"no sheets":        pack(t, "xl/workbook.xml", "<workbook/>"),
		"a missing slide":  pack(t, "ppt/presentation.xml", `<p><sldIdLst><sldId/></sldIdLst></p>`),
		"broken XML":       pack(t, "word/document.xml", "<p><t>a &"),
	} {
		if _, err := textOf(t, file); err == nil || errors.Is(err, ErrNotOffice) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
