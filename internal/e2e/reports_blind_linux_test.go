package e2e

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"mcptray/internal/testbed"
)

// These faults come from public reports that were rebuilt without sight of the check-up.

func TestBlindReportsAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, blindReports)
}

var blindReports = []reported{
	// makenotion/notion-mcp-server#47: npx is found, but node is not on the app's PATH
	{name: "pagebook", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.otherNode("22")
		e := c.npx("pagebook-mcp-server", "serve()")
		// The reporter's computer has no Node in the system's folders.
		e.Command = c.program(".nvm/versions/node/v22.0.0/bin/npx", fmt.Sprintf(`#!/bin/sh
IFS=:
for folder in $PATH; do
  case $folder in /usr/bin|/bin|/usr/local/bin) continue;; esac
  [ -x "$folder/node" ] && exec "$folder/node" %q "$@"
done
echo "env: node: No such file or directory" >&2
exit 127
`, c.realNpx()))
		e.Env = map[string]string{"OPENAPI_MCP_HEADERS": `{"Authorization": "Bearer ` + firstToken + `"}`}
		c.usedIn(inClaude, name, e, "")
	}},
	// anthropics/claude-code#38965: the package does not exist
	{name: "postbox", want: "package-not-found", build: func(c *clinic, name string) {
		c.usedIn(inClaudeCode, name, entry{Command: "npx", Args: []string{"-y", "@lantern-ai/postbox-mcp"}}, "")
	}},
	// GongRzhe/Gmail-MCP-Server#9: a dependency in npx's copy lacks a file
	{name: "mailauth", want: "npx-inner-copy-damaged _npx", alone: true, build: func(c *clinic, name string) {
		c.damageDependency("mailauth-mcp", npmPackage{name: "tr64", code: `require("./part.js")`}, "part.js")
		c.usedIn(inClaude, name, c.throughRunner("mailauth-mcp"), "")
	}},
	// anthropics/claude-code#56115: the hosted server is gone
	{name: "retired", want: "not-a-server", build: func(c *clinic, name string) {
		page := func(path string) string {
			return frontEndPage("404 Not Found", "Not Found",
				"The requested URL <code>"+path+"</code> was not found on this server.")
		}
		url := c.serveSite(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Server", "Google Frontend")
			answerWith(w, http.StatusNotFound, "text/html; charset=UTF-8", page(r.URL.EscapedPath()))
		})
		c.notFoundInClaudeCode(name, url+"/mcp", page("/mcp"))
	}},
	// zerodha/kite-mcp-server#63: Node 18 comes before Node 20 on the PATH
	{name: "broker18", want: "node-too-old", alone: true, build: func(c *clinic, name string) {
		c.oldNodeFirst(name, "18", "20")
	}},
	// zerodha/kite-mcp-server#37: Node 12 comes first of many on the PATH
	{name: "broker12", want: "node-too-old", alone: true, build: func(c *clinic, name string) {
		c.oldNodeFirst(name, "12", "16", "18", "20", "22")
	}},
	// bonninr/freecad_mcp#5: single backslashes in the file
	{name: "cadslash", want: "config-invalid", alone: true, build: func(c *clinic, _ string) {
		c.addUV()
		testbed.WriteFile(c.t, c.Claude, `{
  "mcpServers": {
    "cadslash": {
      "command": "uv",
      "args": [
        "--directory",
        "C:\Users\home\AppData\Roaming\OpenDraft\Mod\OpenDraftMCP",
        "run",
        "opendraft-mcp"
      ]
    }
  }
}`)
	}},
	// neka-nat/freecad-mcp#15: uv is not installed
	{name: "cadlink", want: "runtime-missing", alone: true, build: func(c *clinic, name string) {
		c.uvxNotFoundInClaude(name, "cadlink-mcp")
	}},
	// bonninr/freecad_mcp#7: Python lacks the mcp package
	{name: "cadbridge", want: "python-module-missing", alone: true, build: func(c *clinic, name string) {
		for _, version := range []string{"1.9", "2.0"} { // at the time, the newest had this module
			c.pypi.Publish(testbed.Wheel{Name: "mcp", Version: version, Code: `import sys
FastMCP = 1
sys.modules["mcp.server"] = sys.modules["mcp.server.fastmcp"] = sys.modules[__name__]`})
		}
		c.usedIn(inClaude, name, c.python(name, "import socket\nfrom mcp.server.fastmcp import FastMCP"), "")
	}},
	// danjac/django-studio#217: the default browser is not installed
	{name: "nochrome", want: "browser-unavailable", build: func(c *clinic, name string) {
		e := c.npx("stagehandler-mcp", offersTools+`
offer([tool("browser_navigate", "url"), { ...tool("browser_snapshot"), annotations: { readOnlyHint: true } }], () =>
  /--browser[= ]chromium/.test(process.argv.join(" ")) ? text("done") : { isError: true, ...text("### Error\n" +
    "Error: browserType.launchPersistentContext: Chromium distribution 'chrome' is not found at " +
    "/opt/google/chrome/chrome\n" + 'Run "npx playwright install chrome"') })`)
		e.Args = e.Args[1:]
		c.usedIn(inClaudeCode, name, e, "browser_navigate")
	}},
	// jae-jae/fetcher-mcp#3: its browser was never downloaded
	{name: "pagefetch", want: "browser-unavailable", build: func(c *clinic, name string) {
		code := lacksBrowser("fetch_url", "chromium_headless_shell-1161/chrome-linux/headless_shell")
		e := c.npx("pagefetch-mcp",
			`console.error("[Setup] Initializing browser MCP server...\n[Setup] Server started");`+code)
		c.usedIn(inClaude, name, e, "fetch_url")
	}},
	// executeautomation/mcp-playwright#27: the browser was installed on another computer
	{name: "pagedriver", want: "browser-unavailable", build: func(c *clinic, name string) {
		e := c.npx("pagedriver-mcp-server", lacksBrowser("driver_navigate", "chromium-1148/chrome-linux/chrome"))
		c.usedIn(inClaude, name, e, "driver_navigate")
	}},
	// elara-labs/code-context-engine#23: the subcommand is serve, not mcp
	{name: "codeindex", want: "argument-unknown", alone: true, build: func(c *clinic, name string) {
		c.program("bin/cix", c.withServe(`
const word = process.argv[2], usage = "Usage: cix [OPTIONS] COMMAND [ARGS]...\n";
if (word === "serve") serve();
else if (!word || word === "--help") console.log(usage + "\nOptions:\n  --help  Show this message and exit.\n\nCommands:\n" +
  "  index   Index the project.\n  init    Set up the project.\n  serve   Start the MCP server.\n  status  Show the index.");
else { console.error(usage + "Try 'cix --help' for help.\n\nError: No such command '" + word + "'."); process.exit(2) }`))
		c.putFirstOnPath(c.Path("bin"))
		c.putInCodex(name, "command = \"cix\"\nargs = [\"mcp\"]\nenabled = true")
	}},
	// isaacphi/mcp-language-server#61: the program that it starts is not on the app's PATH
	{name: "langbridge", want: "gui-path tallscript-language-server", alone: true, build: func(c *clinic, name string) {
		c.program(".npm-global/bin/tallscript-language-server", "#!/bin/sh\ncat >/dev/null\n")
		testbed.WriteFile(c.t, c.Path("work", "web", "package.json"), "{}")
		program := c.program("go/bin/mcp-langbridge", c.withServe(findsPrograms+`
const lsp = process.argv[process.argv.indexOf("--lsp") + 1];
const now = new Date().toISOString().replace(/-/g, "/").replace("T", " ").replace("Z", "199");
console.error(now + " [INFO][core] MCP Language Server starting");
if (!finds(lsp)) { console.error(now + " [FATAL][core] LSP command not found: " + lsp); process.exit(1) }
serve()`))
		c.usedIn(inClaude, name, entry{Command: program, Args: []string{
			"--workspace", c.Path("work", "web"), "--lsp", "tallscript-language-server", "--", "--stdio",
		}}, "")
	}},
	// docker/for-win#14867: in WSL, the plug-in does not see that Docker Desktop runs
	{name: "gateway", want: "wsl-docker", alone: true, build: func(c *clinic, name string) {
		code := c.withServe(`
const word = process.argv[2];
if (word === "info") console.log("Server:\n Server Version: 28.3.0\n Operating System: Docker Desktop");
else if (word !== "mcp")
  console.log(word === "ps" ? "CONTAINER ID   IMAGE   COMMAND" : "Docker version 28.3.0, build 38b7060");
else if (__filename.endsWith(".exe") || process.env.DOCKER_MCP_IN_CONTAINER === "1") serve();
else { console.error("Docker Desktop is not running"); process.exit(1) }`)
		c.program("bin/docker.exe", code)
		c.putFirstOnPath(c.Path("bin"))
		// The full path and DOCKER_HOST keep the test from any real Docker.
		c.Desktop = append(c.Desktop, "WSL_DISTRO_NAME=Ubuntu", "DOCKER_HOST=unix://"+c.Path("docker.sock"))
		e := entry{Command: c.program("bin/docker", code), Args: []string{"mcp", "gateway", "run"}}
		c.usedIn(inClaudeCode, name, e, "")
	}},
	// benborla/mcp-server-mysql#9: a dependency in npx's copy lacks its main file
	{name: "sqlrunner", want: "npx-inner-copy-damaged", alone: true, build: func(c *clinic, name string) {
		// It has no program, since npm would mend a missing one.
		library := npmPackage{name: "recode-lite", manifest: `,"main":"part.js","bin":{}`}
		c.damageDependency("mcp-server-tablesql", library, "part.js", "index.js")
		c.usedIn(inClaude, name, c.throughRunner("mcp-server-tablesql"), "")
	}},
	// BrowserMCP/mcp#89: a dependency in npx's copy lacks a file
	{name: "tabpilot", want: "npx-cache-corrupt", alone: true, build: func(c *clinic, name string) {
		c.damageDependency("tabpilot-mcp@latest", npmPackage{name: "commandant", code: `require("./part.js")`}, "part.js")
		c.usedIn(inCursor, name, entry{Command: "npx", Args: []string{"tabpilot-mcp@latest"}}, "")
	}},
	// designcomputer/mysql_mcp_server#23: the README's sample path was left in
	{name: "sqlsample", want: "placeholder-left", alone: true, build: func(c *clinic, name string) {
		c.uvx("rowsql_mcp_server", "")
		testbed.WriteFile(c.t, c.Path("code", "rowsql_mcp_server", "pyproject.toml"),
			"[project]\nname = \"checkout\"\nversion = \"1\"\ndependencies = [\"rowsql_mcp_server\"]\n")
		c.usedIn(inCursor, name, entry{
			Command: "uv", Args: []string{"--directory", "path/to/rowsql_mcp_server", "run", "rowsql_mcp_server"},
			Env: map[string]string{"ROWSQL_HOST": "127.0.0.1", "ROWSQL_USER": "root", "ROWSQL_PASSWORD": firstToken},
		}, "")
	}},
	// sbroenne/mcp-server-excel#683: the entry is in a file that Claude Code does not read servers from
	{name: "sheets", want: "config-wrong-file", alone: true, build: func(c *clinic, name string) {
		program := c.program(".vscode/extensions/sheets-mcp-1.8.71/bin/sheets-mcp", c.withServe("serve()"))
		testbed.WriteFile(c.t, c.Path(".claude.json"), `{"numStartups": 14, "projects": {}}`)
		testbed.WriteFile(c.t, c.Path(".claude", "settings.json"),
			fmt.Sprintf(`{"mcpServers": {%q: {"command": %q}}}`, name, program))
	}},
	// googlecodelabs/feedback#1547: the token in a variable has expired
	{name: "cloudrun", want: "token-run-out", alone: true, build: func(c *clinic, name string) {
		server := mcp.NewStreamableHTTPHandler(oneToolServer(), nil)
		url := c.serveSite(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Server", "Google Frontend")
			parts := strings.Split(r.Header.Get("Authorization"), ".")
			if len(parts) != 3 {
				answerWith(w, http.StatusForbidden, "text/html; charset=UTF-8", frontEndPage("403 Forbidden", "Forbidden",
					"Your client does not have permission to get URL <code>/mcp</code> from this server."))
				return
			}
			claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
			if gjson.GetBytes(claims, "exp").Int() < time.Now().Unix() {
				w.Header().Set("WWW-Authenticate",
					`Bearer error="invalid_token" error_description="The access token could not be verified"`)
				answerWith(w, http.StatusUnauthorized, "text/html; charset=UTF-8", frontEndPage("401 Unauthorized",
					"Unauthorized", "Your client does not have permission to the requested URL <code>/mcp</code>."))
			} else {
				server.ServeHTTP(w, r)
			}
		})
		c.Desktop = append(c.Desktop, "ID_TOKEN="+tokenExpiringIn(-time.Hour))
		c.putText(inGemini, name,
			fmt.Sprintf(`{"httpUrl": %q, "headers": {"Authorization": "Bearer $ID_TOKEN"}}`, url+"/mcp"))
	}},
	// ravitemer/mcp-hub#107: the entry says http, and the server has only the old transport
	{name: "hub", want: "transport-wrong", build: func(c *clinic, name string) {
		page := func(what string) string {
			return "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>Error</title>\n" +
				"</head>\n<body>\n<pre>Cannot " + what + "</pre>\n</body>\n</html>\n"
		}
		server := mcp.NewSSEHandler(oneToolServer(), nil)
		url := c.serveSite(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/mcp" && (r.Method == http.MethodGet || r.URL.Query().Has("sessionid")) {
				server.ServeHTTP(w, r)
				return
			}
			answerWith(w, http.StatusNotFound, "text/html; charset=utf-8", page(r.Method+" "+r.URL.EscapedPath()))
		})
		c.notFoundInClaudeCode(name, url+"/mcp", page("POST /mcp"))
	}},
	// George5562/Jira-MCP-Server#1: the README had the servers in a list, under another key
	{name: "trackerlist", want: "config-invalid", alone: true, build: func(c *clinic, name string) {
		c.script("tracker/index", "serve()")
		testbed.WriteFile(c.t, c.Path("code", "tracker", "package.json"), `{"scripts": {"start": "node index.js"}}`)
		testbed.WriteFile(c.t, c.Claude, fmt.Sprintf(`{
  "mcp_servers": [
    {
      "name": %q,
      "command": "npm start",
      "cwd": %q,
      "env": {"TRACKER_HOST": "127.0.0.1", "TRACKER_API_TOKEN": %q}
    }
  ]
}`, name, c.Path("code", "tracker"), firstToken))
	}},
	// benborla/mcp-server-mysql#73: its test of being the main module fails for its path, and it ends in silence
	{name: "sqlsilent", want: "path-confuses", build: func(c *clinic, name string) {
		e := c.script("mcp-server-tablesql/dist/index", `exports.start = serve;
if (require("url").pathToFileURL(__filename).href === "file://" + process.argv[1]) serve()`)
		e.Env = map[string]string{"TABLESQL_HOST": "localhost", "TABLESQL_USER": "myuser", "TABLESQL_PASS": firstToken}
		c.usedIn(inClaude, name, e, "")
	}},
	// sooperset/mcp-atlassian#41: uvx is not on the app's PATH
	{name: "wiki", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		desktop := slices.Clone(c.Desktop)
		c.addUV()
		c.Desktop = desktop
		testbed.Must(c.t, os.MkdirAll(c.Path(".local"), 0o700))
		testbed.Must(c.t, os.Rename(c.Path("bin"), c.Path(".local", "bin")))
		c.uvxNotFoundInClaude(name, "mcp-teamwiki")
	}},
	// homeassistant-ai/ha-mcp#93: mcp-proxy uses the old transport unless told otherwise
	{name: "house", want: "bridge-transport", alone: true, build: func(c *clinic, name string) {
		server := mcp.NewStreamableHTTPHandler(oneToolServer(), nil)
		url := c.serveSite(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path != "/private_"+firstToken:
				http.NotFound(w, r)
			case r.Method == http.MethodGet && r.Header.Get("Mcp-Session-Id") == "":
				answerWith(w, http.StatusBadRequest, "application/json",
					`{"jsonrpc":"2.0","id":"server-error",`+
						`"error":{"code":-32600,"message":"Bad Request: Missing session ID"}}`)
			default:
				server.ServeHTTP(w, r)
			}
		})
		c.program("bin/mcp-proxy", c.withServe(bridgesToHTTP+`
const url = process.argv.find(a => a.startsWith("http"));
if (!url) console.log("usage: mcp-proxy [-h] [-H KEY VALUE] [--transport {sse,streamablehttp}] [command_or_url]");
else if (/--transport[= ]streamablehttp/.test(process.argv.join(" "))) bridge(url);
else fetch(url, { headers: { accept: "text/event-stream" } }).then(r => {
  const status = r.status + " " + r.statusText;
  const lib = process.env.HOME + "/.local/share/uv/tools/mcp-proxy/lib/site-packages/";
  console.error(['[I 2025-11-25 10:12:01,114.114 httpx] HTTP Request: GET ' + url + ' "HTTP/1.1 ' + status + '"',
    "  + Exception Group Traceback (most recent call last):",
    '  |   File "' + lib + 'mcp_proxy/sse_client.py", line 20, in run_sse_client',
    "  |     async with sse_client(url, headers=headers) as streams, ClientSession(*streams) as session:",
    "  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)",
    "  +-+---------------- 1 ----------------",
    "    | Traceback (most recent call last):",
    '    |   File "' + lib + 'mcp/client/sse.py", line 66, in sse_client',
    "    |     event_source.response.raise_for_status()",
    '    |   File "' + lib + 'httpx/_models.py", line 829, in raise_for_status',
    "    |     raise HTTPStatusError(message, request=request, response=self)",
    "    | httpx.HTTPStatusError: Client error '" + status + "' for url '" + url + "'",
    "    | For more information check: https://developer.mozilla.org/en-US/docs/Web/HTTP/Status/" + r.status,
    "    +------------------------------------"].join("\n"));
  process.exit(1);
})`))
		c.putFirstOnPath(c.Path("bin"))
		c.usedIn(inCursor, name, entry{Command: "mcp-proxy", Args: []string{url + "/private_" + firstToken}}, "")
	}},
	// firecrawl/firecrawl-mcp-server#133: a new version of the SDK, which it does not pin, refuses it
	{name: "crawler", want: "dependency-too-new", build: func(c *clinic, name string) {
		c.publish(npmPackage{
			name: "context-sdk", version: "1.21.2", code: "exports.Server = class { setRequestHandler() {} }",
		})
		c.publish(npmPackage{name: "context-sdk", version: "1.22.0", code: `exports.Server = class Server {
  assertRequestHandlerCapability(method) {
    throw new Error(` + "`Server does not support completions (required for ${method})`" + `);
  }
  setRequestHandler(method) { this.assertRequestHandlerCapability(method) }
}`})
		for _, version := range []string{"3.5.2", "3.6.0"} {
			c.publish(npmPackage{
				name: "embercrawl-mcp", version: version, manifest: `,"dependencies":{"context-sdk":"^1.18.0"}`,
				code: `new (require("context-sdk").Server)().setRequestHandler("completion/complete"); serve()`,
			})
		}
		c.usedIn(inClaudeCode, name, entry{
			Command: "npx", Args: []string{"-y", "embercrawl-mcp"},
			Env: map[string]string{"EMBERCRAWL_API_KEY": firstToken},
		}, "")
	}},
	// googleapis/gcloud-mcp#235: it does not find the cloud's own program, which is installed
	{name: "skycloud", want: "helper-missing", alone: true, build: func(c *clinic, name string) {
		c.program("sky-cloud-sdk/bin/skycloud", "#!/bin/sh\necho Sky Cloud SDK 540.0.0\n")
		c.usedIn(inGemini, name, c.npx("skycloud-mcp", findsPrograms+`
if (finds("skycloud")) serve();
else {
  console.error("[" + new Date().toISOString() +
    "] ERROR: Unable to start skycloud mcp server: skycloud executable not found.");
  process.exit(1);
}`), "")
	}},
}

