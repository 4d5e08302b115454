package clientconfig

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/disk"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// maxFileSize is far above any real config: the largest, with years of history, are near 10 MB.
const maxFileSize = 64 << 20

var errChanged = errors.New("another program keeps changing the file")

// File is an app's config file. The errors of its methods are health.Problems.
type File struct {
	Client  Client
	Path    string
	Backups string // the folder that gets a copy before each change
	// Seal, if set, gives the copy to keep. If not, or if it reports false, the copy is the file as it is.
	Seal func(content []byte) (_ Copy, ok bool)
}

// Read returns the file's text. One that does not exist is empty.
func (f File) Read() ([]byte, error) {
	content, _, err := read(f.Path)
	return content, f.Problem(err)
}

// Change makes the named entry what next returns for it, and returns it as the file had it before
// and after. If the two start the same thing, nothing is written. next may be called more than once.
func (f File) Change(ctx context.Context, name string, next func(old Entry) (Entry, error)) (old, now Entry, err error) {
	_, err = f.Rewrite(ctx, func(before []byte) ([]byte, error) {
		doc, err := f.Client.parse(before)
		if err != nil { // Claude Desktop replaces a file that it cannot parse, so this may be the last copy
			_, notKept := f.BackUp(before)
			return nil, errors.Join(err, notKept)
		}
		old = doc.named(name)
		entry, err := next(old)
		if err != nil {
			return nil, err
		}
		after, written, err := f.Client.put(doc, name, entry)
		now = written
		return after, err
	})
	return old, now, err
}

// Rewrite writes what change returns, unless that is nil, and returns the path of the backup. If
// another program writes the file meanwhile, it starts again from that version.
func (f File) Rewrite(ctx context.Context, change func(before []byte) ([]byte, error)) (backup string, err error) {
	unlock, err := f.lock(ctx)
	if err != nil {
		return "", cmp.Or(ctx.Err(), f.Problem(err))
	}
	defer unlock()
	err = errChanged
	for try := 0; try < 5 && errors.Is(err, errChanged); try++ {
		backup, err = f.rewriteOnce(change)
	}
	return backup, f.Problem(err)
}

func (f File) rewriteOnce(change func([]byte) ([]byte, error)) (backup string, _ error) {
	path := f.Target()
	before, mode, err := read(path)
	if err != nil {
		return "", err
	}
	after, err := change(before)
	switch {
	case err != nil || after == nil:
		return "", err
	case mode&0o200 == 0: // a rename would succeed, against the owner's wish
		return "", &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
	}
	backup, err = f.BackUp(before)
	if err != nil {
		return "", err
	}
	unchanged := func() error {
		now, _, err := read(path)
		if err == nil && !bytes.Equal(now, before) {
			return errChanged
		}
		return err
	}
	options := atomicfile.Options{Mode: mode, Keep: true, BeforeRename: unchanged}
	return backup, atomicfile.Save(path, bytes.NewReader(after), options)
}

// Target is Path with its links followed, so that a write keeps them.
func (f File) Target() string {
	if target, err := filepath.EvalSymlinks(f.Path); err == nil {
		return target
	}
	target, err := os.Readlink(f.Path) // a link to a file that does not exist yet
	switch {
	case err != nil:
		return f.Path
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(filepath.Dir(f.Path), target)
}

// read returns a file's contents and permissions, or those of a new file if there is none.
func read(path string) ([]byte, fs.FileMode, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0o600, nil
	case err != nil:
		return nil, 0, err
	case !info.Mode().IsRegular():
		return nil, 0, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileSize:
		return nil, 0, fmt.Errorf("%s is larger than %d MB", path, maxFileSize>>20)
	}
	content, err := atomicfile.Read(path)
	return content, info.Mode().Perm(), err
}

// Problem explains an error with the file, such as a Fault.
func (f File) Problem(err error) error {
	if _, known := errors.AsType[*health.Problem](err); known || err == nil {
		return err
	}
	p := &health.Problem{
		Code: health.ConfigUnwritable, Details: err.Error(),
		Fix: health.FixShowFile, File: f.Path, Client: f.Client.ID,
	}
	fault, invalid := errors.AsType[*Fault](err)
	switch {
	case invalid:
		p.Code = health.ConfigInvalid
		p.Details = fmt.Sprintf("%s:%d:%d", f.Path, fault.Line, fault.Column)
		p.Message = text.T("%s's settings file has a mistake at %s.", f.Client.Name, fault)
		p.Next = text.T("MCP Tray left the file as it is. Correct it, then try again.")
	case errors.Is(err, fs.ErrPermission):
		p.Message = text.T("MCP Tray is not allowed to change %s's settings file.", f.Client.Name)
		p.Next = text.T("Unlock the file or its folder, then try again.")
	case disk.Full(err):
		p.Message = text.T("The disk is full, so %s's settings file is unchanged.", f.Client.Name)
		p.Next = text.T("Free some space, then try again.")
	case disk.ReadOnly(err):
		p.Message = text.T("The disk is read-only, so %s's settings file is unchanged.", f.Client.Name)
		p.Next = text.T("Restart the computer. If it stays so, have the disk checked.")
	default:
		p.Message = text.T("MCP Tray cannot use %s's settings file, and left it as it is.", f.Client.Name)
		p.Next = text.T("Check the file, then try again.")
	}
	return p
}
