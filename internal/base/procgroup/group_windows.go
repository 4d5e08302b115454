package procgroup

import (
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// Start starts cmd, with no console window, in a job that ends when its handle closes: at
// Kill, or when this process dies. Windows has no polite way to end a program without a window.
// A solitary program may start one with RunApart, which outlives the job.
func Start(cmd *exec.Cmd, solitary bool) (Group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return Group{}, err
	}
	kill := func() { _ = windows.CloseHandle(job) }

	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if solitary {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	}
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))) //nolint:gosec // The call takes a pointer.
	if err == nil {
		detach(cmd)
		cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED // so that it starts nothing before it is in the job
		err = cmd.Start()
	}
	if err == nil {
		if err = enlist(job, cmd); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		kill()
		return Group{}, err
	}
	return Group{Terminate: func() { _ = windows.TerminateJobObject(job, 1) }, Kill: kill}, nil
}

// enlist puts a suspended process in job, and lets it run.
func enlist(job windows.Handle, cmd *exec.Cmd) (err error) {
	handleErr := cmd.Process.WithHandle(func(process uintptr) {
		if err = windows.AssignProcessToJobObject(job, windows.Handle(process)); err != nil {
			return
		}
		if status, _, _ := ntResumeProcess.Call(process); status != 0 {
			err = windows.NTStatus(status) //nolint:gosec // A status has 32 bits.
		}
	})
	return errors.Join(err, handleErr)
}

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