// offersTools serves some tools, and makes a protocol error of what a call throws.
const offersTools = `
const text = text => ({ content: [{ type: "text", text }] });
const tool = (name, ...required) =>
  ({ name, inputSchema: { type: "object", required,
    properties: Object.fromEntries(required.map(p => [p, { type: "string" }])) } });
const offer = (tools, call) => require("readline").createInterface({ input: process.stdin }).on("line", line => {
  const { id, method, params } = JSON.parse(line), reply = { jsonrpc: "2.0", id };
  if (method === "initialize")
    reply.result = { protocolVersion: "2025-11-25", capabilities: { tools: {} },
      serverInfo: { name: "stand-in", version: "1" } };
  else if (method === "tools/list") reply.result = { tools };
  else if (method !== "tools/call") reply.error = { code: -32601, message: "Method not found" };
  else try { reply.result = call(params.name) } catch (e) { reply.error = { code: -32603, message: e.message } }
  if (id !== undefined) console.log(JSON.stringify(reply));
});
`

// findsPrograms looks a program up as a shell does.
const findsPrograms = `
const finds = name => (name.includes("/") ? [name] : process.env.PATH.split(":").map(p => p + "/" + name))
  .some(p => require("fs").existsSync(p));
`

// bridgesToHTTP passes messages to a server of streamable HTTP.
const bridgesToHTTP = `
const bridge = async url => {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  for await (const body of require("readline").createInterface({ input: process.stdin })) {
    const r = await fetch(url, { method: "POST", headers, body }), { id } = JSON.parse(body);
    if (r.headers.has("mcp-session-id")) headers["mcp-session-id"] = r.headers.get("mcp-session-id");
    const answers = (await r.text()).match(/\{.*\}/g);
    if (id !== undefined) console.log(answers?.join("\n") ??
      JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32601, message: "Method not found" } }));
  }
};
`

