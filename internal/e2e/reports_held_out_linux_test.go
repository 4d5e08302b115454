package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"mcptray/internal/testbed"
)

// These faults come from public reports that were rebuilt without sight of the check-up's rules.

func TestHeldOutFaultsAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, heldOutFaults)
}

func TestHeldOutFaultsOfABareComputerAreNamed(t *testing.T) {
	t.Parallel()
	testbed.OnBareComputer(t, testbed.Program, func() { checkReports(t, heldOutBareFaults) })
}

var heldOutFaults = []reported{
	{name: "library-moved-on", want: "library-mismatch cloud_projects", alone: true, build: func(c *clinic, name string) {
		c.addUV()
		c.pypi.Publish(testbed.Wheel{Name: "cloud-projects", Version: "1.0.0b7", Code: "Agent = Client = 1"})
		c.pypi.Publish(testbed.Wheel{Name: "cloud-projects", Version: "1.0.0b11", Code: "Client = 1"})
		testbed.WriteFile(c.t, c.Path("project", "pyproject.toml"), projectNeeding("cloud-projects>=1.0.0b7"))
		testbed.WriteFile(c.t, c.Path("project", "agent_server", "__main__.py"),
			"from cloud_projects import Agent"+pythonMain+"main()")
		args := []string{"--directory", c.Path("project"), "run", "-m", "agent_server"}
		c.failedIn(inClaude, name, entry{Command: "uv", Args: args})
	}},
	{name: "installed-by-pipx", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.program(".local/bin/"+name, c.withServe("serve()"))
		c.put(inClaude, name, entry{Command: name})
		c.logged(inClaude, name, claudeStarts, "[info] Using MCP server command: "+name+" with args and path: {",
			"[info] Server started and connected successfully", claudeCannotSpawn, claudeLoses)
	}},
	{name: "mcpServers", want: "entry-invalid inside the list", alone: true, build: func(c *clinic, name string) {
		// A whole file was pasted as one entry.
		c.putInCodex(name+".designs", fmt.Sprintf("url = %q", servedAt(c.t, "/mcp", false)+"?role=Developer"))
	}},
	{name: "image-serves-http", want: "http-mode", alone: true, build: func(c *clinic, name string) {
		c.docker("docker", listensInAContainer(uvicornStarts("0.0.0.0")))
		c.put(inClaude, name, entry{Command: "docker", Args: strings.Fields("run -i --rm tables-server")})
	}},
	{name: "python-from-the-system", want: "python-module-missing 3.9", alone: true, build: func(c *clinic, name string) {
		c.pypi.Publish(testbed.Wheel{Name: "mcp", Version: "2.0", Metadata: []string{"Requires-Python: >=3.10"}})
		c.pypi.Publish(testbed.Wheel{Name: "mcp", Version: "1.9", Metadata: []string{"Requires-Python: >=3.10"}})
		c.putOldPythonFirst()
		c.failedIn(inClaude, name, c.python(name, "import mcp"))
	}},
	{name: "uvx-not-found", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.unpackRuntime("uv", c.Path(".local", "bin"))
		c.pypi.Publish(testbed.Wheel{Name: name, Version: "1.0", Code: pythonMain})
		c.put(inClaude, name, entry{Command: "uvx", Args: []string{name}})
		c.logged(inClaude, name, claudeStarts, claudeLoses, "Shutting down WS Runner...", "Cleanup completed", claudeStarts,
			`[error] spawn uvx ENOENT {"context":"connection","stack":"Error: spawn uvx ENOENT"}`)
	}},
	{name: "second-copy-in-a-terminal", want: "service-silent second copy", alone: true, build: func(c *clinic, name string) {
		c.addUV()
		port, taken := addOnForOneClient(c.t)
		c.pypi.Publish(testbed.Wheel{Name: name, Version: "1.0", Code: fmt.Sprintf(pythonOfAnAddOn, port)})
		inTerminal := c.Command(c.Path("bin", "uvx"), name)
		input, err := inTerminal.StdinPipe()
		testbed.Must(c.t, err)
		testbed.Must(c.t, inTerminal.Start())
		c.t.Cleanup(func() { _, _ = input.Close(), inTerminal.Wait() })
		<-taken
		c.put(inClaude, name, entry{Command: "uvx", Args: []string{name}})
		c.logged(inClaude, name, claudeStarts, "[info] Server started and connected successfully",
			"ModellerServer - ERROR - Error getting scene info: Timeout waiting for Modeller response")
	}},
	{name: "uv-not-found-by-cline", want: "gui-path", alone: true, build: func(c *clinic, name string) {
		c.unpackRuntime("uv", c.Path(".local", "bin"))
		c.python(name, "import mcp")
		testbed.WriteFile(c.t, c.Path("code", name, "pyproject.toml"), projectNeeding("mcp"))
		c.put(inCline, name, entry{Command: "uv", Args: []string{"--directory", c.Path("code", name), "run", "server.py"}})
	}},
	{name: "image-serves-http-unheard", want: "http-mode", alone: true, build: func(c *clinic, name string) {
		started := uvicornStarts("127.0.0.1")
		c.docker("docker", listensInAContainer(started))
		args := []string{"run", "-e", "USER_AGENT=A name (me@example.com)", "example/filings:latest"}
		c.put(inClaude, name, entry{Command: "docker", Args: args})
		c.logged(inClaude, name, claudeStarts, started,
			`[info] Message from client: {"jsonrpc":"2.0","method":"notifications/cancelled",`+
				`"params":{"requestId":0,"reason":"Error: MCP error -32001: Request timed out"}}`,
			"[info] Client transport closed", claudeLoses)
	}},
	{name: "java-is-old", want: "runtime-version Java 21", alone: true, build: func(c *clinic, name string) {
		c.program("jre/java", oldJava)
		c.Desktop = append(c.Desktop, "PATH="+c.Path("jre")+":"+os.Getenv("PATH"))
		testbed.WriteFile(c.t, c.Path("game", "server.jar"), "")
		e := c.npx(name, `console.log("Using game server JAR: " + process.argv[3])
			const game = require("child_process").spawnSync("java", ["-jar", process.argv[3]])
			if (game.status) { console.error("[Server Error] " + game.stderr); process.exit(1) }
			serve()`)
		e.Args = append(e.Args, "--server-jar", c.Path("game", "server.jar"))
		c.failedIn(inClaude, name, e)
	}},
	{name: "result-for-a-notification", want: "message-invalid", alone: true, build: func(c *clinic, name string) {
		c.npx(name, `console.error("Standalone MCP server v0.8.1 starting...")
			serve(m => { if (m.id === undefined) console.log('{"jsonrpc":"2.0","result":{}}') })`)
		c.putInCodex(name, fmt.Sprintf("command = \"npx\"\nargs = [%q]\nenabled = true", name))
	}},
	{name: "initialized-is-unknown", want: "message-invalid", alone: true, build: func(c *clinic, name string) {
		c.putInCodex(name, fmt.Sprintf("url = %q", servedWithoutInitialized(c.t)))
	}},
	{name: "variable-is-stripped", want: "win-env-stripped", alone: true, build: func(c *clinic, name string) {
		const crash = "panic: unable to get 'ProgramData' [recovered]\n\tpanic: unable to get 'ProgramData'\n\n" +
			"goroutine 1 [running]:\ngateway/internal/desktop.init.func1()\n\tgateway/internal/desktop/paths.go:17 +0x145"
		c.docker("docker", fmt.Sprintf(`if (process.env.ProgramData) serve()
			else { console.error(%q); process.exit(2) }`, crash))
		c.Desktop = append(c.Desktop, "ProgramData="+c.Path("ProgramData"))
		c.put(inClaude, name, entry{Command: "docker", Args: []string{"mcp", "gateway", "run"}})
		c.logged(inClaude, name, claudeStarts, "[info] Server started and connected successfully", crash, claudeLoses)
	}},
}

