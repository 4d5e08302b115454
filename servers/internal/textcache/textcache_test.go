package textcache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"mcptray/internal/testbed"
	"mcptray/servers/kit"
)

func keyOf(t *testing.T, path string) Key {
	t.Helper()
	file, err := os.Open(path)
	testbed.Must(t, err)
	defer file.Close()
	return KeyOf(path, file)
}

func (c *Cache) count() int {
	entries, _ := os.ReadDir(string(c.shelf))
	return len(entries)
}

func TestAChangeIsSeenThoughItKeepsTheSizeTheDateAndBothEnds(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a.pdf")
	ends, date := string(make([]byte, sampleSize)), time.Now().Add(-time.Hour)
	save := func(middle string) Key {
		testbed.WriteFile(t, path, ends+middle+ends)
		testbed.Must(t, os.Chtimes(path, date, date))
		if key := keyOf(t, path); key != (Key{}) {
			t.Errorf("a file that has only just changed has the key %v", key)
		}
		testbed.Eventually(t, "the file has settled", func() bool { return keyOf(t, path) != Key{} })
		return keyOf(t, path)
	}
	cache := Open(kit.Shelf(t.TempDir()), nil)
	cache.Put(save("old"), Entry{Text: []byte("old")})
	if entry, _ := cache.Get(keyOf(t, path)); string(entry.Text) != "old" {
		t.Errorf("it kept %q", entry.Text)
	}
	if entry, found := cache.Get(save("new")); found || cache.count() > 0 {
		t.Errorf("it still has %q", entry.Text)
	}
}

func TestItIsOwnerOnlyAndKeepsNothingOfOtherFoldersOrFilesThatHaveGone(t *testing.T) {
	parent := kit.Shelf(filepath.Join(t.TempDir(), "cache"))
	here, gone := Key{t.TempDir(), "1"}, Key{filepath.Join(t.TempDir(), "gone"), "1"}
	cache := Open(parent, []string{"a", "b"})
	cache.Put(here, Entry{Failure: "password"})
	cache.Put(gone, Entry{})
	for _, path := range []string{string(parent), string(cache.shelf), cache.shelf.Path(hash(here.Path))} {
		info, err := os.Stat(path)
		testbed.Must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
	again := Open(parent, []string{"b", "a"})
	again.Tidy()
	if entry, _ := again.Get(here); entry.Failure != "password" || again.count() != 1 {
		t.Errorf("it has %d entries, and gave %v", again.count(), entry)
	}
	Open(parent, []string{"a"})
	if cache.count() > 0 {
		t.Error("it kept the text of a folder that is no longer allowed")
	}
}

func TestADamagedEntryIsNotUsed(t *testing.T) {
	cache, key := Open(kit.Shelf(t.TempDir()), nil), Key{t.TempDir(), "1"}
	path := cache.shelf.Path(hash(key.Path))
	cache.Put(key, Entry{Text: []byte("some text")})
	whole := testbed.ReadFile(t, path)
	for size := range len(whole) {
		testbed.WriteFile(t, path, whole[:size])
		if entry, found := cache.Get(key); found {
			t.Errorf("%d bytes gave %q", size, entry.Text)
		}
	}
}

func TestTheLongestUnusedGoesWhenItIsFull(t *testing.T) {
	cache, folder := Open(kit.Shelf(t.TempDir()), nil), t.TempDir()
	cache.Put(Key{folder, "1"}, Entry{})
	old, date := cache.shelf.Path(hash(folder)), time.Now().Add(-time.Hour)
	testbed.Must(t, os.Truncate(old, maxSize-trimEvery))
	testbed.Must(t, os.Chtimes(old, date, date))
	latest := Key{filepath.Dir(folder), "1"}
	cache.Put(latest, Entry{Text: make([]byte, MaxText)})
	if _, found := cache.Get(latest); !found || cache.count() != 1 {
		t.Errorf("it has %d entries; the latest is among them: %t", cache.count(), found)
	}
}

func TestCopiesThatShareItNeverSeeEachOthersVersions(t *testing.T) {
	parent, path := kit.Shelf(t.TempDir()), t.TempDir()
	var copies sync.WaitGroup
	for i := range 8 {
		copies.Go(func() {
			cache, key := Open(parent, nil), Key{path, fmt.Sprint(i % 2)}
			text := bytes.Repeat([]byte(key.Stamp), 10_000)
			for range 50 {
				cache.Put(key, Entry{Text: text})
				if entry, found := cache.Get(key); found && !bytes.Equal(entry.Text, text) {
					t.Errorf("version %s gave %.10q", key.Stamp, entry.Text)
				}
			}
		})
	}
	copies.Wait()
}