func lacksBrowser(tool, browser string) string {
	return offersTools + fmt.Sprintf(`
const browser = process.env.HOME + "/.cache/ms-playwright/" + %q;
offer([tool(%q, "url")], () => {
  if (require("fs").existsSync(browser)) return text("done");
  const box = ["Looks like Playwright Test or Playwright was just installed or updated.",
    "Please run the following command to download new browsers:", "", "    npx playwright install", "",
    "<3 Playwright Team"];
  throw new Error(["browserType.launch: Executable doesn't exist at " + browser, "╔" + "═".repeat(73) + "╗",
    ...box.map(line => "║ " + line.padEnd(72) + "║"), "╚" + "═".repeat(73) + "╝"].join("\n"));
})`, browser, tool)
}

func (c *clinic) realNpx() string {
	npx, err := exec.LookPath("npx")
	testbed.Must(c.t, err)
	return npx
}

func (c *clinic) putFirstOnPath(folders ...string) {
	c.Desktop = append(c.Desktop, "PATH="+strings.Join(append(folders, os.Getenv("PATH")), ":"))
}

// oldNodeFirst has Claude start a bridge that needs Node 20, with each of nvm's versions on its PATH in turn.
func (c *clinic) oldNodeFirst(name string, lines ...string) {
	var folders []string
	for _, line := range lines {
		folder := filepath.Dir(c.otherNode(line))
		testbed.Must(c.t, os.Symlink(c.realNpx(), filepath.Join(folder, "npx")))
		folders = append(folders, folder)
	}
	c.putFirstOnPath(folders...)
	c.npx("mcp-remote", bridgesToHTTP+`
const line = Number(process.env.NODE_LINE || 20), modules = require("path").dirname(__dirname);
if (line >= 20) bridge(process.argv[2]);
else {
  console.error((line < 14 ? ["file://" + __dirname + "/dist/chunk-OXNXVROF.js:88",
    "      if (this._authProvider?.tokens) {", "                             ^", "", "SyntaxError: Unexpected token '.'",
    "    at Loader.moduleStrategy (internal/modules/esm/translators.js:140:18)",
  ] : [modules + "/undici/lib/web/webidl/index.js:531", "webidl.is.File = webidl.util.MakeTypeAssertion(File)",
    " ".repeat(47) + "^", "", "ReferenceError: File is not defined",
    "    at Object.<anonymous> (" + modules + "/undici/lib/web/webidl/index.js:531:48)",
    "    at Module._compile (node:internal/modules/cjs/loader:1218:14)",
    "    at Module.load (node:internal/modules/cjs/loader:1081:32)", "", "Node.js v" + line + ".0.0"]).join("\n"));
  process.exit(1);
}`)
	c.usedIn(inClaude, name, entry{Command: "npx", Args: []string{"mcp-remote", servedAt(c.t, "/mcp", false)}}, "")
}

