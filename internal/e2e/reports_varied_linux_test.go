package e2e

import (
	"archive/zip"
	"cmp"
	"crypto/md5" //nolint:gosec // mcp-remote names its files so
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcptray/internal/testbed"
)

func TestVariedReportsAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, variedReports)
}

// variedReports leave out the commonest causes. One from an app that a clinic lacks is put in a similar app.
var variedReports = []reported{
	// rohitg00/kubectl-mcp-server#8: it makes a folder where it is started, and Claude starts it in a read-only /.
	{name: "log-folder-at-start", want: "cwd-unwritable", build: func(c *clinic, name string) {
		c.put(inClaude, name, c.python(name, "import os\n"+
			"if os.getcwd() == '/': raise OSError(30, 'Read-only file system', 'logs')\n"))
		c.logged(inClaude, name, claudeStarts, "Traceback (most recent call last):",
			`  File "<frozen os>", line 225, in makedirs`, "OSError: "+readOnlyLogs, claudeLoses)
	}},
	// homeassistant-ai/ha-mcp#290: the same, but only when a tool is called.
	{name: "log-folder-in-calls", want: "cwd-unwritable", build: func(c *clinic, name string) {
		const says = "Error calling tool 'find': " + readOnlyLogs
		c.put(inClaude, name, c.uvx("house-tools", pythonCallsFailIf("os.getcwd() == '/'", says, true)))
		c.calledThrice(name, "", toolFailure(says))
	}},
	// tata1mg/catalyst-core#294: a library was compiled under Node 22, and the app starts Node 20.
	{name: "built-for-other-node", want: "native-module", alone: true, build: func(c *clinic, name string) {
		c.otherNode("22")
		says := "Error: The module '" + c.Path("code/node_modules/quick-sql/build/Release/quick_sql.node") + "'\n" +
			"was compiled against a different Node.js version using\nNODE_MODULE_VERSION 127. This version of Node.js " +
			"requires\nNODE_MODULE_VERSION 115. Please try re-compiling or re-installing\n" +
			"the module (for instance, using `npm rebuild` or `npm install`).\n  code: 'ERR_DLOPEN_FAILED'"
		c.put(inCursor, name, c.script(name, exitsIf(`process.env.NODE_LINE !== "22"`, says)))
		c.logged(inCursor, name, "[error] "+says, "[info] Client closed for command")
	}},
	// anipotts/claude-code-tips#48: a library's compiled part was never built for this Node.
	{name: "binding-not-built", want: "native-module", build: func(c *clinic, name string) {
		library := c.Path("code", name, "node_modules", "quick-sql")
		testbed.WriteFile(c.t, library+"/package.json", `{"name":"quick-sql","version":"11.0.0"}`)
		testbed.WriteFile(c.t, c.Path("code", name, "package.json"), `{"dependencies":{"quick-sql":"^11"}}`)
		built := library + "/build/Release/quick_sql.node"
		says := "Error: Could not locate the bindings file. Tried:\n → " + built
		c.put(inClaudeCode, name, c.script(name+"/server", exitsIf(fileAbsent(built), says)))
		c.exitedInClaudeCode(name, says)
	}},
	// skyf0xx/hedgehog#294: a copy that was left running has the database's lock.
	{name: "orphan-holds-lock", want: "file-locked", build: func(c *clinic, name string) {
		database := c.Path(".graph", "db")
		testbed.WriteFile(c.t, database, "")
		says := "IO exception: Could not set lock on file: " + database
		e := c.python(name, fmt.Sprintf(`
import fcntl, sys
held = open(%q)
try: fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
except OSError: raise RuntimeError(%q) from None
print("started", file=sys.stderr)
`, database, says))
		c.leaveRunning(e)
		c.put(inClaudeCode, name, e)
		c.exitedInClaudeCode(name, "RuntimeError: "+says)
	}},
	// punkpeye/mcp-remote#126: the server's list of allowed hosts lacks the name in the address.
	{name: "host-refused-by-bridge", want: "host-refused", alone: true, build: func(c *clinic, name string) {
		site := answersAlways(c, http.StatusForbidden, "application/json",
			`{"jsonrpc":"2.0","error":{"code":-32000,"message":"Invalid Host header: localhost"},"id":null}`)
		e := c.npx("mcp-remote", `fetch(process.argv[2], { method: "POST" }).then(async got => {
			if (got.ok) return serve()
			console.error("[31212] Fatal error: Error: Error POSTing to endpoint (HTTP " + got.status + "): " +
				await got.text())
			process.exit(1) })`)
		e.Args = append(e.Args, strings.Replace(site, "127.0.0.1", "localhost", 1)+"/mcp", "--allow-http")
		c.failedIn(inClaude, name, e)
	}},
	// rstierli/fortianalyzer-mcp#6: the same, with Python's library and no bridge.
	{name: "host-misdirected", want: "host-refused", build: func(c *clinic, name string) {
		site := answersAlways(c, http.StatusMisdirectedRequest, "text/plain", "Invalid Host header")
		c.putText(inClaudeCode, name, `{"type":"http","url":"`+site+`/mcp"}`)
	}},
	// ramimbo/mergework#848: the hosted server does not know initialize.
	{name: "no-initialize", want: "handshake-refused", build: func(c *clinic, name string) {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			answer := `"error":{"code":-32601,"message":"unknown method"}`
			if gjson.GetBytes(body, "method").Str == "tools/list" {
				answer = `"result":{"tools":[{"name":"find","inputSchema":{"type":"object"}}]}`
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, cmp.Or(gjson.GetBytes(body, "id").Raw, "null"), answer)
		}))
		c.t.Cleanup(site.Close)
		c.put(inCursor, name, entry{URL: site.URL + "/mcp"})
		c.logged(inCursor, name, "[info] Creating streamableHttp transport", "[info] Client closed for command",
			"[error] Error connecting to streamableHttp server, falling back to SSE: MCP error -32601: unknown method")
	}},
	// DeusData/codebase-memory-mcp#182: the program was built for a newer C library than the system has.
	{name: "old-c-library", want: "system-library", build: func(c *clinic, name string) {
		const says = "code-memory: /lib64/libc.so.6: version `GLIBC_2.38' not found (required by code-memory)"
		c.put(inClaudeCode, name, entry{Command: c.program(".local/bin/code-memory", c.withServe(exitsIf("true", says)))})
		c.exitedInClaudeCode(name, says)
	}},
	// modelcontextprotocol/servers#786: it takes the abbreviation of summer time for the name of a zone.
	{name: "zone-abbreviation", want: "time-zone-unknown", build: func(c *clinic, name string) {
		c.failedIn(inClaude, name, c.uvx("clock-tools", `
import argparse, zoneinfo
options = argparse.ArgumentParser()
options.add_argument("--local-timezone", help="Override local timezone")
zone = options.parse_args().local_timezone or "EDT"
try: open("/usr/share/zoneinfo/" + zone)
except OSError: raise zoneinfo.ZoneInfoNotFoundError("No time zone found with key " + zone)
`))
	}},
	// langchain-ai/mcpdoc#20: the shell names the company's certificate in a variable, which the app does not pass.
	{name: "certificate-only-in-shell", want: "tls-interception", alone: true, build: func(c *clinic, name string) {
		const says = "Encountered an HTTP error: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: " +
			"self-signed certificate in certificate chain (_ssl.c:1010)"
		testbed.WriteFile(c.t, c.Path("company.pem"), "")
		for _, file := range []string{".profile", ".bashrc"} {
			testbed.WriteFile(c.t, c.Path(file), "export SSL_CERT_FILE=\"$HOME/company.pem\"\n")
		}
		c.put(inClaude, name, c.uvx("doc-fetch", pythonCallsFailIf("'SSL_CERT_FILE' not in os.environ", says, false)))
		c.calledThrice(name, "", resultOf(says, false))
	}},
	// PrefectHQ/fastmcp#4302: a bridge refuses the self-signed certificate of a private server.
	{name: "bridge-self-signed", want: "certificate-own", build: func(c *clinic, name string) {
		e := c.uvx("quick-remote", `
import socket, ssl, sys, urllib.parse
at = urllib.parse.urlparse(sys.argv[1])
try: ssl.create_default_context().wrap_socket(socket.create_connection((at.hostname, at.port)), server_hostname=at.hostname)
except ssl.SSLError as fault: sys.exit(f"Client failed to connect: {fault}")
`)
		e.Args = append(e.Args, selfSigned(c, "/mcp", false))
		c.failedIn(inClaude, name, e)
	}},
	// egoist/chatwise-releases#388: a SOCKS proxy is set, and the server lacks the library for one.
	{name: "socks-library-absent", want: "proxy-broken socks", alone: true, build: func(c *clinic, name string) {
		c.behindSocks(name, "socks5://127.0.0.1:9", "Using SOCKS proxy, but the 'socksio' package is not installed. "+
			"Make sure to install httpx using `pip install httpx[socks]`.")
	}},
	// GuDaStudio/GrokSearch#6: GNOME writes its proxy as socks://, which the server's library refuses.
	{name: "socks-scheme", want: "proxy-broken", alone: true, build: func(c *clinic, name string) {
		c.behindSocks(name, "socks://127.0.0.1:9/",
			"Error calling tool 'find': Unknown scheme for proxy URL URL('socks://127.0.0.1:9/')")
	}},
	// leafeye/lunchmoney-mcp-server#6: the package's program lacks its #! line, so the shell reads it.
	{name: "no-first-line", want: "script-header", build: func(c *clinic, name string) {
		code := "import { createRequire } from \"module\";\nconst require = createRequire(import.meta.url);\n" +
			strings.TrimPrefix(c.withServe("serve()"), "#!/usr/bin/env node\n")
		c.mu.Lock()
		c.packages = append(c.packages, npmPackage{"pocket-money", "1.0.0", code, `,"type":"module"`})
		c.mu.Unlock()
		c.failedIn(inClaude, name, c.npx("pocket-money"))
	}},
	// anthropics/claude-code#4760: mcp-remote keeps a registration that the service has deleted.
	{name: "stale-registration", want: "oauth-bridge-stuck .mcp-auth", alone: true, build: func(c *clinic, name string) {
		site := servedWithSignIn(c, "/register", http.StatusCreated)
		hash := md5.Sum([]byte(site + "/mcp")) //nolint:gosec // see the import
		saved := fmt.Sprintf(".mcp-auth/mcp-remote-0.1.18/%x_client_info.json", hash)
		testbed.WriteFile(c.t, c.Path(saved), `{"client_id":"forgotten"}`)
		says := "[4242] Please authorize this client by visiting:\n" + site + "/authorize?client_id=forgotten\n" +
			"[4242] Browser opened automatically.\n[4242] Authentication required. Waiting for authorization..."
		e := c.npx("mcp-remote", fmt.Sprintf(`if (%s) serve(); else { console.error(%q); process.stdin.resume() }`,
			fileAbsent(saved), says))
		e.Args = append(e.Args, site+"/mcp")
		c.put(inClaude, name, e)
		c.logged(inClaude, name, claudeStarts, " "+says, `[info] Message from client: {"jsonrpc":"2.0","method":`+
			`"notifications/cancelled","params":{"requestId":0,"reason":"Error: MCP error -32001: Request timed out"}}`)
	}},
	// bytebase/dbhub#52: the password in the database's address has a character that must be escaped.
	{name: "password-with-hash", want: "password-unescaped", build: func(c *clinic, name string) {
		e := c.npx("table-hub", exitsIf("!URL.canParse(process.argv.at(-1))",
			"Fatal error: Error: Failed to parse MySQL DSN: Invalid URL"))
		e.Args = append(e.Args, "--transport", "stdio", "--dsn", "mysql://ann:blue#4711@127.0.0.1:9/shop")
		c.put(inCursor, name, e)
	}},
	// sparfenyuk/mcp-proxy#24: that tag of the image was built for another processor only.
	{name: "image-for-other-processor", want: "wrong-processor", alone: true, build: func(c *clinic, name string) {
		c.failedIn(inClaude, name, c.imageNotPulled("example/relay:v0.3.2-alpine",
			"docker: no matching manifest for linux/amd64 in the manifest list entries."))
	}},
	// donghao1393/mcp-dbutils#110: the guide names an image that was never published.
	{name: "image-never-published", want: "docker-image", alone: true, build: func(c *clinic, name string) {
		c.failedIn(inClaude, name, c.imageNotPulled("mcp/table-kit", "docker: Error response from daemon: pull access denied "+
			"for mcp/table-kit, repository does not exist or may require 'docker login': denied: "+
			"requested access to the resource is denied."))
	}},
	// AgentDeskAI/browser-tools-mcp#104: a second program, of almost the same name, must be started by hand.
	{name: "second-program-not-started", want: "companion-app-closed", build: func(c *clinic, name string) {
		at := closedAddress()
		const says = "Failed to discover browser connector server. Please ensure it's running."
		lookup := "Starting server discovery process\nChecking " + at + "...\nError checking " + at + ": fetch failed\n" +
			"No server found during discovery"
		c.put(inCursor, name, c.npx("tab-tools-mcp", fmt.Sprintf(
			`let absent = true; fetch("http://%s").then(() => absent = false, () => console.error(%q)); %s`,
			at, lookup, callsFailIf("absent", says))))
		c.logged(inCursor, name, "[error] "+lookup, "[info] Calling tool 'find'", "[error] "+lookup,
			"[info] Successfully called tool 'find'")
	}},
	// cyanheads/obsidian-mcp-server#24: the entry's variables are not the ones it reads, so it asks its default address.
	{name: "unread-variables", want: "address-not-read", build: func(c *clinic, name string) {
		notes, _ := url.Parse(answersAlways(c, http.StatusOK, "application/json", `{"authenticated":true}`))
		e := c.npx("vault-notes", fmt.Sprintf(`const base = process.env.VAULT_BASE_URL ?? "http://%s"
			fetch(base).then(() => serve(), () => {
				console.error("Vault API Network Error: No response received from " + base); process.exit(1) })`,
			closedAddress()))
		e.Env = map[string]string{
			"VAULT_API_KEY": strings.Repeat("c4", 16), "VAULT_PROTOCOL": "http",
			"VAULT_HOST": notes.Hostname(), "VAULT_PORT": notes.Port(),
		}
		c.failedIn(inClaude, name, e)
	}},
	// microsoft-foundry/mcp-foundry#64: uvx fetches the server with Git, which is not on the app's PATH.
	{name: "git-not-found", want: "helper-missing", alone: true, build: func(c *clinic, name string) {
		c.addUV()
		testbed.Must(c.t, os.Symlink("/usr/bin/python3", c.Path("bin", "python3")))
		c.setBarePath(c.Path("bin"))
		c.failedIn(inClaude, name, entry{Command: "uvx", Args: []string{"--from", "git+https://127.0.0.1:9/a/forge", "forge"}})
	}},
	// wonderwhy-er/DesktopCommanderMCP#692: the server's own settings file is cut short.
	{name: "own-file-cut-short", want: "own-data", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path(".desk-hand", "config.json"), `{"blockedCommands": [`)
		c.put(inClaude, name, c.npx("desk-hand", `
			const fs = require("fs"), file = require("os").homedir() + "/.desk-hand/config.json"
			try { if (fs.existsSync(file)) JSON.parse(fs.readFileSync(file)); serve() } catch ({ message }) {
				require("readline").createInterface({ input: process.stdin }).on("line", line => console.log(
					JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, error: { code: -32603, message } }))) }`))
		c.logged(inClaude, name, append([]string{claudeStarts},
			exchanged(0, "initialize", `"error":{"code":-32603,"message":"Unexpected end of JSON input"}`)...)...)
	}},
	// thedotmack/claude-mem#1342: the script has Windows line ends, so env looks for "node\r".
	{name: "windows-line-ends", want: "script-header", build: func(c *clinic, name string) {
		script := c.program("code/recall.cjs", strings.ReplaceAll(c.withServe("serve()"), "\n", "\r\n"))
		c.put(inClaudeCode, name, entry{Command: script})
		c.exitedInClaudeCode(name, `env: node\r: No such file or directory`)
	}},
	// NeonGlay/inventor-mcp#6: a module of a package is started as a script.
	{name: "relative-import", want: "module-as-script src.server", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("code", name, "src", "__init__.py"), "")
		testbed.WriteFile(c.t, c.Path("code", name, "src", "cad_api.py"), "")
		c.failedIn(inClaude, name, c.python(name+"/src", "from . import cad_api"))
	}},
	// mhoh79/MyMCP#78: python -m needs the entry's cwd, which Claude does not heed.
	{name: "cwd-ignored", want: "cwd-ignored", build: func(c *clinic, name string) {
		c.python(name+"/src/builtin", "")
		args := []string{"-m", "src.builtin.server"}
		c.failedIn(inClaude, name, entry{Command: "python3", Args: args, Cwd: c.Path("code", name)})
	}},
	// aws/mcp-proxy-for-aws#388: it reads its credentials once, and keeps them after they have been renewed.
	{name: "credentials-read-once", want: "login-needed restart", build: func(c *clinic, name string) {
		const says = "Authentication failed: expired or invalid AWS credentials. " +
			"The proxy will automatically use the new credentials on the next request."
		c.put(inClaudeCode, name, c.uvx("cloud-relay",
			"import time\nborn = time.time()"+pythonCallsFailIf("time.time() > born + 3600", says, true)))
		c.calledInClaudeCode(name, says, "Calling MCP tool: find", "Tool 'find' completed successfully in 412ms")
	}},
	// cline/cline#5760: the key is in the project's .env, and Cline starts the server in /.
	{name: "dotenv-elsewhere", want: "cwd-needed", build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("code", name, ".env"), "TICKETS_API_KEY="+strings.Repeat("d5", 12)+"\n")
		c.put(inCline, name, c.python(name, `
import os
if os.path.exists(".env"): os.environ.update(line.strip().split("=") for line in open(".env"))
key = os.environ["TICKETS_API_KEY"]
`))
	}},
	// r-huijts/rijksmuseum-mcp#2: the guide says dist, and the build writes to build.
	{name: "dist-for-build", want: "path-elsewhere build/index.js", build: func(c *clinic, name string) {
		c.script(name+"/build/index", "serve()")
		testbed.WriteFile(c.t, c.Path("code", name, "package.json"), `{"scripts":{"build":"tsc"}}`)
		c.failedIn(inClaude, name, entry{Command: "node", Args: []string{c.Path("code", name, "dist", "index.js")}})
	}},
	// CherryHQ/cherry-studio#4862: the address has a self-signed certificate.
	{name: "address-self-signed", want: "certificate-own", build: func(c *clinic, name string) {
		c.putText(inCline, name, `{"type":"sse","url":"`+selfSigned(c, "/sse", true)+`"}`)
	}},
	// pzfreo/build123d-mcp#42: a library has no build for the Python that uvx picks, only for 3.13.
	{name: "no-wheel-for-python", want: "runtime-version Python 3.13", alone: true, build: func(c *clinic, name string) {
		settings := c.Path(".config", "uv", "uv.toml")
		var wheel strings.Builder
		zipped := zip.NewWriter(&wheel)
		for part, text := range map[string]string{
			"METADATA": "Metadata-Version: 2.1\nName: cad-kernel\nVersion: 7.8\n",
			"WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: false\n", "RECORD": "",
		} {
			file, _ := zipped.Create("cad_kernel-7.8.dist-info/" + part) // none of this can fail in memory
			_, _ = io.WriteString(file, text)
		}
		_ = zipped.Close()
		const tags = "cp313-cp313-manylinux_2_17_x86_64.manylinux_2_17_aarch64"
		testbed.WriteFile(c.t, c.Path("wheels", "cad_kernel-7.8-"+tags+".whl"), wheel.String())
		links := fmt.Sprintf("find-links = [%q]\n", c.Path("wheels"))
		testbed.WriteFile(c.t, settings, links+testbed.ReadFile(c.t, settings))
		c.pypi.Publish(testbed.Wheel{
			Name: "solid-parts", Version: "1.0", Code: pythonMain,
			Metadata: []string{"Requires-Dist: cad-kernel"},
		})
		c.failedIn(inClaude, name, c.uvx("solid-parts"))
	}},
	// jentic/jentic-public-apis#264: it uses a name that only a newer Python has, and does not say so.
	{name: "python-lacks-name", want: "runtime-version", build: func(c *clinic, name string) {
		c.failedIn(inClaude, name, c.uvx("api-runner", "from typing import override"))
	}},
	// Unstructured-IO/UNS-MCP#6: the entry that mcp install wrote runs outside the project, and so without its libraries.
	{name: "run-outside-project", want: "cwd-needed --directory", build: func(c *clinic, name string) {
		c.addUV()
		c.pypi.Publish(testbed.Wheel{Name: "paper-client", Version: "1.0"})
		testbed.WriteFile(c.t, c.Path("code", name, "pyproject.toml"), projectNeeding("paper-client"))
		script := c.python(name, "import paper_client").Args[0]
		c.failedIn(inClaude, name, entry{Command: "uv", Args: []string{"run", "--with", "mcp", "python", script}})
	}},
	// GLips/Figma-Context-MCP#258: the account's plan allows only a few requests a month.
	{name: "allowance-used-up", want: "rate-limit", build: func(c *clinic, name string) {
		const says = "Error fetching file: Failed to make request to Sketchpad API endpoint '/files/a1/nodes': " +
			"Fetch failed with status 429: Too Many Requests"
		e := c.npx("design-context", callsFailIf("true", says))
		e.Args = append(e.Args, "--api-key="+strings.Repeat("e6", 12), "--stdio")
		c.put(inCursor, name, e)
		c.logged(inCursor, name, slices.Repeat([]string{
			"[info] Calling tool 'find'", "[error] [ERROR] " + says, "[info] Successfully called tool 'find'",
		}, 3)...)
	}},
	// ahujasid/blender-mcp#186: the add-on in the modelling program is older than the server.
	{name: "add-on-older", want: "versions-differ", build: func(c *clinic, name string) {
		const says = "Error creating object: Communication error with Modeller: " +
			"'ModellerMCPServer' object has no attribute 'create_object'"
		c.put(inClaude, name, c.uvx("modeller-mcp", pythonCallsFailIf("True", says, false)))
		c.calledThrice(name, "", resultOf(says, false))
	}},
	// modelcontextprotocol/servers#312: a slip of the keyboard has put ≈ at the end of the key.
	{name: "stray-character-in-key", want: "token-garbled FINDER_API_KEY", build: func(c *clinic, name string) {
		const says = "Error: Cannot convert argument to a ByteString because the character at index 31 " +
			"has a value of 8776 which is greater than 255."
		e := c.npx("web-finder", callsFailIf(`/[^\0-\xff]/.test(process.env.FINDER_API_KEY)`, says))
		c.put(inClaude, name, e.with("FINDER_API_KEY", "B"+strings.Repeat("k3", 15)+"≈"))
		c.calledThrice(name, "", toolFailure(says))
	}},
	// google-gemini/gemini-cli#25668: a header has a letter that Node cannot send.
	{name: "letter-in-header", want: "token-garbled X-Custom", build: func(c *clinic, name string) {
		c.putText(inGemini, name, `{"httpUrl":"`+servedAt(c.t, "/mcp", false)+`","headers":{"X-Custom":"łąka"}}`)
	}},
	// agentic-community/mcp-gateway-registry#1606: without its last slash, the address redirects to an inner port.
	{name: "redirect-to-inner-port", want: "address-wrong /notes/", build: func(c *clinic, name string) {
		mux := http.NewServeMux()
		mux.Handle("/notes/", proxyTo(c, servedAt(c.t, "/notes/", false)))
		mux.Handle("/notes", http.RedirectHandler("http://"+closedAddress()+"/notes/", http.StatusMovedPermanently))
		site := httptest.NewServer(mux)
		c.t.Cleanup(site.Close)
		c.putText(inClaudeCode, name, `{"type":"http","url":"`+site.URL+`/notes"}`)
	}},
	// buildomator/buildomator#2: it wants a Content-Length header on each message, as a language server does.
	{name: "length-headers", want: "framing", build: func(c *clinic, name string) {
		c.put(inClaudeCode, name, c.script(name, `console.error("Planner MCP server started")
			let heard = ""
			process.stdin.on("data", more => {
				const body = (heard += more).split("\r\n\r\n")[1]
				if (!body) return
				heard = ""
				const answer = JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(body).id, result: {
					protocolVersion: "2024-11-05", capabilities: {}, serverInfo: { name: "planner", version: "1" } } })
				process.stdout.write("Content-Length: " + answer.length + "\r\n\r\n" + answer) })`))
		c.logged(inClaudeCode, name, "Starting connection with timeout of 30000ms",
			"Server stderr: Planner MCP server started", "Connection timeout triggered after 30002ms (limit: 30000ms)")
	}},
	// aliyun/alibabacloud-devops-mcp-server#70: the newest release was published without one of its files.
	{name: "release-lacks-file", want: "update-broke-it", build: func(c *clinic, name string) {
		e := c.npx("pipeline-desk", "serve()", `import("./release-flows.js").then(() => serve())`)
		c.put(inVSCode, name, e)
		c.exitedInVSCode(name, "Error [ERR_MODULE_NOT_FOUND]: Cannot find module '"+c.cached(e)+"/release-flows.js'")
	}},
}

