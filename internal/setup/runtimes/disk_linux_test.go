package runtimes

import (
	"path/filepath"
	"testing"

	"mcptray/internal/base/health"
	"mcptray/internal/testbed"
)

func TestAFullDiskLeavesNothingHalfInstalled(t *testing.T) {
	testbed.OnSmallDisk(t, func(disk testbed.SmallDisk) {
		s := newSite(t)
		s.publishNode("24.1.0")
		f := fetcherFor(t, s)
		f.Dir = filepath.Join(disk.Dir, "runtimes")
		for _, room := range []int64{300 << 10, 1300 << 10} { // too little to download it, and then to unpack it
			disk.Fill(room)
			wantProblem(t, health.From(f.getNode(t.Context(), "")), health.DiskFull, "disk is full")
			holds(t, f, "part")
			disk.Restore()
		}
		testbed.Must(t, f.getNode(t.Context(), ""))
		holds(t, f, "24.1.0")
	})
}
