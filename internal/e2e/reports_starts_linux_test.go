package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
)

func TestReportsOnSlipsInAnEntryAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, []reported{
		// wangkanai/devops-mcp#63: the README's command leaves out npx.
		{name: "no-runner", want: "option-as-command -y", build: func(c *clinic, name string) {
			c.put(inClaudeCode, name, entry{Command: "-y", Args: []string{name}})
		}},
		{name: "only-a-package", want: "package-as-command @shop/notes", build: func(c *clinic, name string) {
			c.put(inClaude, name, entry{Command: "@shop/notes"})
		}},
		// daodao97/chatmcp#109: the arguments were typed with commas between them.
		{name: "commas", want: "arguments-joined", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, `if (process.argv[3] === "stdio") serve()`, "--mode,stdio"))
		}},
		// nanbingxyz/5ire#177: a folder was given with a shell's backslashes.
		{name: "escaped-space", want: "shell-syntax", build: func(c *clinic, name string) {
			testbed.WriteFile(c.t, c.Path("Work Notes", "a.md"), "")
			c.put(inClaude, name, c.script(name, `require("fs").readdirSync(process.argv[2]); serve()`, c.Path(`Work\ Notes`)))
		}},
		// idosal/git-mcp#158: the address given to a bridge has no scheme.
		{name: "no-scheme", want: "address-form", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, `new URL(process.argv[2]); serve()`, "docs.example/mcp"))
		}},
		{name: "plain-http", want: "argument-missing --allow-http", build: func(c *clinic, name string) {
			c.put(inClaude, name, entry{Command: "npx", Args: []string{"-y", "mcp-remote", "http://intranet.example/mcp"}})
		}},
		{name: "small-letters", want: "variable-misnamed notes_user", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, exitsIf("!process.env.NOTES_USER", "NOTES_USER is not set")).with("notes_user", "ann"))
		}},
		// jerhadf/linear-mcp-server#10: the command starts with a shell's assignment.
		{name: "assignment", want: "shell-syntax NOTES_MODE", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{Command: "NOTES_MODE=fast npx -y notes"})
		}},
		// mikepenz/adbfriend#49: a path is still that of the README's author.
		{name: "authors-path", want: "path-of-another-user ANDROID_HOME", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, "serve()").with("ANDROID_HOME", "/Users/maker/Library/Android/sdk"))
		}},
		// BigPizzaV3/CodexPlusPlus#803: bearer_token_env_var names a variable that is not set.
		{name: "bearer-unset", want: "reference-unset NOTES_TOKEN", build: func(c *clinic, name string) {
			c.putInCodex(name, fmt.Sprintf("url = %q\nbearer_token_env_var = \"NOTES_TOKEN\"", servedAt(c.t, "/mcp", false)))
		}},
		// salesforcecli/mcp#70: a whole list of servers was pasted inside an entry.
		{name: "list-in-entry", want: "entry-invalid list of servers", build: func(c *clinic, name string) {
			c.putText(inVSCode, name, `{"mcpServers": {"notes": {"command": "node"}}}`)
		}},
		// matlab/simulink-agentic-toolkit#6: an installer wrote to a file that VS Code does not read.
		{name: "in-dot-vscode", want: "config-wrong-file", alone: true, build: func(c *clinic, name string) {
			file, _ := c.fileOf(inVSCode)
			testbed.WriteFile(c.t, file, "{}")
			writeEntries(c.t, c.Path(".vscode", "mcp.json"), map[string]entry{name: c.script(name, "serve()")})
		}},
	})
}

