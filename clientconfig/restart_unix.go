//go:build unix

package clientconfig

import "syscall"

// apart keeps a program from ending with this terminal.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
