package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"mcptray/internal/base/health"
	"mcptray/internal/base/webclient"
)

const (
	resourceAt = "/.well-known/oauth-protected-resource"
	providerAt = "/.well-known/oauth-authorization-server"

	resource = `{"resource":"SITE/mcp","authorization_servers":["SITE"]}`
	provider = `{"issuer":"SITE","authorization_endpoint":"SITE/in","token_endpoint":"SITE/out",` +
		`"registration_endpoint":"SITE/new","code_challenge_methods_supported":["S256"]}`
)

// pages are a site's replies by path, where "*" is any other. SITE stands for its address, and a reply may begin
// with its status.
type pages map[string]string

func (p pages) with(path, old, changed string) pages {
	p[path] = strings.Replace(p[path], old, changed, 1)
	return p
}

func usual() pages {
	return pages{resourceAt + "/mcp": resource, providerAt: provider, "/new": `201 {"client_id":"us"}`}
}

func answer(w http.ResponseWriter, reply string) {
	first, rest, _ := strings.Cut(reply, " ")
	if status, err := strconv.Atoi(first); err == nil {
		w.WriteHeader(status)
		reply = rest
	}
	fmt.Fprint(w, reply) //nolint:gosec // The test's own text.
}

func (p pages) serve(t *testing.T, path string) Service {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer(w, strings.ReplaceAll(cmp.Or(p[r.URL.Path], p["*"], "404 no"), "SITE", "http://"+r.Host))
	}))
	t.Cleanup(site.Close)
	return Service{Title: "Notes", Address: site.URL + path, Web: webclient.New()}
}

func TestASignInBeginsOnlyWhereItIsSafe(t *testing.T) {
	const unsafe, needsApp, notApproved = "not safe to follow", "an app that you make", "only apps that it has approved"
	for name, c := range map[string]struct {
		site pages
		want string // in the page to open, or in the error
	}{
		"as the rules have it, but served as text": {usual(), "/in?client_id=us"},
		"a resource that is the whole site":        {usual().with(resourceAt+"/mcp", "SITE/mcp", "SITE/"), "/in?"},
		"a resource that is the old address":       {usual().with(resourceAt+"/mcp", "SITE/mcp", "SITE/sse"), "%2Fsse"},
		"a first provider that is not there":       {usual().with(resourceAt+"/mcp", `["`, `["SITE/gone","`), "/in?"},
		"a home page at every other address": {
			pages{"*": "<html>", resourceAt: resource, "/.well-known/openid-configuration": provider, "/new": usual()["/new"]}, "/in?",
		},
		"2025-03-26, with no metadata": {pages{"/register": usual()["/new"]}, "/authorize?"},
		"2025-03-26, with another issuer that agrees": {pages{
			providerAt: `{"issuer":"SITE/x"}`, providerAt + "/x": strings.Replace(provider, "SITE", "SITE/x", 1), "/new": usual()["/new"],
		}, "/in?"},

		"2025-03-26, with another issuer that is not there": {pages{providerAt: `{"issuer":"SITE/x"}`}, "did not work"},
		"no sign-in at all":       {pages{}, "does not offer a sign-in"},
		"another host's resource": {usual().with(resourceAt+"/mcp", "SITE", "http://127.0.0.1:9"), unsafe},
		"a neighbour's resource":  {usual().with(resourceAt+"/mcp", "/mcp", "/mc"), unsafe},
		"another issuer":          {usual().with(providerAt, "SITE", "SITE/x"), unsafe},
		"no PKCE":                 {usual().with(providerAt, "S256", "plain"), unsafe},
		"a script for a page":     {usual().with(providerAt, "SITE/in", "javascript:1"), unsafe},
		"a file for a page":       {usual().with(providerAt, "SITE/in", "file://localhost/notes.txt"), unsafe},
		"an app for a page":       {usual().with(providerAt, "SITE/in", "notes://127.0.0.1/open"), unsafe},
		"no page":                 {usual().with(providerAt, "SITE/in", ""), unsafe},

		"no registration":                {usual().with(providerAt, "SITE/new", ""), needsApp},
		"a registration that is missing": {usual().with("/new", "201", "404"), needsApp},
		"a registration that is refused": {pages{resourceAt: resource, providerAt: provider, "/new": "403 Forbidden"}, notApproved},
		"a list of redirects":            {usual().with("/new", `201 {`, `400 {"error":"invalid_redirect_uri",`), notApproved},
		"a service that is down":         {pages{"*": "503 later"}, "cannot be reached"},
	} {
		t.Run(name, func(t *testing.T) {
			visit, err := c.site.serve(t, "/mcp?team=1").Begin(t.Context(), Plan{})
			got := fmt.Sprint(err)
			if err == nil {
				got = visit.Address
				visit.End(context.Canceled)
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %q in it", got, c.want)
			}
		})
	}
}

