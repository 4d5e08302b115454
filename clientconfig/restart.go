package clientconfig

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/base/procgroup"
)

// AskToQuit asks an app that erases edits to quit, as its own menu would. It never forces it. reopen
// starts it again.
func (s System) AskToQuit(ctx context.Context, c Client) (reopen func() error, err error) {
	running, err := s.processes(ctx, c)
	reopen = func() error { return nil }
	for _, p := range running {
		parent, _ := p.PpidWithContext(ctx)
		if slices.ContainsFunc(running, func(other *process.Process) bool { return other.Pid == parent }) {
			continue // a helper, which ends with its app
		}
		program, _ := p.ExeWithContext(ctx)
		args, _ := p.CmdlineSliceWithContext(ctx)
		env, _ := p.EnvironWithContext(ctx)
		cmd := s.opener(strings.TrimSuffix(program, " (deleted)"), args, env)
		reopen = func() error { return start(cmd) }
		if s.OS == "windows" { // without /F, this only tells its windows to close
			_ = exec.CommandContext(ctx, "taskkill", "/PID", strconv.Itoa(int(p.Pid))).Run()
		} else { // Electron takes SIGTERM for Quit, and unlike an Apple event it needs no permission
			err = errors.Join(err, p.TerminateWithContext(ctx))
		}
	}
	return reopen, err
}

// opener is the command that opens an app as the user does.
func (s System) opener(program string, args, env []string) *exec.Cmd {
	command := []string{program}
	_, packaged, isPackaged := strings.Cut(program, `\WindowsApps\`)
	app, _, isMacApp := strings.Cut(program, ".app/Contents/MacOS/")
	switch {
	case isMacApp:
		command = []string{"/usr/bin/open", app + ".app"}
	case isPackaged: // its folder is NAME_VERSION_ARCHITECTURE__PUBLISHER
		folder, _, _ := strings.Cut(packaged, `\`)
		parts := strings.Split(folder, "_")
		command = []string{"explorer.exe", `shell:AppsFolder\` + parts[0] + "_" + parts[len(parts)-1] + "!" + parts[0]}
	}
	cmd := procgroup.Command(context.Background(), command[0], command[1:]...) // it outlives MCP Tray and its terminal
	cmd.Dir = s.Home
	if s.OS == "linux" && len(args) > 0 {
		// Chromium overwrites both of these with its title, and then this process's will do.
		if !strings.Contains(args[0], " ") {
			cmd.Args = args
		}
		if slices.Contains(env, "HOME="+s.Home) {
			cmd.Env = slices.DeleteFunc(env, func(variable string) bool { return variable == "" })
		}
	}
	return cmd
}

func start(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}
