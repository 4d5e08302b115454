//go:build clients

package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/testbed"
)

// A realProvider is go-sdk's server behind npm's oidc-provider; see testdata/provider.mjs.
type realProvider struct {
	t           *testing.T
	url, issuer string
}

func startProvider(t *testing.T, h *testbed.Home) *realProvider {
	t.Helper()
	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	p := &realProvider{t: t, url: site.URL + "/mcp"}

	script, err := filepath.Abs("testdata/provider.mjs")
	testbed.Must(t, err)
	node := h.Command("node", script, filepath.Dir(os.Getenv("MCPTRAY_TEST_CLIENTS")), p.url)
	_, err = node.StdinPipe()
	testbed.Must(t, err)
	out, err := node.StdoutPipe()
	testbed.Must(t, err)
	testbed.Start(t, node)
	for lines := bufio.NewScanner(out); p.issuer == "" && lines.Scan(); {
		_, p.issuer, _ = strings.Cut(lines.Text(), "issuer ")
	}
	if p.issuer == "" {
		t.Fatal(`oidc-provider did not start; run this with "make test-clients"`)
	}

	server := mcp.NewServer(&mcp.Implementation{Name: "guarded", Version: "1"}, nil)
	new(hosted).addTool(server, "work", func(context.Context) {})
	guarded := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	mux.HandleFunc("/.well-known/oauth-protected-resource/mcp", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"resource":%q,"authorization_servers":[%q],"scopes_supported":["read"]}`, p.url, p.issuer)
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if p.ask("/check", r.Header.Get("Authorization"), nil) {
			guarded.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	return p
}

type providerCounts struct{ Approvals, Rotations, Refusals, Revoked int }

func (p *realProvider) ask(path, authorization string, counts *providerCounts) (ok bool) {
	request, _ := http.NewRequestWithContext(p.t.Context(), http.MethodGet, p.issuer+path, nil)
	request.Header.Set("Authorization", authorization)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer reply.Body.Close()
	return reply.StatusCode == http.StatusOK && (counts == nil || json.NewDecoder(reply.Body).Decode(counts) == nil)
}

func (p *realProvider) counts() (counts providerCounts) {
	if !p.ask("/counts", "", &counts) {
		p.t.Fatal("oidc-provider has gone")
	}
	return counts
}

// A harassed is one AI app, whose launcher is ended in some way every second or two.
type harassed struct {
	t      *testing.T
	entry  func() *exec.Cmd
	random *rand.Rand
	calls  *atomic.Int64
	kills  *atomic.Int64
}

// live makes calls until the launcher's end. Only the call that the end cuts off may fail.
func (a harassed) live(ctx context.Context) {
	cmd := a.entry()
	version := []string{testbed.Legacy, testbed.Modern}[a.random.IntN(2)]
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(a.t.Context(), &mcp.CommandTransport{Command: cmd}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		a.t.Error(err)
		return
	}
	defer session.Close()
	life, end := context.WithTimeout(ctx, time.Duration(a.random.IntN(4000))*time.Millisecond)
	defer end()
	for life.Err() == nil {
		result, err := session.CallTool(life, &mcp.CallToolParams{Name: "work"})
		if life.Err() != nil {
			break
		}
		if err != nil || result.IsError {
			said, _ := json.Marshal(result)
			a.t.Errorf("a call failed: %v %s", err, said)
			return
		}
		a.calls.Add(1)
		time.Sleep(time.Duration(a.random.IntN(100)) * time.Millisecond)
	}
	a.end(cmd.Process)
}

func (a harassed) end(launcher *os.Process) {
	bridges, _ := (&process.Process{Pid: int32(launcher.Pid)}).Children()
	signal := []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGKILL}[a.random.IntN(3)]
	_ = launcher.Signal(signal)
	if a.random.IntN(2) == 0 {
		for _, bridge := range bridges {
			_ = syscall.Kill(-int(bridge.Pid), syscall.SIGKILL)
		}
	}
	a.kills.Add(1)
}

func TestARealProviderKeepsOneSignInThroughKillsAndRestarts(t *testing.T) {
	const launchers, rotations = 8, 200
	h := testbed.NewHome(t)
	h.AddKeychain()
	provider := startProvider(t, h)
	h.Run("add", "tracker", "--url", provider.url)
	h.Run("connect", "tracker")
	attempt := beginSignIn(t, h, "", "tracker")
	cookies, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: cookies}
	visit(t, browser, http.MethodPost, visit(t, browser, http.MethodGet, attempt.page))
	if r := attempt.result(); r.Exit != 0 {
		t.Fatal(r.Stderr)
	}

	ctx, stop := context.WithCancel(t.Context())
	var apps sync.WaitGroup
	var calls, kills atomic.Int64
	for i := range uint64(launchers) {
		app := harassed{t, func() *exec.Cmd { return h.Entry(h.Claude, "tracker") }, rand.New(rand.NewPCG(1, i)), &calls, &kills}
		apps.Go(func() {
			for ctx.Err() == nil && !t.Failed() {
				app.live(ctx)
			}
		})
	}
	restarts, random := 0, rand.New(rand.NewPCG(2, 0))
	for ; provider.counts().Rotations < rotations && !t.Failed(); restarts++ {
		time.Sleep(time.Duration(random.IntN(10_000)) * time.Millisecond)
		if r := h.Try("", "restart", "tracker"); r.Exit != 0 {
			t.Error(r.Stderr)
		}
	}
	stop()
	apps.Wait()

	counts := provider.counts()
	t.Logf("%d calls, %d rotations, %d kills, %d restarts", calls.Load(), counts.Rotations, kills.Load(), restarts)
	if counts.Approvals != 1 || counts.Refusals != 0 || counts.Revoked != 0 {
		t.Errorf("got %+v", counts)
	}
	h.Run("call", "tracker", "work")
	h.Run("sign-out", "tracker")
	if provider.counts().Revoked != 1 {
		t.Error("signing out did not revoke the grant")
	}
}
