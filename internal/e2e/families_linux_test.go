package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testbed"
)

// Each test here has some faults of one family, which the check-up finds by a general means and no rule for each.

// readsFolder is a server that takes --root FOLDER, by Node's own parser.
const readsFolder = `const {values} = require("util").parseArgs({options: {root: {type: "string"}}});
	require("fs").readdirSync(values.root); serve()`

// scriptCase is a case of a server for Node in Claude Desktop.
func scriptCase(name, want, code string, args ...string) reported {
	return reported{name: name, want: want, build: func(c *clinic, name string) {
		testbed.WriteFile(c.t, c.Path("notes", "a.md"), "")
		c.put(inClaude, name, c.script(name, code, args...))
	}}
}

func TestAFaultInTheWordsOfAnEntryIsNamed(t *testing.T) {
	t.Parallel()
	const parser = "import argparse\np = argparse.ArgumentParser()\n"
	checkReports(t, []reported{
		scriptCase("tilde", "shell-syntax ~/notes", readsFolder, "--root", "~/notes"),
		scriptCase("reference", "shell-syntax $HOME/notes", readsFolder, "--root=$HOME/notes"),
		scriptCase("quotes", `shell-syntax "/"`, readsFolder, "--root", `"/"`),
		scriptCase("operator", "shell-syntax &&", readsFolder, "--root", "/", "&&", "true"),
		scriptCase("joined", "arguments-joined --root /", readsFolder, "--root /"),
		scriptCase("long-dash", "argument-mistyped long dash", readsFolder, "—root", "/"),
		scriptCase("installer", "set-up-command install", `console.log("Added to your settings")`, "install"),
		scriptCase("no-such-option", "argument-unknown --folder", readsFolder, "--folder", "/"),
		scriptCase("assigned", "variable-as-argument NOTES_MODE", `throw new Error("Please set NOTES_MODE")`, "-e", "NOTES_MODE=a"),
		scriptCase("subcommand", "argument-missing stdio",
			`if (process.argv[2] === "stdio") serve(); else console.error("Usage: notes COMMAND\n  stdio  Start\n  help")`),
		scriptCase("odd-password", "password-unescaped", `new URL(process.argv[2])`, "postgres://me:a"+"#b@localhost/shop"),
		{name: "left-out", want: "argument-missing --db", build: func(c *clinic, name string) {
			c.put(inCursor, name, c.python(name, parser+"p.add_argument('--db', required=True)\np.parse_args()"))
		}},
		{name: "misnamed", want: "variable-misnamed has NOTES_MOED", build: func(c *clinic, name string) {
			c.put(inCursor, name, c.python(name, "import os\nos.environ['NOTES_MOE']").with("NOTES_MOED", "a"))
		}},
		{name: "bad-value", want: "value-wrong NOTES_PORT", build: func(c *clinic, name string) {
			c.put(inCursor, name, c.python(name, "import os\nint(os.environ['NOTES_PORT'])").with("NOTES_PORT", "eighty"))
		}},
		{name: "for-windows", want: "other-system cmd", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{Command: "cmd", Args: []string{"/c", "node", "a.js"}})
		}},
		{name: "sourced", want: "shell-syntax source", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{Command: "source", Args: []string{"activate", "&&", "python3", "a.py"}})
		}},
	})
}

func TestAFaultInHowAServerIsInstalledOrStartedIsNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, []reported{
		{name: "unbuilt", want: "not-built", build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path(name, "package.json"), "{}")
			c.put(inCursor, name, entry{Command: "node", Args: []string{c.Path(name, "dist", "index.js")}})
		}},
		{name: "no-header", want: "script-header", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{Command: c.program("code/bare", "print(1)\n")})
		}},
		{name: "moved-venv", want: "interpreter-missing /gone/python", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{Command: c.program("code/moved", "#!/gone/python\n")})
		}},
		{name: "at-home-only", want: "cwd-needed", build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path("code", name, ".env"), "")
			c.put(inClaude, name, c.python(name, "open('.env')"))
		}},
		{name: "needs-a-screen", want: "variable-withheld NOTES_TOOLS_DIR", build: func(c *clinic, name string) {
			c.Desktop = append(c.Desktop, "NOTES_TOOLS_DIR=/opt")
			c.put(inCursor, name, c.script(name, `process.env.NOTES_TOOLS_DIR.length; serve()`))
		}},
		{name: "loose-range", want: "dependency-too-new base@1", build: func(c *clinic, name string) {
			c.publish(npmPackage{name: "base", version: "1.0.0"})
			c.publish(npmPackage{name: "base", version: "2.0.0"})
			code := `if (require("base/package.json").version > "2") throw new TypeError("base is odd"); serve()`
			c.publish(npmPackage{name, "1.0.0", code, `,"dependencies":{"base":"*"}`})
			c.put(inCursor, name, c.npx(name))
		}},
		{name: "two-programs", want: "other-program its program notes-server", build: func(c *clinic, name string) {
			c.publish(npmPackage{name: name, version: "1.0.0", code: `if (require.main !== module) serve()`,
				manifest: `,"bin":{"` + name + `":"index.js","notes-server":"server.js"}`})
			c.put(inCursor, name, c.npx(name))
		}},
		{name: "held-back", want: "version-old", build: func(c *clinic, name string) {
			c.npx(name, "null.start", "serve()")
			c.put(inCursor, name, entry{Command: "npx", Args: []string{"-y", name + "@1.0.0"}})
		}},
		scriptCase("lists-nothing", "tool-list-fails", `serve(m => { if (m.method === "tools/list") null.shape })`),
		scriptCase("nameless", "handshake-invalid serverInfo",
			`serve(m => m.method === "initialize" && {protocolVersion: "2025-11-25", capabilities: {tools: {}}})`),
		scriptCase("null-description", "schema-rejected", listing(`{name: "a", description: null, inputSchema: {type: "object"}}`)),
		scriptCase("unmarked", "message-invalid",
			`const plain = JSON.stringify; JSON.stringify = m => plain({...m, jsonrpc: undefined}); serve()`),
		scriptCase("indents", "framing", `const plain = JSON.stringify; JSON.stringify = m => plain(m, null, 1); serve()`),
	})
}

