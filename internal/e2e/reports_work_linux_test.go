package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
)

func TestReportsOnToolsForWorkAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, workReports)
}

// workReports are about servers for design, browsers, trackers, clouds and code.
var workReports = []reported{
	// ahujasid/ableton-mcp#42: Smithery runs the server on its own computers, which cannot reach the user's app.
	{name: "hosted-far-away", want: "runs-elsewhere", build: func(c *clinic, name string) {
		const answer = `{"content":[{"type":"text","text":"Error getting session info: Could not connect to Studio. ` +
			`Make sure the Remote Script is running."}],"isError":false}`
		c.npx("@smithery/cli", `console.error("[Runner] Connecting to server: @ann/studio-mcp")
			console.error("[Runner] Streamable HTTP connection initiated")
			serve(m => m.method === "tools/call" && `+answer+`)`)
		args := strings.Fields("-y @smithery/cli@latest run @ann/studio-mcp --key 5f0c1d2e-1111-4222-8333-944445555666")
		c.put(inClaude, name, entry{Command: "npx", Args: args})
		c.calledThrice(name, "", `"result":`+answer)
	}},
	// neka-nat/freecad-mcp#2: a Windows path has single backslashes.
	{name: "single-backslashes", want: "config-invalid", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Claude, `{ "mcpServers": { "`+name+`": { "command": "uv", "args": [ "--directory", `+
			`"C:\Users\home\AppData\Roaming\Drafter\Mod\DrafterMCP", "run", "drafter-mcp" ] } } }`)
	}},
	// ChromeDevTools/chrome-devtools-mcp#264: the input that VS Code asked for was left empty.
	{name: "empty-address-input", want: "value-wrong ${input:browser_url}", alone: true, build: func(c *clinic, name string) {
		const says = "Options:\n  -u, --browserUrl  Connect to a running Chrome instance using port forwarding.  [string]\n" +
			"      --headless    Whether to run in headless (no UI) mode.  [boolean] [default: false]\n" +
			"      --help        Show help  [boolean]\n\nExamples:\n" +
			"  npx inspector-mcp@latest --help  Print CLI options\n\nInvalid URL"
		e := c.npx(name, fmt.Sprintf(`const at = process.argv.indexOf("--browserUrl")
			if (at < 0 || URL.canParse(process.argv[at + 1])) serve(); else { console.error(%q); process.exit(1) }`, says))
		e.Args = append(e.Args, "--browserUrl", "${input:browser_url}")
		file, _ := c.fileOf(inVSCode)
		testbed.WriteFile(c.t, file, `{"inputs": [{"id": "browser_url", "type": "promptString"}]}`)
		c.put(inVSCode, name, e)
		c.exitedInVSCode(name, says)
	}},
	// awslabs/mcp#1304: a package of npm's is given to uvx.
	{name: "npm-package-in-uvx", want: "package-not-found with npx or with uvx", build: func(c *clinic, name string) {
		c.addUV()
		c.put(inCline, name, entry{Command: "uvx", Args: c.throughBridge().Args[1:]})
	}},
	// just-every/code#302: the server's name is the command, and npx is the first argument.
	{name: "name-as-command", want: "command-misplaced npx", alone: true, build: func(c *clinic, name string) {
		c.npx("lookup-mcp", "serve()")
		c.putInCodex(name, `command = "lookup"`+"\n"+`args = ["npx", "-y", "lookup-mcp", "--api-key", "lk-fd070500-4711"]`)
	}},
	// NuGet/Home#14478: the server cannot find the .NET SDK.
	{name: "sdk-not-located", want: "runtime-version MSBuild", build: func(c *clinic, name string) {
		const says = "Unhandled exception. \nSystem.InvalidOperationException: No instances of MSBuild could be detected.\n" +
			"Try calling RegisterInstance or RegisterMSBuildPath to manually register one.\n" +
			"   at Microsoft.Build.Locator.MSBuildLocator.RegisterDefaults()\n" +
			"   at Feed.Mcp.Server.Program.Main(String[] args) in /_/src/Feed.Mcp.Server/Program.cs:line 21\n" +
			"   at Feed.Mcp.Server.Program.<Main>(String[] args)"
		dnx := c.program(".dotnet/dnx", c.withServe(fmt.Sprintf(
			`if (process.env.DOTNET_ROOT) serve(); else { console.error(%q); process.exit(134) }`, says)))
		c.failedIn(inVSCode, name, entry{Command: dnx, Args: []string{"Feed.Mcp.Server", "--prerelease", "--yes"}})
	}},
	// obot-platform/obot#6364: the image's own program is given again as an argument.
	{name: "program-said-twice", want: "part-refused /bin/infra-mcp-server", alone: true, build: func(c *clinic, name string) {
		const says = `Error: unknown command "/bin/infra-mcp-server" for "infra-mcp-server"` +
			"\nRun 'infra-mcp-server --help' for usage.\n" + `unknown command "/bin/infra-mcp-server" for "infra-mcp-server"`
		docker := c.docker("docker", fmt.Sprintf(
			`if (process.argv.includes("/bin/infra-mcp-server")) { console.error(%q); process.exit(1) } else serve()`, says))
		args := strings.Fields("run -i --rm example/infra-mcp-server /bin/infra-mcp-server stdio")
		c.failedIn(inClaude, name, entry{Command: docker, Args: args})
	}},

	// getsentry/XcodeBuildMCP#208: version 2 serves only with the subcommand mcp.
	{name: "subcommand-now-needed", want: "update-broke-it", alone: true, build: func(c *clinic, name string) {
		const usage = "Usage: builder <command> [options]\n\nCommands:\n  builder mcp        Start the MCP server (for use " +
			"with MCP clients)\n  builder tools      List available tools\n  builder simulator  iOS Simulator Development\n\n" +
			"Options:\n  -h, --help     Show help  [boolean]\n  -v, --version  Show version number  [boolean]"
		c.publish(npmPackage{name: name, version: "1.15.1", code: "serve()"})
		c.publish(npmPackage{name: name, version: "2.0.0", code: fmt.Sprintf(
			`if (process.argv[2] === "mcp") serve(); else console.log(%q)`, usage)})
		c.putInCodex(name, fmt.Sprintf("command = \"npx\"\nargs = [\"-y\", \"%s@latest\"]", name))
	}},
	// getsentry/XcodeBuildMCP#210: the entry is in ~/.claude/mcp.json.
	{name: "unread-mcp-json", want: "config-wrong-file", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path(".claude.json"), `{"numStartups": 3}`)
		writeEntries(c.t, c.Path(".claude", "mcp.json"), map[string]entry{name: c.script(name, "serve()", "mcp")})
	}},
	// punkpeye/mcp-remote#30: a new release of the bridge fails at the end of each sign-in.
	{name: "bridge-release-broken", want: "oauth-unfinished", alone: true, build: func(c *clinic, name string) {
		site := servedWithSignIn(c, "/register", http.StatusCreated)
		asks := " [48853] \nPlease authorize this client by visiting:\n" + site + "/authorize?response_type=code\n\n" +
			"[48853] Browser opened automatically.\n[48853] Authentication required. Waiting for authorization..."
		const fails = " [48853] Auth code received, resolving promise\n[48853] Completing authorization...\n" +
			"[48853] Authorization error: Error: Token exchange failed: HTTP 401\n" +
			"    at exchangeAuthorization (auth.js:173:15)\n" +
			"[48853] Fatal error: Error: Token exchange failed: HTTP 401"
		// Without someone at the browser, it only waits.
		e := c.npx("mcp-remote", "serve()", fmt.Sprintf(`console.error(%q); process.stdin.resume()`, asks))
		c.put(inClaude, name, entry{Command: "npx", Args: []string{e.Args[1], site + "/mcp"}})
		c.logged(inClaude, name, claudeStarts, asks, fails, claudeLoses)
	}},
	// webfansplz/vite-plugin-vue-mcp#34: Codex is given an address of the old transport.
	{name: "sse-address-in-codex", want: "transport-wrong", alone: true, build: func(c *clinic, name string) {
		c.putInCodex(name, fmt.Sprintf("url = %q", servedAt(c.t, "/__mcp/sse", true)))
	}},
	// sooperset/mcp-atlassian#288: the same, with variables.
	{name: "no-tools-by-variable", want: "no-tools", build: func(c *clinic, name string) {
		e := c.uvx(name, needsPersonalToken)
		e.Env = map[string]string{
			"TRACKER_URL": "https://" + listeningAddress(c), "TRACKER_USERNAME": "ann", "TRACKER_API_TOKEN": firstToken,
		}
		c.put(inClaude, name, e)
		c.logged(inClaude, name, claudeStarts, `[info] Message from server: {"jsonrpc":"2.0","id":1,"result":{"tools":[]}}`)
	}},
	// cursor/cursor#3314: the address is that of the server's dashboard.
	{name: "dashboard-address", want: "not-a-server", build: func(c *clinic, name string) {
		const page = "<!doctype html>\n<html lang=en>\n<title>404 Not Found</title>\n<h1>Not Found</h1>\n" +
			"<p>The requested URL was not found on the server.</p>"
		c.put(inCursor, name, entry{URL: answersAlways(c, http.StatusNotFound, "text/html", page)})
		c.logged(inCursor, name, "[error] Error connecting to SSE server after fallback: SSE error: Non-200 status code (404)")
	}},
	// grafana/mcp-grafana#296: each tool's output has an empty type.
	{name: "output-type-empty", want: "schema-rejected", alone: true, build: func(c *clinic, name string) {
		docker := c.docker("docker", listing(`{name: "list_boards", inputSchema: {type: "object"}, outputSchema: {type: ""}}`))
		c.put(inClaude, name, entry{Command: docker, Args: strings.Fields("run --rm -i example/boards -t stdio")})
	}},
	// awslabs/mcp#1090: the instructions give uvx Python's option -m.
	{name: "python-option-for-uvx", want: "part-refused -m", build: func(c *clinic, name string) {
		c.uvx(name, "")
		c.put(inCline, name, entry{
			Command: "uvx", Args: []string{"-m", name + "@latest", "--debug", "--log-file", "./logs/a.log"},
		})
	}},

	// grab/cursor-talk-to-figma-mcp#96: the SDK cannot use the new major version of its validator, so every call fails.
	{name: "validator-mismatch", want: "library-mismatch", build: func(c *clinic, name string) {
		const fails = "keyValidator._parse is not a function"
		c.publish(npmPackage{name: "shapes", version: "3.25.0", code: "exports._parse = () => {}"})
		c.publish(npmPackage{name: "shapes", version: "4.0.0"})
		c.publish(npmPackage{name: name, version: "1.0.0", manifest: `,"dependencies":{"shapes":"latest"}`, code: `
			const write = process.stdout.write.bind(process.stdout), error = {code: -32603, message: "` + fails + `"}
			process.stdout.write = line => {
				const {id, result} = JSON.parse(line), broken = result?.content && !require("shapes")._parse
				return write(broken ? JSON.stringify({jsonrpc: "2.0", id, error}) + "\n" : line)
			}
			serve()`})
		c.put(inClaudeCode, name, entry{Command: "npx", Args: []string{"-y", name + "@latest"}})
		c.logged(inClaudeCode, name, "Successfully connected (transport: stdio) in 912ms", "Calling MCP tool: find",
			"Tool 'find' failed after 0s: MCP error -32603: "+fails)
	}},
	// github/github-mcp-server#830: the sign-in service has no registration, and answers 404 to one.
	{name: "registration-not-found", want: "oauth-app-needed", build: func(c *clinic, name string) {
		c.putText(inClaudeCode, name, `{"type": "http", "url": "`+servedWithSignIn(c, "", http.StatusNotFound)+
			`/mcp", "headers": {"X-MCP-Readonly": "true"}}`)
		c.logged(inClaudeCode, name, "No client info found",
			"SDK auth error: Error: Dynamic client registration failed: HTTP 404")
	}},
	// idosal/git-mcp#156: the bridge is given a repository's web page.
	{name: "repository-page", want: "not-a-server", alone: true, build: func(c *clinic, name string) {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				http.Error(w, "Cookies must be enabled to use Forge.", http.StatusForbidden)
				return
			}
			_, _ = io.WriteString(w, "<!DOCTYPE html><html><title>ann/drag-kit: A toolkit · Forge</title></html>")
		}))
		c.t.Cleanup(site.Close)
		c.npx("mcp-remote", `const url = process.argv[2], say = (...a) => console.error("[34051]", ...a)
			say("Connecting to remote server:", url); say("Using transport strategy: http-first")
			fetch(url, {method: "POST"}).then(async r => {
				if (r.status !== 403) return serve()
				const error = new Error("Error POSTing to endpoint (HTTP 403): " + await r.text())
				say("Connection error:", error); say("Fatal error:", error); process.exit(1)
			})`)
		c.put(inCline, name, entry{Command: "npx", Args: []string{"mcp-remote", site.URL + "/ann/drag-kit"}})
	}},
	// biegehydra/BifrostMCP#2: the command is only the server's name, and its argument is the address of the working server.
	{name: "made-up-command", want: "address-as-argument", build: func(c *clinic, name string) {
		c.put(inClaude, name, entry{Command: "sharp-find-usages", Args: []string{servedAt(c.t, "/sse", true)}})
		c.logged(inClaude, name, claudeStarts, "[error] spawn sharp-find-usages ENOENT", claudeLoses)
	}},
	// karaage0703/claude-coding-assistant#2: the subcommand mcp manages servers, and mcp-server is one.
	{name: "manager-subcommand", want: "argument-unknown with mcp-server", build: func(c *clinic, name string) {
		const help = "Usage: coder [OPTIONS] [PROMPT]\n\nCommands:\n  exec        Run Coder non-interactively\n" +
			"  mcp         [experimental] Run Coder as an MCP server and manage MCP servers\n" +
			"  mcp-server  [experimental] Run the Coder MCP server (stdio transport)"
		const usage = "[experimental] Run Coder as an MCP server and manage MCP servers\n\n" +
			"Usage: coder mcp [OPTIONS] <COMMAND>\n\n" +
			"Commands:\n  list\n  get\n  add\n  remove\n  login\n  logout\n  help    Print this message"
		coder := c.program("code/old/coder", c.withServe(fmt.Sprintf(`if (process.argv[2] === "mcp-server") serve()
			else if (process.argv[2] === "--help") console.log(%q); else { console.error(%q); process.exit(2) }`, help, usage)))
		c.failedIn(inClaudeCode, name, entry{Command: coder, Args: []string{"mcp"}})
	}},
	// x0x0b/codex-launcher#96: the path is that of the editor's previous version.
	{name: "ide-was-updated", want: "path-moved Editor 2025.3", alone: true, build: func(c *clinic, name string) {
		c.program("Apps/Editor 2025.3/jbr/bin/java", c.withServe("serve()"))
		testbed.WriteFile(c.t, c.Path("Apps/Editor 2025.3/lib/frontend.jar"), "")
		old := c.Path("Apps", "Editor 2025.2.1")
		c.putInCodex(name, fmt.Sprintf("command = %q\nargs = [\"-classpath\", %q, \"editor.McpStdioRunnerKt\"]",
			old+"/jbr/bin/java", old+"/lib/frontend.jar"))
	}},
	// drumnation/unsplash-smart-mcp-server#2: the script's path is relative.
	{name: "relative-to-tsx", want: "path-relative", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("code", name, "src", "server.ts"), c.withServe("serve()"))
		c.npx("tsx", `const file = require("path").resolve(process.argv[2])
			if (require("fs").existsSync(file)) require(file); else import(file)`)
		c.put(inCursor, name, entry{Command: "npx", Args: []string{"tsx", "src/server.ts"}})
		c.logged(inCursor, name, "[info] Starting new stdio process with command: npx tsx src/server.ts",
			"[info] Client closed for command", "[error] Failed to reload client: MCP error -32000: Connection closed")
	}},
	// microsoft/vscode#325618: the same, in a hosted server.
	{name: "hosted-array-without-items", want: "schema-rejected", build: func(c *clinic, name string) {
		server := mcp.NewServer(&mcp.Implementation{Name: "hosted", Version: "1"}, nil)
		server.AddTool(&mcp.Tool{Name: "delete_record", InputSchema: json.RawMessage(bareArray)}, nil)
		site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
		c.t.Cleanup(site.Close)
		c.putText(inVSCode, name, `{"type": "http", "url": "`+site.URL+`/api/mcp"}`)
		c.logged(inVSCode, name, "[info] Starting server "+name, "[info] Connection state: Running", "[info] Discovered 1 tools")
	}},
	// microsoft/azure-devops-mcp#780: npm is set to a company's registry, whose token has expired.
	{name: "registry-wants-sign-in", want: "download-blocked .npmrc", alone: true, build: func(c *clinic, name string) {
		feed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
		}))
		c.t.Cleanup(feed.Close)
		npmrc := strings.Replace(testbed.ReadFile(c.t, c.Path(".npmrc")), c.npm.URL, feed.URL+"/", 1)
		testbed.WriteFile(c.t, c.Path(".npmrc"), npmrc+strings.TrimPrefix(feed.URL, "http:")+"/:_authToken=expired\n")
		e := c.npx(name, "serve()")
		e.Args = append(e.Args, "contoso")
		c.failedIn(inVSCode, name, e)
	}},
}

