package bundle_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcptray/internal/base/computer"
	"mcptray/internal/setup/bundle"
	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
)

func on(system string) computer.Computer {
	return computer.Computer{OS: system, Home: "/home/ann", Getenv: func(string) string { return "" }}
}

// manifest has a server's type and command, and any more members.
func manifest(server, more string) string {
	return `{"name": "notes", "version": "1.0", "author": {"name": "Acme"}, "server": {` + server + `}` + more + `}`
}

const nodeServer = `"type": "node", "entry_point": "index.js"`

// starts gives the command and the variables of a bundle that is unpacked in /b.
func starts(m bundle.Manifest, settings definition.Settings) string {
	m.Folder = "/b"
	lines := definition.Server{Source: m.Bundle, Settings: settings}.Invocation().Lines()
	return filepath.ToSlash(strings.Join(lines, " | "))
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnAnswerGoesInItsPlaceAndALackOfOneLeavesNoTrace(t *testing.T) {
	const config = `, "user_config": {
		"team": {"type": "string"}, "size": {"type": "number", "default": 10}, "loud": {"type": "boolean"},
		"tags": {"type": "string", "multiple": true}, "blank": {"type": "string", "default": ""},
		"my-dir": {"type": "directory", "default": "${HOME}/Notes"}}`
	given := definition.Settings{"team": {"a $$ b"}, "tags": {"x", "y"}, "size": {"3"}, "loud": {"true"}}
	for member, want := range map[string][2]string{
		`"args": ["--team", "${user_config.team}", "go"]`:           {"x go", "x --team 'a $$ b' go"},
		`"args": ["--read-only", "${user_config.team}"]`:            {"x --read-only ''", "x --read-only 'a $$ b'"},
		`"args": ["--read-only", "${user_config.tags}"]`:            {"x --read-only", "x --read-only x y"},
		`"args": ["${user_config.team}", "go"]`:                     {"x '' go", "x 'a $$ b' go"},
		`"args": ["go", "${user_config.team}"]`:                     {"x go", "x go 'a $$ b'"},
		`"args": ["--tag=${user_config.tags}", 8]`:                  {"x 8", "x --tag=x --tag=y 8"},
		`"args": ["${user_config.size}:${user_config.loud}"]`:       {"x 10:false", "x 3:true"},
		`"args": ["${user_config.my-dir}${/}a", "${OTHER}"]`:        {"x /home/ann/Notes/a ${OTHER}", "x /home/ann/Notes/a ${OTHER}"},
		`"env": {"T": "${user_config.team}"}`:                       {"x", "x | T='a $$ b'"},
		`"env": {"T": "${user_config.tags}"}`:                       {"x", "x | T=x,y"},
		`"env": {"T": "${user_config.blank}", "D": "${__dirname}"}`: {"x | D=/b | T=''", "x | D=/b | T=''"},
	} {
		m, err := bundle.ReadManifest([]byte(manifest(`"mcp_config": {"command": "x", `+member+`}`, config)), on("linux"))
		testbed.Must(t, err)
		equal(t, [2]string{starts(m, nil), starts(m, given)}, want)
	}
}

func TestAnOverrideReplacesWhatItNames(t *testing.T) {
	content := manifest(`"mcp_config": {"command": "a", "args": ["b"], "env": {"C": "d"},
		"platform_overrides": {"win32": {"command": "e", "env": {"F": "g"}}, "darwin": {"args": []}}}`, "")
	for system, want := range map[string]string{"linux": "a b | C=d", "windows": "e b | F=g", "darwin": "a | C=d"} {
		m, err := bundle.ReadManifest([]byte(content), on(system))
		testbed.Must(t, err)
		equal(t, starts(m, nil), want)
	}
}

var lenient = map[string]string{
	"\ufeff" + manifest(nodeServer, `, "dxt_version": "0.1", "new": [1]`):                              "node /b/index.js",
	manifest(`"type": "uv", "entry_point": "./src\\main.py"`, ""):                                      "uv run --directory /b /b/src/main.py",
	manifest(`"mcp_config": {"command": "cmd /c npx -y notes", "env": null}`, ""):                      "npx -y notes",
	manifest(`"mcp_config": {"command": "x", "env": {"N": 1, "T": "${user_config.t}"}}`, ""):           "x | N=1",
	manifest(nodeServer, `, "user_config": [], "tools": ["find"], "compatibility": {"platforms": []}`): "node /b/index.js",
}

func TestAManifestIsReadAsItsAuthorMeantIt(t *testing.T) {
	for content, want := range lenient {
		m, err := bundle.ReadManifest([]byte(content), on("linux"))
		testbed.Must(t, err)
		equal(t, starts(m, nil), want)
	}
}

func TestWhatIsNamedAsASecretIsOneThoughItIsNotMarked(t *testing.T) {
	m, err := bundle.ReadManifest([]byte(manifest(`"mcp_config": {"command": "x", "env": {"API_KEY": "${user_config.a}"}}`,
		`, "user_config": {"a": {}, "database_url": {}, "use_token": {"type": "boolean"}, "max_tokens": {}}`)), on("linux"))
	testbed.Must(t, err)
	form := m.Form(nil)
	equal(t, []string{form.Tokens[0].Variable, form.Tokens[1].Variable, form.Keys()}, []string{"a", "database_url", "use_token, max_tokens"})
}

func picture(side int) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, side, side)))
	return encoded.String()
}

