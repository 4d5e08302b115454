package files_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
	"mcptray/servers/files"
	"mcptray/servers/kit"
)

var args = testbed.Args

// A disk is a client of the server, which shares the folders "shared" and "second" inside top.
type disk struct {
	testbed.Served
	t      *testing.T
	top    string
	config kit.Config
}

func serve(t *testing.T, contents map[string]string) disk {
	t.Helper()
	d := disk{t: t, top: testbed.TempDir(t)}
	t.Setenv("HOME", d.path("Users/me"))
	t.Setenv("USERPROFILE", d.path("Users/me"))
	testbed.Must(t, os.Mkdir(d.path("shared"), 0o700))
	for name, content := range contents {
		testbed.WriteFile(t, d.path(name), content)
	}
	d.config = kit.Config{
		Settings:  definition.Settings{"folders": {d.path("unplugged"), d.path("shared"), d.path("second")}},
		DataDir:   d.path("data"),
		Protected: []string{".env", ".env.*", ".profile", ".ssh", ".app/settings.json", d.path("shared/own/state"), d.path(".startup")},
	}
	d.Served = testbed.Serve(t, &files.Description, d.config, nil)
	return d
}

// sharing is another server on the same disk, with other folders and its own data.
func (d disk) sharing(folders ...string) disk {
	d.config.Settings, d.config.DataDir = definition.Settings{}, filepath.Join(d.config.DataDir, "other")
	for _, name := range folders {
		d.config.Settings["folders"] = append(d.config.Settings["folders"], d.path(name))
	}
	d.Served = testbed.Serve(d.t, &files.Description, d.config, nil)
	return d
}

func (d disk) path(name string) string { return filepath.Join(d.top, name) }

// short writes an answer's paths from top, with slashes.
func (d disk) short(answer string) string {
	return filepath.ToSlash(strings.ReplaceAll(answer, d.top+string(filepath.Separator), ""))
}

func (d disk) want(tool, arguments, want string) {
	d.t.Helper()
	if got := d.short(d.Call(tool, arguments)); got != want {
		d.t.Errorf("%s %s gave %.500q, want %.500q", tool, arguments, got, want)
	}
}

func (d disk) wantFile(name, want string) {
	d.t.Helper()
	if got := testbed.ReadFile(d.t, d.path(name)); got != want {
		d.t.Errorf("%s holds %.500q, want %.500q", name, got, want)
	}
}

// link makes symbolic links, from names and targets in turn.
func (d disk) link(pairs ...string) {
	d.t.Helper()
	if runtime.GOOS == "windows" {
		d.t.Skip("links need a privilege")
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		testbed.Must(d.t, os.Symlink(pairs[i+1], d.path(pairs[i])))
	}
}

// snapshot is everything in top but the server's own data.
func (d disk) snapshot() map[string]string {
	all := map[string]string{}
	testbed.Must(d.t, filepath.WalkDir(d.top, func(path string, entry fs.DirEntry, err error) error {
		if path == d.path("data") {
			return fs.SkipDir
		}
		all[d.short(path)] = ""
		if err == nil && entry.Type().IsRegular() {
			all[d.short(path)] = testbed.ReadFile(d.t, path)
		}
		return err
	}))
	return all
}

func TestReadOnlyHidesEveryToolThatChangesThings(t *testing.T) {
	d := serve(t, nil)
	settings, err := files.Description.Clean(definition.Settings{"folders": {d.top}, "Read_Only": {" Yes"}})
	testbed.Must(t, err)
	client := testbed.Serve(t, &files.Description, kit.Config{Settings: settings}, nil)
	var reading []string
	for tool, err := range d.Tools(t.Context(), nil) {
		testbed.Must(t, err)
		if tool.Annotations.ReadOnlyHint {
			reading = append(reading, tool.Name)
		}
	}
	got := strings.Join(client.ToolNames(), " ")
	testbed.Lacks(t, got, "write", "edit", "move", "delete")
	if got != strings.Join(reading, " ") {
		t.Errorf("it lists %s, want %s", got, reading)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	d := serve(t, map[string]string{
		"shared/a/picture.png": "\x89PNG\r\n\x1a\n\x00\x00", "shared/b.txt": "b\n", "shared/c.pages": "PK\x03\x04\x00", "shared/cut.docx": "PK\x03\x04\x00",
	})
	for _, c := range [][3]string{
		{"read_text_file", args("path", "absent"), "NOT_FOUND"},
		{"read_text_file", args("path", d.path("unplugged/a")), "plug in its disk"},
		{"read_text_file", args("path", "a"), "is a folder"},
		{"read_text_file", args("path", "a/picture.png"), "Its kind is PNG (image/png), and it has 10 B. Use read_media_file"},
		{"read_text_file", args("path", "c.pages"), "export it as a PDF"},
		{"read_text_file", args("path", "cut.docx"), "not a text file"},
		{"read_text_file", `{"path":"b.txt","head":1,"tail":1}`, "not both"},
		{"read_text_file", `{"path":"b.txt","startLine":3,"endLine":2}`, "comes before"},
		{"read_text_file", `{"path":"b.txt","startLine":2}`, "the last line is 1"},
		{"read_text_file", `{"path":"b.txt","offset":5}`, "past the end"},
		{"read_text_file", `{"file":"b.txt"}`, "INVALID_ARGUMENT"},
		{"read_text_file", args("path", "a\x00b"), "INVALID_ARGUMENT"},
		{"read_media_file", args("path", "a/picture.png"), "damaged"},
		{"list_directory", args("path", "b.txt"), "is a file"},
		{"search_files", args("path", ".", "pattern", strings.Repeat("{*,*}", 30)), "simpler"},
		{"search_file_contents", `{"path":".","query":"(","regex":true}`, "not a regular expression"},
		{"write_file", args("path", "b.txt/c", "content", ""), "where a folder should be"},
		{"write_file", args("path", strings.Repeat("n", 300), "content", ""), "INVALID_ARGUMENT"},
	} {
		testbed.Holds(t, d.Fail(c[0], c[1]), c[2])
	}
	testbed.Holds(t, testbed.Serve(t, &files.Description, kit.Config{}, nil).Fail("list_directory", args("path", ".")), "NOT_CONFIGURED")
}
