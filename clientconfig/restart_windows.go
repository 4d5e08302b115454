package clientconfig

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// apart keeps a program from ending with this terminal.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}
