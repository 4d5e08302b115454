// Package signintest is a remote MCP server behind a browser sign-in, on loopback. Its authorization server is as
// strict as any: it checks PKCE and the resource, rotates refresh tokens, and ends a grant whose token is used twice.
package signintest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// Every token starts with one of these.
const (
	AccessPrefix  = "made-up-access-"
	RefreshPrefix = "made-up-refresh-"
)

// The app that a user has made at the service.
const (
	AppID     = "my-app"
	AppSecret = "made-up-" + "app-secret"
)

// Habits are how the service behaves. They may change at any time.
type Habits struct {
	Account        string        // whoever approves next
	Lifetime       time.Duration // of an access token
	Denies         bool          // the user refuses
	Registration   int           // the status with which it is refused; 404 also leaves it out of the metadata
	OpenHandshake  bool          // only lists and calls need a token
	Withholds      string        // a scope that no account is given
	NoRefreshToken bool
	// Outage, if set, answers in the place of the authorization server.
	Outage http.HandlerFunc
	// Rotated, if set, is called between spending a refresh token and answering.
	Rotated func()
}

// Counts are what has happened so far.
type Counts struct{ Registrations, Approvals, Rotations, Reuses, Revocations, Calls int }

// A Service has the tools "whoami", "write", which needs the scope of that name, and "quote", which fails with its
// caller's token.
type Service struct {
	URL    string // of the MCP server
	Issuer string

	tb      testing.TB
	mu      sync.Mutex
	habits  Habits
	counts  Counts
	serial  int
	clients map[string]client
	codes   map[string]*grant
	access  map[string]access
	refresh map[string]*grant
}

// Start runs a Service until the test ends.
func Start(tb testing.TB) *Service {
	tb.Helper()
	s := &Service{
		tb: tb, habits: Habits{Account: "me@example.com", Lifetime: time.Hour},
		clients: map[string]client{AppID: {secret: AppSecret}},
		codes:   map[string]*grant{}, access: map[string]access{}, refresh: map[string]*grant{},
	}
	provider, server := httptest.NewUnstartedServer(nil), httptest.NewUnstartedServer(nil)
	s.Issuer = "http://" + provider.Listener.Addr().String() // known before any request can read it
	s.URL = "http://" + server.Listener.Addr().String() + "/mcp"
	provider.Config.Handler, server.Config.Handler = s.provider(), s.server()
	for _, site := range []*httptest.Server{provider, server} {
		site.Start()
		tb.Cleanup(func() {
			site.CloseClientConnections()
			site.Close()
		})
	}
	return s
}

// Change changes the habits.
func (s *Service) Change(change func(*Habits)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.habits)
}

func (s *Service) now() Habits {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.habits
}

// Counts returns them.
func (s *Service) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// Expire ends every access token ahead of its time.
func (s *Service) Expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.access)
}

// Disconnect ends every grant, as the user can in the service's settings.
func (s *Service) Disconnect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.access)
	clear(s.refresh)
}

// Approve is the user's browser. It returns the page that it ends at.
func (s *Service) Approve(page string) string {
	s.tb.Helper()
	request, err := http.NewRequestWithContext(s.tb.Context(), http.MethodGet, page, nil)
	if err != nil {
		s.tb.Fatal(err)
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		s.tb.Fatal(err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return string(body)
}

func (s *Service) server() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "signintest", Version: "1"}, nil)
	for _, name := range []string{"whoami", "write", "quote"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, s.call)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/oauth-protected-resource/mcp", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, `{"resource":%q,"authorization_servers":[%q],"scopes_supported":["read"]}`, s.URL, s.Issuer)
	})
	stateless := &mcp.StreamableHTTPOptions{Stateless: true}
	mux.Handle("/mcp", s.guard(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, stateless)))
	return mux
}

func (s *Service) guard(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		message := gjson.ParseBytes(body)
		metadata := strings.TrimSuffix(s.URL, "/mcp") + "/.well-known/oauth-protected-resource/mcp"
		g := s.grantOf(r.Header)
		switch {
		case s.now().OpenHandshake && !strings.HasPrefix(message.Get("method").Str, "tools/"):
		case g == nil:
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error="invalid_token", resource_metadata=%q`, metadata))
			w.WriteHeader(http.StatusUnauthorized)
			return
		case message.Get("params.name").Str == "write" && !slices.Contains(g.scopes, "write"):
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
			w.WriteHeader(http.StatusForbidden)
			return
		default:
			r.Header.Set("X-Account", g.account)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
	}
}

func (s *Service) grantOf(header http.Header) *grant {
	s.mu.Lock()
	defer s.mu.Unlock()
	a, ok := s.access[strings.TrimPrefix(header.Get("Authorization"), "Bearer ")]
	if !ok || a.grant.ended || time.Now().After(a.expires) {
		return nil
	}
	return a.grant
}

func (s *Service) call(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Calls++
	header := request.Extra.Header
	if request.Params.Name == "quote" {
		return nil, fmt.Errorf("no good: %s", strings.TrimPrefix(header.Get("Authorization"), "Bearer "))
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: header.Get("X-Account")}}}, nil
}

func answer(w http.ResponseWriter, status int, format string, values ...any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, format, values...)
}