func (c *clinic) uvxNotFoundInClaude(name, program string) {
	c.put(inClaude, name, c.onPyPI(program))
	c.logged(inClaude, name, claudeStarts,
		`[error] spawn uvx ENOENT {"context":"connection","stack":"Error: spawn uvx ENOENT\n`+
			`    at ChildProcess._handle.onexit (node:internal/child_process:285:19)"}`,
		"[info] Server transport closed", "[info] Client transport closed", claudeLoses, claudeDisconnected)
}

// damageDependency has npx fetch a sound package, and takes files out of the copy of its dependency.
func (c *clinic) damageDependency(spec string, dependency npmPackage, files ...string) {
	name, _, _ := strings.Cut(spec, "@")
	dependency.version = "1.0.0"
	c.publish(dependency)
	c.publish(npmPackage{
		name: name, version: "1.0.0", code: fmt.Sprintf("require(%q); serve()", dependency.name),
		manifest: fmt.Sprintf(`,"dependencies":{%q:"^1.0.0"}`, dependency.name),
	})
	testbed.Must(c.t, c.Command("npx", "-y", spec).Run())
	found, _ := filepath.Glob(c.Path(".npm", "_npx", "*", "node_modules", dependency.name))
	for _, file := range files {
		testbed.Must(c.t, os.Remove(filepath.Join(found[0], file)))
	}
}

