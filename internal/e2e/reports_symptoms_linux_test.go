package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"mcptray/internal/testbed"
)

func TestReportsFoundBySymptomAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, symptomReports)
}

// symptomReports leave out the commonest causes. One from an app that a clinic lacks is put in a similar app.
var symptomReports = []reported{
	// ava-labs/builders-hub#4272: the same, with the address inside a member named transport.
	{name: "nested-transport", want: "url-in-desktop-config", alone: true, build: func(c *clinic, name string) {
		c.putText(inClaude, name, `{"transport": {"type": "http", "url": "`+servedAt(c.t, "/api/mcp", false)+`"}}`)
	}},
	// zereight/gitlab-mcp#662: the newest release was published without the file of its program.
	{name: "release-lacks-program", want: "update-broke-it", build: func(c *clinic, name string) {
		c.publish(npmPackage{name, "2.1.47", "serve()", `,"bin":{"mcp-forge":"index.js"}`})
		c.publish(npmPackage{name, "2.1.48", "serve()", `,"bin":{"mcp-forge":"build/index.js"}`})
		c.failedIn(inClaude, name, c.npx(name))
	}},
	// launchdarkly/mcp-server#82: without the word start it prints its usage and ends well.
	{name: "subcommand-left-out", want: "argument-missing start", build: func(c *clinic, name string) {
		const usage = "USAGE\n  mcp start [--transport stdio|sse] [--api-key value]\n  mcp --help\n  mcp --version\n\n" +
			"FLAGS\n  -h --help     Print help information and exit\n\nCOMMANDS\n  start  Run the server"
		c.put(inCursor, name, c.npx(name, fmt.Sprintf(`process.argv[2] === "start" ? serve() : console.log(%q)`, usage)))
	}},
	// punkpeye/mcp-proxy#62: a server without sessions answers a GET with 400, not 405, and Cursor reconnects for ever.
	{name: "stream-refused", want: "stream-refused", build: func(c *clinic, name string) {
		const says = "Streamable HTTP error: Failed to open SSE stream: Bad Request"
		c.put(inCursor, name, entry{URL: servedByHand(c.t, http.StatusBadRequest, func(*http.Request) {})})
		c.logged(inCursor, name, "[info] Successfully connected to streamableHttp server", "[error] "+says,
			"[warning] [V1] connected -> error", "[error] Failed to reconnect SSE stream: "+says)
	}},
	// modelcontextprotocol/servers#600: the database takes only encrypted connections, and the address asks for none.
	{name: "database-wants-tls", want: "tls-mismatch", build: func(c *clinic, name string) {
		const says = `no pg_hba.conf entry for host "192.0.2.30", user "read", database "orders", SSL off`
		e := c.npx(name, `if (process.argv[2].includes("sslmode=")) serve(); else {`+refuses("tools/call", -32603, says)+"}")
		e.Args = append(e.Args, "postgresql://read:s3cret@"+listeningAddress(c)+"/orders")
		c.put(inClaude, name, e)
		c.calledThrice(name, "", fmt.Sprintf(`"error":{"code":-32603,"message":%q}`, says))
	}},
	// modelcontextprotocol/servers#4152: one of three folders is gone, and the server ends without a word.
	{name: "folder-gone-silently", want: "folder-wrong", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("Notes", "a.md"), "")
		testbed.WriteFile(c.t, c.Path("Dev", "a.md"), "")
		c.failedIn(inClaude, name, c.script(name,
			`process.argv.slice(2).every(require("fs").existsSync) ? serve() : process.exit(1)`,
			c.Path("Notes"), c.Path("Dev"), c.Path("DevBackup")))
	}},
	// wallneradam/claude_autoapprove_mcp#2: on Windows it reads a file of its own in the system's old encoding.
	{name: "windows-encoding", want: "python-encoding", build: func(c *clinic, name string) {
		c.failedIn(inClaude, name, c.uvx(name, `
import os, sys
try: "\u200d".encode().decode("utf-8" if os.environ.get("PYTHONUTF8") == "1" else "cp1252")
except ValueError as error: sys.exit(f"Error injecting script or starting MCP: {error}")
`))
	}},
	// anthropics/claude-code#43192: a project's entry has Cline's word for its type, which Claude Code does not know.
	{name: "type-misspelt", want: "entry-invalid http", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path(".claude.json"), fmt.Sprintf(`{"projects": {%q: {}}}`, c.Path("game")))
		testbed.WriteFile(c.t, c.Path("game", ".mcp.json"), fmt.Sprintf(
			`{"mcpServers": {%q: {"type": "streamableHttp", "url": %q}}}`, name, servedAt(c.t, "/mcp/", false)))
	}},
}

// listeningAddress is a host and port at which something takes connections.
func listeningAddress(c *clinic) string {
	return strings.TrimPrefix(answersAlways(c, http.StatusBadRequest, "text/plain", ""), "http://")
}
