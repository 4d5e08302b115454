package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
)

// These faults come from public reports that were taken in the order of a search, whatever their cause.

func TestSampledFaultsAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, sampledFaults)
}

func TestSampledFaultsOfABareComputerAreNamed(t *testing.T) {
	t.Parallel()
	testbed.OnBareComputer(t, testbed.Program, func() { checkReports(t, sampledBareFaults) })
}

const claudeCannotSpawn = "Failed to spawn process: No such file or directory"

var sampledFaults = []reported{
	{name: "app-was-moved", want: "runtime-missing", build: func(c *clinic, name string) {
		const inside = "Bridge.app/Contents/MacOS/bridge-server"
		c.program("Downloads/"+inside, c.withServe("serve()"))
		c.put(inClaude, name, entry{Command: c.Path("Applications", inside)})
		c.logged(inClaude, name, claudeStarts, claudeCannotSpawn, claudeLoses)
	}},
	{name: "token-not-set", want: "env-missing FORGE_PERSONAL_ACCESS_TOKEN", build: func(c *clinic, name string) {
		const complaint = "Error: FORGE_PERSONAL_ACCESS_TOKEN not set\nUsage:\n  server stdio [flags]\n\n" +
			"Flags:\n  -h, --help   help for stdio"
		code := fmt.Sprintf(`if (process.env.FORGE_PERSONAL_ACCESS_TOKEN) serve()
			else { console.error(%q); process.exit(1) }`, complaint)
		c.put(inVSCode, name, entry{Command: c.program("code/forge", c.withServe(code)), Args: []string{"stdio"}})
		c.exitedInVSCode(name, complaint)
	}},
	{name: "separator-left-out", want: "folder-wrong", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("source", "Weather", "Weather.csproj"), "<Project/>")
		dotnet := c.program("dotnet/dotnet", c.withServe(`const project = process.argv[4]
			if (require("fs").existsSync(project)) serve()
			else { console.error("The provided file path does not exist: " + project + "."); process.exit(1) }`))
		args := []string{"run", "--project", c.Path("sourceWeather"), "--no-build"}
		c.put(inCline, name, entry{Command: dotnet, Args: args})
	}},
	{name: "address-as-command", want: "entry-invalid belongs under url", alone: true, build: func(c *clinic, name string) {
		c.putInCodex(name, fmt.Sprintf("command = %q", servedAt(c.t, "/mcp", false)))
	}},
	{name: "needs-a-cloud-tool", want: "helper-missing cloudctl", build: func(c *clinic, name string) {
		c.put(inGemini, name, c.npx(name, `if (!require("child_process").spawnSync("cloudctl").error) serve()
			else {
				console.error("ERROR: Unable to start cloudctl mcp server: cloudctl executable not found.")
				process.exit(1)
			}`))
	}},
	{name: "endpoint-elsewhere", want: "endpoint-elsewhere", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path(".codeium", "windsurf", "mcp_config.json"),
			fmt.Sprintf(`{"mcpServers": {%q: {"serverUrl": %q}}}`, name, servedWithAnotherOrigin(c.t)))
	}},
	{name: "input-has-no-type", want: "schema-rejected save", alone: true, build: func(c *clinic, name string) {
		c.putInLMStudio(name, c.script(name, listing(`{name: "save", inputSchema: {url: {_def: {typeName: "ZodString"}}}}`)))
	}},
	{name: "tilde-in-argument", want: "shell-syntax ~/code", alone: true, build: func(c *clinic, name string) {
		c.script(name, "serve()")
		c.putInLMStudio(name, entry{Command: "node", Args: []string{"~/code/" + name + ".js"}})
	}},
	{name: "library-not-installed", want: "python-module-missing lacks mcp", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("code", name, "pyproject.toml"), projectNeeding("mcp"))
		c.put(inClaude, name, c.python(name, "import mcp"))
	}},
	{name: "registration-refused", want: "oauth-client-refused", build: func(c *clinic, name string) {
		const refusal = "Dynamic client registration failed: HTTP 401"
		c.put(inCursor, name, entry{URL: servedWithSignIn(c, "/register", http.StatusUnauthorized) + "/mcp"})
		c.logged(inCursor, name, "[info] Creating streamableHttp transport", "[info] Connecting to streamableHttp server",
			"[error] Client error for command "+refusal, "[info] Client closed for command",
			"[error] Error connecting to streamableHttp server, falling back to SSE: "+refusal)
	}},
	{name: "in-dot-claude-mcp", want: "config-wrong-file", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path(".claude.json"), `{"numStartups": 3}`)
		writeEntries(c.t, c.Path(".claude", "mcp.json"), map[string]entry{name: c.script(name, "serve()")})
	}},
	{name: "in-claude-settings", want: "config-wrong-file", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path(".claude.json"), `{"numStartups": 3}`)
		writeEntries(c.t, c.Path(".claude", "settings.json"), map[string]entry{name: c.script(name, "serve()")})
	}},
	{name: "stray-at-sign", want: "package-name-malformed", alone: true, build: func(c *clinic, name string) {
		c.npx(name, "serve()")
		c.putInCodex(name, fmt.Sprintf("command = \"npx\"\nargs = [\"@%s@latest\"]", name))
	}},
	{name: "package-is-gone", want: "package-not-found", build: func(c *clinic, name string) {
		c.put(inClaudeCode, name, entry{Command: "npx", Args: []string{name}})
	}},
	{name: "space-in-header", want: "win-space-in-path", build: func(c *clinic, name string) {
		c.put(inClaude, name, c.throughBridge("--header", "Authorization: Bearer "+strings.Repeat("ab", 8)))
		c.logged(inClaude, name, claudeStarts, `'C:\Program' is not recognized as an internal or external command,`,
			"operable program or batch file.", claudeLoses)
	}},
	{name: "output-has-no-type", want: "schema-rejected task", build: func(c *clinic, name string) {
		const tool = `{name: "task", inputSchema: {type: "object"}, outputSchema: {anyOf: [{type: "object"}]}}`
		c.put(inClaude, name, c.script(name, listing(tool), "mcp", "serve"))
	}},
	{name: "uvx-in-local-bin", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.unpackRuntime("uv", c.Path(".local", "bin"))
		c.pypi.Publish(testbed.Wheel{Name: name, Version: "1.0", Code: pythonMain})
		c.put(inClaude, name, entry{Command: "uvx", Args: []string{name}})
		c.logged(inClaude, name, claudeStarts, "[error] spawn uvx ENOENT", claudeLoses)
	}},
	{name: "uv-in-local-bin", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.unpackRuntime("uv", c.Path(".local", "bin"))
		c.pypi.Publish(testbed.Wheel{Name: name, Version: "1.0", Code: pythonMain})
		testbed.WriteFile(c.t, c.Path("project", "pyproject.toml"), projectNeeding(name))
		c.put(inClaude, name, entry{Command: "uv", Args: []string{"--directory", c.Path("project"), "run", name}})
		c.logged(inClaude, name, claudeStarts, "[error] spawn uv ENOENT", claudeLoses)
	}},
	{name: "docker-under-wsl", want: "wsl-docker", alone: true, build: func(c *clinic, name string) {
		c.docker("docker.exe", "serve()")
		docker := c.docker("docker", `console.error("Docker Desktop is not running"); process.exit(1)`)
		c.Desktop = append(c.Desktop, "WSL_DISTRO_NAME=Ubuntu")
		c.put(inClaudeCode, name, entry{Command: docker, Args: []string{"mcp", "gateway", "run"}})
	}},
	{name: "docker-off-the-path", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.docker("docker", "serve()")
		c.put(inClaudeCode, name, entry{Command: "docker", Args: []string{"mcp", "gateway", "run"}})
		c.logged(inClaudeCode, name, "Starting connection with timeout of 30000ms",
			"Server stderr: 'docker' is not recognized as an internal or external command,\r\noperable program or batch file.",
			"Connection failed after 41ms: MCP error -32000: Connection closed")
	}},
	{name: "container-name-taken", want: "docker-name-taken --name", alone: true, build: func(c *clinic, name string) {
		// The first of Claude's two copies has the name.
		const conflict = `docker: Error response from daemon: Conflict. The container name "/tables" is already in use ` +
			`by container "460f". You have to remove (or rename) that container to be able to reuse that name.`
		docker := c.docker("docker", fmt.Sprintf(
			`if (process.argv.includes("--name")) { console.error(%q); process.exit(125) } else serve()`, conflict))
		c.put(inClaude, name, entry{Command: docker, Args: strings.Fields("run -i --rm --name tables example/tables")})
		c.logged(inClaude, name, claudeStarts, claudeStarts, conflict, claudeLoses)
	}},
	{name: "browser-is-closed", want: "companion-app-closed", build: func(c *clinic, name string) {
		closed := httptest.NewServer(nil)
		closed.Close()
		c.putText(inClaudeCode, name, `{"type": "http", "url": "`+closed.URL+`/mcp"}`)
	}},
	{name: "listens-on-a-port", want: "http-mode", alone: true, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("code", "server.py"), pythonOnAPort)
		c.put(inVSCode, name, entry{Command: "python3", Args: []string{c.Path("code", "server.py")}})
		c.logged(inVSCode, name, "[info] Starting server "+name, "[info] Connection state: Running",
			"[warning] [server stderr] INFO:     Started server process [19538]",
			"[warning] [server stderr] INFO:     Waiting for application startup.",
			"[info] Waiting for server to respond to `initialize` request...")
	}},
	{name: "venv-not-used", want: "python-module-missing lacks metrics_client", build: func(c *clinic, name string) {
		c.pypi.Publish(testbed.Wheel{Name: "metrics-client", Version: "1.0"})
		testbed.WriteFile(c.t, c.Path("code", name, "pyproject.toml"), projectNeeding("metrics-client"))
		venv := c.Path("code", name, ".venv")
		testbed.Must(c.t, c.Command("python3", "-m", "venv", "--without-pip", venv).Run())
		libraries, _ := filepath.Glob(filepath.Join(venv, "lib", "*", "site-packages"))
		testbed.WriteFile(c.t, filepath.Join(libraries[0], "metrics_client.py"), "")
		c.put(inCursor, name, c.python(name+"/src/metrics", "import metrics_client"))
	}},
	{name: "input-left-empty", want: "usage-shown <organization_name>", alone: true, build: func(c *clinic, name string) {
		const usage = "Usage: mcp-server-boards <organization_name>"
		e := c.npx(name, fmt.Sprintf(`if (process.argv[2]) serve(); else { console.error(%q); process.exit(1) }`, usage))
		e.Args = append(e.Args, "${input:organization}")
		file, _ := c.fileOf(inVSCode)
		testbed.WriteFile(c.t, file, `{"inputs": [{"id": "organization", "type": "promptString"}]}`)
		c.put(inVSCode, name, e)
		c.exitedInVSCode(name, usage)
	}},
	{name: "answers-a-notification", want: "message-invalid", build: func(c *clinic, name string) {
		code := `serve(m => { if (m.id === undefined) console.log('{"jsonrpc":"2.0"}') })`
		c.put(inClaudeCode, name, entry{Command: c.program("code/diary", c.withServe(code))})
	}},
	{name: "typed-address-in-claude", want: "url-in-desktop-config", build: func(c *clinic, name string) {
		c.putText(inClaude, name, `{"type": "http", "url": "`+servedAt(c.t, "/v1/mcp", false)+`"}`)
	}},
}

