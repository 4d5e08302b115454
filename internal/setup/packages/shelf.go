package packages

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/atomicfile"
)

// A Shelf is the folder that holds a server's installations, one for each version. Its other entries
// have names that start with a dot.
type Shelf string

const (
	// scratchPrefix starts the name of an installation that is being made or deleted.
	scratchPrefix = ".new-"
	// asideFolder holds what a server wrote in an installation, if no other has it.
	asideFolder = ".set-aside"
)

func (s Shelf) folder(version string) string { return filepath.Join(string(s), version) }

// LockVersions is held by whoever adds, chooses or deletes versions. It may be held for minutes.
func (s Shelf) LockVersions(ctx context.Context) (unlock func(), _ error) {
	return atomicfile.Lock(ctx, filepath.Join(string(s), ".versions.lock"))
}

// LockStarts is held while the server must not run, because its files are being carried over.
func (s Shelf) LockStarts(ctx context.Context) (unlock func(), _ error) {
	return atomicfile.Lock(ctx, filepath.Join(string(s), ".starts.lock"))
}

// Keep deletes every installation of a package but those of the given versions, and what killed
// installations have left. What cannot be deleted now goes the next time. Hold LockVersions.
func (s Shelf) Keep(name string, versions ...string) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		switch found := entry.Name(); {
		case strings.HasPrefix(found, scratchPrefix):
			_ = os.RemoveAll(s.folder(found))
		case entry.IsDir() && !strings.HasPrefix(found, ".") && !slices.Contains(versions, found):
			_ = s.discard(name, found)
		}
	}
}

// discard deletes an installation, if it is there, and sets aside any file that only it has.
func (s Shelf) discard(name, version string) error {
	old, err := s.open(name, version)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	for file, digest := range old.own {
		if digest != folderDigest && digest != old.spare[file] {
			err = errors.Join(err, old.setAside(file))
		}
	}
	if err != nil {
		return err
	}
	// Renamed first, so that half an installation is never taken for a whole one.
	doomed := s.folder(scratchPrefix + rand.Text())
	if err := atomicfile.Rename(old.dir, doomed); err != nil {
		return err
	}
	return os.RemoveAll(doomed)
}

// asidePath is a new folder for what is set aside from a version.
func (s Shelf) asidePath(version string) string {
	return filepath.Join(string(s), asideFolder, version+time.Now().Format("_2006-01-02_150405.000"))
}