// throughRunner starts a package through a catalogue's own program, which runs npx in its turn.
func (c *clinic) throughRunner(program string) entry {
	c.npx("foundry-cli", `
const id = process.argv[3];
console.error("[Runner] Connecting to server: { id: '" + id + "', connectionTypes: [ 'stdio' ] }");
console.error("[Runner] Starting child process setup...\n[Runner] Using npx path: npx");
console.error("[Runner] Executing: { command: 'npx', args: [ '-y', '" + id + "' ] }");
require("child_process").spawn("npx", ["-y", id], { stdio: "inherit" }).on("exit", code => {
  console.error("[Runner] Child process terminated\n[Runner] Starting cleanup...\n[Runner] Cleanup completed");
  process.exit(code);
})`)
	return entry{Command: "npx", Args: []string{"-y", "foundry-cli@latest", "run", program, "--config", "{}"}}
}

func oneToolServer() func(*http.Request) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "hosted", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "find", InputSchema: map[string]string{"type": "object"}}, nil)
	return func(*http.Request) *mcp.Server { return server }
}

func (c *clinic) serveSite(handler http.HandlerFunc) string {
	service := httptest.NewServer(handler)
	c.t.Cleanup(service.Close)
	return service.URL
}

func answerWith(w http.ResponseWriter, status int, kind, body string) {
	w.Header().Set("Content-Type", kind)
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body))
}