const readOnlyLogs = "[Errno 30] Read-only file system: 'logs'"

// exitsIf is the code of a server that says this and ends if a condition in JavaScript holds.
func exitsIf(condition, says string) string {
	return fmt.Sprintf(`if (%s) { console.error(%q); process.exit(1) } else serve()`, condition, says)
}

// callsFailIf is the code of a server whose tool fails with these words while the condition holds.
func callsFailIf(condition, says string) string {
	return fmt.Sprintf(`serve(m => m.method === "tools/call" && (%s) &&
		{ isError: true, content: [{ type: "text", text: %q }] })`, condition, says)
}

// pythonCallsFailIf is callsFailIf for Python. Some servers do not flag a failure as one.
func pythonCallsFailIf(condition, says string, flagged bool) string {
	return fmt.Sprintf(`
import json, os, sys
def unanswered(lines):
    for line in lines:
        request = json.loads(line)
        if request.get("method") != "tools/call" or not (%s): yield line; continue
        result = {"content": [{"type": "text", "text": %q}], "isError": json.loads("%t")}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
sys.stdin = unanswered(sys.stdin)
`, condition, says, flagged)
}

// fileAbsent is a condition in JavaScript. A relative path starts at the server's home.
func fileAbsent(path string) string {
	return fmt.Sprintf(`(!require("fs").existsSync(require("path").resolve(require("os").homedir(), %q)))`, path)
}