func TestAServerOnTheWebMayNameOnlyEncryptedAddressesThere(t *testing.T) {
	service := Service{Address: "https://notes.example/mcp"}
	for address, safe := range map[string]bool{
		"https://login.example/in": true, "http://login.example/in": false, "https://me@login.example/in": false,
		"http://127.0.0.1:9/in": false, "https://localhost/in": false, "https://[::1]/in": false, "https:///in": false,
	} {
		u, _ := url.Parse(address)
		if err := service.check(u); (err == nil) != safe {
			t.Errorf("%s gave %v", address, err)
		}
	}
}

func TestAServicesOptionsReachThePage(t *testing.T) {
	site := usual().with(resourceAt+"/mcp", `["SITE"]`, `["SITE/wrong"],"scopes_supported":["all"]`)
	service := site.with(providerAt, "{", `{"scopes_supported":["offline_access"],`).serve(t, "/mcp")
	options := Options{
		Issuer: Origin(service.Address), Scopes: []string{"read"}, NoResource: true, Parameters: map[string]string{"access_type": "offline"},
	}
	visit, err := service.Begin(t.Context(), Plan{Options: options})
	if err != nil {
		t.Fatal(err)
	}
	defer visit.End(context.Canceled)
	page, _ := url.Parse(visit.Address)
	asked := page.Query()
	if asked.Get("scope") != "offline_access read" || asked.Get("prompt") != "consent" || asked.Get("access_type") != "offline" || asked.Has("resource") {
		t.Errorf("got %v", asked)
	}
}

func TestMCPTrayRegistersUnderItsOwnName(t *testing.T) {
	var sent oauthex.ClientRegistrationMetadata
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewDecoder(r.Body).Decode(&sent)
		answer(w, `201 {"client_id":"us","client_secret":"hush"}`)
	}))
	defer site.Close()
	var p Provider
	p.RegistrationEndpoint, p.TokenEndpointAuthMethodsSupported = site.URL, []string{byHeader}
	client, err := Service{Address: site.URL, Web: webclient.New()}.register(t.Context(), p, OwnAppRedirect, []string{"read"})
	if err != nil || !client.Basic || sent.ClientName != "MCP Tray" || sent.Scope != "read" || len(sent.GrantTypes) != 2 {
		t.Errorf("sent %+v, and got %+v and %v", sent, client, err)
	}
}

func TestOnlyARefusalOfTheTokenItselfIsWorthANewOne(t *testing.T) {
	for reply, want := range map[string]bool{
		`401 `: true, `401 Bearer realm="unclosed`: true, `403 Bearer error="invalid_token"`: true,
		`403 `: false, `401 Bearer error="insufficient_scope"`: false, `500 Bearer error="invalid_token"`: false,
	} {
		status, _ := strconv.Atoi(reply[:3])
		if Expired(status, http.Header{"Www-Authenticate": {reply[4:]}}) != want {
			t.Errorf("%s: want %v", reply, want)
		}
	}
}