func frontEndPage(title, heading, text string) string {
	return "<html><head>\n<meta http-equiv=\"content-type\" content=\"text/html;charset=utf-8\">\n<title>" + title +
		"</title>\n</head>\n<body text=#000000 bgcolor=#ffffff>\n<h1>Error: " + heading + "</h1>\n<h2>" +
		text + "</h2>\n</body></html>\n"
}

func tokenExpiringIn(left time.Duration) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"RS256","typ":"JWT"}`)) + "." +
		encode(fmt.Appendf(nil, `{"sub":"1042","exp":%d}`, time.Now().Add(left).Unix())) + "." + encode([]byte("signed"))
}

// notFoundInClaudeCode is an address at which Claude Code has been given a page with the status 404.
func (c *clinic) notFoundInClaudeCode(name, url, page string) {
	c.putText(inClaudeCode, name, fmt.Sprintf(`{"type": "http", "url": %q}`, url))
	c.logged(inClaudeCode, name, "Starting connection with timeout of 30000ms",
		"Connection failed: Error POSTing to endpoint (HTTP 404): "+page)
}

const (
	claudeGreeting = `{"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},` +
		`"clientInfo":{"name":"claude-ai","version":"0.1.0"}},"jsonrpc":"2.0","id":0}`
	claudeDisconnected = "[error] Server disconnected. For troubleshooting guidance, please visit our " +
		`[debugging documentation](https://modelcontextprotocol.io/docs/tools/debugging) {"context":"connection"}`
)

