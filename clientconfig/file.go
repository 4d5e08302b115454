package clientconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"mcptray/internal/atomicfile"
	"mcptray/internal/health"
	"mcptray/internal/text"
)

// maxFileSize is far above any real config: the largest, with years of history, are near 10 MB.
const maxFileSize = 64 << 20

var errChanged = errors.New("another program keeps changing the file")

// File is an app's config file. The errors of its methods are health.Problems.
type File struct {
	Client  Client
	Path    string
	Backups string // the folder that gets a copy before each change
}

// Entries returns the servers in the file by name. A file that does not exist has none.
func (f File) Entries() (map[string]Entry, error) {
	content, _, err := read(f.Path)
	if err != nil {
		return nil, f.problem(err)
	}
	doc, err := parse(content)
	return doc.entries(), f.problem(err)
}

// Put adds an entry, or updates the command and arguments of one that isOurs accepts. Any
// other entry of that name is an error.
func (f File) Put(name string, entry Entry, isOurs func(Entry) bool) error {
	return f.edit(func(doc document) ([]byte, error) {
		switch old, ok := doc.entries()[name]; {
		case ok && !isOurs(old):
			return nil, &health.Problem{
				Code:    health.NameTaken,
				Message: text.T("%s already has a server named %q that MCP Tray did not add.", f.Client.Name, name),
				Next:    text.T("Remove that one in %s, or add this server again under another name.", f.Client.Short),
				Fix:     health.FixShowFile, File: f.Path,
			}
		case ok && old.Equal(entry):
			return nil, nil
		}
		return doc.with(name, entry), nil
	})
}

// Remove takes out the named entry if isOurs accepts it, and otherwise does nothing.
func (f File) Remove(name string, isOurs func(Entry) bool) error {
	return f.edit(func(doc document) ([]byte, error) {
		if old, ok := doc.entries()[name]; !ok || !isOurs(old) {
			return nil, nil
		}
		return doc.without(name), nil
	})
}

// edit writes what change returns, unless that is nil. If another program writes the file
// meanwhile, it starts again from that version.
func (f File) edit(change func(document) ([]byte, error)) error {
	err := errChanged
	for try := 0; try < 5 && errors.Is(err, errChanged); try++ {
		err = f.editOnce(change)
	}
	return f.problem(err)
}

func (f File) editOnce(change func(document) ([]byte, error)) error {
	path := f.Target()
	before, mode, err := read(path)
	if err != nil {
		return err
	}
	doc, err := parse(before)
	if err != nil {
		// Claude Desktop replaces a file that it cannot parse, so this may be the last copy.
		return errors.Join(err, backUp(f.Backups, before))
	}
	after, err := change(doc)
	switch {
	case err != nil || after == nil:
		return err
	case mode&0o200 == 0: // a rename would succeed, against the owner's wish
		return &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
	}
	if err := errors.Join(backUp(f.Backups, before), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return atomicfile.Write(path, bytes.NewReader(after), atomicfile.Options{Mode: mode, BeforeRename: func() error {
		now, _, err := read(path)
		if err == nil && !bytes.Equal(now, before) {
			return errChanged
		}
		return err
	}})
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

func (f File) problem(err error) error {
	if _, known := errors.AsType[*health.Problem](err); known || err == nil {
		return err
	}
	p := &health.Problem{Code: health.ConfigUnwritable, Details: err.Error(), Fix: health.FixShowFile, File: f.Path}
	fault, invalid := errors.AsType[*Fault](err)
	switch {
	case invalid:
		p.Code, p.Details = health.ConfigInvalid, fmt.Sprintf("%s:%d:%d", f.Path, fault.Line, fault.Column)
		p.Message = text.T("%s's settings file has a mistake at %s.", f.Client.Name, fault)
		p.Next = text.T("MCP Tray left the file as it is. Correct it, then try again.")
	case errors.Is(err, fs.ErrPermission):
		p.Message = text.T("MCP Tray is not allowed to change %s's settings file.", f.Client.Name)
		p.Next = text.T("Unlock the file or its folder, then try again.")
	case errors.Is(err, syscall.ENOSPC):
		p.Message = text.T("The disk is full, so %s's settings file is unchanged.", f.Client.Name)
		p.Next = text.T("Free some space, then try again.")
	default:
		p.Message = text.T("MCP Tray cannot use %s's settings file, and left it as it is.", f.Client.Name)
		p.Next = text.T("Check the file, then try again.")
	}
	return p
}
