package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"mcptray/internal/testbed"
)

// BenchmarkFiles gives the official server and ours the same calls, on 50,000 files in 550 folders.
func BenchmarkFiles(b *testing.B) {
	h := testbed.NewHome(b)
	endings := strings.Fields("go md txt png pdf json ts css html csv")
	for i := range 50_000 {
		name := fmt.Sprintf("project-%d/part-%d/File %d.%s", i/1000, i/100%10, i, endings[i%len(endings)])
		testbed.WriteFile(b, h.Path("work", name), strings.Repeat(fmt.Sprintf("Line of file %d.\n", i), 50))
	}
	testbed.WriteFile(b, h.Path("work", "log.txt"), strings.Repeat("A line of a long log.\n", 1_000_000))
	h.Run("add", "files", "--set", "folders=work")
	h.Run("connect", "files")
	for _, c := range []struct {
		name, tool, arguments string
		oursOnly              bool
	}{
		{"search", "search_files", `{"path":".","pattern":"**/*.go"}`, false},
		{"tree", "directory_tree", `{"path":"."}`, false},
		{"list", "list_directory_with_sizes", `{"path":"project-1/part-1"}`, false},
		{"read", "read_text_file", `{"path":"project-0/part-0/File 1.md"}`, false},
		{"tail", "read_text_file", `{"path":"log.txt","tail":20}`, false},
		{"contents", "search_file_contents", `{"path":".","query":"file 4711."}`, true},
	} {
		b.Run(c.name+"/ours", func(b *testing.B) {
			repeat(b, func() *exec.Cmd { return h.Entry(h.Cursor, "files") }, c.tool, c.arguments)
		})
		if !c.oursOnly {
			b.Run(c.name+"/official", func(b *testing.B) {
				repeat(b, func() *exec.Cmd { return peer(b, h, officialFiles, h.Path("work")) }, c.tool, c.arguments)
			})
		}
	}
}
