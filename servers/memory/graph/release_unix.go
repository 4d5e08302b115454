//go:build unix

package graph

import (
	"os"
	"syscall"
)

// release lets go of a file that bbolt may have left mapped, which would keep its lock beyond Close.
func release(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	_ = file.Close()
}
