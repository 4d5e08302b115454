package e2e

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/testbed"
)

// manyEntities is a file of the official server, with a relation for every tenth entity.
func manyEntities(count int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("likes green tea works on the spring launch prefers short meetings lives in Lisbon " +
		"owns a teal bicycle designs posters for autumn 喜欢绿茶 负责品牌设计 住在杭州")
	fact := func() string {
		return words[random.IntN(len(words))] + " " + words[random.IntN(len(words))] + " " + words[random.IntN(len(words))]
	}
	var file strings.Builder
	for i := range count {
		fmt.Fprintf(&file, `{"type":"entity","name":"Person %d","entityType":"person","observations":[%q,%q,"badge B%dx"]}`+"\n",
			i, fact(), fact(), i)
	}
	for i := 10; i < count; i += 10 {
		fmt.Fprintf(&file, `{"type":"relation","from":"Person %d","to":"Person %d","relationType":"knows"}`+"\n", i, i/10)
	}
	return file.String()
}

// BenchmarkMemory gives the official server and ours the same calls, on 100,000 entities. Ours is behind its launcher.
func BenchmarkMemory(b *testing.B) {
	h := withMemory(b)
	testbed.WriteFile(b, h.Path("memory.jsonl"), manyEntities(100_000))
	h.Run("memory", "import", "memory.jsonl")
	servers := []struct {
		name    string
		command func(*testing.B) *exec.Cmd
	}{
		{"ours", func(*testing.B) *exec.Cmd { return h.Entry(h.Cursor, "memory") }},
		{"official", func(b *testing.B) *exec.Cmd {
			cmd := peer(b, h, "@modelcontextprotocol/server-memory/dist/index.js")
			cmd.Env = append(cmd.Env, "MEMORY_FILE_PATH="+h.Path("memory.jsonl"))
			return cmd
		}},
	}
	created := 0
	query := func(words string) func() string { return func() string { return testbed.Args("query", words) } }
	for _, c := range []struct {
		name, tool string
		arguments  func() string
	}{
		{"write", "create_entities", func() string {
			created++
			return creating(fmt.Sprint("New ", created), "is new")
		}},
		{"search-rare", "search_nodes", query("B47110x")},
		{"search-common-and-rare", "search_nodes", query("person 47110")},
		{"search-chinese", "search_nodes", query("绿茶 负责品牌")},
		{"search-broad", "search_nodes", query("bicycle")},
		{"open", "open_nodes", func() string { return `{"names":["Person 47110"]}` }},
	} {
		for _, server := range servers {
			b.Run(c.name+"/"+server.name, func(b *testing.B) {
				cmd := server.command(b)
				client := connect(b, cmd, testbed.Legacy, nil)
				client.ToolNames()
				for b.Loop() {
					client.Call(c.tool, c.arguments())
				}
				reportUse(b, cmd.Process.Pid)
			})
		}
	}
}

// reportUse adds up the peak memory and the processor time of a process and its children. It needs Linux.
func reportUse(b *testing.B, pid int) {
	b.Helper()
	if runtime.GOOS != "linux" {
		return
	}
	pids := []int{pid}
	children, _ := (&process.Process{Pid: int32(pid)}).Children() // the official server has none
	for _, child := range children {
		pids = append(pids, int(child.Pid))
	}
	var peak float64
	for _, each := range pids {
		peak += kilobytes(b, each, "status", "VmHWM") / 1024
	}
	seconds, _ := usage(b, pids...)
	b.ReportMetric(peak, "MB-peak")
	b.ReportMetric(1000*seconds/float64(b.N), "cpu-ms/op")
}