// calledInClaudeCode writes Claude Code's log of a start, any earlier lines, and three calls that failed.
func (c *clinic) calledInClaudeCode(name, says string, earlier ...string) {
	c.logged(inClaudeCode, name, slices.Concat(
		[]string{"Starting connection with timeout of 30000ms", "Successfully connected to stdio server in 640ms"}, earlier,
		slices.Repeat([]string{"Calling MCP tool: find", "Tool 'find' failed after 0s: " + says}, 3))...)
}

// exitedInClaudeCode writes Claude Code's log of a server that printed this and ended.
func (c *clinic) exitedInClaudeCode(name, stderr string) {
	c.logged(inClaudeCode, name, "Starting connection with timeout of 30000ms", "Server stderr: "+stderr,
		"Connection failed after 522ms: MCP error -32000: Connection closed")
}

// leaveRunning starts a copy of a server for the rest of the test, and waits for its first words.
func (c *clinic) leaveRunning(e entry) {
	cmd := c.Command(e.Command, e.Args...)
	input, err := cmd.StdinPipe()
	testbed.Must(c.t, err)
	words, err := cmd.StderrPipe()
	testbed.Must(c.t, err)
	testbed.Start(c.t, cmd)
	c.t.Cleanup(func() { _ = input.Close() })
	_, err = words.Read(make([]byte, 16))
	testbed.Must(c.t, err)
}

