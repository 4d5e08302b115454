package testbed

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"mcptray/internal/base/disk"
)

// A SmallDisk is a real file system of 4 MB, which a test can fill or make read-only.
type SmallDisk struct {
	Dir string
	t   *testing.T
}

// OnSmallDisk runs a top-level test with a SmallDisk.
func OnSmallDisk(t *testing.T, test func(SmallDisk)) {
	t.Helper()
	withOwnMounts(t, func() []string { return nil }, func() {
		d := SmallDisk{Dir: TempDir(t), t: t}
		Must(t, syscall.Mount("tmpfs", d.Dir, "tmpfs", 0, "size=4m,nr_inodes=500,mode=0700"))
		t.Cleanup(func() { _ = syscall.Unmount(d.Dir, syscall.MNT_DETACH) })
		test(d)
	})
}

func (d SmallDisk) ballast() string { return filepath.Join(d.Dir, "ballast") }

// Fill takes up all the room but so many bytes. Empty files and folders can still be made.
func (d SmallDisk) Fill(leave int64) {
	d.t.Helper()
	if err := os.WriteFile(d.ballast(), make([]byte, 5<<20), 0o600); !disk.Full(err) {
		d.t.Fatalf("the disk did not fill: %v", err)
	}
	info, err := os.Stat(d.ballast())
	Must(d.t, err)
	Must(d.t, os.Truncate(d.ballast(), info.Size()-leave))
}

// FillUp leaves no room even for an empty file or folder.
func (d SmallDisk) FillUp() {
	d.t.Helper()
	d.Fill(0)
	for {
		_, err := os.MkdirTemp(d.Dir, "ballast")
		if disk.Full(err) {
			return
		}
		Must(d.t, err)
	}
}

// Protect makes the disk read-only.
func (d SmallDisk) Protect() {
	d.t.Helper()
	Must(d.t, syscall.Mount("", d.Dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
}

// Restore undoes Fill, FillUp and Protect.
func (d SmallDisk) Restore() {
	d.t.Helper()
	Must(d.t, syscall.Mount("", d.Dir, "", syscall.MS_REMOUNT, ""))
	all, err := filepath.Glob(d.ballast() + "*")
	Must(d.t, err)
	for _, path := range all {
		Must(d.t, os.Remove(path))
	}
}
