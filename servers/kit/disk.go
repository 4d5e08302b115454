package kit

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"mcptray/internal/base/atomicfile"
)

// A Shelf is an owner-only folder of files, which every copy of a server shares.
type Shelf string

// Shelf returns the named shelf in the server's data folder. It is created when first written.
func (c Config) Shelf(name string) Shelf { return Shelf(filepath.Join(c.DataDir, name)) }

// Path is where the named file is, or would be.
func (s Shelf) Path(name string) string { return filepath.Join(string(s), name) }

// Create makes the folder.
func (s Shelf) Create() error { return os.MkdirAll(string(s), 0o700) }

// Save writes v as JSON, whole or not at all.
func Save[T any](s Shelf, name string, v T) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return atomicfile.Save(s.Path(name), bytes.NewReader(data), atomicfile.Options{})
}

// Load reads what Save wrote.
func Load[T any](s Shelf, name string) (T, error) { return atomicfile.ReadJSON[T](s.Path(name)) }

const lockSuffix = ".lock"

// Lock keeps other calls and other copies of the server from name, until unlock or this process's end.
func (s Shelf) Lock(ctx context.Context, name string) (unlock func(), _ error) {
	unlock, err := atomicfile.Lock(ctx, s.Path(name+lockSuffix))
	_ = os.Chtimes(s.Path(name+lockSuffix), time.Time{}, time.Now()) // so that Prune leaves it
	return unlock, err
}

// Locked reports whether someone holds name's lock.
func (s Shelf) Locked(name string) bool {
	lock := flock.New(s.Path(name+lockSuffix), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Prune deletes the files older than age, and then the oldest while they total more than size.
// It returns the size of those that it kept. What cannot be deleted now waits for the next time.
func (s Shelf) Prune(age time.Duration, size int64) (kept int64) {
	entries, _ := os.ReadDir(string(s))
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		size -= file.Size()
		if size < 0 && file.Size() > 0 || time.Since(file.ModTime()) > age {
			_ = os.Remove(s.Path(file.Name()))
		} else {
			kept += file.Size()
		}
	}
	return kept
}
