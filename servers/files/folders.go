package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

// folders are the absolute paths that the user chose.
type folders []string

var errOutside = errors.New("outside the chosen folders")

func (f folders) configured() error {
	if len(f) == 0 {
		return kit.Fail(toolerror.NotConfigured, "No folder is shared yet. Ask the user to choose one for Files in MCP Tray.")
	}
	return nil
}

// open opens what path names, if it is inside a chosen folder and not private. A relative path
// is looked for in each folder in turn.
func (f folders) open(path string) (*os.File, fs.FileInfo, error) {
	if err := f.configured(); err != nil {
		return nil, nil, err
	}
	path = kit.ExpandHome(path)
	err := errOutside
	for _, base := range f {
		full := path
		if !filepath.IsAbs(path) {
			full = filepath.Join(base, path)
		}
		var file *os.File
		if file, err = f.openAbsolute(filepath.Clean(full)); err == nil {
			info, err := file.Stat()
			if err != nil {
				return nil, nil, errors.Join(err, file.Close())
			}
			return file, info, nil
		}
		if filepath.IsAbs(path) || !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return nil, nil, f.explain(path, err)
}

// openAbsolute follows links to decide whether path is allowed, and then opens it through
// os.Root, so that a link swapped in meanwhile cannot lead outside either.
func (f folders) openAbsolute(path string) (*os.File, error) {
	// Before touching the path: on Windows, looking at \\host\share signs in to that host.
	if _, _, ok := f.locate(path); !ok {
		return nil, errOutside
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	folder, inside, ok := f.locate(target)
	switch {
	case !ok:
		return nil, errOutside
	case isPrivate(path) || isPrivate(target):
		return nil, errPrivate
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(inside, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe must not block
}

// locate finds the chosen folder that holds path, under its given name or its real one.
func (f folders) locate(path string) (folder, inside string, ok bool) {
	for _, given := range f {
		resolved, _ := filepath.EvalSymlinks(given)
		for _, folder := range []string{given, resolved} {
			if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
				return folder, inside, true
			}
		}
	}
	return "", "", false
}

func (f folders) explain(path string, err error) error {
	switch {
	case errors.Is(err, errOutside):
		return kit.Fail(toolerror.PermissionDenied, "%s is outside the shared folders, which are: %s. The user can add a folder in MCP Tray.", path, strings.Join(f, ", "))
	case errors.Is(err, errPrivate):
		return kit.Fail(toolerror.PermissionDenied, "%s is of a kind that holds tokens or keys, so it is never served.", path)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return kit.Fail(toolerror.NotFound, "There is nothing at %s. Use list_directory to see the names.", path)
	case errors.Is(err, fs.ErrPermission):
		return kit.Fail(toolerror.PermissionDenied, "The system does not allow reading %s. Ask the user to check its permissions; on a Mac, also Privacy & Security in System Settings.", path)
	}
	return kit.Fail(toolerror.InvalidArgument, "%q cannot be opened. Give a path as list_directory shows it.", path)
}