func TestAnAppsSecretIsKeptFromAnotherIssuer(t *testing.T) {
	known := Client{Issuer: "https://old.example", ID: "mine", Secret: "hush", Own: true}
	_, err := usual().serve(t, "/mcp").Begin(t.Context(), Plan{Options: Options{ClientID: "mine"}, Known: known})
	if !health.Is(err, health.SignInAppNeeded) {
		t.Errorf("got %v", err)
	}
}

func TestAnImpostorsWordsAreNotShown(t *testing.T) {
	visit := &Visit{service: Service{Title: "Notes"}}
	visit.provider.Issuer = "https://login.example"
	p := health.From(visit.check(url.Values{"iss": {"https://login.example/"}, "error": {"x"}, "error_description": {"Phone us"}}))
	if p == nil || strings.Contains(p.Error()+p.Details, "Phone us") {
		t.Errorf("got %+v", p)
	}
}

func TestAClosedTabEndsTheWaitInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := (&Visit{back: &callback{}}).Wait(t.Context())
		if !strings.Contains(fmt.Sprint(err), "was not finished") {
			t.Errorf("got %v", err)
		}
	})
}

func TestTheClosingPageShowsATitleAsText(t *testing.T) {
	w := httptest.NewRecorder()
	closingPage("<b>{{next}}", nil).write(w, http.StatusOK)
	if page := w.Body.String(); !strings.Contains(page, "&lt;b&gt;{{next}}") {
		t.Errorf("got %s", page)
	}
}

func TestOnlyADeadRefreshTokenIsDropped(t *testing.T) {
	const refresh = "made-up-refresh"
	for reply, want := range map[string]struct {
		code    health.Code
		refresh string
	}{
		`{"access_token":"a","refresh_token":"next"}`:                         {"", "next"},
		`{"access_token":"a"}`:                                                {"", refresh},
		`400 {"error":"invalid_grant","error_description":"` + refresh + `"}`: {health.SignInNeeded, ""},
		`401 {"error":"invalid_client"}`:                                      {health.SignInNeeded, refresh},
		`{"error":"bad_refresh_token"}`:                                       {health.SignInNeeded, refresh},
		`400 {"error":"temporarily_unavailable"}`:                             {health.Offline, refresh},
		`500 {"error":"invalid_grant"}`:                                       {health.Offline, refresh},
		`404 <html>`:                                                          {health.Offline, refresh},
	} {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			answer(w, reply)
		}))
		service := Service{Address: site.URL, Web: webclient.New()}
		grant, err := service.Renew(t.Context(), Grant{TokenURL: site.URL, Refresh: refresh})
		site.Close()
		p := cmp.Or(health.From(err), &health.Problem{})
		if p.Code != want.code || grant.Refresh != want.refresh || strings.Contains(p.Details, refresh) {
			t.Errorf("%s gave %+v and %+v", reply, grant, p)
		}
	}
}

func TestATokenIsDueShortlyBeforeItExpires(t *testing.T) {
	now := time.Now()
	for life, early := range map[time.Duration]time.Duration{time.Hour: time.Minute, 10 * time.Second: 2 * time.Second} {
		access := Grant{}.with(&oauth2.Token{AccessToken: "a", RefreshToken: "r", Expiry: now.Add(life)}, now).Access
		if got := access.Expires.Sub(access.Due); got != early {
			t.Errorf("one that lasts %v is due %v early", life, got)
		}
	}
}

func FuzzAResourceCoversOnlyItsOwnOrigin(f *testing.F) {
	f.Add("https://notes.example:443/a/../mcp/")
	f.Add("https://notes.example@other.example/mcp")
	address, _ := url.Parse("https://notes.example/mcp")
	f.Fuzz(func(t *testing.T, resource string) {
		if !covers(resource, address) {
			return
		}
		if u, _ := url.Parse(resource); u.Scheme != "https" || !strings.EqualFold(u.Hostname(), "notes.example") {
			t.Errorf("%q covers it", resource)
		}
	})
}