func TestABundleIsUnpackedHoweverItWasZipped(t *testing.T) {
	content := manifest(`"mcp_config": {"command": "bin/notes", "args": ["conf/a.json", "stdio"]}`, `, "icon": "./icon.png"`)
	for _, prefix := range []string{"", "./", "notes/", `notes\`} {
		file := testbed.Bundle(t, map[string]string{
			prefix + "manifest.json": content, prefix + "icon.png": picture(16), prefix + "bin/notes": "#!/bin/sh",
			prefix + "conf/a.json": "{}", prefix + "stdio": "", "__MACOSX/._notes": "",
		})
		testbed.WriteFile(t, file, testbed.ReadFile(t, file)+"MCPB_SIG_V1\x02\x00\x00\x00abMCPB_SIG_END")
		archive, err := bundle.Open(file, on("linux"))
		testbed.Must(t, err)
		dir := testbed.TempDir(t)
		testbed.Must(t, archive.Unpack(t.Context(), dir))
		archive.Close()
		equal(t, starts(archive.Manifest, nil), "/b/bin/notes /b/conf/a.json stdio")
		equal(t, testbed.ReadFile(t, filepath.Join(dir, archive.Icon)), string(archive.Picture))
		info, err := os.Stat(filepath.Join(dir, "bin", "notes"))
		testbed.Must(t, err)
		equal(t, info.Mode()&0o100 != 0 || runtime.GOOS == "windows", true)
	}
}

func TestOnWindowsAProgramGetsItsEnding(t *testing.T) {
	content := manifest(`"type": "binary", "mcp_config": {"command": "${__dirname}/notes"}`, `, "icon": "icon.png"`)
	file := testbed.Bundle(t, map[string]string{"manifest.json": content, "notes.exe": "MZ", "icon.png": picture(3000)})
	archive, err := bundle.Open(file, on("windows"))
	testbed.Must(t, err)
	archive.Close()
	equal(t, starts(archive.Manifest, nil), "/b/notes.exe")
	equal(t, archive.Icon, "") // it is too large to show
	_, err = bundle.Open(file, on("darwin"))
	testbed.Holds(t, fmt.Sprint(err), "made for Windows, and this computer has macOS")
}

// claiming is an archive whose list has some files of a size, though they are empty.
func claiming(t *testing.T, files int, nameLength int, size uint64) string {
	t.Helper()
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	for i := range files {
		_, err := zipped.CreateRaw(&zip.FileHeader{Name: fmt.Sprintf("%0*d", nameLength, i), UncompressedSize64: size})
		testbed.Must(t, err)
	}
	testbed.Must(t, zipped.Close())
	return saved(t, "notes.mcpb", archive.String())
}

func saved(t *testing.T, name, content string) string {
	t.Helper()
	file := filepath.Join(testbed.TempDir(t), name)
	testbed.WriteFile(t, file, content)
	return file
}

func TestABadBundleIsRefusedWithItsCause(t *testing.T) {
	with := func(content string, names ...string) string {
		files := map[string]string{"manifest.json": content}
		for _, name := range names {
			files[name] = "\xcf\xfa\xed\xfe"
		}
		return testbed.Bundle(t, files)
	}
	good := manifest(nodeServer, "")
	whole := testbed.ReadFile(t, with(good, "index.js"))
	var fields []string
	for i := range 201 {
		fields = append(fields, fmt.Sprintf(`"f%d": {}`, i))
	}
	for file, want := range map[string]string{
		filepath.Join(testbed.TempDir(t), "gone.mcpb"): "There is no file at",
		testbed.TempDir(t):                                "is not a bundle",
		saved(t, "letter.pdf", "%PDF"):                    "letter.pdf is not a bundle",
		testbed.Bundle(t, map[string]string{"a.txt": ""}): "is not a bundle",
		saved(t, "notes.dxt", ""):                         "Download it again",
		saved(t, "notes.mcpb", whole[:len(whole)/2]):      "Download it again",
		with(good, "index.js", "../outside"):              "outside its own folder",
		with(good, "index.js", "/outside"):                "outside its own folder",
		with(good):                                        "lacks the file that it starts with, index.js",
		with(`{"name": "notes"`):                          "typing mistake",
		with(strings.Repeat("[", 1<<20)):                  "typing mistake",
		with(`{"manifest_version": 3, "name": "a tab"}`):  "does not describe a server",
		with(manifest(`"type": "node"`, "")):              "does not say how it starts",
		with(good + strings.Repeat(" ", 1<<20)):           "over 1 MB",
		claiming(t, 3, 1, 1<<30):                          "over 2 GB",
		claiming(t, 200_001, 1, 0):                        "over 200000 files",
		claiming(t, 900, 60_000, 0):                       "over 200000 files",

		with(manifest(nodeServer, `, "user_config": {`+strings.Join(fields, ",")+`}`)):      "over 200 settings",
		with(manifest(`"type": "binary", "entry_point": "notes"`, ""), "notes"):             "made for macOS, and this computer has Linux",
		with(manifest(nodeServer, `, "compatibility": {"platforms": ["darwin", "win32"]}`)): "made for macOS and Windows",
	} {
		_, err := bundle.Open(file, on("linux"))
		testbed.Holds(t, fmt.Sprint(err), want)
	}
}

func TestAPathIsFoundHoweverItWasCopied(t *testing.T) {
	file := testbed.Bundle(t, nil)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	copies := []string{file, " \"" + file + "\"\r\n", "'" + file + "'", "\u202a" + file, address.String()}
	if runtime.GOOS != "windows" {
		copies = append(copies, strings.ReplaceAll(file, " ", `\ `))
	}
	for _, pasted := range copies {
		got, ok := bundle.PathIn(pasted)
		equal(t, []any{got, ok}, []any{file, true})
	}
	for _, pasted := range []string{"npx runner notes.mcpb", "https://example.com/notes.mcpb", "Get it:\n" + file, "notes.zip"} {
		_, ok := bundle.PathIn(pasted)
		equal(t, ok, false)
	}
}

func FuzzReadManifest(f *testing.F) {
	for content := range lenient {
		f.Add(content)
	}
	f.Add(manifest(`"mcp_config": {"command": "${user_config.a}", "args": ["--b", "${user_config.B}", "--c=${user_config.b}"]}`,
		`, "user_config": {"a": {"type": "file", "required": true}, "B": {"type": "number", "min": 1, "multiple": true, "default": [2]}}`))
	f.Fuzz(func(t *testing.T, content string) {
		m, err := bundle.ReadManifest([]byte(content), on("linux"))
		if err != nil {
			return
		}
		keys := map[string]bool{}
		for _, field := range m.Fields {
			if !definition.ValidVariable(field.Key) || keys[strings.ToLower(field.Key)] {
				t.Fatalf("the key %q is not valid, or is repeated", field.Key)
			}
			keys[strings.ToLower(field.Key)] = true
		}
		m.Folder = "/b"
		stored, err := json.Marshal(definition.Server{Source: m.Bundle})
		testbed.Must(t, err)
		var read definition.Server
		testbed.Must(t, json.Unmarshal(stored, &read))
		equal(t, len(read.Invocation().Command), len(definition.Server{Source: m.Bundle}.Invocation().Command))
	})
}
