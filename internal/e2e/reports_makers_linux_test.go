package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
)

func TestReportsOnMakersToolsAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, makersReports)
}

// makersReports are about servers for browsers, 3D, game engines, code, clouds and homes.
// One from an app that a clinic lacks is put in a similar app.
var makersReports = []reported{
	// ahujasid/blender-mcp#144: a patch release of the SDK refuses an argument that the server gives it.
	{name: "library-patch", want: "library-mismatch", build: func(c *clinic, name string) {
		c.addUV()
		for version, more := range map[string]string{"1.12.2": ", **settings", "1.12.3": ""} {
			code := "class FastMCP:\n    def __init__(self, name" + more + "): pass"
			c.pypi.Publish(testbed.Wheel{Name: "serverkit", Version: version, Code: code})
		}
		c.pypi.Publish(testbed.Wheel{
			Name: name, Version: "1.2", Metadata: []string{"Requires-Dist: serverkit>=1.3.0"},
			Code: "from serverkit import FastMCP\nmcp = FastMCP('Modeller', description='Modeller by MCP')" + pythonMain,
		})
		c.failedIn(inClaude, name, entry{Command: "uvx", Args: []string{name}})
	}},
	// Coding-Solo/godot-mcp#8: the engine is not in its usual place, and no variable says where it is.
	{name: "engine-not-located", want: "helper-missing", build: func(c *clinic, name string) {
		const says = "Failed to get Engine version: spawn /opt/Engine/engine ENOENT\nPossible solutions:\n" +
			"- Ensure Engine is installed correctly\n- Check if the ENGINE_PATH environment variable is set correctly"
		c.program("Code/Engine_v4.4-stable", "#!/bin/sh\necho 4.4")
		c.put(inClaude, name, c.script(name, callsFailIf("!process.env.ENGINE_PATH", says)))
		c.calledThrice(name, "", resultOf(says, true))
	}},
	// jmrplens/gitlab-mcp-server#60: the image serves by HTTP unless it is given --http=false.
	{name: "image-serves-http", want: "http-mode --http=false", alone: true, build: func(c *clinic, name string) {
		says := `{"level":"INFO","msg":"starting MCP server in HTTP mode","addr":"0.0.0.0:` + portOfNothing() + `"}`
		c.docker("docker", `if (process.argv.includes("--http=false")) serve(); else { `+listensInAContainer(says)+` }`)
		c.put(inVSCode, name, entry{Command: "docker", Args: strings.Fields("run -i --rm example/forge-mcp-server")})
		const waits = "[info] Waiting for server to respond to `initialize` request..."
		c.logged(inVSCode, name, "[info] Starting server "+name, "[info] Connection state: Running",
			"[warning] [server stderr] "+says, waits, waits, waits)
	}},
	// docker/mcp-gateway#250: after an update, Docker's init program cannot run in the servers' containers.
	{name: "gateway-init-broken", want: "system-library GLIBC", alone: true, build: func(c *clinic, name string) {
		const says = "- Those servers are enabled: lookup, browser\n- Listing MCP tools...\n" +
			"- lookup: exec /sbin/docker-init: no such file or directory\n" +
			"- browser: /sbin/docker-init: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.38' not found " +
			"(required by /sbin/docker-init)\n" +
			"  > Can't start lookup: failed to connect: calling \"initialize\": EOF\n" +
			"  > Can't start browser: failed to connect: calling \"initialize\": EOF\n> 0 tools listed in 612ms"
		c.docker("docker", fmt.Sprintf("console.error(%q); ", says)+
			listing(`{name: "mcp-add", inputSchema: {type: "object"}}`))
		c.put(inClaude, name, entry{Command: "docker", Args: strings.Fields("mcp gateway run")})
		c.logged(inClaude, name, claudeStarts, claudeConnects, says)
	}},
	// docker/mcp-gateway#312: Docker Desktop is paused, so calls fail and then the gateway panics.
	{name: "docker-paused", want: "docker-not-running", alone: true, build: func(c *clinic, name string) {
		c.docker("docker", "")
		c.program("docker/docker", "#!/bin/sh\necho 'Error response from daemon: Docker Desktop is manually paused. "+
			"Unpause it through the Whale menu or Dashboard.' >&2\nexit 1")
		c.put(inClaude, name, entry{Command: "docker", Args: strings.Fields("mcp gateway run")})
		c.logged(inClaude, name, claudeStarts, claudeConnects,
			`[info] Message from server: {"jsonrpc":"2.0","id":4,`+resultOf("Docker is not running", true)+`}`,
			"panic: runtime error: invalid memory address or nil pointer dereference", claudeLoses)
	}},
	// CursorTouch/Android-MCP#18: the server ends at once unless a phone is attached.
	{name: "no-phone", want: "device-absent", build: func(c *clinic, name string) {
		c.failedIn(inClaude, name, c.uvx(name, "import os\nif not os.path.exists(os.path.expanduser('~/phone')):\n"+
			`    raise RuntimeError("Unexpected error connecting to device None: Can't find any android device/emulator")`))
	}},
	// MxIris-Reverse-Engineering/ida-mcp-server#6: the other app has no plugin to answer the server.
	{name: "plugin-not-installed", want: "companion-app-closed", build: func(c *clinic, name string) {
		const warns = "WARNING:mcp_server_dis.server:Failed to connect to Dis Pro: [Errno 111] Connection refused. " +
			"Attempt 1/5\nWARNING:mcp_server_dis.server:Initial connection to Dis Pro plugin failed, will retry on request"
		const says = "Error: Cannot connect to Dis Pro plugin. Please ensure the plugin is running."
		c.put(inClaude, name, c.python(name,
			fmt.Sprintf("import sys\nprint(%q, file=sys.stderr)", warns)+pythonCallsFailIf("True", says, false)))
		c.calledThrice(name, warns, resultOf(says, false))
	}},
	// agentscope-ai/QwenPaw#146: the server passes all on to a plugin that has to be started from a menu.
	{name: "plugin-not-started", want: "companion-app-closed", build: func(c *clinic, name string) {
		const says = "Failed to connect to Dis Pro! Did you run Edit -> Plugins -> MCP (Ctrl+Alt+M) to start the server?\n" +
			"Traceback (most recent call last):\n  File \"server.py\", line 50, in dispatch_proxy\n" +
			"ConnectionRefusedError: [Errno 111] Connection refused"
		c.put(inCline, name, c.script(name, refuses("tools/list", -32000, says), "--dis-rpc", "http://"+closedAddress()))
	}},
	// sapientpants/sonarqube-mcp-server#4: the variables are set for the system, and are not in the entry.
	{name: "variables-not-passed", want: "variable-withheld LINTCUBE_", alone: true, build: func(c *clinic, name string) {
		const says = "Internal error: Configuration error: LintCube client not initialized"
		c.Desktop = append(c.Desktop, "SHELL=/bin/sh")
		testbed.WriteFile(c.t, c.Path(".profile"),
			"export LINTCUBE_URL="+answersAlways(c, http.StatusOK, "text/html", "")+"\nexport LINTCUBE_TOKEN=squ_4711\n")
		server := c.program("code/lintcube-mcp-server", c.withServe(
			"if (process.env.LINTCUBE_TOKEN) serve(); else { "+refuses("tools/call", -32603, says)+" }"))
		c.put(inCursor, name, entry{Command: server, Args: []string{"--mcp"}})
		c.calledInCursor(name, "MCP error -32603: "+says)
	}},
	// PortSwigger/mcp-proxy#2: the bridge is given /sse, and the app serves at its root.
	{name: "bridge-path-moved", want: "address-wrong", build: func(c *clinic, name string) {
		java := c.program("Suite/jre/bin/java", c.withServe(`const url = process.argv.at(-1)
			console.error("[main] INFO Main - Starting Suite MCP proxy with SSE URL: " + url)
			fetch(url).then(r => {
				if (r.ok) return r.body.cancel().then(() => serve())
				const why = "Server does not support tools (required for ToolsList)"
				console.error("[main] ERROR SseClient - Failed to connect to SSE server at " + url +
					": Expected status code 200 but was 404\n[main] ERROR Main - Failed to start proxy: " + why +
					"\njava.lang.IllegalStateException: " + why + "\n\tat net.suite.MainKt.withClient(Main.kt:143)")
				process.exit(1)
			})`))
		testbed.WriteFile(c.t, c.Path("Suite/mcp-proxy-all.jar"), "PK")
		address := strings.TrimSuffix(servedAt(c.t, "/{$}", true), "{$}") + "sse"
		c.failedIn(inClaude, name, entry{
			Command: java, Args: []string{"-jar", c.Path("Suite/mcp-proxy-all.jar"), "--sse-url", address},
		})
	}},
	// PortSwigger/mcp-server#10: the jar is that of the app's extension, and not that of the bridge.
	{name: "wrong-jar", want: "started-wrongly wrong file", build: func(c *clinic, name string) {
		const says = "Error: Could not find or load main class net.suite.mcp.ExtensionBase\n" +
			"Caused by: java.lang.NoClassDefFoundError: suite/api/SuiteExtension"
		java := c.program("Suite2/jre/bin/java", c.withServe(exitsIf(`!process.argv[3]?.includes("proxy")`, says)))
		jar := c.Path("Suite2/bapps/suite-mcp-all.jar")
		testbed.WriteFile(c.t, jar, "PK")
		c.failedIn(inClaude, name, entry{Command: java, Args: []string{"-jar", jar, "--sse-url", servedAt(c.t, "/", true)}})
	}},
	// tempoxyz/mpp#454: the hosted server's own token for another service is refused.
	{name: "hosts-own-token", want: "login-needed", build: func(c *clinic, name string) {
		const says = "Error: GitHub API error: 401"
		server := mcp.NewServer(&mcp.Implementation{Name: "hosted", Version: "1"}, nil)
		server.AddTool(&mcp.Tool{Name: "find", InputSchema: map[string]string{"type": "object"}},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: says}}}, nil
			})
		site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
		c.t.Cleanup(site.Close)
		c.putText(inClaudeCode, name, `{"type": "http", "url": "`+site.URL+`/api/mcp"}`)
		c.calledInClaudeCode(name, says)
	}},
	// bonninr/freecad_mcp#2: the system's Python lacks the SDK.
	{name: "python-lacks-library", want: "python-module-missing", build: func(c *clinic, name string) {
		c.put(inCline, name, c.python(name, "from mcp.server.fastmcp import FastMCP"))
	}},
	// bonninr/freecad_mcp#12: another app's add-on has the same port, and answers in its place.
	{name: "port-of-another-app", want: "versions-differ another app", build: func(c *clinic, name string) {
		const says = `{"status": "error", "message": "Unknown command type: send_command"}`
		other := strings.TrimPrefix(answersAlways(c, http.StatusOK, "application/json", says), "http://127.0.0.1:")
		c.put(inClaude, name, c.python(name, "DRAFTER_HOST = 'localhost'\nDRAFTER_PORT = "+other+
			pythonCallsFailIf("DRAFTER_PORT == "+other, says, false)))
		c.calledThrice(name, "", resultOf(says, false))
	}},
	// itcook/graphiti-mcp-pro#8: the entry says transport where Claude Code needs type.
	{name: "transport-for-type", want: "entry-invalid", alone: true, build: func(c *clinic, name string) {
		c.putText(inClaudeCode, name, `{"transport": "http", "url": "`+servedAt(c.t, "/mcp", false)+`"}`)
	}},
	// openai/codex#29396: a table with only a timeout makes Codex refuse its whole file.
	{name: "timeout-only-table", want: "entry-empty", alone: true, build: func(c *clinic, name string) {
		c.putInCodex(name, "startup_timeout_sec = 60")
	}},
	// ravitemer/mcp-hub#20: Node is given the TypeScript source, and not what was built from it.
	{name: "source-for-build", want: "started-wrongly", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("parrot/package.json"), `{"main": "build/index.js", "scripts": {"build": "tsc"}}`)
		testbed.WriteFile(c.t, c.Path("parrot/build/index.js"), c.withServe("serve()"))
		testbed.WriteFile(c.t, c.Path("parrot/src/tools.ts"), "export const tools: string[] = []")
		testbed.WriteFile(c.t, c.Path("parrot/src/index.ts"),
			"import { tools } from './tools.js'\nconst all: string[] = tools")
		c.put(inCline, name, entry{Command: "node", Args: []string{c.Path("parrot/src/index.ts")}})
	}},
	// digitalocean-labs/mcp-digitalocean#252: Claude Desktop's file takes no addresses.
	{name: "address-in-desktop", want: "url-in-desktop-config", alone: true, build: func(c *clinic, name string) {
		c.put(inClaude, name, entry{
			URL: servedAt(c.t, "/mcp", false), Headers: map[string]string{"Authorization": "Bearer dop_v1_4711"},
		})
	}},
	// dagger/container-use#146: the system has an older program of the same name, earlier on the PATH.
	{name: "namesake-program", want: "program-shadowed", alone: true, build: func(c *clinic, name string) {
		c.program("system/cu", "#!/bin/sh\necho \"cu: $1: System not found\" >&2\nexit 1")
		c.program(".local/bin/cu", c.withServe("serve()"))
		c.Desktop = append(c.Desktop, "PATH="+c.Path("system")+":"+c.Path(".local/bin")+":"+os.Getenv("PATH"))
		c.put(inClaudeCode, name, entry{Command: "cu", Args: []string{"stdio"}})
		c.exitedInClaudeCode(name, "cu: stdio: System not found")
	}},
	// grafana/mcp-grafana#28: uvx is another project's program of that name.
	{name: "namesake-uvx", want: "fresh-install-works", alone: true, build: func(c *clinic, name string) {
		c.program(".local/bin/uvx", "#!/bin/sh\n[ \"$1\" = --version ] && exec echo uvenv 3.6.0\n"+
			`printf "error: unrecognized subcommand '$1'\n\nUsage: uvenv [OPTIONS] <COMMAND>\n\n`+
			`For more information, try '--help'.\n" >&2; exit 2`)
		c.Desktop = append(c.Desktop, "PATH="+c.Path(".local/bin")+":"+os.Getenv("PATH"))
		c.put(inCline, name, c.onPyPI(name))
	}},
	// joenorton/comfyui-mcp-server#2: the address is that of a WebSocket.
	{name: "websocket-address", want: "not-a-server", build: func(c *clinic, name string) {
		c.put(inCursor, name, entry{URL: answersAlways(c, http.StatusUpgradeRequired, "text/plain",
			"Failed to open a WebSocket connection: invalid Connection header: keep-alive.\n\n"+
				"You cannot access a WebSocket server directly with a browser. You need a WebSocket client.") + "/"})
		c.logged(inCursor, name, "[error] Client error for command SSE error: Non-200 status code (426)")
	}},
	// JetBrains/mcp-server-plugin#4: localhost means ::1 to the proxy, and the IDE listens at 127.0.0.1.
	{name: "localhost-is-six", want: "localhost-ipv6", build: func(c *clinic, name string) {
		port := strings.TrimPrefix(answersAlways(c, http.StatusOK, "application/json", "[]"), "http://127.0.0.1:")
		says := "Error during testListTools for endpoint http://localhost:" + port + "/api: TypeError: fetch failed\n" +
			"  [cause]: Error: connect ECONNREFUSED ::1:" + port
		e := c.npx(name, fmt.Sprintf(`if (process.env.HOST === "127.0.0.1") serve(); else { console.error(%q); %s }`,
			says, refuses("tools/list", -32603, "No working IDE endpoint available.")))
		c.put(inClaude, name, e.with("LOG_ENABLED", "true"))
		c.logged(inClaude, name, claudeStarts, claudeConnects, says)
	}},
	// JetBrains/mcp-jetbrains#28: the IDE was opened after Claude, which had by then asked for the tools.
	{name: "ide-opened-later", want: "tool-list-failed-in-app", build: func(c *clinic, name string) {
		c.put(inClaude, name, c.npx(name, "serve()"))
		c.logged(inClaude, name, claudeStarts, claudeConnects,
			`[info] Message from client: {"method":"tools/list","params":{},"jsonrpc":"2.0","id":1}`,
			`[info] Message from server: {"jsonrpc":"2.0","id":1,`+
				`"error":{"code":-32603,"message":"No working IDE endpoint available."}}`,
			`[info] Message from server: {"method":"notifications/tools/list_changed","jsonrpc":"2.0"}`)
	}},
	// laravel/mcp#220, laravel/boost#826: a library moved a class, so the server dies at its first call.
	{name: "dies-at-first-call", want: "stdout-noise", build: func(c *clinic, name string) {
		const says = "\nIn CallToolWithExecutor.php line 24:\n\n  Could not check compatibility between " +
			`Boost\CallToolWithExecutor::handle() and Mcp\Method::handle(), because class ` +
			`Mcp\Server\Transport\JsonRpcRequest is not available`
		php := c.program("code/php", c.withServe(fmt.Sprintf(
			`serve(m => { if (m.method === "tools/call") { console.log(%q); process.exit(255) } })`, says)))
		testbed.WriteFile(c.t, c.Path("shop/artisan"), "<?php")
		c.put(inCursor, name, entry{Command: php, Args: []string{c.Path("shop/artisan"), "boost:mcp"}})
		c.logged(inCursor, name, "[info] Successfully connected to stdio server",
			"[error] Client error: Unexpected end of JSON input",
			`[error] Client error: Unexpected token 'I', "In CallToo"... is not valid JSON`)
	}},
	// laravel/boost#402: the server refuses a protocol version that is newer than those it knows.
	{name: "newer-protocol", want: "protocol-version", build: func(c *clinic, name string) {
		c.put(inVSCode, name, c.script(name, `const write = process.stdout.write.bind(process.stdout)
			const error = {code: -32602, message: "Unsupported protocol version"}; let asked
			process.stdout.write = line => {
				const {id, result} = JSON.parse(line)
				if (!result?.protocolVersion) return write(line)
				write(JSON.stringify(asked > "2025-06-18" ? {jsonrpc: "2.0", id, error} :
					{jsonrpc: "2.0", id, result: {...result, protocolVersion: asked}}) + "\n")
			}
			serve(m => { asked = m.params?.protocolVersion })`))
		c.logged(inVSCode, name, "[info] Starting server "+name, "[info] Connection state: Running",
			"[error] Error: MPC -32602: Unsupported protocol version")
	}},
	// matlab/matlab-mcp-server#108: an option of the entry is at odds with a mode that is set outside it.
	{name: "options-at-odds", want: "part-refused", alone: true, build: func(c *clinic, name string) {
		const says = `Error with supplied arguments: option "lab-root" is not compatible ` +
			`with LAB session mode set to "existing".`
		server := c.program(".lab/bin/lab-mcp-server", c.withServe(
			exitsIf(`process.argv.some(a => a.startsWith("--lab-root"))`, says)))
		c.program("LAB/R2026a/bin/lab", "#!/bin/sh")
		c.failedIn(inClaudeCode, name, entry{
			Command: server, Args: []string{"--lab-root=" + c.Path("LAB/R2026a"), "--initialize-lab-on-startup=true"},
		})
	}},
	// google-gemini/gemini-cli#13840: the token is set under another name than the header's.
	{name: "token-under-other-name", want: "reference-unset FORGE_MCP_PAT", alone: true, build: func(c *clinic, name string) {
		served := proxyTo(c, servedAt(c.t, "/mcp/", false))
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Bearer fp_4711" {
				served.ServeHTTP(w, r)
				return
			}
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, "bad request: Authorization header is badly formatted")
		}))
		c.t.Cleanup(site.Close)
		c.Desktop = append(c.Desktop, "FORGE_TOKEN=fp_4711")
		c.putText(inGemini, name, `{"httpUrl": "`+site.URL+`/mcp/", "headers": {"Authorization": "Bearer $FORGE_MCP_PAT"}}`)
	}},
}

// refuses is the code of a server that answers one method with an error.
func refuses(method string, code int, says string) string {
	return fmt.Sprintf(`const write = process.stdout.write.bind(process.stdout); let asked
		process.stdout.write = line => write(asked !== %q ? line :
			JSON.stringify({jsonrpc: "2.0", id: JSON.parse(line).id, error: {code: %d, message: %q}}) + "\n")
		serve(m => { asked = m.method })`, method, code, says)
}

// calledInCursor writes Cursor's log of a start and three calls that failed.
func (c *clinic) calledInCursor(name, says string) {
	calls, fails := "[info] Calling tool 'find'", "[error] Error calling tool 'find': "+says
	c.logged(inCursor, name, "[info] Successfully connected to stdio server", calls, fails, calls, fails, calls, fails)
}

func portOfNothing() string {
	_, port, _ := net.SplitHostPort(closedAddress())
	return port
}
