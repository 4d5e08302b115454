// Package textcache keeps the text that was extracted from documents, so that the next search need not do that again.
// Every copy of a server shares it. An entry is replaced whole, and is used only for the very file that it was made of.
package textcache

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/djherbis/times"

	"mcptray/internal/base/atomicfile"
	"mcptray/servers/kit"
)

const (
	// MaxText is the most that one entry holds.
	MaxText = 16 << 20

	maxSize = 256 << 20
	maxIdle = 30 * 24 * time.Hour
	// trimEvery is how much is written between trims. The cache leaves room for it.
	trimEvery = 16 << 20
	// sweepEvery is how often it looks for the text of files that have gone.
	sweepEvery = time.Hour

	// settling is the coarsest clock of any disk, FAT's. A file that changed more lately could change again unseen.
	settling = 2 * time.Second
	// sampleSize is how much of each end of a file is in its stamp. A zip ends with the checksums of its parts.
	sampleSize = 4 << 10

	prefix = "text-"
)

// A Cache holds the text of documents in some folders.
type Cache struct {
	shelf kit.Shelf

	mu      sync.Mutex
	written int // since the last trim
	swept   time.Time
}

// Open returns the cache, within parent, for a choice of folders. It removes those of all other choices, so that
// nothing stays of a folder that is no longer allowed.
func Open(parent kit.Shelf, folders []string) *Cache {
	name := prefix + hash(strings.Join(slices.Sorted(slices.Values(folders)), "\x00"))
	entries, _ := os.ReadDir(string(parent))
	for _, entry := range entries {
		if entry.Name() != name && strings.HasPrefix(entry.Name(), prefix) {
			_ = os.RemoveAll(parent.Path(entry.Name())) // or else the next start does
		}
	}
	return &Cache{shelf: kit.Shelf(parent.Path(name))}
}

func hash(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// A Key names one state of one file. The zero Key finds nothing and keeps nothing.
type Key struct{ Path, Stamp string }

// build tells this program from one that reads documents differently.
var build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
})

// KeyOf describes an open file as it is now. It gives the zero Key for one that has only just changed.
func KeyOf(path string, file *os.File) Key {
	info, err := file.Stat()
	if err != nil {
		return Key{}
	}
	// Unlike the time of the last write, that of the last change cannot be set back.
	changed, dates := info.ModTime(), times.Get(info)
	if !dates.HasChangeTime() { // Windows tells it only this way
		if dates, err = times.StatFile(file); err != nil {
			return Key{}
		}
	}
	if dates.HasChangeTime() {
		changed = dates.ChangeTime()
	}
	if time.Since(changed).Abs() < settling || time.Since(info.ModTime()).Abs() < settling {
		return Key{}
	}
	var sum uint32
	sample := make([]byte, min(sampleSize, info.Size()))
	for _, offset := range []int64{0, info.Size() - int64(len(sample))} {
		if _, err := file.ReadAt(sample, offset); err != nil {
			return Key{}
		}
		sum = crc32.Update(sum, crc32.IEEETable, sample)
	}
	return Key{path, fmt.Sprint(build(), " ", info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), sum)}
}

// An Entry is a document's text, or why it has none.
type Entry struct {
	Text    []byte
	Failure string
}

// A header is the first line of an entry's file. The text follows.
type header struct {
	Key
	Failure string `json:",omitempty"`
	Sum     uint32 // of the text, which a power cut may damage
}

// Get finds what was kept under key.
func (c *Cache) Get(key Key) (Entry, bool) {
	if key == (Key{}) {
		return Entry{}, false
	}
	path := c.shelf.Path(hash(key.Path))
	data, err := atomicfile.Read(path)
	if err != nil {
		return Entry{}, false
	}
	line, text, _ := bytes.Cut(data, []byte("\n"))
	var h header
	if json.Unmarshal(line, &h) != nil || h.Key != key || h.Sum != crc32.ChecksumIEEE(text) {
		_ = atomicfile.Remove(path) // so that what the user took out of a document does not stay here
		return Entry{}, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it goes sooner
	return Entry{text, h.Failure}, true
}

// Put keeps an entry if it can. Without it, a search is only slower.
func (c *Cache) Put(key Key, entry Entry) {
	if key == (Key{}) || len(entry.Text) > MaxText {
		return
	}
	line, _ := json.Marshal(header{key, entry.Failure, crc32.ChecksumIEEE(entry.Text)})
	content := io.MultiReader(bytes.NewReader(append(line, '\n')), bytes.NewReader(entry.Text))
	_ = atomicfile.Save(c.shelf.Path(hash(key.Path)), content, atomicfile.Options{Volatile: true})

	c.mu.Lock()
	defer c.mu.Unlock()
	c.written += len(line) + len(entry.Text)
	if c.written >= trimEvery || c.swept.IsZero() {
		c.trim()
	}
}

// Tidy removes the text of files that have gone, and what is over the limits, unless it did so lately.
func (c *Cache) Tidy() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.swept) >= sweepEvery {
		c.trim()
	}
}

func (c *Cache) trim() {
	c.written = 0
	c.shelf.Prune(maxIdle, maxSize-trimEvery)
	if time.Since(c.swept) < sweepEvery {
		return
	}
	c.swept = time.Now()
	entries, _ := os.ReadDir(string(c.shelf))
	for _, entry := range entries {
		if path := c.shelf.Path(entry.Name()); !atomicfile.IsDraft(entry.Name()) && isOrphan(path) {
			_ = atomicfile.Remove(path)
		}
	}
}

// isOrphan reports whether the file that an entry was made of is gone.
func isOrphan(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n')
	var h header
	_ = json.Unmarshal(line, &h) // a damaged one has no path, and goes too
	_, err = os.Lstat(h.Path)
	return err != nil
}
