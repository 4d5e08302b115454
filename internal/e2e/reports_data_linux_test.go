package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"mcptray/internal/testbed"
)

// These faults come from public reports on databases, notes, chat, finance and search, in the order of a search.

func TestReportsOnDataAndNotesAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, dataReports)
}

const (
	claudeConnects = "[info] Server started and connected successfully"
	claudeGivesUp  = `[info] Message from client: {"jsonrpc":"2.0","method":"notifications/cancelled",` +
		`"params":{"requestId":0,"reason":"McpError: MCP error -32001: Request timed out"}}`
	cmdCutsPath = `'C:\Program' is not recognized as an internal or external command,` + "\noperable program or batch file."
	cursorLoses = "[error] Failed to reload client: MCP error -32000: Connection closed"
)

var dataReports = []reported{
	// stuzero/pg-mcp-server#14: the image serves only on a port, and the entry waits for it on standard output.
	{name: "web-server-in-container", want: "http-mode", alone: true, build: func(c *clinic, name string) {
		started := uvicornStarts("0.0.0.0")
		docker := c.docker("docker", listensInAContainer(started))
		c.put(inClaude, name, entry{Command: docker, Args: strings.Fields("run -i --rm tables-server-tables")})
		c.logged(inClaude, name, claudeStarts, claudeConnects, started, claudeGivesUp, claudeLoses)
	}},
	// bitbonsai/mcpvault#4: Windows cuts the path of npx at its space.
	{name: "program-files", want: "win-space-in-path", build: func(c *clinic, name string) {
		c.vaultOnWindows(name, "Vault")
	}},
	// modelcontextprotocol/servers#264: uvx takes the system's Python, which is too old for the package.
	{name: "uvx-old-python", want: "runtime-version with Python 3.13", alone: true, build: func(c *clinic, name string) {
		c.addUV()
		// The harness's Python stands for the old one, and the 3.13 that uv can download for the new.
		for _, version := range []string{"0.5.0", "0.5.1", "0.6.0", "0.6.2"} {
			c.pypi.Publish(testbed.Wheel{Name: name, Version: version, Code: pythonMain, Metadata: []string{"Requires-Python: >=3.13"}})
		}
		c.failedIn(inClaude, name, entry{Command: c.Path("bin", "uvx"), Args: []string{name, "--db-path", "~/test.db"}})
	}},
	// 54yyyu/zotero-mcp#122: it brings its search index up to date before it answers.
	{name: "index-before-answer", want: "start-busy search database", build: func(c *clinic, name string) {
		const says = "Starting Library MCP server...\nAuto-updating semantic search database...\n" +
			"[02/04/26 10:18:17] INFO     Starting MCP server 'Library' with    server.py:2506\n" +
			"                             transport 'stdio'"
		program := c.program(".local/bin/library-mcp", c.withServe(fmt.Sprintf("console.error(%q); setTimeout(serve, 600_000)", says)))
		c.put(inClaude, name, entry{Command: program, Env: map[string]string{"LIBRARY_LOCAL": "true"}})
		c.logged(inClaude, name, claudeStarts, claudeConnects, says, claudeGivesUp, claudeLoses)
	}},
	// lharries/whatsapp-mcp#44: the folder is still the README's placeholder, and both paths are in quotes.
	{name: "quoted-placeholder", want: "placeholder-left", build: func(c *clinic, name string) {
		c.addUV()
		c.python("chat-mcp/chat-mcp-server", "")
		c.put(inCursor, name, entry{Command: `"` + c.Path("bin", "uv") + `"`, Args: []string{
			"--directory", `"{{path to cmcp}}/chat-mcp/chat-mcp-server"`, "run", "server.py",
		}})
	}},
	// benborla/mcp-server-mysql#12: a release imports a library that it lists only for development.
	{name: "dev-dependency", want: "dependency-missing env-reader", build: func(c *clinic, name string) {
		c.publish(npmPackage{name: "env-reader", version: "1.0.0"})
		e := c.npx(name, "serve()")
		c.publish(npmPackage{
			name: name, version: "1.1.0", code: `import("env-reader").then(() => serve())`,
			manifest: `,"devDependencies":{"env-reader":"1.0.0"}`,
		})
		c.put(inCursor, name, e)
		c.logged(inCursor, name, "[info] Client closed for command", cursorLoses)
	}},
	// CamdenClark/anki-mcp-server#6: the app that it talks to is closed, so every call fails.
	{name: "cards-app-closed", want: "offline an app on this computer", build: func(c *clinic, name string) {
		closed := httptest.NewServer(nil)
		closed.Close()
		c.put(inClaude, name, c.script(name, fmt.Sprintf(`serve(m => {
			if (m.method !== "tools/call") return
			const { id } = m, write = process.stdout.write.bind(process.stdout)
			const send = rest => write(JSON.stringify({jsonrpc: "2.0", id, ...rest}) + "\n")
			process.stdout.write = () => { process.stdout.write = write } // the answer comes later
			fetch(%q).then(() => send({result: {content: []}}), e => send({error: {code: -32603, message: e.message}}))
		})`, closed.URL)))
		c.calledThrice(name, "", `"error":{"code":-32603,"message":"fetch failed"}`)
	}},
	// BrowserMCP/mcp#116: the copy that another AI app started has the port.
	{name: "second-copy", want: "port-in-use one AI app at a time", alone: true, build: func(c *clinic, name string) {
		other := httptest.NewServer(nil)
		c.t.Cleanup(other.Close)
		e := c.npx(name, fmt.Sprintf(`require("net").createServer().listen(%d, "127.0.0.1", () => serve()).unref()`, portOfSite(other)))
		c.put(inClaudeCode, name, e)
		c.put(inCursor, name, e)
		c.logged(inCursor, name, "[info] Client closed for command", cursorLoses)
	}},
	// anthropics/claude-code#55474: the hosted server was retired.
	{name: "retired-address", want: "not-a-server", build: func(c *clinic, name string) {
		site := answersAlways(c, http.StatusNotFound, "text/html; charset=UTF-8", "<html><head><title>404 Not Found</title></head>"+
			"<body><h1>Error: Not Found</h1><h2>The requested URL <code>/mcp</code> was not found on this server.</h2></body></html>")
		c.putText(inClaudeCode, name, fmt.Sprintf(`{"type": "http", "url": "%s/mcp"}`, site))
	}},
	// homeassistant-ai/ha-mcp#1506: something inspects HTTPS, and uv does not use the system's certificates.
	{name: "inspected-tls", want: "tls-interception", alone: true, build: func(c *clinic, name string) {
		c.inspectTLS()
		e := c.onPyPI(name)
		e.Args = append(e.Args, "--transport", "streamablehttp", servedAt(c.t, "/private_0", false))
		c.failedIn(inClaude, name, e)
	}},
	// ClickHouse/mcp-clickhouse#172: a variable turns TLS off for a database that wants it, so every call fails.
	{name: "secure-off", want: "tls-mismatch", build: func(c *clinic, name string) {
		port := fmt.Sprint(portOfSite(siteWithTLS(c.t, "127.0.0.1")))
		says := "Error calling tool 'find': Error ('Connection aborted.', RemoteDisconnected('Remote end closed connection " +
			"without response')) executing HTTP request attempt 1 (http://127.0.0.1:" + port + ")"
		e := c.script(name, fmt.Sprintf(`serve(m => m.method === "tools/call" && process.env.COLUMNS_SECURE === "false" &&
			{isError: true, content: [{type: "text", text: %q}]})`, says))
		e.Env = map[string]string{"COLUMNS_HOST": "127.0.0.1", "COLUMNS_PORT": port, "COLUMNS_SECURE": "false"}
		c.put(inClaude, name, e)
		c.calledThrice(name, "", resultOf(says, true))
	}},
	// awslabs/mcp#1150: the server never makes the connection that its options ask for, so every call fails.
	{name: "pool-never-made", want: "calls-fail No database connection", build: func(c *clinic, name string) {
		const says = "2025-08-21 10:56:59.022 | ERROR | tables_server.server:run_query:120 - No database connection available"
		const text = `{"error": "No database connection available"}`
		c.put(inClaude, name, c.script(name, fmt.Sprintf(`serve(m => m.method === "tools/call" &&
			(console.error(%q), {content: [{type: "text", text: %q}], isError: false}))`, says, text),
			"--hostname", "127.0.0.1", "--database", "shop", "--readonly", "True"))
		c.calledThrice(name, says, resultOf(text, false))
	}},
	// anthropics/claude-code#1960: the entry asks for the old transport, and the server answers its GET with 202.
	{name: "sse-gets-202", want: "transport-wrong", build: func(c *clinic, name string) {
		address := servedByHand(c.t, http.StatusAccepted, func(*http.Request) {})
		c.putText(inClaudeCode, name, fmt.Sprintf(`{"type": "sse", "url": %q}`, address))
		c.logged(inClaudeCode, name, "Connection failed: Error: SSE error: Non-200 status code (202)")
	}},
	// zerodha/kite-mcp-server#4: the README's address begins with http, which the bridge refuses.
	{name: "bridge-wants-https", want: "tls-mismatch", alone: true, build: func(c *clinic, name string) {
		c.npx("mcp-remote", `if (process.argv[2].startsWith("https:")) serve()
			else {
				const say = text => console.error("[" + process.pid + "] " + text)
				if (process.argv.includes("--allow-http")) say("Connection error: SseError: SSE error: Non-200 status code (400)")
				else {
					say("Error: Non-HTTPS URLs are only allowed for localhost or when --allow-http flag is provided")
					say("Usage: npx tsx proxy.ts <https://server-url> [callback-port] [--debug]")
				}
				process.exit(1)
			}`)
		address := strings.Replace(siteWithTLS(c.t, "127.0.0.2").URL, "https:", "http:", 1) + "/sse"
		c.failedIn(inClaude, name, entry{Command: "npx", Args: []string{"mcp-remote", address}})
	}},
	// RichardHan/mssql_mcp_server#18: the server gives its driver an option that it lacks, so every call fails.
	{name: "driver-keyword", want: "library-mismatch encrypt", build: func(c *clinic, name string) {
		const text = "Error executing query: connect() got an unexpected keyword argument 'encrypt'"
		const says = "ERROR:tables_server:Error executing SQL 'SELECT 1': connect() got an unexpected keyword argument 'encrypt'"
		c.put(inClaude, name, c.script(name, fmt.Sprintf(`serve(m => m.method === "tools/call" &&
			(console.error(%q), {content: [{type: "text", text: %q}], isError: false}))`, says, text)))
		c.calledThrice(name, says, resultOf(text, false))
	}},
	// aliargun/mcp-server-gemini#8: a tool's input has oneOf at the top, which Claude's API refuses.
	{name: "top-level-one-of", want: "schema-rejected", build: func(c *clinic, name string) {
		c.put(inClaudeCode, name, c.npx(name, listing(`{name: "analyze_image", inputSchema: {type: "object",
			properties: {imageUrl: {type: "string"}, imageBase64: {type: "string"}},
			oneOf: [{required: ["imageUrl"]}, {required: ["imageBase64"]}]}}`)))
	}},
	// google-gemini/gemini-cli#15798: a parameter's type is "double", which Gemini's API refuses.
	{name: "type-double", want: "schema-rejected", build: func(c *clinic, name string) {
		c.put(inGemini, name, c.script(name, listing(`{name: "get_forecast", inputSchema: {type: "object",
			properties: {latitude: {type: "double"}, longitude: {type: "double"}}, required: ["latitude", "longitude"]}}`)))
	}},
}

