package unpack

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// An item is a file with some text, or else a link to it.
type item struct {
	name, text string
	mode       fs.FileMode
}

var roomy = Limits{Bytes: 1 << 20, Entries: 100}

func zipped(items ...item) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, it := range items {
		header := &zip.FileHeader{Name: it.name, Method: zip.Deflate}
		header.SetMode(cmp.Or(it.mode, 0o644))
		content, _ := w.CreateHeader(header)
		_, _ = content.Write([]byte(it.text))
	}
	_ = w.Close()
	return archive.Bytes()
}

func tarred(items ...item) []byte {
	var archive bytes.Buffer
	packed := gzip.NewWriter(&archive)
	w := tar.NewWriter(packed)
	for _, it := range items {
		if it.mode&fs.ModeSymlink != 0 {
			_ = w.WriteHeader(&tar.Header{Name: it.name, Typeflag: tar.TypeSymlink, Linkname: it.text})
			continue
		}
		_ = w.WriteHeader(&tar.Header{Name: it.name, Mode: int64(cmp.Or(it.mode, 0o644)), Size: int64(len(it.text))})
		_, _ = w.Write([]byte(it.text))
	}
	_ = w.Close()
	_ = packed.Close()
	return archive.Bytes()
}

func unzip(ctx context.Context, data []byte, dir string, limits Limits) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	return Zip(ctx, archive, dir, limits)
}

// inBothFormats unpacks into a folder that is alone in its parent.
func inBothFormats(t *testing.T, items []item, limits Limits, check func(t *testing.T, dir string, err error)) {
	t.Helper()
	for format, unpack := range map[string]func(dir string) error{
		"zip": func(dir string) error { return unzip(t.Context(), zipped(items...), dir, limits) },
		"tar": func(dir string) error { return TarGz(t.Context(), bytes.NewReader(tarred(items...)), dir, limits) },
	} {
		t.Run(format, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "inner")
			if err := os.Mkdir(dir, 0o700); err != nil {
				t.Fatal(err)
			}
			check(t, dir, unpack(dir))
			if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) != 1 {
				t.Errorf("written outside: %v", beside)
			}
		})
	}
}

func TestProgramsAndLinksArriveAsTheyWere(t *testing.T) {
	items := []item{{"lib/cli.js", "run", 0o755}, {"./notes/读我.txt", "read", 0}}
	program := "lib/cli.js"
	if runtime.GOOS != "windows" { // where a link takes a privilege
		items, program = append(items, item{"bin/cli", "../lib/cli.js", fs.ModeSymlink}), "bin/cli"
	}
	inBothFormats(t, items, roomy, func(t *testing.T, dir string, err error) {
		t.Helper()
		code, _ := os.ReadFile(filepath.Join(dir, program))
		notes, _ := os.ReadFile(filepath.Join(dir, "notes/读我.txt"))
		if err != nil || string(code) != "run" || string(notes) != "read" {
			t.Fatalf("got %q and %q, %v", code, notes, err)
		}
		if info, _ := os.Stat(filepath.Join(dir, program)); runtime.GOOS != "windows" && info.Mode() != 0o700 {
			t.Errorf("the program has mode %v", info.Mode())
		}
	})
}

func TestNothingLeadsOutOfTheFolder(t *testing.T) {
	cases := map[string][]item{
		"parent":        {{"../out", "x", 0}},
		"deep parent":   {{"a/../../out", "x", 0}},
		"absolute":      {{"/out", "x", 0}},
		"link":          {{"up", "..", fs.ModeSymlink}, {"other", "x", 0}},
		"absolute link": {{"top", os.TempDir(), fs.ModeSymlink}},
	}
	if runtime.GOOS != "windows" {
		cases["two links"] = []item{{"a/here", "..", fs.ModeSymlink}, {"up", "a/here/..", fs.ModeSymlink}}
	}
	for name, items := range cases {
		t.Run(name, func(t *testing.T) { inBothFormats(t, items, roomy, wanting(ErrUnsafe)) })
	}
}

func wanting(want error) func(*testing.T, string, error) {
	return func(t *testing.T, _ string, err error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	items := []item{{"a", strings.Repeat("0", 600), 0}, {"b", strings.Repeat("0", 400), 0}}
	inBothFormats(t, items, Limits{Bytes: 1000, Entries: 2}, wanting(nil))
	inBothFormats(t, items, Limits{Bytes: 999, Entries: 2}, wanting(ErrTooLarge))
	inBothFormats(t, items, Limits{Bytes: 1000, Entries: 1}, wanting(ErrTooLarge))
}

func TestHalfAnArchiveIsDamaged(t *testing.T) {
	whole := tarred(item{"a", strings.Repeat("some text ", 1000), 0})
	wanting(ErrDamaged)(t, "", TarGz(t.Context(), bytes.NewReader(whole[:len(whole)/2]), t.TempDir(), roomy))
}

func TestBackslashesInAZipAreSeparators(t *testing.T) {
	dir := t.TempDir()
	err := unzip(t.Context(), zipped(item{`server\`, "", 0}, item{`server\index.js`, "run", 0}), dir, roomy)
	if code, _ := os.ReadFile(filepath.Join(dir, "server", "index.js")); err != nil || string(code) != "run" {
		t.Errorf("got %q, %v", code, err)
	}
}
