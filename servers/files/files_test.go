package files_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"mcptray/internal/testbed"
	"mcptray/servers/files"
	"mcptray/servers/kit"
)

// serve shares the folder "shared" inside top, which holds the given files.
func serve(t *testing.T, contents map[string]string) (client testbed.Client, top string) {
	t.Helper()
	top = testbed.TempDir(t)
	for name, content := range contents {
		testbed.WriteFile(t, filepath.Join(top, name), content)
	}
	folders := []string{filepath.Join(top, "unplugged"), filepath.Join(top, "shared")}
	return testbed.Serve(t, &files.Description, kit.Config{Settings: kit.Settings{"folders": folders}}, io.Discard), top
}

func at(path string) string {
	quoted, _ := json.Marshal(path)
	return `{"path":` + string(quoted) + `}`
}

func TestListingAndReading(t *testing.T) {
	client, top := serve(t, map[string]string{
		"shared/b.txt": "one\r\ntwo\r\nthree\r\n", "shared/A/笔记.md": "\uFEFF你好", "shared/utf16.txt": "\xff\xfeh\x00i\x00", "shared/empty": "",
	})
	testbed.Holds(t, client.Call("list_allowed_directories", `{}`), filepath.Join(top, "shared"))
	for _, c := range [][3]string{
		{"list_directory", at(filepath.Join(top, "shared")), "[DIR] A\n[FILE] b.txt\n[FILE] empty\n[FILE] utf16.txt"},
		{"list_directory", at("A"), "[FILE] 笔记.md"},
		{"read_text_file", at("A/../b.txt"), "one\r\ntwo\r\nthree\r\n"},
		{"read_text_file", `{"path":"b.txt","head":2}`, "one\r\ntwo\r\n"},
		{"read_text_file", `{"path":"b.txt","head":9}`, "one\r\ntwo\r\nthree\r\n"},
		{"read_text_file", `{"path":"b.txt","tail":2}`, "two\r\nthree\r\n"},
		{"read_text_file", `{"path":"b.txt","tail":9}`, "one\r\ntwo\r\nthree\r\n"},
		{"read_text_file", at("A/笔记.md"), "你好"},
		{"read_text_file", at("utf16.txt"), "hi"},
		{"read_text_file", `{"path":"empty","tail":1}`, ""},
	} {
		if got := client.Call(c[0], c[1]); got != c[2] {
			t.Errorf("%s %s gave %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	client, _ := serve(t, map[string]string{"shared/a/picture.png": "\x89PNG\x00\x00", "shared/b.txt": "b"})
	for _, c := range [][3]string{
		{"read_text_file", at("absent"), "NOT_FOUND"},
		{"read_text_file", at("a"), "is a folder"},
		{"read_text_file", at("a/picture.png"), "not a text file"},
		{"read_text_file", `{"path":"b.txt","head":1,"tail":1}`, "not both"},
		{"read_text_file", `{"path":"b.txt","offset":5}`, "past the end"},
		{"read_text_file", `{"file":"b.txt"}`, "INVALID_ARGUMENT"},
		{"list_directory", at("b.txt"), "is a file"},
	} {
		testbed.Holds(t, client.Fail(c[0], c[1]), c[2], `"ok":false`, `"operationId":"op_`)
	}
	unset := testbed.Serve(t, &files.Description, kit.Config{}, io.Discard)
	testbed.Holds(t, unset.Fail("list_directory", at(".")), "NOT_CONFIGURED")
}

func TestALongFileComesWholeInParts(t *testing.T) {
	var content strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&content, "第 %d 行\n", i)
	}
	content.WriteString(strings.Repeat("界", 50_000))
	client, _ := serve(t, map[string]string{"shared/long.txt": content.String()})
	goesOn := regexp.MustCompile(`\n\[The file goes on\. Call again with offset=(\d+)\.\]$`)
	var read strings.Builder
	for offset := "0"; offset != ""; {
		part := client.Call("read_text_file", `{"path":"long.txt","offset":`+offset+`}`)
		if offset = ""; goesOn.MatchString(part) {
			offset = goesOn.FindStringSubmatch(part)[1]
		}
		read.WriteString(goesOn.ReplaceAllString(part, ""))
	}
	if read.String() != content.String() {
		t.Errorf("read %d bytes of %d", read.Len(), content.Len())
	}
}

func TestNothingOutsideOrPrivateIsServed(t *testing.T) {
	client, top := serve(t, map[string]string{
		"outside.txt": "SECRET", "shared-too/a.txt": "SECRET", "shared/.env": "SECRET", "shared/app/.ENV.local": "SECRET",
		"shared/.ssh/key": "SECRET", "shared/.cursor/mcp.json": "SECRET", "shared/.mcptray/backups/a.json": "SECRET", "shared/fine.txt": "fine",
	})
	refused := []string{
		"../outside.txt", filepath.Join(top, "outside.txt"), filepath.Join(top, "shared-too", "a.txt"), "../absent",
		".env", "app/.ENV.local", ".ssh/key", ".cursor/mcp.json", ".mcptray/backups/a.json",
	}
	if runtime.GOOS != "windows" {
		for link, target := range map[string]string{"out": "..", "notes": ".env", "keys": ".ssh", "good": filepath.Join(top, "shared", "fine.txt")} {
			testbed.Must(t, os.Symlink(target, filepath.Join(top, "shared", link)))
		}
		refused = append(refused, "out/outside.txt", "notes", "keys/key")
		testbed.Holds(t, client.Call("read_text_file", at("good")), "fine")
	}
	for _, path := range refused {
		testbed.Holds(t, client.Fail("read_text_file", at(path)), "PERMISSION_DENIED")
	}
}
