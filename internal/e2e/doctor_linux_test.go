package e2e

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/big"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"mcptray/internal/testbed"
	"mcptray/servers/figma/figmatest"
)

type entry struct {
	Command  string            `json:"command,omitempty"`
	Args     []string          `json:"args,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
	Cwd      string            `json:"cwd,omitempty"`
	URL      string            `json:"url,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	Disabled bool              `json:"disabled,omitempty"`
}

func (e entry) with(variable, value string) entry {
	e.Env = map[string]string{variable: value, "npm_config_fetch_retries": "0", "npm_config_update_notifier": "false"}
	return e
}

func writeEntries(t *testing.T, path string, entries map[string]entry) {
	t.Helper()
	content, err := json.MarshalIndent(entries, "", " ")
	testbed.Must(t, err)
	testbed.WriteFile(t, path, `{"mcpServers": `+string(content)+`}`)
}

func faultyIn(t *testing.T, h *testbed.Home, args ...string) entry {
	t.Helper()
	script := h.Path("code", "faulty.js")
	testbed.WriteFile(t, script, testbed.ReadFile(t, "testdata/faulty.js"))
	return entry{Command: "node", Args: append([]string{script}, args...)}
}

// diagnose returns each finding's code by its server, or else by its app.
func diagnose(t *testing.T, h *testbed.Home, args ...string) map[string]string {
	t.Helper()
	r, codes := h.Try("", append([]string{"doctor", "--json", "--wait"}, args...)...), map[string]string{}
	for _, f := range gjson.Get(r.Stdout, "findings").Array() {
		codes[f.Get("[server,client].0").Str] += f.Get("code").Str
		for _, other := range f.Get("affects.#.server").Array() {
			if codes[other.Str] == "" {
				codes[other.Str] = f.Get("code").Str
			}
		}
	}
	testbed.Lacks(t, r.Stdout+r.Stderr, firstToken)
	if r.Exit != min(1, len(codes)) || !gjson.Valid(r.Stdout) {
		t.Errorf("got %+v", r)
	}
	return codes
}

func finds(t *testing.T, h *testbed.Home, want map[string]string, args ...string) {
	t.Helper()
	if diff := cmp.Diff(want, diagnose(t, h, args...)); diff != "" {
		t.Errorf("%s\n%s", diff, h.Try("", "doctor").Stdout)
	}
}

// ownNames expects each entry to be named for its fault, but for any digit at its end.
func ownNames(entries map[string]entry) map[string]string {
	want := map[string]string{}
	for name := range entries {
		want[name] = strings.TrimRight(name, "0123456789")
	}
	return want
}

