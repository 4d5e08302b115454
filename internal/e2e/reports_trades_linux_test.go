package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestReportsFromManyTradesAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, tradeReports)
}

// tradeReports are of servers for less usual work. One from an app that a clinic lacks is put in a similar app.
var tradeReports = []reported{
	// taylorwilsdon/google_workspace_mcp#832: five copies that were left running hold all the ports that it tries.
	{name: "orphans-hold-every-port", want: "port-in-use", build: func(c *clinic, name string) {
		ports := []string{portOfNothing(), portOfNothing(), portOfNothing(), portOfNothing(), portOfNothing()}
		e := c.python(name, fmt.Sprintf(`
import socket, sys
ports = [%s]
for port in ports:
    try: held = socket.create_server(("127.0.0.1", port)); break
    except OSError: pass
else: sys.exit(f"Error: No available port in range {ports}; all in use. Set OFFICE_MCP_PORT to a different "
               "preferred port, or increase OFFICE_MCP_PORT_FALLBACK_COUNT.")
print("Transport: stdio", file=sys.stderr)
`, strings.Join(ports, ", ")))
		for range ports {
			c.leaveRunning(e)
		}
		c.failedIn(inClaudeCode, name, e)
	}},
	// stripe/ai#290: it never answers a greeting in a newer version of the protocol.
	{name: "silent-on-new-protocol", want: "protocol-version", build: func(c *clinic, name string) {
		c.put(inClaude, name, c.script(name, `const write = process.stdout.write.bind(process.stdout); let asked
			process.stdout.write = line => asked >= "2025-11-25" || write(line.replace("2025-11-25", asked))
			serve(m => { asked = m.params?.protocolVersion ?? asked })`))
		c.timedOutInClaude(name)
	}},
	// elevenlabs/cli#120: the service's sign-in details name a regional address, and not the one in its guide.
	{name: "resource-names-other-host", want: "oauth-other-address", build: func(c *clinic, name string) {
		regional := servedWithSignIn(c, "/register", http.StatusCreated)
		site := c.inFrontOf(regional, "/.well-known/oauth-protected-resource", http.StatusOK,
			fmt.Sprintf(`{"resource": "%s/mcp", "authorization_servers": [%[1]q]}`, regional))
		c.putText(inClaudeCode, name, `{"type":"http","url":"`+site+`/mcp"}`)
		c.logged(inClaudeCode, name, "Starting connection with timeout of 30000ms",
			"SDK auth failed: Protected resource "+regional+"/mcp does not match expected "+site+"/mcp (or origin)")
	}},
	// Doist/todoist-mcp#206: its tools promise structured answers, and give none.
	{name: "no-structured-content", want: "result-invalid", build: func(c *clinic, name string) {
		const says = "MCP error -32602: Tool find has an output schema but no structured content was provided"
		c.put(inClaudeCode, name, c.script(name, strings.Replace(refuses("tools/call", -32602, says), "asked = m.method",
			`asked = m.method; return asked === "tools/list" &&
				{ tools: [{ name: "find", inputSchema: { type: "object" }, outputSchema: { type: "object" } }] }`, 1)))
		c.calledInClaudeCode(name, "MCP error -32602: "+says)
	}},
	// ColeMurray/aws-athena-mcp#14: the guide says uvx install, and uvx has no such command.
	{name: "uvx-install", want: "word-before-package install", build: func(c *clinic, name string) {
		c.uvx("lake-queries", "")
		c.failedIn(inClaude, name, entry{Command: "uvx", Args: []string{"install", "lake-queries"}})
	}},
	// fr0ster/mcp-abap-adt#142: the entry pins an old release with two programs, and npx cannot choose.
	{name: "pinned-with-two-programs", want: "version-old", build: func(c *clinic, name string) {
		c.publish(npmPackage{"erp-core", "6.3.0", "serve()", `,"bin":{"erp-tools":"index.js","erp-tools-v2":"server.js"}`})
		c.publish(npmPackage{"erp-core", "8.6.0", "serve()", `,"bin":{"erp-tools":"index.js"}`})
		c.failedIn(inClaude, name, entry{Command: "npx", Args: []string{"-y", "erp-core@6.3.0"}})
	}},
}

// timedOutInClaude writes Claude's log of a server that printed this and never answered the greeting.
func (c *clinic) timedOutInClaude(name string, stderr ...string) {
	lines := append([]string{claudeStarts, claudeConnects, `[info] Message from client: {"method":"initialize",` +
		`"params":{"protocolVersion":"2025-11-25","capabilities":{}},"jsonrpc":"2.0","id":0}`}, stderr...)
	c.logged(inClaude, name, append(lines, `[info] Message from client: {"jsonrpc":"2.0","method":`+
		`"notifications/cancelled","params":{"requestId":0,"reason":"McpError: MCP error -32001: Request timed out"}}`)...)
}

// inFrontOf returns a site that passes requests on to another, but has its own answer under one path.
func (c *clinic) inFrontOf(behind, path string, status int, body string) string {
	rest := proxyTo(c, behind)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, path) {
			rest.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	c.t.Cleanup(site.Close)
	return site.URL
}
