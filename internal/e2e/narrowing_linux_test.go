package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"mcptray/internal/testbed"
)

// The faults here are in servers whose own words do not name the cause, or that start as if nothing were wrong.

// documented is a project whose README has one set-up, with a token and a site to fill in.
func (c *clinic) documented(name, code string) entry {
	testbed.WriteFile(c.t, c.Path("code", name, "package.json"), "{}")
	testbed.WriteFile(c.t, c.Path("code", name, "README.md"), "# Notes\n\n```json\n"+
		`{"mcpServers": {"notes": {"command": "node", "args": ["/path/to/index.js"],`+
		`"env": {"NOTES_API_TOKEN": "<your-token>", "NOTES_SITE": "<your-site>"}}}}`+"\n```\n")
	return c.script(name+"/index", code)
}

func TestAnEntryIsHeldAgainstItsServersInstructions(t *testing.T) {
	t.Parallel()
	const needsBoth = `if (process.env.NOTES_API_TOKEN && process.env.NOTES_SITE) serve(); else process.exit(1)`
	given := func(name, want string, env map[string]string) reported {
		return reported{name: name, want: want, build: func(c *clinic, name string) {
			e := c.documented(name, needsBoth)
			e.Env = env
			c.put(inCursor, name, e)
		}}
	}
	checkReports(t, []reported{
		given("neither", "set-up-incomplete NOTES_API_TOKEN and NOTES_SITE", nil),
		given("no-token", "env-missing NOTES_API_TOKEN", map[string]string{"NOTES_SITE": "a"}),
		given("other-name", "variable-misnamed has NOTES_KEY", map[string]string{"NOTES_SITE": "a", "NOTES_KEY": "b"}),
	})
}

func TestAServerThatStartsWithSignsOfTroubleIsNotCalledWorking(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	c.put(inCursor, "no-token", c.documented("no-token", "serve()"))
	c.put(inCursor, "complains", c.script("complains", `console.error("ERROR: the index is stale"); serve()`))
	c.put(inCursor, "chats", c.script("chats", `console.error("Loaded 3 notes, with 0 errors"); serve()`))
	c.put(inCursor, "ends-badly", c.script("ends-badly", `serve(); process.stdin.on("end", () => null.close())`))
	checkup := c.checkUp()
	for name, want := range map[string]string{
		"no-token":   "not-checked It starts, but its instructions give it NOTES_API_TOKEN",
		"complains":  "not-checked It starts, but with an error, so its tools may fail. It said: “ERROR: the index is stale”",
		"ends-badly": "working",
		"chats":      "working",
	} {
		verdict := checkup.Get(`servers.#(server=="` + name + `")`)
		testbed.Holds(t, verdict.Get("state").Str+" "+verdict.Get("reason").Str, want)
	}
}

func TestWhatAServerNeedsOnThisComputerIsLookedFor(t *testing.T) {
	t.Parallel()
	open, closed := httptest.NewServer(nil), httptest.NewServer(nil)
	t.Cleanup(open.Close)
	closed.Close()
	closedPort, openPort := fmt.Sprint(portOfSite(closed)), fmt.Sprint(portOfSite(open))
	with := func(name, want, callFails string, env map[string]string) reported {
		return reported{name: name, want: want, build: func(c *clinic, name string) {
			e := c.script(name, "serve()")
			e.Env = env
			c.put(inClaude, name, e)
			if callFails != "" {
				c.calledThrice(name, "", toolFailure(callFails))
			}
		}}
	}
	checkReports(t, []reported{
		with("app-closed", "companion-app-closed :"+closedPort, "", map[string]string{"NOTES_URL": closed.URL}),
		with("app-open", "", "", map[string]string{"NOTES_URL": open.URL}),
		with("own-address", "", "", map[string]string{"NOTES_REDIRECT_URI": closed.URL}),
		with("vague-call", "companion-app-closed :"+closedPort, "fetch failed",
			map[string]string{"NOTES_HOST": "127.0.0.1", "NOTES_PORT": closedPort}),
		with("by-ipv6", "localhost-ipv6 127.0.0.1:"+openPort, "connect ECONNREFUSED ::1:"+openPort, nil),
		with("no-key-file", "file-missing /gone/key.json", "", map[string]string{"NOTES_KEY_FILE": "/gone/key.json"}),
		with("no-scheme", "address-form NOTES_URL", "Invalid URL", map[string]string{"NOTES_URL": "notes.example"}),
		with("scheme-in-host", "address-form NOTES_HOST", "getaddrinfo ENOTFOUND https",
			map[string]string{"NOTES_HOST": "https://notes.example"}),
		with("half-a-path", "path-relative", "ENOENT: no such file or directory, open './keys.json'",
			map[string]string{"NOTES_FILE": "./keys.json"}),
		with("never-read", "calls-fail never mention NOTES_SHELF", "no luck", map[string]string{"NOTES_SHELF": "a"}),
		scriptCase("goes-on", "login-needed 401", `console.error("Could not load your profile: status 401"); serve()`),
		scriptCase("port-held", "port-in-use port "+openPort+", which the program e2e.test has",
			`require("net").createServer().listen(`+openPort+`, "127.0.0.1")`),
	})
}

func TestAGuardIsNeverLeftOutToMakeAServerStart(t *testing.T) {
	t.Parallel()
	const refusesAny = `if (process.argv.length > 2) process.exit(1); else serve()`
	checkReports(t, []reported{
		scriptCase("harmless", "part-refused --verbose", refusesAny, "--verbose"),
		scriptCase("guard", "silent-exit", refusesAny, "--read-only"),
	})
}

func TestAnExperimentDownloadsNothingUnaskedForAServerThatRunsNPX(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	inner := c.npx("inner", `require("./part.js"); serve()`)
	testbed.Must(t, os.Remove(filepath.Join(c.cached(inner), "part.js")))
	const runsInner = `process.exit(require("child_process").spawnSync("npx", ["-y", "inner"], {stdio: "inherit"}).status)`
	c.put(inCursor, "runner", c.script("runner", runsInner).with("npm_config_registry", c.npm.URL))
	before := c.tarballs.Load()
	testbed.Holds(t, findingOn(c.checkUp(), "runner").Get("tried").Str, "of no help: an empty home folder")
	if downloaded := c.tarballs.Load() - before; downloaded > 0 {
		t.Errorf("%d packages were downloaded", downloaded)
	}
}

func TestATokenPastItsOwnDateIsNamedAndNotShown(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"someone","exp":1000}`)) + ".unsigned"
	refused := `console.error("Error: 401 Unauthorized for " + process.env.NOTES_TOKEN); process.exit(1)`
	c.put(inCursor, "notes", c.script("notes", refused).with("NOTES_TOKEN", token))
	checkup := c.checkUp()
	testbed.Holds(t, findingOn(checkup, "notes").Get("code").Str, "token-run-out")
	testbed.Lacks(t, checkup.Raw, token)
}
