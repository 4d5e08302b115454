package files

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
	"mcptray/servers/kit"
)

// sharingOne shares a folder that holds one file.
func sharingOne(t *testing.T, name, content string) kit.Config {
	t.Helper()
	top := testbed.TempDir(t)
	testbed.WriteFile(t, filepath.Join(top, name), content)
	return kit.Config{Settings: definition.Settings{"folders": {top}}, DataDir: testbed.TempDir(t)}
}

func TestASearchWhoseTimeEndsInItsLastFileSaysSo(t *testing.T) {
	f := newFiles(sharingOne(t, "last.txt", ""))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	s := &search{limit: maxLines, look: func(*branch, fs.DirEntry, string) []string {
		<-ctx.Done()
		return nil
	}}
	page, notes, err := s.run(ctx, f)
	testbed.Must(t, err)
	testbed.Holds(t, withNotes(page, notes...), "ran out of time")
}

// workbook is an Excel file with one sheet, which has the given rows.
func workbook(t *testing.T, rows string) string {
	t.Helper()
	const link = `<Relationships><Relationship Id="r1" Type="http://example.com/%s" Target="%s"/></Relationships>`
	var file bytes.Buffer
	zipped := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":                fmt.Sprintf(link, "officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": fmt.Sprintf(link, "worksheet", "sheet.xml"),
		"xl/workbook.xml":            `<workbook xmlns:r="r"><sheets><sheet name="Plan" r:id="r1"/></sheets></workbook>`,
		"xl/sheet.xml":               "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
	} {
		part, err := zipped.Create(name)
		testbed.Must(t, err)
		_, err = io.WriteString(part, content)
		testbed.Must(t, err)
	}
	testbed.Must(t, zipped.Close())
	return file.String()
}

func row(column, text string) string {
	return fmt.Sprintf(`<row><c r="%s1" t="inlineStr"><is><t>%s</t></is></c></row>`, column, text)
}

// allocated runs a tool, with no deadline, and gives the bytes that it took.
func allocated[In any](t *testing.T, tool func(context.Context, In) (string, error), in In, want string) int64 {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, err := tool(t.Context(), in)
	runtime.ReadMemStats(&after)
	testbed.Must(t, err)
	testbed.Holds(t, got, want)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

func TestASearchDoesNotHoldAWorkbooksText(t *testing.T) {
	const rows, rowSize = 3000, 1000 // nearly all commas, for the empty cells before column ALL
	f := newFiles(sharingOne(t, "sparse.xlsx", workbook(t, strings.Repeat(row("ALL", "x"), rows)+row("A", "needle"))))
	searching := allocated(t, f.searchContents, contentsInput{Query: "needle", CaseSensitive: true}, ":3002: needle")
	reading := allocated(t, f.read, readInput{fileInput: fileInput{"sparse.xlsx"}, Tail: 1}, "needle")
	if searching > reading-rows*rowSize/3 { // a search has a batch of its own
		t.Errorf("a search took %d MB, and holding the text takes %d", searching>>20, reading>>20)
	}
}

var keyStart, keyBody = "-----BEGIN PRIVATE" + " KEY-----", strings.Repeat("AAAA", 16)

func TestAKeyAnywhereInAWorkbookHidesItsMatches(t *testing.T) {
	key := row("A", keyStart) + row("A", keyBody)
	filler := strings.Repeat(row("ALL", "x"), 2*batchSize/1000)
	matches := strings.Repeat(row("A", "needle"), 2*maxLinesPerFile)
	for _, rows := range []string{matches + filler + key, key + filler + matches} {
		f := newFiles(sharingOne(t, "keys.xlsx", workbook(t, rows)))
		got, err := f.searchContents(t.Context(), contentsInput{Query: "needle"})
		if got != "No matches found" {
			t.Errorf("it gave %.200s, %v", got, err)
		}
	}
}

func TestAKeyThatSpansTwoBatchesIsSeen(t *testing.T) {
	finder, err := newFinder(contentsInput{Query: "needle"})
	testbed.Must(t, err)
	s := &scan{finder: finder}
	for _, text := range []string{strings.Repeat("\n", batchSize) + keyStart + "\n", keyBody + "\n"} {
		_, err := s.Write([]byte(text))
		testbed.Must(t, err)
	}
	s.searchBatch(len(s.batch))
	if !s.mayHoldKey(t.Context()) {
		t.Error("it was not")
	}
}
