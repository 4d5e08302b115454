package clientconfig

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mcptray/internal/atomicfile"
)

const keepBackups = 50

// backUp keeps an owner-only copy of content in dir, unless it is the newest one there.
func backUp(dir string, content []byte) error {
	if len(content) == 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	earlier, err := os.ReadDir(dir) // sorted by name, and so by time
	if err != nil {
		return err
	}
	earlier = slices.DeleteFunc(earlier, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) != ".json" })
	if len(earlier) > 0 {
		newest, err := os.ReadFile(filepath.Join(dir, earlier[len(earlier)-1].Name()))
		if err == nil && bytes.Equal(newest, content) {
			return nil
		}
	}
	name := time.Now().UTC().Format("2006-01-02T15-04-05.000000000Z") + ".json"
	if err := atomicfile.Write(filepath.Join(dir, name), bytes.NewReader(content), atomicfile.Options{}); err != nil {
		return err
	}
	for _, old := range earlier[:max(0, len(earlier)+1-keepBackups)] {
		err = errors.Join(err, os.Remove(filepath.Join(dir, old.Name())))
	}
	return err
}
