package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

const errOtherDisk = windows.ERROR_NOT_SAME_DEVICE

// rename moves an entry between two open folders, which os.Root cannot. It holds each by its path
// in a way that keeps it, and the folders above it, from being renamed meanwhile.
func rename(source folder, from string, destination folder, to string) error {
	for _, f := range []folder{source, destination} {
		held, err := os.Open(f.path)
		if err != nil {
			return err
		}
		defer held.Close()
		self, err := held.Stat()
		if err := errors.Join(err, unchanged(self, func() (fs.FileInfo, error) { return f.Stat(".") })); err != nil {
			return err
		}
	}
	return os.Rename(filepath.Join(source.path, from), filepath.Join(destination.path, to))
}
