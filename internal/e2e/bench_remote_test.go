package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/testbed"
	"mcptray/internal/testbed/signintest"
)

// BenchmarkRemote sets a launcher with its bridge beside mcp-remote, each signed in to the same server on loopback.
func BenchmarkRemote(b *testing.B) {
	h, _, service := signedIn(b)
	for _, c := range []struct {
		name    string
		prepare func(*testing.B) func() *exec.Cmd
	}{
		{"ours", func(*testing.B) func() *exec.Cmd { return func() *exec.Cmd { return h.Entry(h.Cursor, "tracker") } }},
		{"mcp-remote", func(b *testing.B) func() *exec.Cmd { return mcpRemote(b, h, service) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			command := c.prepare(b)
			b.Run("start", func(b *testing.B) { startsWithCPU(b, command) })
			b.Run("call", func(b *testing.B) { repeat(b, command, "whoami", `{}`) })
			for _, copies := range []int{1, 2, 6} { // copies share the pages of their program
				b.Run(fmt.Sprint("idle-", copies), func(b *testing.B) {
					var pids []int
					for range copies {
						cmd := command()
						connect(b, cmd, testbed.Legacy, nil).Call("whoami", `{}`)
						pids = append(pids, withChildren(cmd.Process.Pid)...)
					}
					idle(b, pids...)
				})
			}
		})
	}
}

// startsWithCPU adds the processor time of each start, which a busy computer does not change.
func startsWithCPU(b *testing.B, command func() *exec.Cmd) {
	b.Helper()
	var started []*exec.Cmd
	starts(b, func() *exec.Cmd {
		started = append(started, command())
		return started[len(started)-1]
	})
	var used time.Duration
	for _, cmd := range started {
		used += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	b.ReportMetric(used.Seconds()*1000/float64(len(started)), "cpu-ms/op")
}

func withChildren(pid int) []int {
	pids := []int{pid}
	children, _ := (&process.Process{Pid: int32(pid)}).Children() // a peer has none
	for _, child := range children {
		pids = append(pids, int(child.Pid))
	}
	return pids
}

// mcpRemote signs it in, and returns its command: Node and the installed script, which spares it the time of npx.
func mcpRemote(b *testing.B, h *testbed.Home, service *signintest.Service) func() *exec.Cmd {
	b.Helper()
	command := func() *exec.Cmd {
		cmd := peer(b, h, "mcp-remote/dist/proxy.js", service.URL)
		cmd.Env = append(cmd.Env, "BROWSER=true")
		return cmd
	}
	first := command()
	_, err := first.StdinPipe()
	testbed.Must(b, err)
	log, err := first.StderrPipe()
	testbed.Must(b, err)
	testbed.Start(b, first)
	defer testbed.Stop(first)
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &said)); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, service.Issuer+"/authorize?"):
			service.Approve(line)
		case strings.Contains(line, "Proxy established"):
			return command
		}
	}
	b.Fatalf("it did not sign in:\n%s", &said)
	return nil
}