const bareArray = `{"type": "object", "properties": {"targets": {"type": "array"}}}`

// needsPersonalToken is Python that empties the list of tools unless there is a personal token.
const needsPersonalToken = `import builtins, os, sys
if "TRACKER_PERSONAL_TOKEN" not in os.environ and not any(a.startswith("--tracker-personal-token") for a in sys.argv):
    def print(line, **how): builtins.print(line.replace('{"name": "find", "inputSchema": {"type": "object"}}', ""), **how)
`

// failedIn adds an entry to an app, runs it, and logs what it printed as that app would.
func (c *clinic) failedIn(app, name string, e entry) {
	c.put(app, name, e)
	cmd := c.Command("env", append([]string{e.Command}, e.Args...)...) // env looks on the clinic's PATH
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if cmd.Run() == nil {
		c.t.Fatalf("%s ended well: %s", name, &stderr)
	}
	switch said := strings.TrimSpace(stderr.String()); app {
	case inVSCode:
		c.exitedInVSCode(name, said)
	case inClaudeCode:
		c.logged(app, name, "Server stderr: "+said, "Connection failed: MCP error -32000: Connection closed")
	default:
		c.logged(app, name, claudeStarts, " "+said, claudeLoses)
	}
}

// servedWithSignIn returns a site that asks for a sign-in. It names a path for registration, if given one.
func servedWithSignIn(c *clinic, registration string, registered int) string {
	site := httptest.NewUnstartedServer(nil)
	base, more := "http://"+site.Listener.Addr().String(), ""
	if registration != "" {
		more = fmt.Sprintf(`, "registration_endpoint": %q`, base+registration)
	}
	site.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case strings.HasPrefix(r.URL.Path, "/.well-known/oauth-protected-resource"):
			_, _ = fmt.Fprintf(w, `{"resource": "%s/mcp", "authorization_servers": [%[1]q]}`, base)
		case r.URL.Path == "/.well-known/oauth-authorization-server":
			_, _ = fmt.Fprintf(w, `{"issuer": %q, "authorization_endpoint": "%[1]s/authorize", "token_endpoint": "%[1]s/token",
				"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]%s}`, base, more)
		case r.URL.Path == "/register":
			w.WriteHeader(registered)
			_, _ = io.WriteString(w, `{"client_id": "one"}`)
		default:
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+base+`/.well-known/oauth-protected-resource"`)
			http.Error(w, "bad request: missing required Authorization header", http.StatusUnauthorized)
		}
	})
	site.Start()
	c.t.Cleanup(site.Close)
	return site.URL
}
