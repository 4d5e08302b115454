package procgroup

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// leaveJob makes the start fail if this process's job does not allow it.
func leaveJob(cmd *exec.Cmd) { cmd.SysProcAttr.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB }
