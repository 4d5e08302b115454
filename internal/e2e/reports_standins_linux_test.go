package e2e

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
)

// offersStrictly is like offersTools, but a call may wait, is given its arguments, and is refused without those it needs.
const offersStrictly = `
const text = text => ({ content: [{ type: "text", text }] }), failed = says => ({ ...text(says), isError: true });
const tool = (name, ...required) => ({ name, inputSchema: { type: "object", required,
  properties: Object.fromEntries(required.map(p => [p, { type: "string" }])) } });
const editorTools = [tool("execute_menu_item", "menuPath"), tool("get_console_logs")];
const offer = async (tools, call) => {
  for await (const line of require("readline").createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line), reply = { jsonrpc: "2.0", id }, given = params?.arguments ?? {};
    if (method === "initialize") reply.result = { protocolVersion: "2025-11-25", capabilities: { tools: {} },
      serverInfo: { name: "stand-in", version: "1" } };
    else if (method === "tools/list") reply.result = { tools };
    else if (method !== "tools/call") reply.error = { code: -32601, message: "Method not found" };
    else if (tools.find(t => t.name === params.name)?.inputSchema.required.every(p => p in given))
      reply.result = await call(params.name, given);
    else reply.error = { code: -32602, message: "Invalid arguments for tool " + params.name };
    if (id !== undefined) console.log(JSON.stringify(reply));
  }
};
`

// pythonOffers is offersStrictly for Python. A call returns its text, or raises.
const pythonOffers = `
import http.client, json, os, sys, urllib.parse
def tool(name, *required):
    properties = {p: {"type": "string"} for p in required}
    return {"name": name, "inputSchema": {"type": "object", "required": required, "properties": properties}}
scan_tools = [tool("scan", "code_files"), tool("get_supported_languages")]
memory_tools = [tool("store-memory", "information"), tool("find-memories", "query")]
def get(url):
    parts = urllib.parse.urlsplit(url)
    link = (http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection)(parts.netloc)
    link.request("GET", parts.path or "/")
    answer = link.getresponse()
    return answer.status, answer.read()
def offer(tools, call, wording="Error executing tool {0}: {1}"):
    needs = {t["name"]: t["inputSchema"]["required"] for t in tools}
    for line in sys.stdin:
        request = json.loads(line)
        if "id" not in request: continue
        reply, method = {"jsonrpc": "2.0", "id": request["id"]}, request["method"]
        if method == "initialize":
            reply["result"] = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}},
                               "serverInfo": {"name": "stand-in", "version": "1"}}
        elif method == "tools/list": reply["result"] = {"tools": tools}
        elif method != "tools/call": reply["error"] = {"code": -32601, "message": "Method not found"}
        else:
            name, given = request["params"]["name"], request["params"].get("arguments") or {}
            try:
                if name not in needs: raise Exception("Unknown tool")
                for p in needs[name]:
                    if p not in given: raise Exception("1 validation error\n%s\n  Field required" % p)
                says, failed = call(name, given), False
            except Exception as e: says, failed = wording.format(name, e), True
            reply["result"] = {"content": [{"type": "text", "text": says}], "isError": failed}
        print(json.dumps(reply), flush=True)
`

const importsFastMCP = "from mcp.server.fastmcp import FastMCP\n"

// nodeServerAt writes a server for Node at a path in the home, and returns the entry that starts it.
func (c *clinic) nodeServerAt(path, code string) entry {
	testbed.WriteFile(c.t, c.Path(path), offersStrictly+code)
	return entry{Command: "node", Args: []string{c.Path(path)}}
}

// publishServer publishes one version of a server on PyPI, and returns the entry that starts the newest.
func (c *clinic) publishServer(name, version, code string, metadata ...string) entry {
	c.pypi.Publish(testbed.Wheel{Name: name, Version: version, Code: pythonOffers + code, Metadata: metadata})
	return entry{Command: "uvx", Args: []string{name}}
}