// converse starts an entry as an app does, lists its tools and calls one, if one is named.
func (c *clinic) converse(e entry, tool, arguments string) (asked, answers []string, stderr string) {
	asked = []string{claudeGreeting, `{"method":"tools/list","params":{},"jsonrpc":"2.0","id":1}`}
	if tool != "" {
		asked = append(asked,
			fmt.Sprintf(`{"method":"tools/call","params":{"name":%q,"arguments":%s},"jsonrpc":"2.0","id":2}`, tool, arguments))
	}
	var words []string
	for name, value := range e.Env {
		words = append(words, name+"="+strings.ReplaceAll(value, "${CLAUDE_PROJECT_DIR:-.}", "."))
	}
	var said strings.Builder
	cmd := c.Command("env", slices.Concat(words, []string{e.Command}, e.Args)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(asked, "\n")+"\n"), &said
	out, _ := cmd.Output() // most of them fail
	answers = strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
	return asked, answers, strings.TrimRight(said.String(), "\n")
}

// usedIn adds an entry, runs it once, and logs that run as the app would. Either the start or the call must fail.
func (c *clinic) usedIn(app, name string, e entry, tool string) {
	c.put(app, name, e)
	asked, answers, stderr := c.converse(e, tool, "{}")
	if tool == "" && len(answers) > 0 || tool != "" && len(answers) != len(asked) {
		c.t.Fatalf("%s is not rebuilt as reported: %q, %s", name, answers, stderr)
	}
	var lines []string
	switch app {
	case inClaude:
		c.conversedInClaude(name, e, asked, answers, stderr)
		return
	case inCursor:
		lines = []string{
			"[info] Handling CreateClient action",
			"[info] Starting new stdio process with command: " + e.Command + " " + strings.Join(e.Args, " "),
			"[error] " + stderr, "[info] Client closed for command", "[error] No server info found",
		}
	case inClaudeCode:
		lines = []string{"Starting connection with timeout of 30000ms"}
		if stderr != "" {
			lines = append(lines, "Server stderr: "+stderr)
		}
		if tool == "" {
			lines = append(lines, "Connection failed after 849ms: MCP error -32000: Connection closed")
		} else {
			lines = append(lines, "Successfully connected to stdio server in 912ms", "Calling MCP tool: "+tool,
				fmt.Sprintf("Tool '%s' failed after 0s: %s", tool, gjson.Get(answers[2], "result.content.0.text").Str))
		}
	default:
		return // it keeps no log
	}
	c.logged(app, name, lines...)
}