var heldOutBareFaults = []reported{
	{name: "only-python3", want: "program-misnamed python3", alone: true, build: onlyPython3},
	{name: "pipx-not-installed", want: "runtime-missing", alone: true, build: func(c *clinic, name string) {
		c.hideProgram("pipx")
		c.setBarePath()
		c.pypi.Publish(testbed.Wheel{Name: name, Version: "1.0", Code: pythonMain})
		c.put(inGemini, name, entry{Command: "pipx", Args: []string{"run", name}})
	}},
}

// hideProgram covers any copy of a program that a bare computer still has.
func (c *clinic) hideProgram(name string) {
	testbed.WriteFile(c.t, c.Path("nothing"), "")
	for _, folder := range []string{"/usr/bin", "/usr/local/bin"} {
		path, err := filepath.EvalSymlinks(filepath.Join(folder, name))
		if err == nil {
			testbed.Must(c.t, syscall.Mount(c.Path("nothing"), path, "", syscall.MS_BIND, ""))
		}
	}
}

// uvicornStarts is what a web server prints inside a container. Nothing outside answers at its port.
func uvicornStarts(host string) string {
	closed := httptest.NewServer(nil)
	closed.Close()
	return "INFO:     Started server process [1]\nINFO:     Application startup complete.\nINFO:     Uvicorn running on " +
		strings.Replace(closed.URL, "127.0.0.1", host, 1) + " (Press CTRL+C to quit)"
}

// listensInAContainer is the code of a server that prints this and never reads its input.
func listensInAContainer(started string) string {
	return fmt.Sprintf("console.error(%q); setTimeout(() => {}, 300_000)", started)
}

