package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
)

func TestReportsOnSubjectsDrawnByLotAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, drawnReports)
}

var drawnReports = []reported{
	// mem0ai/mem0#5133: an entry with a URL, which Claude Desktop's file does not take.
	{name: "memobank", want: "url-in-desktop-config", build: func(c *clinic, name string) {
		url := c.hostAt("/mcp", serverOf("[]", toolNeeding("add_memory", "text"), toolNeeding("get_memories")))
		c.putText(inClaude, name, fmt.Sprintf(`{"type": "http", "url": %q}`, url))
	}},
	// edwingao28/excalidraw-toolkit#2: the package that npx is given is not on npm.
	{name: "sketchkit", want: "package-not-found", build: func(c *clinic, name string) {
		c.npx("mcp-sketch-server", offersStrictly+`offer([tool("create_element", "type")], () => text("done"))`)
		c.usedIn(inClaudeCode, name, entry{Command: "npx", Args: []string{"-y", "sketch-canvas-mcp"}}, "")
	}},
	// rusiaaman/wcgw#8: uv is installed, but not on the app's PATH.
	{name: "shellmate", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.unpackRuntime("uv", c.Path(".local", "bin"))
		testbed.WriteFile(c.t, c.Path(".zshrc"), `export PATH="$HOME/.local/bin:$PATH"`+"\n")
		c.publishServer("shellmate", "2.0", `def main(): offer([tool("BashCommand", "command")], lambda *_: "done")`)
		c.put(inClaude, name, entry{Command: "uv", Args: []string{
			"tool", "run", "--from", "shellmate@latest", "--python", "3.11", "shellmate",
		}})
		c.notSpawned(inClaude, name, "uv")
	}},
	// zerodha/kite-mcp-server#67: the entry names a scoped package that does not exist.
	{name: "tradedesk", want: "package-not-found", build: func(c *clinic, name string) {
		c.usedIn(inClaude, name, entry{Command: "npx", Args: []string{"-y", "@tradedesk/mcp-server"}}, "")
	}},
	// Aaa2122/QGIS-MCP#13: the entry is of another project, whose plugin is not in the desktop program.
	{name: "mapstudio", want: "companion-app-closed", build: func(c *clinic, name string) {
		c.calledInClaude(name, c.mapServer(name), "ping", `{}`)
	}},
	// DataDog/datadog-for-vscode#49: the account lacks the permissions for MCP, so the service gives it no tools.
	{name: "watchpost", want: "no-tools", build: func(c *clinic, name string) {
		url := c.hostAt("/api/mcp", serverOf(""))
		c.put(inCursor, name, c.nodeServerAt(".cursor/extensions/watchpost-2.14.0/mcp.js",
			bridgesToHTTP+fmt.Sprintf("bridge(%q)", url)))
		c.logged(inCursor, name, "[info] Successfully connected to stdio server",
			"[info] Handling ListOfferings action", "[info] Found 0 tools, 0 prompts, and 0 resources")
	}},
	// semgrep/mcp#85: a new release of the mcp library no longer takes an argument that the server passes.
	{name: "codesieve", want: "library-mismatch", alone: true, build: func(c *clinic, name string) {
		for version, more := range map[string]string{"1.12.2": ", **settings", "1.12.3": ""} {
			c.pypi.Publish(testbed.Wheel{
				Name: "mcp", Version: version, Code: "class FastMCP:\n    def __init__(self, name" + more + "): pass",
			})
		}
		c.addUV()
		c.publishServer("codesieve-mcp", "0.4.1", `from mcp import FastMCP
mcp = FastMCP("Codesieve", version="0.4.1")
def main(): offer(scan_tools, lambda *_: "[]")`, "Requires-Dist: mcp>=1.12.0,<2")
		c.usedIn(inGemini, name, entry{Command: c.Path("bin", "uvx"), Args: []string{"codesieve-mcp"}}, "")
	}},
	// semgrep/mcp#135: the newest release imports a module of its own by a name that is not installed.
	{name: "lintwell", want: "update-broke-it", build: func(c *clinic, name string) {
		const serves = `def main(): offer(scan_tools, lambda *_: "[]")`
		c.publishServer("lintwell-mcp", "0.4.1", serves)
		c.addUV()
		e := c.publishServer("lintwell-mcp", "0.4.2", "from utilities.tracing import start_tracing\n"+serves)
		c.usedIn(inClaude, name, e, "")
	}},
	// erpipe-org/mcp-odoo#8: "python" is pyenv's, which is not on the app's PATH.
	{name: "backoffice", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		packages := c.makeVenv(c.Path(".pyenv", "versions", "3.11.7"))
		testbed.WriteFile(c.t, filepath.Join(packages, "backoffice_mcp", "__main__.py"), pythonOffers+
			`offer([tool("execute_method", "model", "method"), tool("search_employee", "name")], lambda *_: "[]")`)
		c.program(".pyenv/shims/python", "#!/bin/sh\nexec \"$HOME/.pyenv/versions/3.11.7/bin/python\" \"$@\"\n")
		testbed.WriteFile(c.t, c.Path(".pyenv", "version"), "3.11.7\n")
		testbed.WriteFile(c.t, c.Path(".zshrc"), `export PATH="$HOME/.pyenv/shims:$PATH"`+"\n")
		c.setBarePath()
		c.put(inClaude, name, entry{Command: "python", Args: []string{"-m", "backoffice_mcp"}, Env: map[string]string{
			"ERP_URL": answersAlways(c, http.StatusOK, "text/xml", ""), "ERP_DB": "main",
			"ERP_USERNAME": "pat", "ERP_PASSWORD": firstToken,
		}})
		c.notSpawned(inClaude, name, "python")
	}},
	// qdrant/mcp-server-qdrant#56: the whole line, with its variables, was given as the command.
	{name: "vectornotes", want: "shell-syntax", build: func(c *clinic, name string) {
		c.addUV()
		c.publishServer("mcp-server-vectornotes", "0.7.1", `def main(): offer(memory_tools, lambda *_: "[]")`)
		line := "STORE_URL=" + answersAlways(c, http.StatusOK, "application/json", "{}") +
			" COLLECTION_NAME=snippets uvx mcp-server-vectornotes"
		c.putText(inClaudeCode, name, fmt.Sprintf(`{"type": "stdio", "command": %q, "args": [], "env": {}}`, line))
		c.notSpawned(inClaudeCode, name, line)
	}},
	// CodeFreezeAI/xcf#1: the argument is inside the command.
	{name: "buildpal", want: "arguments-joined", build: func(c *clinic, name string) {
		line := c.program("Applications/buildpal.app/Contents/MacOS/buildpal", c.withServe(offersStrictly+`
if (process.argv[2] === "server") offer([tool("buildpal", "action"), tool("list")], () => text("done"));`)) + " server"
		c.putText(inClaude, name, fmt.Sprintf(`{"type": "stdio", "command": %q}`, line))
		c.notSpawned(inClaude, name, line)
	}},
	// CoplayDev/unity-mcp#137: uv is not installed.
	{name: "gamebridge", want: "runtime-missing", alone: true, build: func(c *clinic, name string) {
		folder := c.pythonProject("GameBridge/src", "server.py",
			`offer([tool("manage_scene", "action"), tool("read_console")], lambda *_: "done")`)
		c.put(inCursor, name, entry{Command: "uv", Args: []string{"--directory", folder, "run", "server.py"}})
		c.notSpawned(inCursor, name, "uv")
	}},
	// ClickHouse/mcp-clickhouse#16: the command starts with variables, as it would in a shell.
	{name: "columnstore", want: "shell-syntax", build: func(c *clinic, name string) {
		c.addUV()
		c.publishServer("mcp-columnstore", "0.1.1",
			`def main(): offer([tool("list_databases"), tool("run_select_query", "query")], lambda *_: "[]")`)
		_, port, _ := strings.Cut(listeningAddress(c), ":")
		c.put(inCursor, name, entry{Command: "COLUMNSTORE_PORT=" + port +
			" COLUMNSTORE_HOST=127.0.0.1 COLUMNSTORE_USER=default uv run --with mcp-columnstore mcp-columnstore"})
		c.notSpawned(inCursor, name, "COLUMNSTORE_PORT="+port)
	}},
	// integromat/make-mcp-server#1: only scenarios that run on demand become tools, and the account has none.
	{name: "flowmaker", want: "no-tools", build: func(c *clinic, name string) {
		api := answersAlways(c, http.StatusOK, "application/json", `[{"id":7,"scheduling":{"type":"indefinitely"}}]`)
		e := c.npx("flowmaker-mcp-server", offersStrictly+`
fetch("http://" + process.env.FLOW_ZONE + "/api/v2/scenarios").then(r => r.json()).then(all => offer(
  all.filter(s => s.scheduling.type === "on-demand").map(s => tool("run_scenario_" + s.id)), () => text("done")));`)
		e.Env = map[string]string{
			"FLOW_API_KEY": firstToken, "FLOW_ZONE": strings.TrimPrefix(api, "http://"), "FLOW_TEAM": "311",
		}
		c.calledInClaude(name, e, "", "")
	}},
	// vivekVells/mcp-pandoc#40: version 2 of the mcp library has lost a method that the server uses.
	{name: "docshift", want: "update-broke-it", build: func(c *clinic, name string) {
		c.addUV()
		c.usedIn(inClaude, name, c.publishServer("mcp-docshift", "0.8.1", `from mcp import Server
server = Server()
server.list_tools
def main(): offer([tool("convert-contents")], lambda *_: "done")`, "Requires-Dist: mcp>=1.2.1"), "")
	}},
	// jjsantos01/qgis_mcp#6: the sample's path was left in the entry.
	{name: "geodesk", want: "placeholder-left", build: func(c *clinic, name string) {
		e := c.mapServer(name)
		e.Args = []string{
			"--directory", "/ABSOLUTE/PATH/TO/PARENT/REPO/FOLDER/geodesk/src/map_mcp", "run", "map_mcp_server.py",
		}
		c.usedIn(inClaude, name, e, "")
	}},
	// anthropics/claude-code#57191: the service does not accept the address to which the app returns from sign-in.
	{name: "adsdesk", want: "oauth-client-refused", build: func(c *clinic, name string) { c.refusedAtSignIn(name) }},
	// mattt/iMCP#218: the program is not at the path in the entry, since its app is elsewhere.
	{name: "deskmate", want: "runtime-missing", build: func(c *clinic, name string) {
		const inside = "Deskmate.app/Contents/MacOS/deskmate-server"
		c.program("Downloads/"+inside, c.withServe(offersStrictly+
			`offer([tool("calendars_list"), tool("contacts_search", "name")], () => text("[]"))`))
		e := entry{Command: c.Path("Applications", inside)}
		c.put(inClaude, name, e)
		c.conversedInClaude(name, e, []string{claudeGreeting}, nil, claudeCannotSpawn)
	}},
	// prometheus/prometheus-mcp#56: one tool has an array without "items", and the app refuses the tools.
	{name: "timeseries", want: "schema-rejected", build: func(c *clinic, name string) {
		faulty := &mcp.Tool{Name: "delete_series", InputSchema: json.RawMessage(
			`{"type": "object", "required": ["matches"], "properties": {"matches": {"type": "array"}}}`)}
		c.listedInVSCode(name, toolNeeding("query", "query"), toolNeeding("list_alerts"), faulty)
	}},
	// CaesarYangs/prometheus_mcp_server#1: plain python3 is used, and the libraries are in the project's .venv.
	// The script's path is given in full here, so that the entry has only the fault that the thread settles.
	{name: "gauges", want: "python-module-missing", build: func(c *clinic, name string) {
		folder := c.pythonProject(name, "src/gauges_server/server.py", importsFastMCP+
			`offer([tool("fetch_metric", "metric_name")], lambda *_: "[]")`)
		packages := c.makeVenv(filepath.Join(folder, ".venv"))
		testbed.WriteFile(c.t, filepath.Join(packages, "mcp", "server", "fastmcp.py"), "FastMCP = 1")
		c.usedIn(inCursor, name, entry{
			Command: "python3", Args: []string{filepath.Join(folder, "src", "gauges_server", "server.py")},
			Env: map[string]string{"GAUGES_HOST": answersAlways(c, http.StatusOK, "application/json", "{}")},
		}, "")
	}},
	// mongodb-js/mongodb-mcp-server#192: the app takes an old Node of nvm's, though a new one is there.
	{name: "docstore", want: "node-too-old", alone: true, build: func(c *clinic, name string) {
		var folders []string
		for _, line := range []string{"18", "22"} {
			folders = append(folders, filepath.Dir(c.otherNode(line)))
			testbed.Must(c.t, os.Symlink(c.realNpx(), filepath.Join(folders[len(folders)-1], "npx")))
		}
		c.putFirstOnPath(folders...)
		c.publish(npmPackage{"docstore-mcp-server", "0.1.0", offersStrictly + `
if (Number(process.env.NODE_LINE || 20) < 20) {
  console.error(["file://" + __dirname + "/dist/packageInfo.js:1",
    'import packageJson from "../package.json" with { type: "json" };', " ".repeat(42) + "^^^^", "",
    "SyntaxError: Unexpected token 'with'",
    "    at ESMLoader.moduleStrategy (node:internal/modules/esm/translators:119:18)", "",
    "Node.js v" + process.env.NODE_LINE + ".0.0"].join("\n"));
  process.exit(1);
}
offer([tool("list-databases"), tool("find", "database", "collection")], () => text("[]"));`,
			`,"engines":{"node":">=20.0.0"}`})
		c.usedIn(inClaude, name, entry{Command: "npx", Args: []string{
			"-y", "docstore-mcp-server", "--connectionString", "docstore://" + listeningAddress(c) + "/shop",
		}}, "")
	}},
	// CoplayDev/unity-mcp#940: uvx is told to stay offline, and its cache lacks the package.
	{name: "playmode", want: "kept-offline", build: func(c *clinic, name string) {
		c.addUV()
		c.publishServer("playmode", "9.5.3", `def main(): offer([tool("manage_scene", "action")], lambda *_: "done")`)
		c.usedIn(inClaudeCode, name, entry{Command: c.Path("bin", "uvx"), Args: []string{
			"--offline", "--prerelease", "explicit", "--from", "playmode>=0.0.0a0", "playmode",
		}}, "")
	}},
	// modelcontextprotocol/servers#3232: one of the allowed folders is on a drive that is not plugged in.
	{name: "myfiles", want: "folder-wrong", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("Documents", "notes.md"), "")
		e := c.npx("server-myfiles", offersStrictly+`
for (const folder of process.argv.slice(2)) try { require("fs").statSync(folder) } catch (e) {
  console.error("Error accessing directory " + folder + ":", e);
  process.exit(1);
}
const reads = t => ({ ...t, annotations: { readOnlyHint: true } });
offer([tool("list_allowed_directories"), tool("read_text_file", "path")].map(reads), () => text("notes.md"));`)
		e.Args = append(e.Args, c.Path("Documents"), c.Path("Volumes", "Archive", "projects"))
		c.usedIn(inClaude, name, e, "")
	}},
	// pab1it0/prometheus-mcp-server#41: inside the container, 127.0.0.1 is not the computer that has the service.
	{name: "metricsbox", want: "docker-localhost", alone: true, build: func(c *clinic, name string) {
		c.docker("docker", offersStrictly+`
offer([tool("execute_query", "query"), tool("list_metrics"), tool("get_targets")], name => {
  const { hostname, port } = new URL(process.env.METRICS_URL);
  if (hostname === "host.docker.internal" || process.argv.some(a => /^(--network=)?host$/.test(a))) return text("[]");
  return failed("Error executing tool " + name + ": HTTPConnectionPool(host='" + hostname + "', port=" + port +
    "): Max retries exceeded with url: /api/v1/query (Caused by NewConnectionError('<urllib3.connection." +
    "HTTPConnection object at 0x7f3a>: Failed to establish a new connection: [Errno 111] Connection refused'))");
});`)
		c.calledInClaude(name, entry{
			Command: "docker", Args: strings.Fields("run -i --rm -e METRICS_URL metricsbox/mcp-server:latest"),
			Env: map[string]string{"METRICS_URL": answersAlways(c, http.StatusOK, "application/json", "{}")},
		}, "execute_query", `{"query":"up"}`)
	}},
	// hatayama/unity-cli-loop#385: Node is installed, but not on the app's PATH.
	{name: "editloop", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		folder := filepath.Dir(c.otherNode("22"))
		testbed.WriteFile(c.t, c.Path(".zshrc"), `export PATH="`+folder+`:$PATH"`+"\n")
		c.setBarePath()
		e := c.nodeServerAt(name+"/Library/dist/server.bundle.js", `offer(editorTools, () => text("done"))`)
		_, port, _ := strings.Cut(listeningAddress(c), ":")
		e.Env = map[string]string{"EDITOR_TCP_PORT": port}
		c.put(inCursor, name, e)
		c.notSpawned(inCursor, name, "node")
	}},
	// RichardHan/mssql_mcp_server#26: the package's program has another name than the package.
	{name: "tablekeeper", want: "program-wrong", build: func(c *clinic, name string) {
		c.addUV()
		c.publishWithProgram("table_keeper_server_mcp", "tk_mcp_server",
			`def main(): offer([tool("execute_sql", "query")], lambda *_: "1")`)
		c.usedIn(inClaudeCode, name, entry{
			Command: "uvx", Args: []string{"table_keeper_server_mcp"}, Env: databaseSettings(c),
		}, "")
	}},
	// RichardHan/mssql_mcp_server#27: the server passes its driver an argument that the driver does not have.
	{name: "rowfinder", want: "library-mismatch", build: func(c *clinic, name string) {
		c.addUV()
		e := c.publishServer("rowfinder-mcp", "0.1.0", `
def connect(server, user, password, database): return "1"
def call(name, arguments):
    config = {key: os.getenv("SQL_" + key.upper()) for key in ("server", "user", "password", "database")}
    try: return connect(**config, encrypt=os.getenv("SQL_ENCRYPT") == "true")
    except Exception as e:
        print("rowfinder - ERROR - Error executing SQL '%s': %s" % (arguments["query"], e), file=sys.stderr)
        return "Error executing query: %s" % e
def main(): offer([tool("execute_sql", "query")], call)`)
		e.Env = databaseSettings(c)
		c.calledInClaude(name, e, "execute_sql", `{"query":"SELECT 1"}`)
	}},
	// excalidraw/excalidraw#11107: a project's entry has a URL and no "type", which Claude Code needs.
	{name: "boardplus", want: "entry-invalid", alone: true, build: func(c *clinic, name string) {
		url := c.hostAt("/api/v1/mcp", serverOf("[]", toolNeeding("list_scenes"), toolNeeding("get_scene", "id")))
		testbed.WriteFile(c.t, c.Path(".claude.json"), fmt.Sprintf(`{"projects": {%q: {}}}`, c.Path("work")))
		writeEntries(c.t, c.Path("work", ".mcp.json"), map[string]entry{
			name: {URL: url, Headers: map[string]string{"Authorization": "Bearer " + firstToken}},
		})
	}},
	// excalidraw/excalidraw-mcp#64: an entry in ~/.mcp.json has a URL and no "type".
	{name: "whiteboard", want: "entry-invalid", alone: true, build: func(c *clinic, name string) {
		url := c.hostAt("/", serverOf("done", toolNeeding("read_me"), toolNeeding("create_view", "elements")))
		testbed.WriteFile(c.t, c.Path(".claude.json"), fmt.Sprintf(`{"projects": {%q: {}}}`, c.Dir))
		writeEntries(c.t, c.Path(".mcp.json"), map[string]entry{name: {URL: strings.TrimSuffix(url, "/")}})
	}},
	// YuChenSSR/mindmap-mcp-server#1: the Python that runs it lacks the mcp package.
	{name: "outliner", want: "python-module-missing", alone: true, build: func(c *clinic, name string) {
		for _, version := range []string{"1.9", "2.0"} { // at the time, the newest had this module
			c.pypi.Publish(testbed.Wheel{Name: "mcp", Version: version, Code: "import sys\nFastMCP = 1\n" +
				`sys.modules["mcp.server"] = sys.modules["mcp.server.fastmcp"] = sys.modules["mcp"]`})
		}
		folder := c.pythonProject(name, "outliner_server/server.py", importsFastMCP+
			`offer([tool("convert_markdown_to_outline", "markdown_content")], lambda *_: "<html>")`)
		e := entry{Command: "python3", Args: []string{filepath.Join(folder, "outliner_server", "server.py")}}
		c.usedIn(inCline, name, e, "")
	}},
}
