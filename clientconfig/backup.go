package clientconfig

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/charset"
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

// A Copy is a version of a file that has no secret in plain text.
type Copy struct {
	Readable []byte // with its secrets masked
	Sealed   string // the whole, which only the keychain opens; empty if Readable is all that there is
}

// A backup is named TIME.EXT while it is the file as it was, and TIME-DIGEST.EXT once it is a Copy. Its sealed
// whole is then beside it, in a hidden file.
const timeLayout = "2006-01-02T15-04-05.000000000Z"

func sealedPath(backup string) string {
	return filepath.Join(filepath.Dir(backup), "."+filepath.Base(backup)+".sealed")
}

// stampOf gives the part of a backup's name that never changes.
func stampOf(backup string) string {
	name := filepath.Base(backup)
	return name[:min(len(name), len(timeLayout))]
}

func digestOf(content []byte) string { return fmt.Sprintf("-%.6x", sha256.Sum256(content)) }

// PlainBackups lists the backups that are the file as it was, secrets included.
func (f File) PlainBackups() []string {
	return slices.DeleteFunc(f.BackupFiles(), func(path string) bool {
		_, err := time.Parse(timeLayout, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		return err != nil
	})
}

// ReplaceBackup puts a Copy of content in the place of one of the PlainBackups.
func ReplaceBackup(path string, content []byte, c Copy) error {
	if _, err := writeCopy(path, content, c); err != nil {
		return err
	}
	return os.Remove(path)
}

// writeCopy writes c beside where a plain backup of content would be.
func writeCopy(plainPath string, content []byte, c Copy) (string, error) {
	if c.Sealed == "" {
		content = c.Readable
	}
	extension := filepath.Ext(plainPath)
	path := strings.TrimSuffix(plainPath, extension) + digestOf(content) + extension
	if c.Sealed != "" {
		if err := atomicfile.Save(sealedPath(path), strings.NewReader(c.Sealed), atomicfile.Options{}); err != nil {
			return "", err
		}
	}
	return path, atomicfile.Save(path, bytes.NewReader(c.Readable), atomicfile.Options{})
}

// ReadBackup returns the backup that was given this name when it was made.
func (f File) ReadBackup(name string) (c Copy, err error) {
	for _, path := range f.BackupFiles() {
		if stampOf(path) != stampOf(name) {
			continue
		}
		sealed, err := os.ReadFile(sealedPath(path))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return c, err
		}
		c.Sealed = string(sealed)
		c.Readable, err = os.ReadFile(path)
		return c, err
	}
	return c, fs.ErrNotExist
}

func isBackupOf(path string, content []byte) bool {
	if strings.Contains(filepath.Base(path), digestOf(content)) {
		return true
	}
	plain, err := os.ReadFile(path)
	return err == nil && bytes.Equal(plain, content)
}

// BackUp keeps an owner-only copy of content unless it is the newest one, and returns its path.
func (f File) BackUp(content []byte) (string, error) {
	if len(content) == 0 {
		return "", nil
	}
	earlier := f.BackupFiles()
	if len(earlier) > 0 && isBackupOf(earlier[len(earlier)-1], content) {
		return earlier[len(earlier)-1], nil
	}
	path, err := f.writeBackup(content)
	if err != nil {
		return "", err
	}
	prune(append(earlier, path))
	return path, nil
}

func (f File) writeBackup(content []byte) (string, error) {
	path := filepath.Join(f.Backups, time.Now().UTC().Format(timeLayout)+filepath.Ext(f.Path))
	if f.Seal != nil {
		if c, ok := f.Seal(content); ok {
			return writeCopy(path, content, c)
		}
	}
	return path, atomicfile.Save(path, bytes.NewReader(content), atomicfile.Options{})
}

// prune removes the oldest backups that are beyond the limits. What stays now goes the next time.
func prune(backups []string) {
	var size int64
	for i, path := range slices.Backward(backups) {
		for _, file := range []string{path, sealedPath(path)} {
			if info, err := os.Stat(file); err == nil {
				size += info.Size()
			}
		}
		if count := len(backups) - i; count > keepBackups || count > leastBackups && size > keepBytes {
			_ = os.Remove(sealedPath(path))
			_ = os.Remove(path)
		}
	}
}

// Rewritten applies change to the text of a file, which keeps its encoding.
func Rewritten(content []byte, change func(string) string) []byte {
	decoded, was := charset.Decode(content, charset.UTF8)
	changed := change(string(decoded))
	if changed == string(decoded) {
		return content
	}
	encoded, _ := was.Encode(changed) // Unicode has every letter
	return []byte(was.Mark + encoded)
}