// vaultOnWindows is a server for a folder of notes, with Claude's log from Windows.
func (c *clinic) vaultOnWindows(name, folder string) {
	testbed.WriteFile(c.t, c.Path(folder, "first.md"), "")
	e := c.npx(name, "serve()")
	e.Args = append(e.Args, c.Path(folder))
	c.put(inClaude, name, e)
	c.logged(inClaude, name, claudeStarts, claudeConnects, cmdCutsPath, claudeLoses)
}

// onPyPI publishes a server for uvx, and does not install uv.
func (c *clinic) onPyPI(name string) entry {
	c.pypi.Publish(testbed.Wheel{Name: name, Version: "1.0", Code: pythonMain})
	return entry{Command: "uvx", Args: []string{name}}
}

// calledThrice writes Claude's log of three calls that all had this output and this answer.
func (c *clinic) calledThrice(name, stderr, answer string) {
	lines := []string{claudeStarts, claudeConnects}
	for id := 4; id < 7; id++ {
		lines = append(lines, fmt.Sprintf(
			`[info] Message from client: {"method":"tools/call","params":{"name":"find","arguments":{}},"jsonrpc":"2.0","id":%d}`, id))
		if stderr != "" {
			lines = append(lines, stderr)
		}
		lines = append(lines, fmt.Sprintf(`[info] Message from server: {"jsonrpc":"2.0","id":%d,%s}`, id, answer))
	}
	c.logged(inClaude, name, lines...)
}

