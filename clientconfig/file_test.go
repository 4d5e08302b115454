package clientconfig

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcptray/internal/health"
	"mcptray/internal/testbed"
)

var demo = Entry{Command: `C:\Users\王 "芳"\mcptray.exe`, Args: []string{"run", "demo"}}

func isDemo(e Entry) bool { return strings.HasSuffix(e.Command, "mcptray.exe") }

func fileWith(tb testing.TB, content string) File {
	tb.Helper()
	dir := testbed.TempDir(tb)
	f := File{Client: Clients[0], Path: filepath.Join(dir, "config.json"), Backups: filepath.Join(dir, "backups")}
	testbed.WriteFile(tb, f.Path, content)
	return f
}

func backupsOf(t *testing.T, f File) []string {
	t.Helper()
	entries, _ := os.ReadDir(f.Backups)
	var contents []string
	for _, e := range entries {
		contents = append(contents, testbed.ReadFile(t, filepath.Join(f.Backups, e.Name())))
	}
	return contents
}

// faults are where each broken fixture first goes wrong, and why.
var faults = map[string]string{
	"01": "line 1, column 1: the file starts with an invisible byte order mark",
	"02": "line 1, column 1: the file is saved as UTF-16",
	"06": "line 1, column 1: comments",
	"07": "line 5, column 56: a comma has nothing after it",
	"09": "line 6, column 44: only straight double quotes",
	"10": "line 4, column 21: a backslash must be written twice",
	"12": "line 6, column 1: there is more text",
	"18": "line 3, column 29: a full-width character",
	"19": "line 1, column 1: comments",
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.json")
	if err != nil || len(paths) != 19 {
		t.Fatalf("%d fixtures, %v", len(paths), err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			before := testbed.ReadFile(t, path)
			f := fileWith(t, before)
			err := f.Put("demo", demo, isDemo)
			if before != "" && !cmp.Equal(backupsOf(t, f), []string{before}) {
				t.Errorf("backups: %q", backupsOf(t, f))
			}
			if fault, broken := faults[filepath.Base(path)[:2]]; broken {
				if !health.Is(err, health.ConfigInvalid) || testbed.ReadFile(t, f.Path) != before {
					t.Fatalf("got %v, want the file refused and left alone", err)
				}
				testbed.Holds(t, err.Error(), fault)
				return
			}
			testbed.Must(t, err)
			after := testbed.ReadFile(t, f.Path)
			testbed.Must(t, f.Put("demo", demo, isDemo))
			if testbed.ReadFile(t, f.Path) != after {
				t.Error("adding twice changed the file again")
			}
			checkEdit(t, before, after)
		})
	}
}

// checkEdit checks that after is before with the demo entry, and that removing it goes back.
func checkEdit(t *testing.T, before, after string) {
	t.Helper()
	old, _ := parse([]byte(before))
	edited, err := parse([]byte(after))
	if err != nil {
		t.Fatalf("%v in %q, from %q", err, after, before)
	}
	want := old.entries()
	want["demo"] = demo
	if diff := cmp.Diff(want, edited.entries()); diff != "" {
		t.Fatalf("%q: %s", before, diff)
	}
	if strings.Contains(before, "\r\n") && strings.Count(after, "\n")-strings.Count(after, "\r\n") > strings.Count(string(old.text), "\n")-strings.Count(string(old.text), "\r\n") {
		t.Errorf("a bare LF was added: %q", after)
	}
	if len(members(old.servers)) > 0 {
		if back := string(edited.without("demo")); back != before {
			t.Errorf("adding and removing gave\n%q, from\n%q", back, before)
		}
		return
	}
	// What is left of before, once what it shares with after at both ends is gone, is only the
	// blanks or the null where the servers now are.
	lost, gained := string(old.text), after
	for lost != "" && lost[0] == gained[0] {
		lost, gained = lost[1:], gained[1:]
	}
	for lost != "" && gained != "" && lost[len(lost)-1] == gained[len(gained)-1] {
		lost, gained = lost[:len(lost)-1], gained[:len(gained)-1]
	}
	if lost = strings.Trim(lost, blanks); lost != "" && lost != "null" {
		t.Errorf("%q was lost from %q", lost, before)
	}
}

func TestAnEntryFollowsTheFilesLayout(t *testing.T) {
	entry := Entry{Command: "/bin/x", Args: []string{"a", "b"}}
	for before, want := range map[string]string{
		"":                                 "{\n  \"mcpServers\": {\n    \"n\": {\n      \"command\": \"/bin/x\",\n      \"args\": [\"a\", \"b\"]\n    }\n  }\n}\n",
		"{\r\n\t\"mcpServers\": null\r\n}": "{\r\n\t\"mcpServers\": {\r\n\t\t\"n\": {\r\n\t\t\t\"command\": \"/bin/x\",\r\n\t\t\t\"args\": [\"a\", \"b\"]\r\n\t\t}\r\n\t}\r\n}",
		`{"mcpServers":{"o":{}}}`:          `{"mcpServers":{"o":{},"n": {"command": "/bin/x","args": ["a", "b"]}}}`,
		// An entry from an earlier place keeps what the app added to it.
		`{"mcpServers":{"n":{"args":[],"disabled":true,"command":"old"}}}`: `{"mcpServers":{"n":{"args":["a", "b"],"disabled":true,"command":"/bin/x"}}}`,
	} {
		doc, err := parse([]byte(before))
		testbed.Must(t, err)
		if got := string(doc.with("n", entry)); got != want {
			t.Errorf("from %q\n got %q\nwant %q", before, got, want)
		}
	}
}

