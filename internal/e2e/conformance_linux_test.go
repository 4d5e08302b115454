//go:build clients

package e2e

import (
	"maps"
	"net"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcptray/internal/testbed"
)

// The suite speaks only HTTP, so both sides of the comparison go through the same bridge.
func TestConformanceLosesNothingToTheLauncher(t *testing.T) {
	inBothEras(t, func(t *testing.T, version string) {
		h := testbed.NewHome(t)
		fixture := tool(t, h, "everything-server").Path
		h.Run("add", "fixture", "--", fixture)
		h.Run("connect", "fixture")
		direct := scenarios(t, h, version, 3101, fixture)
		relayed := scenarios(t, h, version, 3102, h.Entry(h.Cursor, "fixture").Args...)
		passed := func(all map[string]bool) map[string]bool {
			kept := maps.Clone(all)
			maps.DeleteFunc(kept, func(_ string, ok bool) bool { return !ok })
			return kept
		}
		t.Logf("direct %d of %d, behind the launcher %d of %d", len(passed(direct)), len(direct), len(passed(relayed)), len(relayed))
		for name := range passed(direct) {
			if !relayed[name] && name != "json-schema-2020-12" { // its tool has allOf at the top, which models' APIs refuse, and so it is hidden
				t.Errorf("%s passes only without the launcher", name)
			}
		}
		if len(passed(direct)) < 30 {
			t.Errorf("the suite itself did not run well: %s", cmp.Diff(direct, passed(direct)))
		}
	})
}

var scenarioLine = regexp.MustCompile(`(?m)^([✓✗]) ([\w-]+): \d+ passed`)

// scenarios runs the suite against a stdio command, and says by name which passed.
func scenarios(t *testing.T, h *testbed.Home, version string, port int, command ...string) map[string]bool {
	t.Helper()
	bridge := tool(t, h, "supergateway", "--stdio", "exec '"+strings.Join(command, "' '")+"'",
		"--outputTransport", "streamableHttp", "--stateful", "--port", strconv.Itoa(port), "--logLevel", "none")
	_, err := bridge.StdinPipe() // it ends with its input
	testbed.Must(t, err)
	testbed.Start(t, bridge)
	address := "127.0.0.1:" + strconv.Itoa(port)
	testbed.Eventually(t, "the bridge listens", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		return err == nil && conn.Close() == nil
	})
	return conformance(t, h, "http://"+address, version)
}

func conformance(t *testing.T, h *testbed.Home, site, version string) map[string]bool {
	t.Helper()
	out, _ := tool(t, h, "conformance", "server", "--url", site+"/mcp", "--requirements", version).CombinedOutput() // some always fail
	results := map[string]bool{}
	for _, match := range scenarioLine.FindAllStringSubmatch(string(out), -1) {
		results[match[2]] = match[1] == "✓"
	}
	if len(results) == 0 {
		t.Fatalf("no results in:\n%s", out)
	}
	return results
}