// publishWithProgram lets uv find a package with a program of any name, which the usual index cannot hold.
func (c *clinic) publishWithProgram(name, program, code string) {
	var archive bytes.Buffer
	zipped, info := zip.NewWriter(&archive), name+"-0.1.0.dist-info/"
	for path, content := range map[string]string{
		program + "/__init__.py":  pythonOffers + code,
		info + "METADATA":         "Metadata-Version: 2.1\nName: " + name + "\nVersion: 0.1.0\n",
		info + "WHEEL":            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "entry_points.txt": fmt.Sprintf("[console_scripts]\n%s = %[1]s:main\n", program),
		info + "RECORD":           "",
	} {
		file, _ := zipped.Create(path) // none of this can fail in memory
		_, _ = file.Write([]byte(content))
	}
	_ = zipped.Close()
	testbed.WriteFile(c.t, c.Path("wheels", name+"-0.1.0-py3-none-any.whl"), archive.String())
	settings := c.Path(".config", "uv", "uv.toml")
	links := fmt.Sprintf("find-links = [%q]\n", c.Path("wheels"))
	testbed.WriteFile(c.t, settings, links+testbed.ReadFile(c.t, settings))
}

// pythonProject writes a project of Python's with one file, and returns its folder.
func (c *clinic) pythonProject(folder, file, code string) string {
	testbed.WriteFile(c.t, c.Path(folder, "pyproject.toml"),
		"[project]\nname = \"server\"\nversion = \"0.1.0\"\nrequires-python = \">=3.10\"\n")
	testbed.WriteFile(c.t, c.Path(folder, file), pythonOffers+code)
	return c.Path(folder)
}

// makeVenv makes an environment of Python's, and returns the folder of its packages.
func (c *clinic) makeVenv(folder string) string {
	testbed.Must(c.t, c.Command("python3", "-m", "venv", "--without-pip", folder).Run())
	found, _ := filepath.Glob(filepath.Join(folder, "lib", "*", "site-packages"))
	return found[0]
}

// mapServer is a server whose every tool talks to a plugin of a desktop program. No plugin is listening.
func (c *clinic) mapServer(name string) entry {
	c.addUV()
	const file = "src/map_mcp/map_mcp_server.py"
	folder := c.pythonProject(name, file, `import socket
def call(name, arguments):
    try: socket.create_connection(("127.0.0.1", `+portOfNothing()+`)).close()
    except OSError as e:
        print("MapMCPServer - ERROR - Error connecting to server: %s" % e, file=sys.stderr)
        raise Exception("Could not connect to Mapper. Make sure the Mapper plugin is running.")
    return '{"pong": true}'
offer([tool("ping"), tool("get_mapper_info"), tool("load_project", "path")], call)`)
	return entry{Command: "uv", Args: []string{"--directory", folder, "run", file}}
}

func databaseSettings(c *clinic) map[string]string {
	return map[string]string{
		"SQL_SERVER": listeningAddress(c), "SQL_DATABASE": "shop", "SQL_USER": "pat", "SQL_PASSWORD": firstToken,
	}
}

// calledInClaude is usedIn for a server that starts, and a tool that takes arguments.
func (c *clinic) calledInClaude(name string, e entry, tool, arguments string) {
	c.put(inClaude, name, e)
	asked, answers, stderr := c.converse(e, tool, arguments)
	if len(answers) != len(asked) {
		c.t.Fatalf("%s is not rebuilt as reported: %q, %s", name, answers, stderr)
	}
	c.conversedInClaude(name, e, asked, answers, stderr)
}

func startedInVSCode(name string, tools int) []string {
	return []string{
		"[info] Starting server " + name, "[info] Connection state: Starting", "[info] Connection state: Running",
		fmt.Sprintf("[info] Discovered %d tools", tools),
	}
}