func resultOf(text string, isError bool) string {
	return fmt.Sprintf(`"result":{"content":[{"type":"text","text":%q}],"isError":%t}`, text, isError)
}

// inspectTLS puts a uvx on the PATH that can download only if it is told to trust the system's certificates.
func (c *clinic) inspectTLS() {
	c.addUV()
	c.program("inspected/uvx", fmt.Sprintf(`#!/bin/sh
case " $* " in *" --native-tls "*|*" --system-certs "*|*" --version "*) trusts=1; esac
[ -n "$trusts$UV_NATIVE_TLS$UV_SYSTEM_CERTS" ] && exec "%s" "$@"
[ "$1" = --from ] && shift
cat >&2 <<END
  × Request failed after 3 retries in 10.2s
  ├─▶ Failed to fetch: %[2]shttps://pypi.org/simple/$1/%[2]s
  ├─▶ error sending request for url (https://pypi.org/simple/$1/)
  ├─▶ client error (Connect)
  ╰─▶ invalid peer certificate: UnknownIssuer
  help: Consider enabling use of system TLS certificates with the %[2]s--native-tls%[2]s command-line flag
END
exit 1
`, c.Path("bin", "uvx"), "\\`"))
	c.Desktop = append(c.Desktop, "PATH="+c.Path("inspected")+":"+c.Path("bin")+":"+os.Getenv("PATH"))
}