func TestFaultsThatEndWhenMCPTrayRunsTheServer(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.AddKeychain()
	faulty := func(args ...string) entry { return faultyIn(t, h, args...) }
	puppet := testbed.Puppet(t)
	testbed.Must(t, os.MkdirAll(h.Path(".local", "bin"), 0o700))
	testbed.Must(t, os.Symlink(puppet[0], h.Path(".local", "bin", "notes-server")))
	testbed.WriteFile(t, h.Path("zh.py"), "import os, sys\nprint('\\u4f60', file=open(os.devnull, 'w'))\nos.execv(sys.argv[1], sys.argv[1:])")
	unwritable := faulty("write")
	unwritable.Cwd = "/sys"
	entries := map[string]entry{
		"gui-path":           {Command: "notes-server", Args: puppet[1:]},
		"stdout-noise":       faulty("noise"),
		"http-mode":          faulty("web"),
		"command-not-split":  {Command: "notes-server -puppet"},
		"token-whitespace":   faulty("a").with("API_KEY", firstToken+"\n"),
		"token-in-config":    faulty("b").with("API_KEY", firstToken),
		"schema-rejected":    {Command: puppet[0], Args: []string{puppet[1], "unruly"}},
		"tool-name-rejected": entry{Command: puppet[0], Args: puppet[1:]}.with("PUPPET_EXTRA_TOOL", "notes.find"),
		"python-encoding":    {Command: "python3", Args: append([]string{h.Path("zh.py")}, puppet...), Env: map[string]string{"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}},
		"cwd-unwritable":     unwritable,
	}
	want := ownNames(entries)
	entries["sound"], entries["off"] = faulty("c"), entry{Command: "absent", Disabled: true}
	writeEntries(t, h.Claude, entries)
	before := testbed.ReadFile(t, h.Claude)
	finds(t, h, want)
	finds(t, h, map[string]string{}, "--fix")
	inNoFile(t, h, firstToken)
	h.Run("undo")
	fileIs(t, h.Claude, before)
	if _, err := os.Stat(h.Path("called")); err == nil {
		t.Error("a tool was called")
	}
}

func TestOtherFaultsInSomeoneElsesServersAreNamed(t *testing.T) {
	t.Parallel()
	h, npm := testbed.NewHome(t), httptest.NewServer(http.NotFoundHandler())
	defer npm.Close()
	filter := signedByAStranger(t)
	firewall := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer firewall.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	h.Desktop = append(h.Desktop, "HTTPS_PROXY="+firewall.URL) // one that is closed would be no cause
	faulty := func(args ...string) entry { return faultyIn(t, h, args...) }
	testbed.WriteFile(t, h.Path("python", "mcp", "server", "__init__.py"), "")
	entries := map[string]entry{
		"runtime-missing":       {Command: "no-such-program"},
		"node-too-old":          faulty("old"),
		"node-module-missing":   faulty("module"),
		"env-missing1":          faulty("key"),
		"env-missing2":          {Command: "python3", Args: []string{"-c", "import os; os.environ['NOTES_KEY']"}},
		"placeholder-left1":     faulty().with("API_KEY", "YOUR_KEY"),
		"placeholder-left2":     faulty("/path/to/notes"),
		"url-in-desktop-config": {URL: npm.URL},
		"update-broke-it":       entry{Command: "python3", Args: []string{"-c", "import mcp.server.fastmcp"}}.with("PYTHONPATH", h.Path("python")),
		"python-module-missing": {Command: "python3", Args: []string{"-c", "import left_out"}},
		"package-not-found":     entry{Command: "npx", Args: []string{"-y", "ntoes-mcp"}}.with("npm_config_registry", npm.URL),
		"download-blocked":      entry{Command: "npx", Args: []string{"-y", "notes-mcp"}}.with("npm_config_registry", closed.URL),
		"tls-interception":      faulty("fetch", filter.URL),
		"proxy-ignored":         faulty("fetch", firewall.URL),
		"companion-app-closed":  faulty("fetch", closed.URL),
		"port-in-use":           faulty("port", npm.URL[strings.LastIndex(npm.URL, ":")+1:]),
		"unknown":               faulty("crash"),
	}
	writeEntries(t, h.Claude, entries)
	want := ownNames(entries)
	writeEntries(t, h.Cursor, map[string]entry{"crowd": faulty("many"), "desktop": {URL: closed.URL}, "theirs": faulty("${workspaceFolder}")})
	want["cursor"], want["desktop"] = "too-many-tools", "companion-app-closed"
	finds(t, h, want)
}

func TestAServerThatHangsIsCalledSlowAndEnded(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	writeEntries(t, h.Cursor, map[string]entry{"notes": faultyIn(t, h, "hang")})
	testbed.Holds(t, h.Try("", "doctor").Stdout, "notes is slow to start")
	if left := h.Command("pgrep", "-f", filepath.Dir(h.Dir)).Run(); left == nil {
		t.Error("a server was left running")
	}
}

func TestAnAppsLogCountsOnlyUntilTheFaultIsMended(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	writeEntries(t, h.Claude, map[string]entry{"notes": faultyIn(t, h)})
	logged := func(age time.Duration, lines ...string) {
		var content strings.Builder
		for _, line := range lines {
			fmt.Fprintf(&content, "%s [notes] [info] %s\n", time.Now().Add(time.Second-age).UTC().Format(time.RFC3339), line)
		}
		path := filepath.Join(filepath.Dir(h.Claude), "logs", "mcp-server-notes.log")
		testbed.WriteFile(t, path, content.String())
		testbed.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
	}
	const refusal = `Message from server: {"jsonrpc":"2.0","id":4,"result":{"content":[{"text":"object_not_found"}],"isError":true}}`
	logged(0, refusal)
	finds(t, h, map[string]string{"notes": "resource-not-shared"})
	logged(0, "spawn node ENOENT")
	finds(t, h, map[string]string{"notes": "gui-path"})
	for _, mended := range []string{"Initializing server...", `Message from server: {"jsonrpc":"2.0","id":5,"result":{"content":[{"text":"Invalid token"}]}}`} {
		logged(0, refusal, mended)
		finds(t, h, map[string]string{})
	}
	logged(time.Hour, refusal)
	finds(t, h, map[string]string{})
}

func TestOurOwnSetUpIsCheckedWithoutSpendingARead(t *testing.T) {
	t.Parallel()
	h, api, _ := withFigma(t)
	testbed.WriteFile(t, h.Path("work", "a.txt"), "")
	h.Run("add", "files", "--set", "folders=work")
	h.Run("connect", "files")
	finds(t, h, map[string]string{})

	api.Accept(secondToken, "Studio")
	testbed.Must(t, os.RemoveAll(h.Path("work")))
	testbed.WriteFile(t, h.Claude, `{"preferences": {}}`)
	gone := strings.Replace(testbed.ReadFile(t, h.Cursor), ".mcptray/bin", "Downloads", 1)
	testbed.WriteFile(t, h.Cursor, gone+",")
	finds(t, h, map[string]string{"figma": "token-rejected", "files": "folder-wrong", "claude-desktop": "config-overwritten", "cursor": "config-invalid"})
	api.Accept(firstToken, "Studio")
	testbed.WriteFile(t, h.Path("work", "a.txt"), "")
	testbed.WriteFile(t, h.Cursor, gone)
	finds(t, h, map[string]string{"figma": "mcptray-missing", "claude-desktop": "config-overwritten"})
	testbed.WriteFile(t, h.Cursor, gone+",")
	finds(t, h, map[string]string{}, "--fix")
	if len(api.Reads()) > 0 {
		t.Errorf("it spent %v", api.Reads())
	}

	api.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		figmatest.Refuse(w, http.StatusForbidden, "Invalid scope(s): file_comments:read. This endpoint requires the current_user:read scope")
		return true
	})
	finds(t, h, map[string]string{"figma": "token-scope"})
	api.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if figmatest.Rationed(r) {
			w.Header().Set("Retry-After", "400000")
			figmatest.Refuse(w, http.StatusTooManyRequests, "Rate limit exceeded")
		}
		return figmatest.Rationed(r)
	})
	h.Try("", "call", "figma", "get_design", "url="+figmatest.Link)
	h.OpenClaude()
	for range 2 {
		finds(t, h, map[string]string{"figma": "rate-limit", "claude-desktop": "client-not-restarted"})
	}
	testbed.Holds(t, h.Run("status"), "limiting requests")
}

