//go:build clients

package e2e

import (
	"flag"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"mcptray/internal/base/health"
	"mcptray/internal/testbed"
)

// suitesDocument is the client ID metadata document that the suite expects of any client.
const suitesDocument = "https://conformance-test.local/client-metadata.json"

var authScenarioLine = regexp.MustCompile(`(?m)^([✓✗]) (auth/[\w-]+): \d+ passed`)

// extensions are the scenarios that no revision requires.
var extensions = regexp.MustCompile(`client-credentials|enterprise|dpop|wif-`)

func TestConformanceOfTheSignIn(t *testing.T) {
	program := filepath.Join(testbed.TempDir(t), "mcptray")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program,
		"-ldflags", "-X mcptray/internal/base/oauth.ClientDocument="+suitesDocument, "mcptray")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	output(t, build)
	self, err := os.Executable()
	testbed.Must(t, err)

	for version, want := range map[string]int{testbed.Legacy: 14, testbed.Modern: 25} {
		t.Run(version, func(t *testing.T) {
			suite := tool(t, testbed.NewHome(t), "conformance", "client", "--requirements", version, "--timeout", "100000",
				"--command", self+" -test.run=^TestTheSuitesClient$")
			suite.Env = append(suite.Env, "MCPTRAY_TEST_PROGRAM="+program)
			out, _ := suite.CombinedOutput() // the scenarios that are not about signing in fail
			passed := 0
			for _, match := range authScenarioLine.FindAllStringSubmatch(string(out), -1) {
				switch {
				case extensions.MatchString(match[2]):
				case match[1] == "✓":
					passed++
				default:
					t.Errorf("%s fails", match[2])
				}
			}
			t.Logf("%d of %d pass", passed, want)
			if passed != want {
				t.Errorf("%s", out)
			}
		})
	}
}

// TestTheSuitesClient is the command that the suite runs for each scenario. It does what a user would: adds the
// address, uses it from an AI app, and signs in whenever MCP Tray says to.
func TestTheSuitesClient(t *testing.T) {
	scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO")
	if !strings.HasPrefix(scenario, "auth/") || extensions.MatchString(scenario) {
		t.Skip("TestConformanceOfTheSignIn runs this")
	}
	h := testbed.NewHome(t)
	h.AddKeychain()
	h.Run("add", "suite", "--url", flag.Arg(0))
	h.Run("connect", "suite")
	args, app := []string{"suite"}, gjson.Parse(os.Getenv("MCP_CONFORMANCE_CONTEXT"))
	if app.Get("client_id").Exists() {
		args = append(args, "--client-id", app.Get("client_id").Str)
	}
	signInIfAsked := func() bool {
		if p := statusOf(t, h, "suite").Problem; p == nil || p.Code != health.SignInNeeded {
			return false
		}
		attempt := beginSignIn(t, h, app.Get("client_secret").Str, args...)
		if attempt.page != "" {
			visit(t, http.DefaultClient, http.MethodGet, attempt.page)
		}
		if r := attempt.result(); r.Exit != 0 {
			t.Fatal(r.Stderr)
		}
		return true
	}
	signInIfAsked()
	client := h.Open(h.Claude, "suite", os.Getenv("MCP_CONFORMANCE_PROTOCOL_VERSION"))
	const patience = 10 // far more than the suite allows, so that the limit is MCP Tray's own
	for range patience {
		client.ToolNames()
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "test-tool"})
		if err == nil && !result.IsError {
			return
		}
		if !signInIfAsked() {
			break
		}
	}
	t.Fatal("the tool could not be called")
}

// visit follows a page's redirects as a browser would, and returns the address that it ends at.
func visit(tb testing.TB, browser *http.Client, method, page string) string {
	tb.Helper()
	request, err := http.NewRequestWithContext(tb.Context(), method, page, nil)
	testbed.Must(tb, err)
	reply, err := browser.Do(request)
	testbed.Must(tb, err)
	defer reply.Body.Close()
	return reply.Request.URL.String()
}