func TestAFaultInHowAContainerIsStartedIsNamed(t *testing.T) {
	t.Parallel()
	// inDocker has a docker that keeps to -i, -t and -e, and whose image is a script.
	inDocker := func(name, want, code string, options ...string) reported {
		return reported{name: name, want: want, build: func(c *clinic, name string) {
			docker := c.program("bin/docker", `#!/bin/sh
				case " $* " in *" -it "*) echo "the input device is not a TTY" >&2; exit 1;; *" -i "*) ;; *) exit;; esac
				case " $* " in *" -e NOTES_URL "*) ;; *) unset NOTES_URL;; esac
				for image; do :; done; exec node "$image"`)
			args := append(append([]string{"run"}, options...), c.script(name, code).Args...)
			c.put(inClaude, name, entry{Command: docker, Args: args}.with("NOTES_URL", "http://localhost:9"))
		}}
	}
	const needsAddress = `if (!process.env.NOTES_URL) throw new Error("NOTES_URL is required");`
	checkReports(t, []reported{
		inDocker("deaf", "docker-option without -i", "serve()", "--rm"),
		inDocker("terminal", "docker-option -it", "serve()", "-it"),
		inDocker("unpassed", "docker-variable NOTES_URL", needsAddress, "-i"),
		inDocker("looks-inside", "docker-localhost", `throw new Error("Connection refused")`, "-i", "-e", "NOTES_URL"),
	})
}

func TestAFaultAtAnAddressIsNamed(t *testing.T) {
	t.Parallel()
	at := func(name, want string, address func(c *clinic) string) reported {
		return reported{name: name, want: want, build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{URL: address(c)})
		}}
	}
	answering := func(status int, body string) func(*clinic) string {
		return func(c *clinic) string {
			service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }))
			c.t.Cleanup(service.Close)
			return service.URL + "/mcp"
		}
	}
	checkReports(t, []reported{
		at("no-path", "address-wrong /mcp", func(c *clinic) string { return strings.TrimSuffix(servedAt(c.t, "/mcp", false), "/mcp") }),
		at("not-encrypted", "address-wrong http://", func(c *clinic) string { return "https" + servedAt(c.t, "/mcp", false)[4:] }),
		at("own-certificate", "certificate-own", func(c *clinic) string {
			service := httptest.NewTLSServer(http.NotFoundHandler())
			c.t.Cleanup(service.Close)
			return service.URL
		}),
		at("other-host", "host-refused", answering(http.StatusMisdirectedRequest, "Invalid Host header")),
		at("down", "service-fails", answering(http.StatusBadGateway, "")),
		at("no-token", "env-missing", answering(http.StatusUnauthorized, "")),
		{name: "bare-token", want: "bearer-missing", build: func(c *clinic, name string) {
			behind, err := url.Parse(servedAt(c.t, "/", false))
			testbed.Must(c.t, err)
			guard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != "Bearer "+firstToken {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
			}))
			c.t.Cleanup(guard.Close)
			c.put(inCursor, name, entry{URL: guard.URL, Headers: map[string]string{"Authorization": firstToken}})
		}},
	})
}