// behindSocks gives the desktop a proxy, and Claude Code a server whose calls fail while it is set.
func (c *clinic) behindSocks(name, proxy, says string) {
	c.Desktop = append(c.Desktop, "ALL_PROXY="+proxy, "NO_PROXY=localhost,127.0.0.1")
	c.put(inClaudeCode, name, c.uvx("page-fetch", pythonCallsFailIf("os.environ.get('ALL_PROXY')", says, true)))
	c.calledInClaudeCode(name, says)
}

// imageNotPulled is an entry for a stand-in docker that lacks the image and says this when asked for it.
func (c *clinic) imageNotPulled(image, says string) entry {
	c.docker("docker", "")
	c.program("docker/docker", c.withServe(fmt.Sprintf(`const image = %q
		if (process.argv.includes(image)) {
			console.error(process.argv.includes("inspect") ? "Error: No such image: " + image :
				"Unable to find image '" + image + "' locally\n" + %q + "\nSee 'docker run --help'.")
			process.exit(125) }`, image, says)))
	return entry{Command: "docker", Args: []string{"run", "-i", "--rm", image}}
}

// closedAddress is a host and port at which nothing listens.
func closedAddress() string {
	site := httptest.NewServer(nil)
	site.Close()
	return site.Listener.Addr().String()
}

// proxyTo passes requests on to the host of an address.
func proxyTo(c *clinic, address string) http.Handler {
	target, err := url.Parse(address)
	testbed.Must(c.t, err)
	return httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
}

// selfSigned is servedAt over HTTPS, with a certificate that nobody trusts.
func selfSigned(c *clinic, path string, old bool) string {
	site := httptest.NewUnstartedServer(proxyTo(c, servedAt(c.t, path, old)))
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	c.t.Cleanup(site.Close)
	return site.URL + path
}