// putOldPythonFirst puts a python3 on the PATH that gives its version as 3.9 and has no libraries.
func (c *clinic) putOldPythonFirst() {
	python, err := exec.CommandContext(c.t.Context(), "python3", "-c", "import sys; print(sys.executable, end='')").Output()
	testbed.Must(c.t, err)
	testbed.Must(c.t, c.Command(string(python), "-m", "venv", "--without-pip", c.Path("old", "inner")).Run())
	libraries, _ := filepath.Glob(c.Path("old", "inner", "lib", "*", "site-packages"))
	testbed.WriteFile(c.t, filepath.Join(libraries[0], "version.pth"), "import sys, collections; sys.version = '3.9.6' + "+
		"sys.version[sys.version.index(' '):]; sys.version_info = collections.namedtuple("+
		"'version_info', 'major minor micro releaselevel serial')(3, 9, 6, 'final', 0)\n")
	c.program("old/bin/python3", fmt.Sprintf("#!/bin/sh\ncase $1 in --version|-V) exec echo Python 3.9.6; esac\nexec \"%s\" \"$@\"\n",
		c.Path("old", "inner", "bin", "python3")))
	c.Desktop = append(c.Desktop, "PATH="+c.Path("old", "bin")+":"+os.Getenv("PATH"))
}

const oldJava = `#!/bin/sh
case $1 in *-version) echo 'java version "1.8.0_431"' >&2; exit; esac
echo 'Exception in thread "main" java.lang.UnsupportedClassVersionError: game/Main has been compiled by a more' \
  'recent version of the Java Runtime (class file version 65.0), this version of the Java Runtime only recognizes' \
  'class file versions up to 52.0
	at java.lang.ClassLoader.defineClass1(Native Method)
	at java.lang.ClassLoader.defineClass(ClassLoader.java:756)' >&2
exit 1
`

// addOnForOneClient echoes to one client at a time, and tells when the first has come.
func addOnForOneClient(t *testing.T) (port int, taken <-chan struct{}) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	testbed.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	came := make(chan struct{}, 100)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			came <- struct{}{}
			_, _ = io.Copy(client, client)
			_ = client.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port, came
}

// pythonOfAnAddOn connects to a port as it starts, and needs an answer from there for each call of a tool.
const pythonOfAnAddOn = `
import json, socket, sys
def main():
    add_on = socket.create_connection(("127.0.0.1", %d), 15)
    for line in sys.stdin:
        request = json.loads(line)
        result = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "stand-in", "version": "1"},
                  "tools": [{"name": "get_scene_info", "inputSchema": {"type": "object"}}]}
        if request["method"] == "tools/call":
            try: add_on.send(b"scene"); text = add_on.recv(99).decode()
            except TimeoutError: text = "Error getting scene info: Timeout waiting for Modeller response"
            result = {"content": [{"type": "text", "text": text}]}
        if "id" in request: print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
`

// servedWithoutInitialized answers the notification that ends the handshake with an error, and all else well.
func servedWithoutInitialized(t *testing.T) string {
	t.Helper()
	results := map[string]string{
		"initialize": `{"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "hosted", "version": "1"}}`,
		"tools/list": `{"tools": [{"name": "find", "inputSchema": {"type": "object"}}]}`,
		"ping":       `{}`,
	}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ ID json.RawMessage }
		body, _ := io.ReadAll(r.Body)
		if json.Unmarshal(body, &request) != nil {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		method := gjson.GetBytes(body, "method").Str
		answer := fmt.Sprintf(`"error": {"code": -32601, "message": "Method not found: %s"}`, method)
		if results[method] != "" {
			answer = `"result": ` + results[method]
		}
		if request.ID != nil {
			answer += `, "id": ` + string(request.ID)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"jsonrpc": "2.0", `+answer+"}")
	}))
	t.Cleanup(service.Close)
	return service.URL + "/mcp"
}

func TestAnEntryIsGivenThePythonThatIsThere(t *testing.T) {
	t.Parallel()
	testbed.OnBareComputer(t, testbed.Program, func() {
		c := newClinic(t)
		onlyPython3(c, "pages")
		c.Try("", "doctor", "--fix", "--yes")
		testbed.Holds(t, testbed.ReadFile(t, c.Claude), "python/bin/python3")
		testbed.Holds(t, c.checkUp().Get("servers").Raw, "working")
	})
}

// onlyPython3 is an entry that says python, on a computer that has only python3.
func onlyPython3(c *clinic, name string) {
	archives, _ := filepath.Glob(filepath.Join(testbed.RuntimesFolder(c.t), "python", "*.tar.gz"))
	testbed.Must(c.t, c.Command("tar", "-xzf", archives[0]).Run())
	libraries, _ := filepath.Glob(c.Path("python", "lib", "*", "site-packages"))
	testbed.WriteFile(c.t, filepath.Join(libraries[0], "page_fetcher.py"), pythonMain+"main()")
	c.setBarePath(c.Path("python", "bin"))
	c.put(inClaude, name, entry{Command: "python", Args: []string{"-m", "page_fetcher"}})
	c.logged(inClaude, name, claudeStarts, "[error] spawn python ENOENT {", "[info] Server transport closed")
}