func TestTheChatTheStatusAndTheReportTellTheSameCause(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.AddKeychain()
	h.Run(slices.Concat([]string{"add", "notes", "--set", "NOTES_KEY=YOUR_KEY", "--", "node"}, faultyIn(t, h, "noise").Args)...)
	h.Pipe(firstToken, "token", "set", "notes")
	h.Run("call", "notes")
	h.Run("connect", "notes")
	finds(t, h, map[string]string{})
	h.Run("set", "notes", "NODE_OPTIONS=--require=./left-out")
	const cause = "notes cannot find ./left-out, which it loads."
	testbed.Holds(t, h.Try("", "doctor").Stdout, cause, "Changed since it last worked: its settings.")
	testbed.Holds(t, h.Run("status"), cause)
	testbed.Holds(t, h.Open(h.Cursor, "notes", testbed.Legacy).Fail("find", `{}`), cause)
	report := h.Try("", "doctor", "--report").Stdout
	testbed.Holds(t, report, cause, "MCP Tray", "Cursor: 1 server")
	testbed.Lacks(t, report, firstToken, filepath.Base(h.Dir), "Welcome!")
}

func TestANewProblemRaisesOneNotificationAndTheTrayChecksEverything(t *testing.T) {
	t.Parallel()
	h, api, ring := withFigma(t)
	h.Run(slices.Concat([]string{"add", "notes", "--", "node"}, faultyIn(t, h, "crash").Args)...)
	told := listenForNotifications(t, ring)
	d := openWindow(t, h, ring)
	d.awaitTrayItem("2 servers, no problems")
	for range 2 {
		finds(t, h, map[string]string{"notes": "unknown"})
	}
	d.awaitTrayItem("notes: Needs attention")
	api.Accept(secondToken, "Studio")
	d.clickTray("Check everything")
	d.awaitTrayItem("2 servers need attention")
	if strings.Count(told.String(), "\n") != 1 {
		t.Errorf("the notifications were: %s", told)
	}
}

// signedByAStranger is a site whose certificate comes from an authority that nobody trusts, as a company's filter makes.
func signedByAStranger(t *testing.T) *httptest.Server {
	t.Helper()
	authority := siteWithTLS(t, "127.0.0.1")
	own := authority.TLS.Certificates[0]
	template := &x509.Certificate{
		SerialNumber: big.NewInt(2), Subject: pkix.Name{CommonName: "filtered"}, NotAfter: time.Now().Add(time.Hour),
		NotBefore: time.Now().Add(-time.Hour), IPAddresses: authority.Certificate().IPAddresses,
	}
	signer := authority.Certificate()
	signed, err := x509.CreateCertificate(rand.Reader, template, signer, signer.PublicKey, own.PrivateKey)
	testbed.Must(t, err)
	site := httptest.NewUnstartedServer(nil)
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{signed}, PrivateKey: own.PrivateKey}}}
	site.StartTLS()
	t.Cleanup(site.Close)
	return site
}
