package files

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func onlyInCloud(at folder, name string) bool {
	info, err := at.Lstat(name)
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Flags&unix.SF_DATALESS != 0
}