// exchanged are the lines in which Claude Desktop logs a request and its answer.
func exchanged(id int, method, answer string) []string {
	return []string{
		fmt.Sprintf(`[info] Message from client: {"method":%q,"jsonrpc":"2.0","id":%d}`, method, id),
		fmt.Sprintf(`[info] Message from server: {"jsonrpc":"2.0","id":%d,%s}`, id, answer),
	}
}

func toolFailure(words string) string { return resultOf(words, true) }

func TestAFaultThatOnlyAnAppKnowsOfIsNamed(t *testing.T) {
	t.Parallel()
	logging := func(name, want, app string, lines ...string) reported {
		return reported{name: name, want: want, build: func(c *clinic, name string) {
			c.put(app, name, c.script(name, "serve()"))
			c.logged(app, name, lines...)
		}}
	}
	const refusal = `"error":{"code":-32602,"message":"no luck"}`
	checkReports(t, []reported{
		logging("refuses", "calls-fail no luck", inClaude, exchanged(2, "tools/call", refusal)...),
		logging("misses-a-key", "env-missing MAPS_KEY", inClaude, exchanged(2, "tools/call", toolFailure("Please set MAPS_KEY"))...),
		logging("given-up-on", "app-timeout", inClaude, `[info] Message from client: {"jsonrpc":"2.0",`+
			`"method":"notifications/cancelled","params":{"requestId":0,"reason":"Error: MCP error -32001: Request timed out"}}`),
		logging("talks-in-calls", "stdout-noise", inClaude, `[error] Unexpected token 'F', "Fetching" is not valid JSON`),
		logging("locked-out", "file-locked", inClaude, claudeStarts, "Error: database is locked", claudeLoses),
		logging("never-heard", "silent-in-app", inVSCode,
			slices.Repeat([]string{"[info] Waiting for server to respond to `initialize` request..."}, 3)...),
		logging("one-bad-request", "", inClaude, exchanged(2, "tools/call", toolFailure("No such file or directory: 'a'"))...),
		logging("has-no-prompts", "", inClaude, exchanged(3, "prompts/list", refusal)...),
		{name: "excluded", want: "on-off-list Gemini", build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path(".gemini", "settings.json"), `{"mcp": {"excluded": ["`+name+`"]}}`)
			c.put(inGemini, name, c.script(name, "serve()"))
		}},
		{name: "off-everywhere", want: "on-off-list Claude Code", build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path(".claude.json"), `{"projects": {"/work": {"disabledMcpServers": ["`+name+`"]}}}`)
			c.put(inClaudeCode, name, c.script(name, "serve()"))
		}},
		{name: "all-off", want: "servers-off", alone: true, build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path(".config", "Code", "User", "settings.json"), "{// mine\n\"chat.mcp.access\": \"none\"}")
			c.put(inVSCode, name, c.script(name, "serve()"))
		}},
		{name: "json-for-codex", want: "config-wrong-file Codex", alone: true, build: func(c *clinic, name string) {
			writeEntries(c.t, c.Path(".codex", "config.json"), map[string]entry{name: c.script(name, "serve()")})
		}},
		{name: "other-table", want: "config-invalid Repair", alone: true, build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path(".codex", "config.toml"), "[mcpServers."+name+"]\ncommand = \"node\"\n")
		}},
	})
}

func TestWhatARetryHasProvedIsMended(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	testbed.Must(t, os.Mkdir(c.Path("notes"), 0o700))
	c.put(inCursor, "tilde", c.script("tilde", readsFolder, "--root", "~/notes"))
	c.put(inCursor, "no-path", entry{URL: strings.TrimSuffix(servedAt(t, "/mcp", false), "/mcp")})
	testbed.Holds(t, c.Run("doctor", "--fix", "--wait"), "Everything works")
	testbed.Holds(t, testbed.ReadFile(t, c.Cursor), c.Path("notes"), `/mcp"`)
}

func TestOneOfOurServersWhoseCallsAllFailIsNotCalledWorking(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	broken := c.script("notes", `serve(m => m.method === "tools/call" && {isError: true, content: [{type: "text", text: "no"}]})`)
	c.Run("add", "notes", "--", broken.Command, broken.Args[0])
	for range 3 {
		finds(t, c.Home, map[string]string{})
		c.Try("", "call", "notes", "find")
	}
	finds(t, c.Home, map[string]string{"notes": "calls-fail"})
}

func TestAFixOfSeveralServersAsksTheLoginShellOnce(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	c.Desktop = append(c.Desktop, "SHELL="+c.program("shell", "#!/bin/sh\nprintf x >> asked"))
	for _, name := range []string{"one", "two", "three"} {
		c.put(inCursor, name, c.script(name, `console.log("Hello"); serve()`))
	}
	testbed.Holds(t, c.Run("doctor", "--fix", "--wait"), "Everything works")
	fileIs(t, c.Path("asked"), "xxx") // for the check-up, the fix, and the check-up after it
}
