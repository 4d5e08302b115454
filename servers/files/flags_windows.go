package files

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/windows"
)

const (
	cloudFlags  = windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS | windows.FILE_ATTRIBUTE_OFFLINE
	hiddenFlags = windows.FILE_ATTRIBUTE_HIDDEN
)

func hasAny(info fs.FileInfo, flags uint32) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&flags != 0
}
