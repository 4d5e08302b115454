// Package atomicfile replaces a file so that a reader, a crash or a full disk finds either the
// old contents or the new, never a mixture.
package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Options adjust a Write. The zero value writes an owner-only file and flushes it to disk.
type Options struct {
	// Mode is the file's permissions; zero means 0600.
	Mode fs.FileMode
	// Volatile skips the flush, for a file that means nothing after a power cut.
	Volatile bool
	// BeforeRename runs when the new contents are complete. An error keeps the old file.
	BeforeRename func() error
}

// Write replaces the file at path with content. The folder must exist.
func Write(path string, content io.Reader, opts Options) error {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	err = errors.Join(fill(f, content, opts), f.Close())
	if err == nil && opts.BeforeRename != nil {
		err = opts.BeforeRename()
	}
	if err == nil {
		err = whileShared(func() error { return os.Rename(f.Name(), path) })
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// Read is os.ReadFile for a file that a Write may be replacing at this moment.
func Read(path string) (data []byte, err error) {
	err = whileShared(func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

func fill(f *os.File, content io.Reader, opts Options) error {
	if _, err := io.Copy(f, content); err != nil {
		return err
	}
	if opts.Mode != 0 {
		if err := f.Chmod(opts.Mode); err != nil {
			return err
		}
	}
	if opts.Volatile {
		return nil
	}
	return f.Sync()
}
