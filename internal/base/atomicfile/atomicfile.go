// Package atomicfile replaces a file so that a reader, a crash or a full disk finds either the
// old contents or the new, never a mixture.
package atomicfile

import (
	"encoding/json"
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
	// Ordinary, in the place of Mode, gives the permissions that the user's new files usually have.
	Ordinary bool
	// Keep is for a file that is the user's. If one is there, only its contents change: it keeps its
	// permissions, owner, group, access list, extended attributes and hard links.
	Keep bool
	// Like, if set, is a file whose attributes a new file takes, as far as its disk allows.
	Like *os.File
	// Volatile skips the flush, for a file that means nothing after a power cut.
	Volatile bool
	// BeforeRename runs when the new contents are complete. An error keeps the old file.
	BeforeRename func() error
}

// A Folder is where a file is written. An os.Root is one.
type Folder interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Lstat(name string) (fs.FileInfo, error)
	Link(from, to string) error
	Rename(from, to string) error
	Remove(name string) error
}

// anywhere is the Folder whose names are whole paths.
type anywhere struct{}

func (anywhere) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (anywhere) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }
func (anywhere) Link(from, to string) error             { return os.Link(from, to) }
func (anywhere) Rename(from, to string) error           { return os.Rename(from, to) }
func (anywhere) Remove(name string) error               { return os.Remove(name) }

// Write replaces the file at path with content. The folder must exist. It also removes the drafts
// that killed writes left there, unless the folder is very large.
func Write(path string, content io.Reader, opts Options) error {
	return WriteIn(anywhere{}, path, content, opts)
}

// Save is Write for a file whose folder may be missing. It makes that as an owner-only one.
func Save(path string, content io.Reader, opts Options) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return Write(path, content, opts)
}

// WriteIn is Write for a name inside a Folder.
func WriteIn(folder Folder, name string, content io.Reader, opts Options) error {
	dir := filepath.Dir(name)
	sweep(folder, dir, glance)
	var old fs.FileInfo
	if opts.Keep {
		old = regularFile(folder, name)
	}
	mode := fs.FileMode(0o600)
	if opts.Ordinary && old == nil {
		mode = 0o666
	}
	d, err := newDraft(folder, dir, mode)
	if err != nil {
		return err
	}
	defer d.release()

	// Attributes come before contents, since they say who may read those.
	standsIn := true
	if old != nil {
		standsIn = d.imitate(name)
		opts.Mode = 0
	} else if opts.Like != nil {
		_ = copyAttributes(opts.Like, d.File)
	}
	err = errors.Join(fill(d.File, content, opts), d.Close())
	if err == nil && opts.BeforeRename != nil {
		err = opts.BeforeRename()
	}
	if err == nil && standsIn {
		err = d.rename(name)
	} else if err == nil {
		err = d.pourInto(name, old)
	}
	if err != nil {
		_ = folder.Remove(d.name)
	}
	return err
}

// Rename is os.Rename onto a file that others may be reading at this moment.
func Rename(from, to string) error {
	return whileShared(func() error { return os.Rename(from, to) })
}

// Remove is os.Remove for a file that others may be reading at this moment.
func Remove(path string) error {
	return whileShared(func() error { return os.Remove(path) })
}

// Read is os.ReadFile for a file that a Write may be replacing at this moment.
func Read(path string) (data []byte, err error) {
	err = whileShared(func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// ReadJSON is Read for a file that holds one T.
func ReadJSON[T any](path string) (value T, _ error) {
	data, err := Read(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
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
