package files

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	cloudFlags  = unix.SF_DATALESS
	hiddenFlags = unix.UF_HIDDEN
)

func hasAny(info fs.FileInfo, flags uint32) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Flags&flags != 0
}