func (c *clinic) conversedInClaude(name string, e entry, asked, answers []string, stderr string) {
	path, _ := c.Command("printenv", "PATH").Output()
	command, _ := c.Command("sh", "-c", `command -v "$0"`, e.Command).Output()
	list := func(items []string) string {
		quoted, _ := json.Marshal(items)
		inner := strings.NewReplacer(`","`, "',\n      '", `["`, "'", `"]`, "'").Replace(string(quoted))
		return fmt.Sprintf("[\n      %s,\n      [length]: %d\n    ]", inner, len(items))
	}
	const mark = "<what the server said>"
	lines := []string{
		claudeStarts,
		fmt.Sprintf("[info] Using MCP server command: %s with args and path: {\n"+
			"  metadata: {\n    args: %s,\n    paths: %s\n  }\n} %%o",
			cmp.Or(strings.TrimSpace(string(command)), e.Command), list(e.Args),
			list(strings.Split(strings.TrimSpace(string(path)), ":"))),
		claudeConnects, "[info] Message from client: " + asked[0],
	}
	if stderr != "" {
		lines = append(lines, mark)
	}
	for i, answer := range answers {
		if i > 0 {
			lines = append(lines, "[info] Message from client: "+asked[i])
		}
		lines = append(lines, "[info] Message from server: "+answer)
	}
	if len(answers) == 0 {
		lines = append(lines, "[info] Server transport closed", "[info] Client transport closed",
			claudeLoses, claudeDisconnected)
	}
	c.logged(inClaude, name, lines...)
	// The server's own lines have no stamp, though some start with a bracket.
	file := c.Path(".config", "Claude", "logs", "mcp-server-"+name+".log")
	testbed.WriteFile(c.t, file, strings.Replace(testbed.ReadFile(c.t, file), mark, stderr, 1))
}
