package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mcptray/internal/testbed"
)

func TestReportsOnOfficeWorkAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, officeReports)
}

// officeReports are about servers for databases, notes, documents, mail, finance, search and memory.
// A cause marked "inferred" follows from the report's entry and output, and is not confirmed in it.
var officeReports = []reported{
	// theWDY/office-editor-mcp#2: the instructions name a script that the repository lacks. It has one for each program.
	{name: "script-never-existed", want: "folder-wrong .py", build: func(c *clinic, name string) {
		for _, program := range []string{"word", "excel", "powerpoint"} {
			testbed.WriteFile(c.t, c.Path("office-editor", program+"_server.py"), pythonMain+"main()")
		}
		c.put(inCursor, name, entry{Command: "python3", Args: []string{c.Path("office-editor", "office_server.py")}})
		c.logged(inCursor, name, "[info] Client closed for command", cursorLoses)
	}},
	// designcomputer/mysql_mcp_server#40: the installed version ends during each query, and a later one does not.
	{name: "ends-in-a-query", want: "ends-in-call", build: func(c *clinic, name string) {
		const calling = "2025-04-23 15:48:10,683 - sql_server - INFO - Calling tool: find with arguments: {}"
		e := c.uvx(name, fmt.Sprintf(`
import os, sys
def watched(lines):
    for line in lines:
        if "tools/call" in line: print(%q, file=sys.stderr, flush=True); os._exit(1)
        yield line
sys.stdin = watched(sys.stdin)
`, calling), "")
		e.Args[0] += "==1.0"
		c.put(inCursor, name, e)
		c.logged(inCursor, name, "[info] Successfully connected to stdio server", "[info] Calling tool 'find'",
			"[error] "+calling, "[info] Client closed for command", "[error] Error in MCP: Client closed",
			"[error] Error calling tool 'find': MCP error -32000: Connection closed")
	}},
	// 54yyyu/zotero-mcp#26: the server's set-up wrote its file in "Claude Desktop", and the app reads "Claude". Inferred.
	{name: "folder-named-after-app", want: "config-wrong-file", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Claude, "{}")
		writeEntries(c.t, c.Path(".config", "Claude Desktop", "claude_desktop_config.json"),
			map[string]entry{name: c.script(name, "serve()")})
	}},
	// punkpeye/awesome-mcp-servers#1188: the connection string has the usual port, and the database listens at another.
	{name: "database-on-next-port", want: "companion-app-closed", build: func(c *clinic, name string) {
		closed := closedAddress()
		e := c.npx(name, exitsIf(fmt.Sprintf(`process.argv.join().includes(%q)`, closed),
			"Failed to connect to MongoDB instance using the connection string from the config: "+
				"MongoServerSelectionError: connect ECONNREFUSED "+closed))
		e.Args = append(e.Args, "--connectionString", "mongodb://"+closed+"/", "--readOnly")
		c.put(inCursor, name, e)
		c.logged(inCursor, name, "[info] Client closed for command", cursorLoses)
	}},
	// openakita/openakita#594: the header refers to a variable that is not set.
	{name: "header-variable-unset", want: "reference-unset BOT_TOKEN", build: func(c *clinic, name string) {
		const says = `{"code":99991661,"msg":"Missing access token"}`
		site := answersAlways(c, http.StatusUnauthorized, "application/json", says)
		c.put(inCursor, name, entry{URL: site + "/mcp", Headers: map[string]string{"Authorization": "${env:BOT_TOKEN}"}})
		c.logged(inCursor, name, "[error] Error POSTing to endpoint (HTTP 401): "+says)
	}},
	// doobidoo/mcp-memory-service#474: it loads a model before it answers, for longer than the app waits.
	{name: "model-loads-slowly", want: "app-timeout", alone: true, build: func(c *clinic, name string) {
		c.put(inClaudeCode, name, c.python(name, "import time\ntime.sleep(34)"))
		c.logged(inClaudeCode, name, "Starting connection with timeout of 30000ms",
			"Connection timeout triggered after 30004ms (limit: 30000ms)",
			`Connection failed: MCP server "`+name+`" connection timed out after 30000ms`)
	}},
	// doobidoo/mcp-memory-service#198: the server's own code reads a key that is never there.
	{name: "answer-lacks-key", want: "calls-hit-bug", build: func(c *clinic, name string) {
		const says = "Error storing memory: 'message'"
		e := c.python(name, pythonCallsFailIf("True", says, false))
		c.put(inClaude, name, e)
		c.calledThrice(name, "ERROR:memory_service.server:"+says+"\nTraceback (most recent call last):\n  File \""+e.Args[0]+
			"\", line 2118, in handle_store\n    return [TextContent(text=result[\"message\"])]\nKeyError: 'message'",
			resultOf(says, false))
	}},
	// basicmachines-co/basic-memory#164: a new release passes an option that its library does not take.
	{name: "option-unknown-to-library", want: "update-broke-it", build: func(c *clinic, name string) {
		c.addUV()
		const library = "class QuickMCP:\n    def run_stdio(self): pass"
		c.pypi.Publish(testbed.Wheel{Name: "quickmcp", Version: "2.8.1", Code: library})
		for version, option := range map[string]string{"0.13.7": "", "0.13.8": "log_level='INFO'"} {
			c.pypi.Publish(testbed.Wheel{
				Name: name, Version: version, Metadata: []string{"Requires-Dist: quickmcp"},
				Code: "import quickmcp\nquickmcp.QuickMCP().run_stdio(" + option + ")" + pythonMain,
			})
		}
		c.failedIn(inClaudeCode, name, entry{Command: "uvx", Args: []string{name, "mcp"}})
	}},
	// anthropics/claude-code#23216: the token is in ~/.claude/mcp_settings.json, and the entry in use has none. Inferred.
	{name: "in-mcp-settings", want: "login-needed mcp_settings.json", alone: true, build: func(c *clinic, name string) {
		code := callsFailIf("!process.env.PAGES_TOKEN", refusedWith401)
		e := entry{Command: c.program("brew/pages-server", c.withServe(code))}
		c.put(inClaudeCode, name, e)
		e.Env = map[string]string{"PAGES_TOKEN": firstToken}
		writeEntries(c.t, c.Path(".claude", "mcp_settings.json"), map[string]entry{name: e})
		c.calledInClaudeCode(name, refusedWith401)
	}},
	// makenotion/notion-mcp-server#114: the app passes ${NAME} on as it is written. Inferred.
	{name: "reference-passed-as-token", want: "placeholder-left", build: func(c *clinic, name string) {
		e := c.npx(name, answersIf(`!process.env.PAGES_TOKEN?.startsWith("ntn_")`, refusedWith401))
		e = e.with("PAGES_TOKEN", "${PAGES_TOKEN}")
		c.put(inClaude, name, e)
		c.calledThrice(name, "", resultOf(refusedWith401, false))
	}},
	// nerding-io/n8n-nodes-mcp#90: a variable that holds JSON has lost its quotes, so no token is sent.
	{name: "json-value-lost-quotes", want: "value-wrong JSON", build: func(c *clinic, name string) {
		e := c.npx(name, `let headers
			try { headers = JSON.parse(process.env.OPENAPI_MCP_HEADERS) }
			catch (error) { console.warn("Failed to parse OPENAPI_MCP_HEADERS environment variable:", error) }
			`+answersIf("!headers", refusedWith401))
		e.Env = map[string]string{"OPENAPI_MCP_HEADERS": "{Authorization:Bearer ntn_4815162342481516,Version:2022-06-28}"}
		c.put(inClaude, name, e)
		c.calledThrice(name, "Failed to parse OPENAPI_MCP_HEADERS environment variable: SyntaxError: "+
			"Expected property name or '}' in JSON at position 1", resultOf(refusedWith401, false))
	}},
	// XeroAPI/xero-mcp-server#62: a new release registers one tool twice.
	{name: "tool-registered-twice", want: "update-broke-it", build: func(c *clinic, name string) {
		e := c.npx(name, "serve()", exitsIf("true", "Error: Error: Tool list-employees is already registered"))
		e.Args[1] += "@latest"
		c.failedIn(inClaude, name, e)
	}},
	// PleasePrompto/notebooklm-mcp#6: a newer SDK refuses a handler that every release of the server leaves undeclared.
	{name: "capability-undeclared", want: "dependency-too-new", alone: true, build: func(c *clinic, name string) {
		c.publish(npmPackage{name: "protocol-sdk", version: "1.21.0", code: "exports.handle = () => {}"})
		c.publish(npmPackage{name: "protocol-sdk", version: "1.22.0", code: `exports.handle = () => {
			throw new Error("Server does not support completions (required for completion/complete)") }`})
		for _, version := range []string{"1.1.0", "1.2.0"} {
			c.publish(npmPackage{name: name, version: version, manifest: `,"dependencies":{"protocol-sdk":"^1.0.0"}`, code: `
				try { require("protocol-sdk").handle(); serve() }
				catch (error) { console.error("Fatal error starting server:", error); process.exit(1) }`})
		}
		c.failedIn(inClaudeCode, name, entry{Command: "npx", Args: []string{name + "@latest"}})
	}},
	// nspady/google-calendar-mcp#62: the sign-in of an app in testing lasts seven days.
	{name: "weekly-token-expired", want: "login-needed", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path(".config", name, "tokens.json"), `{"refresh_token": "old", "expiry_date": 1}`)
		c.put(inClaude, name, c.calendar(name))
		c.calledThrice(name, "", fmt.Sprintf(`"error":{"code":-32600,"message":%q}`, tokensNoLongerValid))
	}},
	// nspady/google-calendar-mcp#178: nobody has signed in yet, which is done by asking the AI to.
	{name: "never-signed-in", want: "login-needed", build: func(c *clinic, name string) {
		c.put(inClaudeCode, name, c.calendar(name))
		c.calledInClaudeCode(name, tokensNoLongerValid)
	}},
	// guangxiangdebizi/FinanceMCP#12: the program that was started speaks by stdio, so nothing is at the entry's address.
	{name: "address-for-stdio-program", want: "companion-app-closed HTTP mode", build: func(c *clinic, name string) {
		closed := closedAddress()
		c.leaveRunning(c.script(name, `console.error("Quotes token source: env"); serve()`))
		c.put(inCursor, name, entry{URL: "http://" + closed + "/mcp"})
		c.logged(inCursor, name, "[error] Client error for command fetch failed",
			"[error] SSE error: TypeError: fetch failed: connect ECONNREFUSED "+closed)
	}},
	// docling-project/docling-mcp#102: without --transport stdio it serves by HTTP. Inferred.
	{name: "web-by-default", want: "http-mode --transport stdio", alone: true, build: func(c *clinic, name string) {
		c.uvx(name, `
import argparse, http.server, sys
options = argparse.ArgumentParser()
options.add_argument("--transport", choices=["stdio", "sse", "streamable-http"], default="streamable-http")
if options.parse_args().transport != "stdio":
    site = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
    print("INFO:     Uvicorn running on http://localhost:%d (Press CTRL+C to quit)" % site.server_port, file=sys.stderr)
    site.serve_forever()
`)
		c.put(inClaude, name, entry{Command: c.Path("bin", "uvx"), Args: []string{"--from=" + name, name}})
		c.logged(inClaude, name, claudeStarts, claudeConnects,
			"INFO:     Uvicorn running on http://"+closedAddress()+" (Press CTRL+C to quit)", claudeGivesUp)
	}},
	// t8y2/dbx#5692: the installed version looks for drivers in the wrong folder, and the next one does not.
	{name: "driver-in-other-folder", want: "driver-missing", build: func(c *clinic, name string) {
		const says = "dameng driver is not installed. Please install it from the Driver Manager."
		c.put(inClaudeCode, name, c.installedBehind(name, callsFailIf("true", says)))
		c.calledInClaudeCode(name, says)
	}},
	// MarkusPfundstein/mcp-obsidian#112: the documented variables for the host and the port are never read.
	{name: "host-variable-ignored", want: "address-not-read", build: func(c *clinic, name string) {
		says := vaultRefuses(closedAddress())
		e := c.uvx(name, pythonCallsFailIf("True", says, true))
		host, port, _ := net.SplitHostPort(strings.TrimPrefix(answersAlways(c, http.StatusOK, "text/html", "OK"), "http://"))
		e.Env = map[string]string{"VAULT_API_KEY": firstToken, "VAULT_HOST": host, "VAULT_PORT": port}
		c.put(inClaude, name, e)
		c.calledThrice(name, "", resultOf(says, true))
	}},
	// supabase/supabase#38926: the value is a project's API key, and a personal access token is needed.
	{name: "project-key-for-token", want: "token-rejected", build: func(c *clinic, name string) {
		const says = `{"error":{"name":"Error","message":"Unauthorized. Please provide a valid access token to the MCP ` +
			`server via the --access-token flag or BASE_ACCESS_TOKEN."}}`
		e := c.npx(name, callsFailIf(`!process.env.BASE_ACCESS_TOKEN?.startsWith("sbp_")`, says))
		e = e.with("BASE_ACCESS_TOKEN", firstToken)
		c.put(inClaudeCode, name, e)
		c.calledInClaudeCode(name, says)
	}},
	// modelcontextprotocol/servers#160: the service is reached only through a proxy, which Node's fetch ignores. Inferred.
	{name: "proxy-variables-ignored", want: "proxy-ignored", build: func(c *clinic, name string) {
		proxy := answersAlways(c, http.StatusBadRequest, "text/plain", "")
		e := c.script(name, callsFailIf("!process.env.NODE_USE_ENV_PROXY", "Error: fetch failed"))
		e.Env = map[string]string{"SEARCH_API_KEY": "BSA4f1c9a7e22d04b6a", "HTTP_PROXY": proxy, "HTTPS_PROXY": proxy}
		c.put(inClaude, name, e)
		c.calledThrice(name, "", resultOf("Error: fetch failed", true))
	}},
	// domdomegg/airtable-mcp-server#46: every call fails in the installed version, and works in the newest.
	{name: "old-release-fails-calls", want: "calls-hit-bug", build: func(c *clinic, name string) {
		const says = "Cannot convert undefined or null to object"
		c.put(inClaude, name, c.installedBehind(name, callsFailIf("true", says)))
		c.calledThrice(name, "", resultOf(says, true))
	}},
	// cso1z/Feishu-MCP#36: the app's ID was mistyped.
	{name: "app-id-mistyped", want: "token-rejected", build: func(c *clinic, name string) {
		const says = "获取访问令牌失败：app id not exists (错误码: 10014)"
		e := c.npx(name, answersIf(`process.env.TEAM_APP_ID !== "cli_a7f3c2d9e1b8500c"`, says))
		e.Env = map[string]string{"TEAM_APP_ID": "cli_a7f3c2d9e1b8500e", "TEAM_APP_SECRET": firstToken}
		c.put(inClaude, name, e)
		c.calledThrice(name, "", resultOf(says, false))
	}},
	// RichardHan/mssql_mcp_server#12: the release reads the host under another name, and falls back on localhost. Inferred.
	{name: "host-under-other-name", want: "address-not-read", build: func(c *clinic, name string) {
		const says = "Error executing query: (20009, b'DB-Lib error message 20009, severity 9:\\nUnable to connect: " +
			"Adaptive Server is unavailable or does not exist (localhost)\\n')"
		e := c.uvx(name, pythonCallsFailIf(`os.getenv("SQL_HOST", "localhost") == "localhost"`, says, false))
		e.Env = map[string]string{"SQL_SERVER": "db.example", "SQL_USER": "ann", "SQL_PASSWORD": firstToken}
		c.put(inClaude, name, e)
		c.calledThrice(name, "", resultOf(says, false))
	}},
	// aaronsb/obsidian-mcp-plugin#2: this version of the add-on answers at its root, and has no endpoint for MCP yet.
	{name: "plugin-lacks-endpoint", want: "not-a-server", build: func(c *clinic, name string) {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/" || r.Method != http.MethodGet {
				http.Error(w, "Cannot "+r.Method+" "+r.URL.Path, http.StatusNotFound)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"name": "Vault MCP Plugin", "version": "0.5.4", "status": "running"}`)
		}))
		c.t.Cleanup(site.Close)
		c.putText(inClaudeCode, name, `{"type": "http", "url": "`+site.URL+`/mcp"}`)
		c.logged(inClaudeCode, name, "Connection failed: Error POSTing to endpoint (HTTP 404): Cannot POST /mcp")
	}},
	// logseq/db-test#834: the server parses its app's plain answer as JSON, so each write seems to fail.
	{name: "answer-not-json", want: "calls-hit-bug", build: func(c *clinic, name string) {
		const says = `Unexpected token 'A', "Added: {:block 1}." is not valid JSON`
		c.put(inClaudeCode, name, c.script(name, callsFailIf("true", says), "mcp-server", "--stdio"))
		c.calledInClaudeCode(name, says)
	}},
}

const (
	refusedWith401      = `{"status":401,"object":"error","code":"unauthorized","message":"API token is invalid."}`
	tokensNoLongerValid = "MCP error -32600: Authentication tokens are no longer valid. " +
		"Please restart the server to re-authenticate."
)

// answersIf is callsFailIf for a server that does not flag a failure as one.
func answersIf(condition, says string) string {
	return strings.Replace(callsFailIf(condition, says), "isError: true, ", "", 1)
}

// vaultRefuses is how Python's requests tells of a refused connection.
func vaultRefuses(address string) string {
	host, port, _ := net.SplitHostPort(address)
	return fmt.Sprintf("Caught Exception. Error: Request failed: HTTPSConnectionPool(host='%s', port=%s): "+
		"Max retries exceeded with url: /vault/ (Caused by NewConnectionError('<urllib3.connection.HTTPSConnection object "+
		"at 0x7f10>: Failed to establish a new connection: [Errno 111] Connection refused'))", host, port)
}

// calendar is an entry whose calls fail until there has been a new sign-in.
func (c *clinic) calendar(name string) entry {
	keys := c.Path("Documents", "oauth.keys.json")
	testbed.WriteFile(c.t, keys, `{"installed": {"client_id": "one"}}`)
	e := c.npx(name, callsFailIf(fileAbsent(".config/"+name+"/renewed"), tokensNoLongerValid))
	e.Env = map[string]string{"CALENDAR_OAUTH_CREDENTIALS": keys}
	return e
}

// installedBehind is an entry for an installed copy of a package, whose newest release works.
func (c *clinic) installedBehind(name, code string) entry {
	c.npx(name, code, "serve()")
	folder := ".npm-global/lib/node_modules/" + name
	testbed.WriteFile(c.t, c.Path(folder, "package.json"),
		fmt.Sprintf(`{"name": %q, "version": "1.0.0", "bin": {%[1]q: "index.js"}}`, name))
	return entry{Command: "node", Args: []string{c.program(folder+"/index.js", c.withServe(code))}}
}
