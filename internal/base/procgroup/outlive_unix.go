//go:build unix

package procgroup

import "os/exec"

// leaveJob has nothing to add to a session of one's own.
func leaveJob(*exec.Cmd) {}
