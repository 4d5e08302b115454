//go:build !linux

package files

import "io/fs"

func onlyInCloud(at folder, name string) bool {
	info, err := at.Lstat(name)
	return err == nil && hasAny(info, cloudFlags)
}

func markedHidden(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && hasAny(info, hiddenFlags)
}