// siteWithTLS speaks only TLS, at an address on this computer.
func siteWithTLS(t *testing.T, host string) *httptest.Server {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", host+":0")
	testbed.Must(t, err)
	site := httptest.NewUnstartedServer(nil)
	testbed.Must(t, site.Listener.Close())
	site.Listener, site.Config.ErrorLog = listener, log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	return site
}

// servedByHand serves by streamable HTTP. It answers a GET with this status, and runs beforeCall before it answers a call.
func servedByHand(t *testing.T, getStatus int, beforeCall func(*http.Request)) string {
	t.Helper()
	results := map[string]string{
		"initialize": `{"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": {"name": "app", "version": "1"}}`,
		"tools/list": `{"tools": [{"name": "find", "inputSchema": {"type": "object"}}]}`,
		"tools/call": `{"content": [{"type": "text", "text": "found"}]}`,
		"ping":       `{}`,
	}
	var sessions atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct {
			ID     json.RawMessage `json:"id"`
			Method string          `json:"method"`
		}
		body, _ := io.ReadAll(r.Body)
		if json.Unmarshal(body, &message) != nil {
			w.WriteHeader(getStatus)
			return
		}
		switch message.Method {
		case "initialize":
			w.Header().Set("Mcp-Session-Id", fmt.Sprint(sessions.Add(1)))
		case "tools/call":
			beforeCall(r)
		}
		w.Header().Set("Content-Type", "application/json")
		switch result, known := results[message.Method]; {
		case message.ID == nil:
			w.WriteHeader(http.StatusAccepted)
		case known:
			_, _ = fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, "result": %s}`, message.ID, result)
		default:
			_, _ = fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, "error": {"code": -32601, "message": "Method not found"}}`, message.ID)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL + "/mcp"
}
