package packages

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"mcptray/internal/testbed"
)

const ownFolder = "node_modules/notes/"

// shelve installs a version whose files all hold its number, but for an empty list of notes.
func shelve(t *testing.T, shelf Shelf, version string) {
	t.Helper()
	dir := shelf.folder(version)
	for _, file := range []string{ownFolder + "index.js", ownFolder + "about.txt", ownFolder + version + ".js", "node_modules/other/a.txt"} {
		testbed.WriteFile(t, filepath.Join(dir, file), version)
	}
	testbed.WriteFile(t, filepath.Join(dir, ownFolder, "notes.json"), "[]")
	shipped, err := listShipped(dir)
	testbed.Must(t, err)
	testbed.Must(t, shipped.write(dir, shippedList))
}

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	testbed.Must(t, walk(dir, func(file string, mode fs.FileMode) error {
		if mode.IsRegular() {
			files[file] = testbed.ReadFile(t, filepath.Join(dir, file))
		}
		return nil
	}))
	return files
}

func TestAfterAnyChangesOfVersionAServerHasItsFilesAndThatVersionsCode(t *testing.T) {
	names := []string{ownFolder + "notes.json", ownFolder + "db/a.sqlite-wal", ownFolder + "macro.js", "node_modules/other/笔记 1", "top.txt"}
	for seed := range uint64(8) {
		random, shelf := rand.New(rand.NewPCG(seed, 0)), Shelf(testbed.TempDir(t))
		now, previous, written := "1", "", map[string]string{}
		shelve(t, shelf, now)
		for step := range 12 {
			for range 2 {
				file, content := names[random.IntN(len(names))], []string{"[]", "a", fmt.Sprint(step)}[random.IntN(3)]
				if random.IntN(3) == 0 && file != names[0] {
					testbed.Must(t, os.RemoveAll(filepath.Join(shelf.folder(now), file)))
					delete(written, file)
					continue
				}
				testbed.WriteFile(t, filepath.Join(shelf.folder(now), file), content)
				written[file] = content
			}
			next := previous
			if next == "" || random.IntN(2) == 0 {
				next = fmt.Sprint(step + 2)
				shelve(t, shelf, next)
			}
			testbed.Must(t, shelf.CarryOver("notes", now, next))
			now, previous = next, now
			shelf.Keep("notes", now, previous)

			pristine := Shelf(testbed.TempDir(t))
			shelve(t, pristine, now)
			want := filesIn(t, pristine.folder(now))
			maps.Copy(want, written)
			if diff := cmp.Diff(want, filesIn(t, shelf.folder(now))); diff != "" {
				t.Fatalf("seed %d, step %d: %s", seed, step, diff)
			}
		}
		if entries, _ := os.ReadDir(string(shelf)); len(entries) != 2 {
			t.Errorf("seed %d left %v", seed, entries)
		}
	}
}

func TestAFileThatOnlyAnOldVersionHasIsSetAside(t *testing.T) {
	shelf := Shelf(testbed.TempDir(t))
	for _, version := range []string{"1", "2", "3"} {
		shelve(t, shelf, version)
		testbed.WriteFile(t, filepath.Join(shelf.folder(version), ownFolder, "memory.json"), "stranded in "+version)
	}
	testbed.WriteFile(t, filepath.Join(shelf.folder("1"), shippedList), "")
	testbed.Must(t, shelf.CarryOver("notes", "3", "2"))
	shelf.Keep("notes", "2", "3")
	aside := slices.Collect(maps.Values(filesIn(t, shelf.folder(asideFolder))))
	testbed.Holds(t, strings.Join(aside, "\n"), "stranded in 1", "stranded in 2")
}

func TestLinksFoldersAndDatesAreCarriedButNoVersionsCode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a link takes a privilege there")
	}
	shelf := Shelf(testbed.TempDir(t))
	in := func(version, file string) string { return filepath.Join(shelf.folder(version), ownFolder, file) }
	for _, version := range []string{"1", "2"} {
		shelve(t, shelf, version)
		testbed.WriteFile(t, in(version, "engine"), "fetched by "+version)
		testbed.Must(t, os.Chmod(in(version, "engine"), 0o700))
	}
	date := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	testbed.WriteFile(t, in("1", "index.js"), "patched")
	testbed.WriteFile(t, in("1", "old.txt"), "")
	testbed.Must(t, os.Chtimes(in("1", "old.txt"), date, date))
	testbed.Must(t, os.Symlink("old.txt", in("1", "latest")))
	testbed.Must(t, os.Mkdir(in("1", "empty"), 0o700))
	testbed.Must(t, shelf.CarryOver("notes", "1", "2"))

	info, err := os.Stat(in("2", "latest"))
	testbed.Must(t, err)
	_, err = os.ReadDir(in("2", "empty"))
	testbed.Must(t, err)
	code := testbed.ReadFile(t, in("2", "index.js")) + ", " + testbed.ReadFile(t, in("2", "engine"))
	if !info.ModTime().Equal(date) || code != "2, fetched by 2" {
		t.Errorf("got %v and %q", info.ModTime(), code)
	}
}

func TestACarryThatFailsHalfWayCanBeRepeated(t *testing.T) {
	shelf := Shelf(testbed.TempDir(t))
	in := func(version, file string) string { return filepath.Join(shelf.folder(version), ownFolder, file) }
	shelve(t, shelf, "1")
	shelve(t, shelf, "2")
	testbed.WriteFile(t, in("1", "0.txt"), "first")
	testbed.WriteFile(t, in("1", "2.js/in the way of the code"), "")
	before := filesIn(t, shelf.folder("1"))
	if shelf.CarryOver("notes", "1", "2") == nil || !maps.Equal(before, filesIn(t, shelf.folder("1"))) {
		t.Fatal("it did not fail, or changed the version in use")
	}
	testbed.Must(t, os.RemoveAll(in("1", "2.js")))
	testbed.WriteFile(t, in("1", "0.txt"), "second")
	testbed.Must(t, shelf.CarryOver("notes", "1", "2"))
	testbed.Holds(t, testbed.ReadFile(t, in("2", "0.txt")), "second")
	if _, err := os.Stat(shelf.folder(asideFolder)); err == nil {
		t.Error("copies were set aside")
	}
}
