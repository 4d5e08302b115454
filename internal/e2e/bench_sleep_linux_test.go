//go:build clients

package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/testbed"
)

// A way is how an AI app starts a server: directly, or through MCP Tray.
type way struct {
	name    string
	command func(server, app string) *exec.Cmd
}

// bothWays start the same installation with the same Node.
func bothWays(b *testing.B, h *testbed.Home, servers ...string) []way {
	b.Helper()
	words := map[string][]string{}
	for _, server := range servers {
		stands := statusOf(b, h, server)
		if stands.Package == nil {
			b.Fatalf("%v was not installed", stands.Command)
		}
		words[server] = stands.Command
	}
	command := func(words ...string) *exec.Cmd {
		cmd := h.Command(words[0], words[1:]...)
		// Only through MCP Tray would Node heed the tests' dead proxy, and take a fifth longer to start for it.
		cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, "HTTPS_PROXY=") })
		return cmd
	}
	return []way{
		{"direct", func(server, _ string) *exec.Cmd { return command(words[server]...) }},
		{"ours", func(server, app string) *exec.Cmd {
			return command(h.Path(".mcptray", "bin", "mcptray"), "run", server, "--client", app)
		}},
	}
}

// listed starts a server as far as its tool list.
func listed(b *testing.B, cmd *exec.Cmd) testbed.Client {
	b.Helper()
	client := connect(b, cmd, testbed.Legacy, nil)
	client.ToolNames()
	return client
}

// family returns the ids of the commands' processes, and of all that those have started.
func family(commands ...*exec.Cmd) (pids []int) {
	for _, cmd := range commands {
		pids = append(pids, cmd.Process.Pid)
	}
	for i := 0; i < len(pids); i++ {
		children, _ := (&process.Process{Pid: int32(pids[i])}).Children()
		for _, child := range children {
			pids = append(pids, int(child.Pid))
		}
	}
	return pids
}

func withOfficialFiles(b *testing.B) []way {
	b.Helper()
	h := testbed.NewHome(b)
	install(b, h, "", "official", "--", "npx", "-y", "@modelcontextprotocol/server-filesystem@2026.8.31", h.Dir)
	ways := bothWays(b, h, "official")
	for _, w := range ways {
		testbed.Must(b, listed(b, w.command("official", "cursor")).Close())
	}
	return ways
}

// BenchmarkAsleepStart takes both ways in turn, and gives the medians of the time from spawning to the tool list,
// and of the first call after that.
func BenchmarkAsleepStart(b *testing.B) {
	ways, times := withOfficialFiles(b), map[string][]time.Duration{}
	timed := func(what string, step func()) {
		began := time.Now()
		step()
		times[what] = append(times[what], time.Since(began))
	}
	for b.Loop() {
		for _, w := range ways {
			var client testbed.Client
			timed(w.name+"-list", func() { client = listed(b, w.command("official", "cursor")) })
			timed(w.name+"-call", func() { client.Call("list_allowed_directories", "{}") })
			testbed.Must(b, client.Close())
		}
	}
	for what, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2].Seconds()*1000, "ms-"+what)
	}
}

// BenchmarkAsleepCopies is the memory of ten unused copies, and what each after the first adds.
func BenchmarkAsleepCopies(b *testing.B) {
	for _, w := range withOfficialFiles(b) {
		b.Run(w.name, func(b *testing.B) {
			var copies []*exec.Cmd
			memoryOf := func(count int) float64 {
				for len(copies) < count {
					copies = append(copies, w.command("official", "cursor"))
					listed(b, copies[len(copies)-1])
				}
				time.Sleep(15 * time.Second) // Node gives back what it needed only to start
				_, megabytes := usage(b, family(copies...)...)
				return megabytes
			}
			one, ten := memoryOf(1), memoryOf(10)
			b.ReportMetric(ten, "MB-pss")
			b.ReportMetric((ten-one)/9, "MB-each-further")
		})
	}
}

// laptop is ten popular servers from npm, and their arguments.
var laptop = [][]string{
	{"@modelcontextprotocol/server-filesystem@2026.8.31", "/usr/share"},
	{"@modelcontextprotocol/server-memory@2026.8.31"},
	{"@modelcontextprotocol/server-sequential-thinking@2026.8.31"},
	{"figma-developer-mcp@0.13.2", "--stdio"},
	{"@notionhq/notion-mcp-server@2.5.2"},
	{"@playwright/mcp@0.0.83"},
	{"@upstash/context7-mcp@4.1.1"},
	{"tavily-mcp@0.2.22"},
	{"airtable-mcp-server@1.14.0"},
	{"@antv/mcp-server-chart@0.9.10"},
}

// BenchmarkLaptop opens three AI apps with ten servers each, on a computer with no network, and asks nothing.
func BenchmarkLaptop(b *testing.B) {
	h := testbed.NewHome(b)
	var servers []string
	for i, words := range laptop {
		servers = append(servers, fmt.Sprint("server-", i))
		install(b, h, "", slices.Concat([]string{servers[i], "--", "npx", "-y"}, words)...)
	}
	for _, w := range bothWays(b, h, servers...) {
		cutOff := func(server, app string) *exec.Cmd {
			inner := w.command(server, app)
			cmd := h.Command("unshare", slices.Concat([]string{"--net", "--map-current-user"}, inner.Args)...)
			cmd.Env = inner.Env
			cmd.Env = append(cmd.Env, "FIGMA_API_KEY="+firstToken, "TAVILY_API_KEY=made-up", "AIRTABLE_API_KEY=made.up")
			return cmd
		}
		b.Run(w.name, func(b *testing.B) {
			for _, server := range servers { // the day before
				client := listed(b, cutOff(server, "cursor"))
				time.Sleep(5 * time.Second)
				_ = client.Close() // some need a signal
			}
			openApps(b, servers, cutOff)
		})
	}
}

func openApps(b *testing.B, servers []string, command func(server, app string) *exec.Cmd) {
	b.Helper()
	var all []*exec.Cmd
	var starting sync.WaitGroup
	began := time.Now()
	for _, app := range []string{"claude-desktop", "cursor", "vscode"} {
		for _, server := range servers {
			cmd := command(server, app)
			all = append(all, cmd)
			starting.Go(func() { listed(b, cmd) })
		}
	}
	starting.Wait()
	b.ReportMetric(time.Since(began).Seconds(), "s-to-all-lists")
	time.Sleep(30 * time.Second)
	pids := family(all...)
	cpu, megabytes := usage(b, pids...)
	b.ReportMetric(cpu, "s-cpu")
	b.ReportMetric(megabytes, "MB-pss")
	b.ReportMetric(float64(len(pids)), "processes")
}
