package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mcptray/internal/testbed"
)

// A clinic is a home with the real npx and uv, and registries for them in which any package can be published.
type clinic struct {
	*testbed.Home
	t    *testing.T
	pypi *testbed.Downloads
	npm  *httptest.Server

	mu       sync.Mutex
	packages []npmPackage
	tarballs atomic.Int32 // how many have been downloaded
}

// An npmPackage has one program, of its own name.
type npmPackage struct {
	name, version string
	code          string // it may call serve
	manifest      string // more members, each with a comma in front
}

func newClinic(t *testing.T) *clinic {
	t.Helper()
	c := &clinic{Home: testbed.NewHome(t), t: t}
	c.pypi, c.npm = c.ServeDownloads(), httptest.NewServer(c)
	t.Cleanup(c.npm.Close)
	testbed.WriteFile(t, c.Path(".npmrc"), fmt.Sprintf("registry=%s\nnoproxy=127.0.0.1\nfetch-retries=0\naudit=false\nupdate-notifier=false\nglobalconfig=%s\n",
		c.npm.URL, c.Path("no-npmrc")))
	testbed.WriteFile(t, c.Path(".config", "uv", "uv.toml"),
		fmt.Sprintf("python-downloads = \"manual\"\n[[index]]\nurl = %q\ndefault = true\n", c.pypi.URL+"/simple"))
	c.pypi.Publish(testbed.Wheel{Name: "mcp", Version: "1.9", Code: "FastMCP = McpError = 1\nclass Server:\n    list_tools = 1"})
	c.pypi.Publish(testbed.Wheel{Name: "mcp", Version: "2.0", Code: "MCPError = 1\nclass Server: pass"})
	return c
}

// addUV puts uv and uvx on the PATH, and returns their folder.
func (c *clinic) addUV() {
	bin := c.Path("bin")
	if _, err := os.Stat(filepath.Join(bin, "uv")); err == nil {
		return
	}
	archives, _ := filepath.Glob(filepath.Join(testbed.RuntimesFolder(c.t), "uv/*/*.tar.gz"))
	testbed.Must(c.t, os.MkdirAll(bin, 0o700))
	testbed.Must(c.t, exec.CommandContext(c.t.Context(), "tar", "-xzf", archives[0], "-C", bin, "--strip-components=1").Run())
	c.Desktop = append(c.Desktop, "PATH="+bin+":"+os.Getenv("PATH"))
}

func (c *clinic) withServe(code string) string {
	return "#!/usr/bin/env node\n" + strings.Replace(testbed.ReadFile(c.t, "testdata/standin.js"), "module.exports", "const serve", 1) + code
}

// script writes a server for Node, and returns the entry that starts it.
func (c *clinic) script(name, code string, args ...string) entry {
	path := c.Path("code", name+".js")
	testbed.WriteFile(c.t, path, c.withServe(code))
	return entry{Command: "node", Args: append([]string{path}, args...)}
}

// program writes a file that may be run.
func (c *clinic) program(path, content string) string {
	testbed.WriteFile(c.t, c.Path(path), content)
	testbed.Must(c.t, os.Chmod(c.Path(path), 0o700))
	return c.Path(path)
}

// otherNode installs a Node as nvm does. It is the usual one, but gives another version and sets NODE_LINE.
func (c *clinic) otherNode(line string) string {
	node, err := exec.LookPath("node")
	testbed.Must(c.t, err)
	return c.program(".nvm/versions/node/v"+line+".0.0/bin/node", fmt.Sprintf(
		"#!/bin/sh\n[ \"$1\" = --version ] && exec echo v%s.0.0\nNODE_LINE=%[1]s exec %q \"$@\"\n", line, node))
}

// npx publishes each code as the next version of a package, and returns the entry that starts the last.
func (c *clinic) npx(name string, codes ...string) entry {
	for i, code := range codes {
		c.publish(npmPackage{name: name, version: fmt.Sprintf("1.%d.0", i), code: code})
	}
	return entry{Command: "npx", Args: []string{"-y", name}}
}

func (c *clinic) publish(p npmPackage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p.code = c.withServe(p.code)
	c.packages = append(c.packages, p)
}

// cached has npx fetch an entry's package, and returns the folder of its copy.
func (c *clinic) cached(e entry) string {
	_ = c.Command(e.Command, e.Args...).Run() // it may be one that fails
	found, _ := filepath.Glob(c.Path(".npm", "_npx", "*", "node_modules", e.Args[1]))
	return found[0]
}

// pythonMain makes a server of some Python.
const pythonMain = `
import json, sys
def main():
    for line in sys.stdin:
        request = json.loads(line)
        result = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "stand-in", "version": "1"},
                  "tools": [{"name": "find", "inputSchema": {"type": "object"}}], "content": [{"type": "text", "text": "found"}]}
        if "id" in request: print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
`

// uvx is npx for PyPI. Each version needs mcp.
func (c *clinic) uvx(name string, codes ...string) entry {
	c.addUV()
	for i, code := range codes {
		c.pypi.Publish(testbed.Wheel{
			Name: name, Version: fmt.Sprint("1.", i), Code: code + pythonMain, Metadata: []string{"Requires-Dist: mcp"},
		})
	}
	return entry{Command: "uvx", Args: []string{name}}
}

// python writes a server for Python, and returns the entry that starts it.
func (c *clinic) python(name, code string) entry {
	path := c.Path("code", name, "server.py")
	testbed.WriteFile(c.t, path, code+pythonMain+"main()")
	return entry{Command: "python3", Args: []string{path}}
}

