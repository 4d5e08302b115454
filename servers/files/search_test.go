package files_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
	"mcptray/servers/files"
)

func TestSearchFindsNamesAsPeopleAskForThem(t *testing.T) {
	d := serve(t, map[string]string{
		"shared/a.pdf": "", "shared/Work/2026/Report [final].PDF": "", "shared/Work/Re\u0301sume\u0301.txt": "",
		"shared/node_modules/x/b.pdf": "", "shared/.hidden/设计稿.fig": "", "shared/.ssh/key.pdf": "",
	})
	const report, modules = "shared/Work/2026/Report [final].PDF", "shared/node_modules/x/b.pdf"
	for members, want := range map[string]string{
		`"pattern":"*.pdf"`:           report + "\nshared/a.pdf\n" + modules,
		`"pattern":"**/*.pdf"`:        report + "\nshared/a.pdf\n" + modules,
		`"pattern":"*.pdf","depth":1`: "shared/a.pdf",
		`"pattern":"report"`:          report,
		`"pattern":"t [final]"`:       report,
		`"pattern":"[fin"`:            report,
		`"pattern":"RÉSUMÉ"`:          "shared/Work/Re\u0301sume\u0301.txt",
		`"pattern":"设计"`:              "shared/.hidden/设计稿.fig",
		`"pattern":"work"`:            "shared/Work",
		`"pattern":"./work/**/*.pdf"`: report,
		`"pattern":"?.{pdf,fig}"`:     "shared/a.pdf\n" + modules,
		`"pattern":"key"`:             "No matches found",
		`"pattern":".pdf","excludePatterns":["Node_Modules/","a"]`:           report + "\nshared/a.pdf",
		`"pattern":".pdf","excludePatterns":["**/node_modules/**","work/*"]`: "shared/a.pdf",
	} {
		d.want("search_files", `{"path":"../shared",`+members+`}`, want)
	}
	testbed.WriteFile(t, d.path("second/report.md"), "")
	for _, path := range []string{"", "."} {
		d.want("search_files", args("path", path, "pattern", "report"),
			"second/report.md\n"+report+"\n[The shared folder unplugged is not there. Ask the user to plug in its disk, or to choose it again in MCP Tray.]")
	}
}

func TestSearchLooksInsideTextAndOfficeFiles(t *testing.T) {
	d := serve(t, map[string]string{
		"shared/a.txt": strings.Repeat("filler\r\n", 20_000) + "The Launch\r\n", "shared/utf16.txt": "\xff\xfel\x00a\x00u\x00n\x00c\x00h\x00",
		"shared/b/budget.xlsx": testbed.ReadFile(t, "../internal/office/testdata/budget.xlsx"), "shared/wide.js": strings.Repeat("界", 90_000) + "needle" + strings.Repeat("x", 900),
		"shared/.env": "launch", "shared/node_modules/a": "launch", "shared/b/scan.png": "\x89PNG\r\n\x1a\n\x00launch",
	})
	const skipped = "\n[Files not searched because they are not text, such as pictures: 1.]"
	for members, want := range map[string]string{
		`"query":"LAUNCH"`: "shared/a.txt:20001: The Launch\nshared/b/budget.xlsx:5: \"launch\nshared/utf16.txt:1: launch" + skipped,
		`"query":"Launch","caseSensitive":true,"depth":1`:    "shared/a.txt:20001: The Launch",
		`"query":"^the \\w+$","regex":true,"pattern":".txt"`: "shared/a.txt:20001: The Launch",
		`"query":"l.unch"`: "No matches found" + skipped,
	} {
		d.want("search_file_contents", `{"path":"../shared",`+members+`}`, want)
	}
	testbed.Holds(t, d.Call("search_file_contents", args("path", ".", "query", "needle")), ":1: …界界", "界needlex", "x…")
	testbed.Holds(t, d.Call("search_file_contents", args("path", ".", "query", "filler")), "a.txt:100: filler\n", "More lines match, from line 101 on")
}

func TestACancelledSearchStops(t *testing.T) {
	contents, slow := map[string]string{"shared/a": ""}, strings.Repeat("a line that has no such thing\n", 30_000)
	for i := range 40 {
		contents[fmt.Sprintf("shared/slow/%d", i)] = slow
	}
	ctx, cancel := context.WithCancel(t.Context())
	client := testbed.Serve(t, &files.Description, serve(t, contents).config, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() },
	})
	params := &mcp.CallToolParams{Name: "search_file_contents", Arguments: json.RawMessage(`{"path":".","query":"\\w+ \\d","regex":true}`)}
	params.SetProgressToken(1)
	if _, err := client.CallTool(ctx, params); err == nil {
		t.Fatal("the search finished")
	}
	testbed.Eventually(t, "the search has ended as cancelled", func() bool { return strings.Contains(client.Log.String(), "TASK_CANCELLED") })
}
