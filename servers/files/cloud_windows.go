package files

import (
	"syscall"

	"golang.org/x/sys/windows"
)

func onlyInCloud(at folder, name string) bool {
	info, err := at.Lstat(name)
	if err != nil {
		return false
	}
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&(windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS|windows.FILE_ATTRIBUTE_OFFLINE) != 0
}