func (c *clinic) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	listing := ""
	for _, p := range c.packages {
		manifest := fmt.Sprintf(`{"name":%q,"version":%q,"bin":{%[1]q:"index.js"}%[3]s}`, p.name, p.version, p.manifest)
		file := "/" + p.name + "/-/" + p.version + ".tgz"
		switch r.URL.Path {
		case file:
			c.tarballs.Add(1)
			_, _ = w.Write(packed("package.json", manifest, "index.js", p.code, "part.js", "", "server.js", `require("./index.js")`))
			return
		case "/" + p.name:
			manifest, _ = sjson.Set(manifest, "dist.tarball", c.npm.URL+file)
			listing, _ = sjson.SetRaw(listing, "versions."+gjson.Escape(p.version), manifest)
			listing, _ = sjson.Set(listing, "dist-tags.latest", p.version)
			listing, _ = sjson.Set(listing, "name", p.name)
		}
	}
	if listing == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write([]byte(listing))
}

// packed is a package of npm's, from names and contents in turn.
func packed(files ...string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	for file := range slices.Chunk(files, 2) {
		_ = archive.WriteHeader(&tar.Header{Name: "package/" + file[0], Mode: 0o755, Size: int64(len(file[1]))})
		_, _ = archive.Write([]byte(file[1]))
	}
	_, _ = archive.Close(), zipped.Close()
	return out.Bytes()
}

// The apps that a clinic can have.
const (
	inClaude     = "claude-desktop"
	inCursor     = "cursor"
	inVSCode     = "vscode"
	inClaudeCode = "claude-code"
	inCline      = "cline"
	inGemini     = "gemini"
	inZed        = "zed"
)

func (c *clinic) fileOf(app string) (path, key string) {
	switch app {
	case inVSCode:
		return c.Path(".config", "Code", "User", "mcp.json"), "servers"
	case inZed:
		return c.Path(".config", "zed", "settings.json"), "context_servers"
	}
	return map[string]string{
		inClaude: c.Claude, inCursor: c.Cursor, inClaudeCode: c.Path(".claude.json"), inGemini: c.Path(".gemini", "settings.json"),
		inCline: c.Path(".cline", "data", "settings", "cline_mcp_settings.json"),
	}[app], "mcpServers"
}

// put adds an entry to an app's file.
func (c *clinic) put(app, name string, e entry) {
	encoded, err := json.Marshal(e)
	testbed.Must(c.t, err)
	c.putText(app, name, string(encoded))
}

// putText dates the file an hour back, so that any log is newer.
func (c *clinic) putText(app, name, raw string) {
	path, key := c.fileOf(app)
	before, _ := os.ReadFile(path)
	after, err := sjson.SetRaw(string(before), key+"."+name, raw)
	testbed.Must(c.t, err)
	testbed.WriteFile(c.t, path, after)
	testbed.Must(c.t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
}

// logged writes an app's log of one run of a server. A line that starts with a tag is the app's own.
func (c *clinic) logged(app, name string, lines ...string) {
	now := time.Now()
	stamp, path := now.Format("2006-01-02 15:04:05.000 "), ""
	switch app {
	case inClaude:
		stamp = now.UTC().Format("2006-01-02T15:04:05.000Z") + " [" + name + "] "
		path = c.Path(".config", "Claude", "logs", "mcp-server-"+name+".log")
	case inCursor:
		path = c.Path(".config", "Cursor", "logs", "1", "mcp-server-user-"+name+".log")
	case inVSCode:
		path = c.Path(".config", "Code", "logs", "1", "window1", "mcpServer.mcp.config.usrlocal."+name+".log")
	case inClaudeCode:
		path = c.Path(".cache", "claude-cli-nodejs", "-work", "mcp-logs-"+strings.ReplaceAll(name, "_", "-"), "1.jsonl")
	}
	var log strings.Builder
	for _, line := range lines {
		if app == inClaudeCode {
			line = fmt.Sprintf(`{"debug":%q,"timestamp":%q}`, line, now.UTC().Format(time.RFC3339))
		} else if strings.HasPrefix(line, "[") {
			line = stamp + line
		}
		log.WriteString(line + "\n")
	}
	testbed.WriteFile(c.t, path, log.String())
}

// These are how Claude Desktop logs a start, and a stop that it did not mean.
const (
	claudeStarts = "[info] Initializing server..."
	claudeLoses  = "[info] Server transport closed unexpectedly, this is likely due to the process exiting early."
)

// checkUp returns what doctor prints in JSON.
func (c *clinic) checkUp(args ...string) gjson.Result {
	c.t.Helper()
	r := c.Try("", append([]string{"doctor", "--json", "--wait"}, args...)...)
	if !gjson.Valid(r.Stdout) {
		c.t.Fatalf("got %+v", r)
	}
	return gjson.Parse(r.Stdout)
}

// findingOn returns the finding that stops a server, or else any that is of an app as a whole.
func findingOn(checkup gjson.Result, name string) gjson.Result {
	for _, f := range checkup.Get("findings").Array() {
		if f.Get(`affects.#(server=="` + name + `")`).Exists() {
			return f
		}
	}
	for _, f := range checkup.Get("findings").Array() {
		if !f.Get("server").Exists() {
			return f
		}
	}
	return gjson.Result{}
}