// notSpawned writes an app's log of a command that it could not find.
func (c *clinic) notSpawned(app, name, command string) {
	says := "spawn " + command + " ENOENT"
	c.logged(app, name, map[string][]string{
		inClaude: {
			claudeStarts, "[error] " + says + ` {"context":"connection","stack":"Error: ` + says + `"}`,
			"[info] Server transport closed", "[info] Client transport closed", claudeLoses, claudeDisconnected,
		},
		inCursor: {
			"[info] Handling CreateClient action",
			"[error] Client error for command A system error occurred (" + says + ")",
			"[info] Client closed for command", "[error] No server info found",
		},
		inClaudeCode: {"Starting connection with timeout of 30000ms", "Connection failed: " + says},
	}[app]...)
}

func toolNeeding(name string, required ...string) *mcp.Tool {
	input := &jsonschema.Schema{Type: "object", Required: required, Properties: map[string]*jsonschema.Schema{}}
	for _, property := range required {
		input.Properties[property] = &jsonschema.Schema{Type: "string"}
	}
	return &mcp.Tool{Name: name, InputSchema: input}
}

func answersWith(says string, failed bool) mcp.ToolHandler {
	return func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: says}}, IsError: failed}, nil
	}
}

// serverOf is a server whose tools all give one answer.
func serverOf(says string, tools ...*mcp.Tool) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "hosted", Version: "1"},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	for _, tool := range tools {
		server.AddTool(tool, answersWith(says, false))
	}
	return server
}

// hostAt serves by streamable HTTP at one path, and returns the URL.
func (c *clinic) hostAt(path string, server *mcp.Server) string {
	mux := http.NewServeMux()
	mux.Handle(path, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	return c.serveSite(mux.ServeHTTP) + path
}

// listedInVSCode is a server of HTTP whose tools VS Code has listed. What the chat says of them is in no log.
func (c *clinic) listedInVSCode(name string, tools ...*mcp.Tool) {
	url := c.hostAt("/mcp", serverOf("[]", tools...))
	c.putText(inVSCode, name, fmt.Sprintf(`{"type": "http", "url": %q}`, url))
	c.logged(inVSCode, name, startedInVSCode(name, len(tools))...)
}

// refusedAtSignIn is a service in Claude Code that registers only the clients whose addresses it knows.
func (c *clinic) refusedAtSignIn(name string) {
	const says, kind = "The provided redirect_uris are not registered for this client.", "application/json"
	site := httptest.NewUnstartedServer(nil)
	base := "http://" + site.Listener.Addr().String()
	site.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/.well-known/oauth-protected-resource"):
			answerWith(w, http.StatusOK, kind,
				fmt.Sprintf(`{"resource": "%s/ads", "authorization_servers": [%[1]q]}`, base))
		case strings.HasPrefix(r.URL.Path, "/.well-known/oauth-authorization-server"):
			answerWith(w, http.StatusOK, kind, fmt.Sprintf(`{"issuer": %q, "authorization_endpoint": "%[1]s/dialog",
				"token_endpoint": "%[1]s/token", "registration_endpoint": "%[1]s/register",
				"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}`, base))
		case r.URL.Path == "/register":
			answerWith(w, http.StatusBadRequest, kind,
				`{"error": "invalid_redirect_uri", "error_description": "`+says+`"}`)
		default:
			w.Header().Set("WWW-Authenticate",
				`Bearer resource_metadata="`+base+`/.well-known/oauth-protected-resource"`)
			answerWith(w, http.StatusUnauthorized, kind, `{"title": "Authentication Required", "status": 401}`)
		}
	})
	site.Start()
	c.t.Cleanup(site.Close)
	c.putText(inClaudeCode, name, fmt.Sprintf(`{"type": "http", "url": "%s/ads"}`, base))
	c.logged(inClaudeCode, name, "Starting connection with timeout of 30000ms", "No token data found",
		"Authentication required for HTTP server", "SDK auth failed: "+says)
}
