//go:build unix

package files

import (
	"os"

	"golang.org/x/sys/unix"
)

const errOtherDisk = unix.EXDEV

// rename moves an entry between two open folders, which os.Root cannot.
func rename(source folder, from string, destination folder, to string) error {
	a, err := source.Open(".")
	if err != nil {
		return err
	}
	defer a.Close()
	b, err := destination.Open(".")
	if err != nil {
		return err
	}
	defer b.Close()
	if err := unix.Renameat(int(a.Fd()), from, int(b.Fd()), to); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}
