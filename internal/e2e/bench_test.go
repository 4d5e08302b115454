package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/manager"
	"mcptray/internal/testbed"
)

func withFiles(b *testing.B) *testbed.Home {
	b.Helper()
	h := testbed.NewHome(b)
	h.Run("add", "files", "--set", "folders=.")
	h.Run("connect", "files")
	return h
}

// BenchmarkStart is from spawning the written entry to having its tool list.
func BenchmarkStart(b *testing.B) {
	figma, api, _ := withFigma(b)
	files := withFiles(b)
	for _, c := range []struct {
		name    string
		command func(*testing.B) *exec.Cmd
	}{
		{"figma/ours", func(*testing.B) *exec.Cmd { return figma.Entry(figma.Cursor, "figma") }},
		{"figma/framelink", func(b *testing.B) *exec.Cmd { return framelink(b, figma, api) }},
		{"files/ours", func(*testing.B) *exec.Cmd { return files.Entry(files.Cursor, "files") }},
		{"files/official", func(b *testing.B) *exec.Cmd { return peer(b, files, officialFiles, files.Dir) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			starts(b, func() *exec.Cmd { return c.command(b) })
		})
	}
}

func starts(b *testing.B, command func() *exec.Cmd) {
	b.Helper()
	for b.Loop() {
		client := connect(b, command(), testbed.Legacy, nil)
		client.ToolNames()
		b.StopTimer()
		_ = client.Close() // a peer may need a signal
		b.StartTimer()
	}
}

// BenchmarkCall is the cheapest call there is, where the relay weighs most, and a large one.
func BenchmarkCall(b *testing.B) {
	files, puppet := withFiles(b), withPuppet(b)
	const large = `{"text":"0123456789","count":100000}`
	for _, c := range []struct {
		name, tool, arguments string
		command               func() *exec.Cmd
	}{
		{"small/direct", "list_allowed_directories", `{}`, func() *exec.Cmd { return files.Command(files.Program, "serve", "files", "--set", "folders=.") }},
		{"small/relayed", "list_allowed_directories", `{}`, func() *exec.Cmd { return files.Entry(files.Cursor, "files") }},
		{"1MB/direct", "echo", large, func() *exec.Cmd { return puppet.Command(testbed.Puppet(b)[0], testbed.Puppet(b)[1]) }},
		{"1MB/relayed", "echo", large, func() *exec.Cmd { return puppet.Entry(puppet.Cursor, "puppet") }},
	} {
		b.Run(c.name, func(b *testing.B) {
			repeat(b, c.command, c.tool, c.arguments)
		})
	}
}

// repeat times a call. It starts a new server whenever the rate limit is near.
func repeat(b *testing.B, command func() *exec.Cmd, tool, arguments string) {
	b.Helper()
	var client testbed.Client
	for calls := 0; b.Loop(); calls++ {
		if calls%1500 == 0 {
			b.StopTimer()
			client = connect(b, command(), testbed.Legacy, nil)
			client.ToolNames()
			b.StartTimer()
		}
		client.Call(tool, arguments)
	}
}

const officialFiles = "@modelcontextprotocol/server-filesystem/dist/index.js"

// peer returns the command of a server that make bench has installed, or skips.
func peer(b *testing.B, h *testbed.Home, script string, args ...string) *exec.Cmd {
	b.Helper()
	path, err := filepath.Abs("../../build/peers/node_modules/" + script)
	testbed.Must(b, err)
	if _, err := os.Stat(path); err != nil {
		b.Skip("the peers are not installed")
	}
	return h.Command("node", append([]string{path}, args...)...)
}

// BenchmarkRestart is from the user's click to the next answered call, keychain included.
func BenchmarkRestart(b *testing.B) {
	h, _, _ := withFigma(b)
	client := h.Open(h.Cursor, "figma", testbed.Legacy)
	client.Call("get_design", design)
	m := managerOf(b, h)
	for b.Loop() {
		result, err := m.Restart(b.Context(), "figma")
		if err != nil || result.Copies != 1 {
			b.Fatal(result, err)
		}
		client.Call("get_design", design)
	}
}

// BenchmarkIdle is what a launcher and its server use while nothing happens. It needs Linux.
func BenchmarkIdle(b *testing.B) {
	h, _, _ := withFigma(b)
	h.Open(h.Cursor, "figma", testbed.Legacy).ToolNames()
	awaitStatus(b, h, "figma", manager.Ready)
	run := statusOf(b, h, "figma").Runs[0]
	use := func() (cpuSeconds, memory float64) {
		for _, pid := range []int{run.PID, run.ServerPID} {
			p := &process.Process{Pid: int32(pid)}
			times, err := p.Times()
			testbed.Must(b, err)
			cpuSeconds, memory = cpuSeconds+times.User+times.System, memory+kilobytes(b, pid, "smaps_rollup", "Pss")
		}
		return cpuSeconds, memory
	}
	before, _ := use()
	for b.Loop() {
		time.Sleep(10 * time.Second)
	}
	after, memory := use()
	b.ReportMetric(100*(after-before)/b.Elapsed().Seconds(), "%cpu")
	b.ReportMetric(memory/1024, "MB-pss")
}

// kilobytes reads a figure from one of the files in which Linux describes a process.
func kilobytes(b *testing.B, pid int, file, name string) (size float64) {
	b.Helper()
	_, rest, _ := strings.Cut(testbed.ReadFile(b, fmt.Sprintf("/proc/%d/%s", pid, file)), name+":")
	_, err := fmt.Sscan(rest, &size)
	testbed.Must(b, err)
	return size
}
