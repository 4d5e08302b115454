package clientconfig

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/atomicfile"
)

// The newest backups are kept, up to a number and a total size, but never fewer than leastBackups.
const (
	keepBackups  = 50
	keepBytes    = 50 << 20
	leastBackups = 3
)

// BackupFiles lists the file's backups, oldest first.
func (f File) BackupFiles() (paths []string) {
	entries, _ := os.ReadDir(f.Backups) // sorted by name, and so by time
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(f.Backups, entry.Name()))
		}
	}
	return paths
}

// BackUp keeps an owner-only copy of content unless it is the newest one, and returns its path.
func (f File) BackUp(content []byte) (string, error) {
	if len(content) == 0 {
		return "", nil
	}
	if f.Seal != nil {
		content = Rewritten(content, f.Seal)
	}
	earlier := f.BackupFiles()
	if len(earlier) > 0 {
		if newest, err := os.ReadFile(earlier[len(earlier)-1]); err == nil && bytes.Equal(newest, content) {
			return earlier[len(earlier)-1], nil
		}
	}
	path := filepath.Join(f.Backups, time.Now().UTC().Format("2006-01-02T15-04-05.000000000Z")+filepath.Ext(f.Path))
	if err := errors.Join(os.MkdirAll(f.Backups, 0o700), atomicfile.Write(path, bytes.NewReader(content), atomicfile.Options{})); err != nil {
		return "", err
	}
	count, size := 1, int64(len(content))
	for _, old := range slices.Backward(earlier) {
		if info, err := os.Stat(old); err == nil {
			count, size = count+1, size+info.Size()
		}
		if count > keepBackups || count > leastBackups && size > keepBytes {
			_ = os.Remove(old) // or else the next time
		}
	}
	return path, nil
}

// Rewritten applies change to the text of a file, which stays UTF-16 if it is that.
func Rewritten(content []byte, change func(string) string) []byte {
	decoded, wasUTF16 := fromUTF16(content)
	changed := []byte(change(string(decoded)))
	switch {
	case bytes.Equal(changed, decoded):
		return content
	case wasUTF16:
		changed, _ = utf16.NewEncoder().Bytes(changed) // any text can be encoded
	}
	return changed
}
