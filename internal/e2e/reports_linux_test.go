package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
)

// A reported is a fault as someone has met it, rebuilt with stand-ins.
type reported struct {
	name  string
	build func(c *clinic, name string)
	// want is the finding's code, and after a space any words that it must have.
	want  string
	alone bool // it is of a whole app, and needs a home of its own
}

// checkReports builds as many as it can in one home, and agrees to the downloads that experiments need.
func checkReports(t *testing.T, all []reported) {
	t.Helper()
	judge := func(t *testing.T, cases ...reported) {
		t.Helper()
		c := newClinic(t)
		for _, r := range cases {
			r.build(c, r.name)
		}
		checkup := c.checkUp("--yes")
		for _, r := range cases {
			got := findingOn(checkup, r.name)
			words := strings.Join([]string{got.Get("message").Str, got.Get("quote").Str, got.Get("tried").Str, got.Get("next").Str}, " ")
			code, must, _ := strings.Cut(r.want, " ")
			t.Logf("%s: [%s] %s", r.name, got.Get("code").Str, words)
			if got.Get("code").Str != code || !strings.Contains(words, must) {
				t.Errorf("%s: want %q, got %s", r.name, r.want, got.Raw)
			}
		}
	}
	var together []reported
	for _, r := range all {
		if r.alone {
			t.Run(r.name, func(t *testing.T) { judge(t, r) })
		} else {
			together = append(together, r)
		}
	}
	t.Run("side by side", func(t *testing.T) { judge(t, together...) })
}

// servedAt serves a server with one tool, by streamable HTTP or by the old transport, at one path.
func servedAt(t *testing.T, path string, old bool) string {
	t.Helper()
	get, mux := oneToolServer(), http.NewServeMux()
	if old {
		mux.Handle(path, mcp.NewSSEHandler(get, nil))
	} else {
		mux.Handle(path, mcp.NewStreamableHTTPHandler(get, nil))
	}
	service := httptest.NewServer(mux)
	t.Cleanup(service.Close)
	return service.URL + path
}

// changedWhileOpen is an entry that Claude has not read, since closing its window did not quit it.
func changedWhileOpen(c *clinic, name string) {
	c.OpenClaude()
	testbed.WriteFile(c.t, c.Path(".config", "Claude", "logs", "main.log"), "")
	writeEntries(c.t, c.Claude, map[string]entry{name: c.script(name, "serve()")})
	soon := time.Now().Add(5 * time.Second) // the system tells a start only roughly
	testbed.Must(c.t, os.Chtimes(c.Claude, soon, soon))
	testbed.Must(c.t, os.Chtimes(c.Path(".config", "Claude", "logs", "main.log"), soon, soon))
}

func TestReportedFaultsAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, []reported{
		{name: "oldest-node-first", want: "node-too-old", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.npx(name, "serve()"))
			c.logged(inClaude, name, claudeStarts, "[info] Using MCP server command: /Users/a/.nvm/versions/node/v10.24.1/bin/npx with args", claudeLoses)
		}},
		{name: "key-left-out", want: "env-missing MAPS_API_KEY", build: func(c *clinic, name string) {
			c.put(inVSCode, name, c.script(name, `console.error("MAPS_API_KEY environment variable is not set"); process.exit(1)`))
		}},
		{name: "in-the-other-file", want: "config-wrong-file", alone: true, build: func(c *clinic, name string) {
			writeEntries(c.t, c.Path(".config", "Claude", "config.json"), map[string]entry{name: c.script(name, "serve()")})
		}},
		{name: "app-drops-it", want: "stopped-in-app how the AI app starts it", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, "serve()"))
			c.logged(inClaude, name, claudeStarts, "[info] Shutting down server...", claudeStarts, claudeLoses)
		}},
		{name: "node-off-the-path", want: "gui-path", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.npx(name, "serve()"))
			c.logged(inClaude, name, claudeStarts, "env: node: No such file or directory", claudeLoses)
		}},
		{name: "relative-script", want: "path-relative", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{Command: "node", Args: []string{"src/server.js"}})
		}},
		{name: "sse-for-http", want: "transport-wrong", build: func(c *clinic, name string) {
			c.putText(inClaudeCode, name, `{"type": "sse", "url": "`+servedAt(c.t, "/mcp", false)+`"}`)
		}},
		{name: "banner", want: "stdout-noise", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.python(name, `print("+--- Starting ---+")`))
		}},
		{name: "new-library", want: "update-broke-it mcp", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.uvx(name, "from mcp import FastMCP"))
		}},
		{name: "curly-quotes", want: "config-invalid", alone: true, build: func(c *clinic, _ string) {
			testbed.WriteFile(c.t, c.Cursor, `{“mcpServers": {“notes": {“command": “npx”}}}`)
		}},
		{name: "stuck-on-telemetry", want: "telemetry-blocks stats.example", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, `console.error("Retrying after ConnectTimeoutError(host='stats.example')"); setInterval(() => {}, 1000)`).with("NODE_USE_ENV_PROXY", "1"))
		}},
		{name: "stale-session", want: "session-lost", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{URL: servedAt(c.t, "/mcp", false)})
			c.logged(inCursor, name, "[error] Error POSTing to endpoint (HTTP 400): Bad Request: No valid session ID provided")
		}},
		{name: "app-lacks-npx", want: "gui-path", build: func(c *clinic, name string) {
			c.put(inCursor, name, c.npx(name, "serve()"))
			c.logged(inCursor, name, "[error] Client error for command spawn npx ENOENT", "[info] Client closed for command")
		}},
		{name: "wrapper-empties-path", want: "helper-missing inner-server", build: func(c *clinic, name string) {
			c.put(inCursor, name, c.script(name, `require("child_process").spawn("/bin/sh", ["-c", "inner-server"], {env: {}, stdio: "inherit"})`))
		}},
		{name: "cache-lost-a-file", want: "npx-cache-corrupt", build: func(c *clinic, name string) {
			e := c.npx(name, `require("./part.js"); serve()`)
			testbed.Must(c.t, os.Remove(filepath.Join(c.cached(e), "part.js")))
			c.put(inClaude, name, e)
		}},
		{name: "no-network", want: "download-blocked", build: func(c *clinic, name string) {
			c.put(inCursor, name, c.npx(name, "serve()").with("npm_config_registry", "http://127.0.0.1:9"))
		}},
		{name: "shell-lacks-npx", want: "helper-missing npx", build: func(c *clinic, name string) {
			c.put(inCline, name, entry{Command: "/bin/sh", Args: []string{"-c", "PATH=/nowhere; npx -y notes"}})
		}},
		{name: "panics", want: "unknown in the server itself", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{Command: c.program("code/panics",
				"#!/bin/sh\nread line\necho \"thread 'main' panicked at src/rpc.rs:9:\nthis message has no handler\" >&2\nexit 101")})
		}},
		{name: "renamed-in-library", want: "update-broke-it mcp<2", build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path("code", name, "mcp", "__init__.py"), "MCPError = 1")
			c.put(inVSCode, name, c.python(name, "from mcp import McpError"))
		}},
		{name: "wrapper-lacks-runner", want: "helper-missing some-runner", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.python(name, "import subprocess\nsubprocess.run(['some-runner'])"))
		}},
		{name: "editor-lacks-npx", want: "gui-path", build: func(c *clinic, name string) {
			c.put(inVSCode, name, c.npx(name, "serve()"))
			c.logged(inVSCode, name, "[info] Starting server "+name, "[info] Connection state: Error spawn npx ENOENT")
		}},
		{name: "never-quit", want: "client-not-restarted", alone: true, build: changedWhileOpen},
		{name: "dies-on-tasks", want: "handshake-refused", build: func(c *clinic, name string) {
			c.put(inVSCode, name, c.script(name, `serve(m => { if (m.params?.capabilities?.tasks) throw new Error("expected another request") })`))
		}},
		{name: "other-processor", want: "wrong-processor", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{Command: c.program("code/other", "\xcf\xfa\xed\xfe\x0c\x00\x00\x01")})
		}},
		{name: "library-lost-a-method", want: "update-broke-it mcp<2", build: func(c *clinic, name string) {
			c.put(inCursor, name, c.uvx(name, "import mcp\nmcp.Server().list_tools"))
		}},
		{name: "cache-lost-a-module", want: "npx-cache-corrupt", build: func(c *clinic, name string) {
			c.publish(npmPackage{name: "needed", version: "1.0.0"})
			c.publish(npmPackage{name, "1.0.0", `import("needed/part.js").then(() => serve())`, `,"dependencies":{"needed":"1"}`})
			testbed.Must(c.t, os.Remove(filepath.Join(c.cached(c.npx(name)), "..", "needed", "part.js")))
			c.put(inCursor, name, c.npx(name))
		}},
		{name: "names-another-program", want: "program-wrong", build: func(c *clinic, name string) {
			c.npx(name, "serve()")
			c.put(inCursor, name, entry{Command: "npx", Args: []string{"-y", "--package=" + name, "no-such-program"}})
		}},
		{name: "space-in-folder", want: "folder-split", build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path("Work Notes", "a.md"), "")
			c.put(inCursor, name, c.script(name, `require("fs").readdirSync(process.argv[2]); serve()`, c.Path("Work"), "Notes"))
		}},
		{name: "logs-on-stdout", want: "stdout-noise", build: func(c *clinic, name string) {
			c.put(inCursor, name, c.script(name, `serve(m => console.log("info: handling " + m.method))`))
		}},
		{name: "not-in-the-project", want: "uv-program-missing ledger_server", build: func(c *clinic, name string) {
			c.addUV()
			testbed.WriteFile(c.t, c.Path("ledger", "pyproject.toml"), "[project]\nname = \"ledger\"\nversion = \"1\"\n")
			c.put(inCursor, name, entry{Command: "uv", Args: []string{"--directory", c.Path("ledger"), "run", "ledger_server"}})
		}},
	})
}
