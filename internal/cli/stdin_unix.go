//go:build unix

package cli

import (
	"io/fs"
	"os"
	"syscall"
)

// polled returns stdin as a file that Go's poller serves. That spares the relay a thread's
// wake-up on each request, which is a fifth of a small call's time.
func polled(stdin *os.File) (in *os.File, restore func()) {
	info, err := stdin.Stat()
	stdout, _ := os.Stdout.Stat() //nolint:forbidigo // Nothing is written.
	stderr, _ := os.Stderr.Stat()
	fd := int(stdin.Fd())
	// The mode belongs to the open file, so it would also reach an output on the same socket.
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 ||
		os.SameFile(info, stdout) || os.SameFile(info, stderr) || syscall.SetNonblock(fd, true) != nil {
		return stdin, func() {}
	}
	return os.NewFile(uintptr(fd), stdin.Name()), func() { _ = syscall.SetNonblock(fd, false) }
}
