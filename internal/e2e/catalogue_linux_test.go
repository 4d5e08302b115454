//go:build clients

package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/setup/catalogue"
	"mcptray/internal/testbed"
)

// online gives a command the way to npm's registry that whoever runs the tests has.
func online(tb testing.TB, cmd *exec.Cmd) *exec.Cmd {
	tb.Helper()
	for _, setting := range []string{"registry", "cafile"} {
		value, err := exec.CommandContext(tb.Context(), "npm", "config", "get", setting).Output()
		testbed.Must(tb, err)
		cmd.Env = append(cmd.Env, "npm_config_"+setting+"="+strings.TrimSpace(string(value)))
	}
	for _, variable := range []string{"HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS"} {
		cmd.Env = append(cmd.Env, variable+"="+os.Getenv(variable))
	}
	return cmd
}

func install(tb testing.TB, h *testbed.Home, pasted string, args ...string) {
	tb.Helper()
	cmd := online(tb, h.Command(h.Program, append([]string{"add"}, args...)...))
	cmd.Stdin = strings.NewReader(pasted)
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	h.Run("connect", args[0])
}

// offline starts a written entry with no network at all, and no Node on its PATH.
func offline(t *testing.T, h *testbed.Home, name string) testbed.Client {
	t.Helper()
	entry := h.Entry(h.Claude, name)
	cmd := exec.Command("unshare", slices.Concat([]string{"--net", "--map-current-user"}, entry.Args)...) //nolint:noctx // Closing its input ends it.
	cmd.Dir, cmd.Env = entry.Dir, []string{"HOME=" + h.Dir, "PATH=/nonexistent"}
	return testbed.Connect(t, &mcp.CommandTransport{Command: cmd}, testbed.Legacy, nil)
}

func madeUpToken(kind string) string {
	if kind == "slack" { // it asks Slack about any other as it starts, and exits without an answer
		return "demo"
	}
	return "patMadeUp12345678.0123456789abcdef"
}

func TestCatalogueServersListTheirToolsOffline(t *testing.T) {
	for _, l := range catalogue.All {
		l = cmp.Or(l.ByToken, l)
		if l.Package == "" {
			continue
		}
		t.Run(l.Kind, func(t *testing.T) {
			h := testbed.NewHome(t)
			h.AddKeychain()
			install(t, h, "", l.Kind, "--set", "UNUSED_URL=http://127.0.0.1:9") // with an address of its own, no token check is sent
			if l.MainToken() != nil && !l.MainToken().Optional {
				h.Pipe(madeUpToken(l.Kind), "token", "set", l.Kind)
			}
			names := offline(t, h, l.Kind).ToolNames()
			if len(names) < 2 {
				t.Errorf("it has %v\n%s", names, h.Run("logs", l.Kind))
			}
			testbed.Lacks(t, h.Run("logs", l.Kind), "is hidden")
			t.Log(len(names), "tools")
		})
	}
}

func reference(name string) string {
	return `{"mcpServers": {"` + name + `": {"command": "npx", "args": ["-y", "@modelcontextprotocol/server-` + name + `"]}}}`
}

func TestReferenceServersWorkWhenPasted(t *testing.T) {
	h := testbed.NewHome(t)
	for _, name := range []string{"everything", "memory"} {
		install(t, h, reference(name), name, "--paste", "--yes")
	}
	testbed.Holds(t, offline(t, h, "everything").Call("echo", `{"message":"hello"}`), "hello")
	offline(t, h, "memory").Call("create_entities", `{"entities":[{"name":"Teal","entityType":"colour","observations":[]}]}`)
	testbed.Holds(t, offline(t, h, "memory").Call("read_graph", `{}`), "Teal")
}

// BenchmarkInstalled is from spawning to the tool list, beside an npx whose cache is warm.
func BenchmarkInstalled(b *testing.B) {
	h := testbed.NewHome(b)
	for _, name := range []string{"everything", "memory"} {
		install(b, h, reference(name), name, "--paste", "--yes")
		env := online(b, h.Command("npx")).Env
		npx := func() *exec.Cmd {
			cmd := h.Command("npx", "-y", "@modelcontextprotocol/server-"+name)
			cmd.Env = env
			return cmd
		}
		testbed.Must(b, npx().Run())
		b.Run(name+"/ours", func(b *testing.B) { starts(b, func() *exec.Cmd { return h.Entry(h.Claude, name) }) })
		b.Run(name+"/npx", func(b *testing.B) { starts(b, npx) })
	}
}
