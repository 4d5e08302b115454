package launcher

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"

	"mcptray/internal/base/footprint"
	"mcptray/internal/base/procgroup"
)

// Command is how to start a server.
type Command struct {
	Path  string
	Args  []string
	Env   []string // added to the launcher's own
	Exact bool     // Env is all that it gets
	Dir   string
	// Secrets are the values to keep out of the logs.
	Secrets []string
	// BuiltIn says that the server starts no programs and ends with its input, so it needs no
	// guard against the launcher being killed.
	BuiltIn bool
}

// A process is a running server, together with whatever it starts.
type process struct {
	procgroup.Group
	pid            int
	stdin          io.WriteCloser
	stdout, stderr io.ReadCloser
	// wait blocks until the server itself has ended, and says how.
	wait    func() string
	network func(context.Context) (footprint.Network, error)
}

func spawn(c Command) (*process, error) {
	// Pipes of our own, so that waiting for the server does not wait for a grandchild that holds one.
	stdinR, stdin, err1 := os.Pipe()
	stdout, stdoutW, err2 := os.Pipe()
	stderr, stderrW, err3 := os.Pipe()
	defer closeAll(stdinR, stdoutW, stderrW)

	cmd := exec.Command(c.Path, c.Args...) //nolint:noctx // The user's own server; child ends it.
	cmd.Dir = c.Dir
	if !c.Exact {
		c.Env = append(cmd.Environ(), c.Env...)
	}
	cmd.Env = c.Env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdinR, stdoutW, stderrW
	p := &process{stdin: stdin, stdout: stdout, stderr: stderr}
	err := errors.Join(err1, err2, err3)
	if err == nil {
		p.Group, err = procgroup.Start(cmd, c.BuiltIn)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	p.pid = cmd.Process.Pid
	p.network = func(ctx context.Context) (footprint.Network, error) { return footprint.NetworkOf(ctx, p.pid) }
	p.wait = func() string {
		_ = cmd.Wait() // the state says the same
		return cmd.ProcessState.String()
	}
	return p, nil
}

func closeAll(closers ...io.Closer) {
	for _, c := range closers {
		_ = c.Close()
	}
}