var sampledBareFaults = []reported{
	{name: "npx-without-node", want: "runtime-missing Node.js", alone: true, build: func(c *clinic, name string) {
		c.unpackRuntime("node", c.Path("local"))
		testbed.Must(c.t, os.Remove(c.Path("local", "bin", "node")))
		c.setBarePath(c.Path("local", "bin"))
		c.put(inClaude, name, c.npx(name, "serve()"))
		c.logged(inClaude, name, claudeStarts, "env: node: No such file or directory", claudeLoses)
	}},
	{name: "node-from-mise", want: "gui-path needs node", alone: true, build: func(c *clinic, name string) {
		node := c.Path(".local", "share", "mise", "installs", "node", "22.0.0")
		c.unpackRuntime("node", node)
		testbed.Must(c.t, os.Mkdir(c.Path("bin"), 0o700))
		testbed.Must(c.t, os.Symlink(filepath.Join(node, "bin", "npx"), c.Path("bin", "npx")))
		c.setBarePath(c.Path("bin"))
		c.putInLMStudio(name, c.npx(name, "serve()"))
	}},
	{name: "npx-is-missing", want: "mcp-remote-without-node", alone: true, build: func(c *clinic, name string) {
		c.setBarePath()
		c.put(inClaude, name, c.throughBridge())
		c.logged(inClaude, name, claudeStarts, "[info] Using MCP server command: npx with args and path: {",
			claudeCannotSpawn, claudeLoses)
	}},
	{name: "node-from-nvm", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.unpackRuntime("node", c.Path(".nvm", "versions", "node", "v22.0.0"))
		c.setBarePath()
		home := filepath.Join(testbed.TempDir(c.t), "home") // Trae needs one without a space
		testbed.Must(c.t, os.Symlink(c.Dir, home))
		c.Desktop = append(c.Desktop, "HOME="+home)
		writeEntries(c.t, c.Path(".config", "Trae", "User", "mcp.json"), map[string]entry{name: c.npx(name, "serve()")})
	}},
	{name: "uv-not-installed", want: "runtime-missing uv and Python", alone: true, build: func(c *clinic, name string) {
		c.setBarePath()
		c.pypi.Publish(testbed.Wheel{Name: name, Version: "1.0", Code: pythonMain})
		c.put(inCursor, name, entry{Command: "uvx", Args: []string{name}})
		c.logged(inCursor, name,
			"[error] 'uvx' is not recognized as an internal or external command, operable program or batch file.")
	}},
}