func TestReportsOnProgramsThatDoNotServeAreNamed(t *testing.T) {
	t.Parallel()
	checkReports(t, []reported{
		// yamadashy/repomix#440: it is started with "mcp serve", and is a server only with --mcp.
		{name: "other-work", want: "argument-missing --mcp", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, `if (process.argv.includes("--mcp")) serve();
				else console.log(process.argv.includes("--help") ? "Options:\n  --mcp  Run as a server" : "Packed 3 files")`))
		}},
		// mikechambers/adb-mcp#25: the script never runs the server that it defines.
		{name: "never-run", want: "never-serves mcp.run()", build: func(c *clinic, name string) {
			script := c.Path("code", name, "server.py")
			testbed.WriteFile(c.t, script, "FastMCP = str\nmcp = FastMCP('notes')\n")
			c.put(inClaude, name, entry{Command: "python3", Args: []string{script}})
		}},
		// rashidazarang/airtable-mcp#9: it was given one of the two values that it lists.
		{name: "one-of-two", want: "env-missing NOTES_BASE", build: func(c *clinic, name string) {
			const says = "Error: Missing Notes credentials\nEnvironment variables: NOTES_USER and NOTES_BASE"
			c.put(inClaude, name, c.script(name, exitsIf("true", says), "--user", "ann"))
		}},
		{name: "second-of-two", want: "env-missing needs NOTES_TEAM", build: func(c *clinic, name string) {
			const says = "Please set NOTES_USER and NOTES_TEAM environment variables"
			c.put(inClaude, name, c.script(name, exitsIf("true", says)).with("NOTES_USER", "ann"))
		}},
		{name: "given-but-wrong", want: "value-wrong for NOTES_SITE", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, exitsIf("true", "Bad format. Set NOTES_SITE")).with("NOTES_SITE", "shop"))
		}},
		{name: "word-as-folder", want: "argument-unknown with --mcp", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, `if (process.argv[2] === "--mcp") serve();
				else if (process.argv[2] === "--help") console.log("Options:\n  --mcp  Run as a server");
				else require("fs").readdirSync(process.argv[2])`, "mcp", "serve"))
		}},
		{name: "quiet-database", want: "companion-app-closed nothing answers", build: func(c *clinic, name string) {
			e := c.script(name, "process.exit(1)")
			e.Env = map[string]string{"DB_HOST": "127.0.0.1", "DB_PORT": portOfNothing()}
			c.put(inClaude, name, e)
		}},
		// cbcoutinho/nextcloud-mcp-server#551: its database is in a folder that only its container has.
		{name: "container-folder", want: "access-denied /app", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.python(name, `raise OSError(30, "Read-only file system", "/app")`))
		}},
		// esengine/DeepSeek-Reasonix#7155: it hangs when a greeting offers roots.
		{name: "hangs-on-roots", want: "handshake-refused", build: func(c *clinic, name string) {
			c.put(inClaudeCode, name, c.script(name,
				`serve(m => { if (m.params?.capabilities?.roots) process.stdout.write = () => {} })`))
		}},
		// Deepractice/PromptX#338: it tries each call again without end.
		{name: "endless-call", want: "call-timeout over a minute", build: func(c *clinic, name string) {
			c.put(inClaudeCode, name, c.script(name, "serve()"))
			c.logged(inClaudeCode, name, "Calling MCP tool: find", "Tool 'find' still running (90s elapsed)")
		}},
		// supercorp-ai/supergateway#37: the bridge fails where the server answers.
		{name: "bridge-fails", want: "bridge-transport", build: func(c *clinic, name string) {
			c.put(inClaude, name, c.script(name, "process.exit(1)", servedAt(c.t, "/mcp", false)))
		}},
		// upstash/context7#821: the hosted service closes the connection with no answer.
		{name: "hangs-up", want: "connection-cut", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{URL: c.serveSite(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })})
		}},
		// Doist/todoist-mcp#596: the hosted service is down behind its gateway, which keeps each request waiting.
		{name: "slow-gateway", want: "address-silent", build: func(c *clinic, name string) {
			c.put(inCursor, name, entry{URL: c.serveSite(func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(10 * time.Second)
				w.WriteHeader(http.StatusGatewayTimeout)
			})})
		}},
		// Doist/todoist-mcp#556: the hosted service answers all but the request for its tools.
		{name: "never-lists", want: "tool-list-fails never answers", build: func(c *clinic, name string) {
			server := mcp.NewStreamableHTTPHandler(oneToolServer(), nil)
			c.put(inCursor, name, entry{URL: c.serveSite(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if bytes.Contains(body, []byte("tools/list")) {
					<-r.Context().Done()
					return
				}
				r.Body = io.NopCloser(bytes.NewReader(body))
				server.ServeHTTP(w, r)
			})})
		}},
	})
}

// openai/codex#2905: it takes longer to start than the 10 seconds that Codex then waited.
func TestAStartTooSlowForAnEarlierCodexIsNotCalledWorking(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	c.putInCodex("slow", fmt.Sprintf("command = \"node\"\nargs = [%q]", c.script("slow", "setTimeout(serve, 11000)").Args[0]))
	testbed.Holds(t, verdictFor(c.checkUp(), "slow"), "not-checked", "earlier versions of Codex")
}
