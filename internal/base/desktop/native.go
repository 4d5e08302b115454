// Package desktop is what the window needs from each system, and Fyne does not give. It has no cgo, so
// that every system's part can be checked on any other.
package desktop

import (
	"os"
	"syscall"
)

// HiddenFlag starts only the tray icon.
const HiddenFlag = "--hidden"

// Become has this process go on as another program, so that whoever started it at login still has it. It returns
// only with an error, as it always does on Windows.
func Become(program string, args ...string) error {
	return syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
