package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"mcptray/internal/testbed"
	"mcptray/servers/figma/figmatest"
)

// calls times each line of calls, in which a call is a tool and its arguments, and a later one takes the first back.
func calls(b *testing.B, h *testbed.Home, server, size string, lines ...string) {
	b.Helper()
	for _, line := range lines {
		name, _, _ := strings.Cut(line, " ")
		b.Run(size+"/"+name, func(b *testing.B) {
			client := h.Open(h.Cursor, server, testbed.Legacy)
			client.ToolNames()
			for b.Loop() {
				for call := range strings.SplitSeq(line, " ; ") {
					tool, arguments, _ := strings.Cut(call, " ")
					client.Call(tool, arguments)
				}
			}
		})
	}
}

// BenchmarkTools has the tools that no peer is measured on. Run it with -benchtime 10x, for their rate limits.
func BenchmarkTools(b *testing.B) {
	for _, scale := range []int{1, 10} {
		h, text := withFiles(b), strings.Repeat("A line of a long report.\n", 4000*scale)+"The end."
		noise, picture := image.NewGray(image.Rect(0, 0, 1000, 600*scale)), &bytes.Buffer{}
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
		testbed.Must(b, png.Encode(picture, noise))
		testbed.WriteFile(b, h.Path("a.png"), picture.String())
		testbed.WriteFile(b, h.Path("a.txt"), text)
		calls(b, h, "files", fmt.Sprint(100*scale, " KB"), "write_file "+testbed.Args("path", "b.txt", "content", text),
			`edit_file {"path":"a.txt","edits":[{"oldText":"The end.","newText":"More."}]} ; restore_file {"path":"a.txt"}`,
			`copy_file {"source":"a.txt","destination":"c.txt"} ; delete_file {"path":"c.txt"}`,
			`move_file {"source":"a.txt","destination":"d.txt"} ; move_file {"source":"d.txt","destination":"a.txt"}`,
			`read_multiple_files {"paths":["a.txt","b.txt"]}`, `get_file_info {"path":"a.txt"}`, `read_media_file {"path":"a.png"}`, `create_directory {"path":"new"}`)
	}
	h, api, _ := withFigma(b)
	for _, sample := range figmatest.Samples(b) {
		api.AddFile(sample.Key, sample.Reply)
		link := testbed.Args("url", sample.Link())
		calls(b, h, "figma", sample.Key, "find_layers "+testbed.Args("url", sample.Link(), "query", "a"), "get_styles "+link, "get_comments "+link)
	}
	calls(b, h, "figma", "SignIn", "get_screenshot "+design, "export_assets "+design)
}