func randomJSON(r *rand.Rand, depth int) string {
	blank := func() string { return []string{"", "", " ", "\n  ", "\r\n\t", "\n\n"}[r.IntN(6)] }
	if depth > 2 || depth > 0 && r.IntN(3) == 0 {
		return []string{"null", "1.0", "1E3", "9007199254740993", `"caf\u00e9 \/ } ,"`, `"文档"`, "[ 1 ,2]"}[r.IntN(7)]
	}
	var members []string
	for i := range r.IntN(4) {
		name := []string{serversKey, `mcp\u0053ervers`, fmt.Sprint("key", i), "command"}[r.IntN(4)]
		members = append(members, blank()+`"`+name+`"`+blank()+":"+blank()+randomJSON(r, depth+1)+blank())
	}
	return "{" + strings.Join(members, ",") + blank() + "}"
}

func TestEditsKeepEveryOtherByte(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	edited := 0
	for range 3000 {
		before := randomJSON(r, 0)
		if doc, err := parse([]byte(before)); err == nil {
			checkEdit(t, before, string(doc.with("demo", demo)))
			edited++
		}
	}
	if edited < 1000 {
		t.Errorf("only %d documents could be edited", edited)
	}
}

func FuzzEdit(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.json")
	for _, path := range paths {
		f.Add(testbed.ReadFile(f, path))
	}
	f.Fuzz(func(t *testing.T, before string) {
		doc, err := parse([]byte(before))
		if _, taken := doc.entries()["demo"]; err == nil && !taken {
			checkEdit(t, before, string(doc.with("demo", demo)))
		} else if err == nil && !json.Valid(doc.without("demo")) {
			t.Errorf("removing an entry broke %q", before)
		}
	})
}

func TestFaultsAreNamed(t *testing.T) {
	for doc, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}": "line 3, column 3: a comma is missing",
		"{\"a\": {\"b\": 1}\n\n":       "line 1, column 15: the file ends before",
		"{\"a\": \"b\n}":               "line 1, column 9: a closing quote",
		`{"a": "C:\users"}`:            "line 1, column 10: a backslash",
		"{'a': 1}":                     "line 1, column 2: only straight double quotes",
		`{"a": x`:                      "line 1, column 7: this character",
		"```json\n{}\n```":             "line 1, column 1: the backticks",
		"\n[]":                         "line 2, column 1: the settings must be",
		`{"mcpServers": []}`:           "line 1, column 16: the servers must be",
		strings.Repeat("[", 1<<20):     "line 1, column 10001",
	} {
		_, err := parse([]byte(doc))
		testbed.Holds(t, fmt.Sprint(err), want)
	}
}

func TestSomeoneElsesEntryIsNeverTouched(t *testing.T) {
	for _, theirs := range []string{`{"command":"npx"}`, `{"url":"https://example.com"}`, `7`} {
		before := `{"mcpServers":{"demo":` + theirs + `}}`
		f := fileWith(t, before)
		if err := f.Put("demo", demo, isDemo); !health.Is(err, health.NameTaken) {
			t.Errorf("Put gave %v", err)
		}
		testbed.Must(t, f.Remove("demo", isDemo))
		if testbed.ReadFile(t, f.Path) != before {
			t.Errorf("%s was changed", before)
		}
	}
}

func TestAChangeMadeMeanwhileIsKept(t *testing.T) {
	f := fileWith(t, `{"theme":"light"}`)
	testbed.Must(t, f.edit(func(doc document) ([]byte, error) {
		testbed.WriteFile(t, f.Path, `{"theme":"dark"}`)
		return doc.with("demo", demo), nil
	}))
	testbed.Holds(t, testbed.ReadFile(t, f.Path), `"dark"`, `"demo"`)
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(f.Path), ".*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need privileges")
	}
	f := fileWith(t, `{"a":1}`)
	target := f.Path
	f.Path += ".link"
	testbed.Must(t, os.Symlink("config.json", f.Path))
	testbed.Must(t, os.Chmod(target, 0o640))
	testbed.Must(t, f.Put("demo", demo, isDemo))
	testbed.Holds(t, testbed.ReadFile(t, target), `"demo"`)
	link, _ := os.Lstat(f.Path)
	file, _ := os.Stat(target)
	backups, _ := os.Stat(f.Backups)
	if link.Mode()&os.ModeSymlink == 0 || file.Mode().Perm() != 0o640 || backups.Mode().Perm() != 0o700 {
		t.Errorf("modes: link %v, file %v, backups %v", link.Mode(), file.Mode(), backups.Mode())
	}
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	f := fileWith(t, "{}")
	testbed.Must(t, os.Chmod(f.Path, 0o400))
	if err := f.Put("demo", demo, isDemo); !health.Is(err, health.ConfigUnwritable) || testbed.ReadFile(t, f.Path) != "{}" {
		t.Errorf("Put gave %v", err)
	}
}

func TestOnlyTheNewestBackupsAreKept(t *testing.T) {
	f := fileWith(t, "")
	for i := range keepBackups + 5 {
		testbed.Must(t, backUp(f.Backups, fmt.Append(nil, i)))
	}
	if kept := backupsOf(t, f); len(kept) != keepBackups || kept[0] != "5" {
		t.Errorf("kept %v", kept)
	}
}
