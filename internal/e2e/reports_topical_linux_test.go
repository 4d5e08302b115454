package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"mcptray/internal/testbed"
)

// answersAlways returns the address of a site that has one answer to everything.
func answersAlways(c *clinic, status int, kind, body string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	c.t.Cleanup(site.Close)
	return site.URL
}

// topical are reports that were found by their subject: a calendar, a database, a game engine.
var topical = []reported{
	// anthropics/knowledge-work-plugins#180: the hosted server was shut down, and a page names its successor.
	{name: "turned-down", want: "not-a-server", build: func(c *clinic, name string) {
		site := answersAlways(c, http.StatusNotFound, "text/html", "<html><title>Server Turned Down</title>"+
			"<p>This MCP server has been turned down.</p><p>Please use http://127.0.0.1:9/mcp/v1 instead.</p></html>")
		c.putText(inClaudeCode, name, fmt.Sprintf(`{"type":"http","url":"%s/mcp"}`, site))
	}},
	// musistudio/claude-code-router#351: the database's address is in a variable, and is wanted as an argument.
	{name: "url-in-env", want: "argument-missing database URL", build: func(c *clinic, name string) {
		const says = "Please provide a database URL as a command-line argument"
		e := c.npx("table-reader", `if (!process.argv[2]) { console.error("`+says+`"); process.exit(1) } serve()`)
		c.put(inClaudeCode, name, e.with("POSTGRES_CONNECTION_STRING", "postgresql://ann:123456@127.0.0.1:9/shop"))
		c.logged(inClaudeCode, name, "Server stderr: "+says, "Connection failed: MCP error -32000: Connection closed")
	}},
	// distantorigin/mcp-telnet#16: it waits 30 seconds for a saved host that is gone before it answers.
	{name: "saved-host-gone", want: "app-timeout", build: func(c *clinic, name string) {
		silent := httptest.NewUnstartedServer(nil)
		c.t.Cleanup(silent.Close)
		c.put(inClaudeCode, name, c.script(name, fmt.Sprintf(`
			const saved = require("net").connect(%d, "127.0.0.1");
			saved.setTimeout(30000, () => { saved.destroy(); serve() })`, portOfSite(silent))))
		c.logged(inClaudeCode, name, "Starting connection with timeout of 30000ms",
			"Connection timeout triggered after 30002ms (limit: 30000ms)",
			`Connection failed after 30004ms: MCP server "`+name+`" connection timed out after 30000ms`)
	}},
	// rjwalters/kicad-tools#1149: the installer wrote an entry for a program that it did not put there.
	{name: "program-absent", want: "runtime-missing", build: func(c *clinic, name string) {
		program := c.Path(".local", "bin", "boardtool")
		c.put(inClaudeCode, name, entry{Command: program, Args: []string{"mcp", "serve"}})
		c.logged(inClaudeCode, name, "Connection failed after 4ms: spawn "+program+" ENOENT")
	}},
	// jackwrichards/UnityMCP#8: the address is of the WebSocket on which a local server hears the editor.
	{name: "socket-port", want: "not-a-server", build: func(c *clinic, name string) {
		site := answersAlways(c, http.StatusUpgradeRequired, "text/plain", "Upgrade Required")
		c.put(inCursor, name, entry{URL: site + "/sse"})
		c.logged(inCursor, name, "[error] SSE error: Non-200 status code (426)")
	}},
	// IvanMurzak/Unity-MCP#333: the copy that another window has started holds the port.
	{name: "second-window", want: "port-in-use", build: func(c *clinic, name string) {
		free := httptest.NewUnstartedServer(nil)
		port := portOfSite(free)
		free.Close()
		says := fmt.Sprintf("Unhandled exception. System.IO.IOException: "+
			"Failed to bind to address http://127.0.0.1:%d: address already in use.", port)
		program := c.program("game/Library/scene-server", c.withServe(fmt.Sprintf(`
			require("net").createServer().on("error", () => { console.error(%q); process.exit(134) })
				.listen(%d, "127.0.0.1", () => { console.error("started"); serve() })`, says, port)))
		e := entry{Command: program, Args: []string{fmt.Sprint("--port=", port)}}
		first := c.Command(e.Command, e.Args...)
		started, err := first.StderrPipe()
		testbed.Must(c.t, err)
		testbed.Start(c.t, first)
		_, err = started.Read(make([]byte, 16))
		testbed.Must(c.t, err)
		c.put(inCursor, name, e)
		c.logged(inCursor, name, "[error] "+says, "[info] Client closed for command")
	}},
	// tradesdontlie/tradingview-mcp#483: the guide names a file that Claude Code does not read.
	{name: "unread-file", want: "config-wrong-file", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path(".claude.json"), `{"numStartups":3}`)
		writeEntries(c.t, c.Path(".claude", ".mcp.json"), map[string]entry{name: c.script(name, "serve()")})
	}},
	// camel-ai/camel#2665: a library sends its log to standard output.
	{name: "logs-on-stdout", want: "stdout-noise", build: func(c *clinic, name string) {
		c.put(inClaude, name, c.python(name, `
import logging, sys
logging.basicConfig(stream=sys.stdout, level=logging.INFO,
                    format="%(asctime)s - %(name)s - %(levelname)s - %(message)s")
def heard(lines):
    for line in lines:
        logging.getLogger("mcp.server.lowlevel.server").info("Processing request")
        yield line
sys.stdin = heard(sys.stdin)
`))
		c.logged(inClaude, name, claudeStarts,
			"[error] Unexpected non-whitespace character after JSON at position 4 (line 1 column 5)")
	}},
	// motherduckdb/mcp-server-motherduck#6: the newest release calls its own function wrongly.
	{name: "broken-release", want: "update-broke-it version 1.0", build: func(c *clinic, name string) {
		c.put(inClaude, name, c.uvx("pond-query", "", "def main(db_path): pass\nmain(db_path=1, result_format=2)\n"))
		c.logged(inClaude, name, claudeStarts, "Traceback (most recent call last):",
			"TypeError: main() got an unexpected keyword argument 'result_format'", claudeLoses)
	}},
	// microsoft/powerbi-modeling-mcp#118: the entry is under VS Code's key in Claude's file.
	{name: "servers-key", want: "config-invalid", alone: true, build: func(c *clinic, name string) {
		program := c.program("models/model-server", c.withServe("serve()"))
		testbed.WriteFile(c.t, c.Claude,
			fmt.Sprintf(`{"servers":{%q:{"type":"stdio","command":%q,"args":["--start"]}}}`, name, program))
	}},
	// vivekVells/mcp-pandoc#7: a tool's schema has oneOf at its top, which the models refuse.
	{name: "one-of", want: "schema-rejected", build: func(c *clinic, name string) {
		c.put(inClaude, name, c.script(name, `serve(({ method }) => method == "tools/list" && { tools: [{
			name: "convert", inputSchema: { type: "object",
				properties: { text: { type: "string" }, file: { type: "string" } },
				oneOf: [{ required: ["text"] }, { required: ["file"] }] } }] })`))
	}},
	// LaurieWired/GhidraMCP#85: another program has the port of the one that the server asks.
	{name: "port-of-another", want: "port-of-another localhost:", build: func(c *clinic, name string) {
		const page = "<!DOCTYPE html>\n<html><head><title>Not Found</title></head>\n<body>\n" +
			"<h2>Access Error: 404 -- Not Found</h2>\n<pre>Cannot open document for: /find</pre>\n</body>\n</html>"
		e := c.python(name, `
import http.client, json, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}},
              "serverInfo": {"name": "bridge", "version": "1"},
              "tools": [{"name": "find", "inputSchema": {"type": "object"}}]}
    if request["method"] == "tools/call":
        site = http.client.HTTPConnection(sys.argv[2].split("/")[2])
        site.request("GET", "/find")
        got = site.getresponse()
        result = {"content": [{"type": "text", "text": f"Error {got.status}: {got.read().decode()}"}], "isError": False}
    if "id" in request: print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
`)
		e.Args = append(e.Args, "--editor-server", answersAlways(c, http.StatusNotFound, "text/html", page)+"/")
		c.put(inClaude, name, e)
		c.logged(inClaude, name, claudeStarts,
			`[info] Message from client: {"method":"tools/call","params":{"name":"find"},"jsonrpc":"2.0","id":4}`,
			fmt.Sprintf(`[info] Message from server: {"jsonrpc":"2.0","id":4,"result":`+
				`{"content":[{"type":"text","text":%q}],"isError":false}}`, "Error 404: "+page))
	}},
	// supercurses/powerpoint#1: the entry starts the desktop app that the server is for, and not the server.
	{name: "app-for-server", want: "never-answers", build: func(c *clinic, name string) {
		c.addUV()
		c.program("Applications/Slide Maker.app/Contents/MacOS/Slide Maker", "#!/bin/sh\nexec sleep 200\n")
		testbed.WriteFile(c.t, c.Path("decks", "first.txt"), "")
		c.put(inClaude, name, entry{Command: "uv", Args: []string{
			"--directory", c.Path("Applications", "Slide Maker.app"), "run", "./Contents/MacOS/Slide Maker",
			"--folder-path", c.Path("decks"),
		}})
		c.logged(inClaude, name, claudeStarts, `[info] Message from client: {"jsonrpc":"2.0","method":`+
			`"notifications/cancelled","params":{"requestId":0,"reason":"Error: MCP error -32001: Request timed out"}}`)
	}},
	// agenticmail/agenticmail#9: a loose range takes a newer library, which refuses the server's tools.
	{name: "loose-range", want: "dependency-too-new tool-frame", build: func(c *clinic, name string) {
		c.publish(npmPackage{name: "tool-frame", version: "1.12.0", code: "exports.tool = () => {}"})
		c.publish(npmPackage{name: "tool-frame", version: "1.27.0", code: "exports.tool = () => {}"})
		for _, version := range []string{"1.28.0", "1.29.0"} {
			c.publish(npmPackage{name: "tool-frame", version: version, code: `exports.tool = name => { throw new Error(
			"Tool " + name + " expected a Zod schema or ToolAnnotations, but received an unrecognized object") }`})
		}
		for _, version := range []string{"0.5.53", "0.5.54"} {
			c.publish(npmPackage{
				name: "post-desk", version: version, manifest: `,"dependencies":{"tool-frame":"^1.12.0"}`,
				code: `require("tool-frame").tool("send_email", { type: "object" }); serve()`,
			})
		}
		c.put(inClaudeCode, name, entry{Command: "npx", Args: []string{"-y", "post-desk"}})
	}},
}

func portOfSite(site *httptest.Server) int {
	address, _ := site.Listener.Addr().(*net.TCPAddr)
	return address.Port
}

func TestTopicalReportsAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, topical)
}