// pythonOnAPort serves by HTTP alone, and never reads its input.
const pythonOnAPort = `
import http.server, json, os, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        result = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}},
                  "serverInfo": {"name": "stand-in", "version": "1"},
                  "tools": [{"name": "find", "inputSchema": {"type": "object"}}]}
        self.send_response(200 if "id" in request else 202)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        if "id" in request: self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}).encode())
server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
print(f"""INFO     Endpoint will be: http://localhost:{server.server_port}/mcp
INFO:     Started server process [{os.getpid()}]
INFO:     Waiting for application startup.
INFO:     Application startup complete.
INFO:     Uvicorn running on http://127.0.0.1:{server.server_port} (Press CTRL+C to quit)""", file=sys.stderr)
server.serve_forever()
`

// listing is the code of a server that has this one tool.
func listing(tool string) string {
	return `serve(m => m.method === "tools/list" && {tools: [` + tool + `]})`
}

func projectNeeding(library string) string {
	return fmt.Sprintf("[project]\nname = \"project\"\nversion = \"1\"\ndependencies = [%q]\n", library)
}

func (c *clinic) putInCodex(name, keys string) {
	testbed.WriteFile(c.t, c.Path(".codex", "config.toml"), "[mcp_servers."+name+"]\n"+keys+"\n")
}

func (c *clinic) putInLMStudio(name string, e entry) {
	writeEntries(c.t, c.Path(".lmstudio", "mcp.json"), map[string]entry{name: e})
}

// exitedInVSCode writes VS Code's log of a server that printed this and ended.
func (c *clinic) exitedInVSCode(name, stderr string) {
	lines := []string{"[info] Starting server " + name, "[info] Connection state: Running"}
	for line := range strings.SplitSeq(stderr, "\n") {
		lines = append(lines, "[warning] [server stderr] "+line)
	}
	c.logged(inVSCode, name, append(lines, "[info] Connection state: Error Process exited with code 1")...)
}

// throughBridge is an entry that reaches a working address through a stand-in for mcp-remote.
func (c *clinic) throughBridge(args ...string) entry {
	e := c.npx("mcp-remote", "serve()")
	e.Args = append(append(e.Args, servedAt(c.t, "/mcp", false)), args...)
	return e
}

// docker puts a stand-in first on the PATH. It runs code when asked for a server, and finds all else well.
// A real docker, if there is one, is pointed at nothing.
func (c *clinic) docker(program, code string) string {
	testbed.WriteFile(c.t, c.Path(".docker", "config.json"), `{"currentContext": "none"}`)
	c.Desktop = append(c.Desktop, "DOCKER_HOST=unix:///nonexistent", "PATH="+c.Path("docker")+":"+os.Getenv("PATH"))
	return c.program("docker/"+program, c.withServe(`if (process.argv.includes("run")) { `+code+` }`))
}

// unpackRuntime installs the real "node" or "uv" in a folder.
func (c *clinic) unpackRuntime(kind, folder string) {
	archives, _ := filepath.Glob(filepath.Join(testbed.RuntimesFolder(c.t), kind, "*", "*.tar.gz"))
	testbed.Must(c.t, os.MkdirAll(folder, 0o700))
	testbed.Must(c.t, c.Command("tar", "-xzf", archives[0], "-C", folder, "--strip-components=1").Run())
}

// setBarePath makes the PATH of these folders and a few tools. On a bare computer /usr/bin still has an empty file
// named node, which env would call forbidden and not missing.
func (c *clinic) setBarePath(folders ...string) {
	tools := testbed.TempDir(c.t)
	for name := range strings.FieldsSeq("sh bash env dirname realpath uname") {
		testbed.Must(c.t, os.Symlink("/bin/"+name, filepath.Join(tools, name)))
	}
	c.Desktop = append(c.Desktop, "PATH="+strings.Join(append(folders, tools), ":"))
}

// servedWithAnotherOrigin serves by the old transport at 127.0.0.1, and asks for messages at localhost.
func servedWithAnotherOrigin(t *testing.T) string {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "hosted", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "find", InputSchema: map[string]string{"type": "object"}}, nil)
	var latest atomic.Pointer[mcp.SSEServerTransport]
	mux := http.NewServeMux()
	mux.HandleFunc("POST /message", func(w http.ResponseWriter, r *http.Request) { latest.Load().ServeHTTP(w, r) })
	mux.HandleFunc("GET /docs", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		endpoint := "http://" + strings.Replace(r.Host, "127.0.0.1", "localhost", 1) + "/message"
		transport := &mcp.SSEServerTransport{Endpoint: endpoint, Response: w}
		latest.Store(transport)
		_ = server.Run(r.Context(), transport) // it ends when the client leaves
	})
	service := httptest.NewServer(mux)
	t.Cleanup(service.Close)
	return service.URL + "/docs"
}
