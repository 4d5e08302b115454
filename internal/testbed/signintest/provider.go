package signintest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

type client struct{ secret, redirect string } // an app of the user's own may have any redirect

type grant struct {
	client, account, challenge string
	scopes                     []string
	refresh                    string // the one that has not been spent
	ended                      bool
}

type access struct {
	grant   *grant
	expires time.Time
}

func (s *Service) provider() http.HandlerFunc {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", s.describe)
	mux.HandleFunc("POST /register", s.register)
	mux.HandleFunc("GET /authorize", s.authorize)
	mux.HandleFunc("POST /token", s.token)
	mux.HandleFunc("POST /revoke", s.revoke)
	return func(w http.ResponseWriter, r *http.Request) {
		if outage := s.now().Outage; outage != nil {
			outage(w, r)
		} else {
			mux.ServeHTTP(w, r)
		}
	}
}

func (s *Service) describe(w http.ResponseWriter, _ *http.Request) {
	meta := oauthex.AuthServerMeta{
		Issuer: s.Issuer, AuthorizationEndpoint: s.Issuer + "/authorize", TokenEndpoint: s.Issuer + "/token",
		RevocationEndpoint: s.Issuer + "/revoke", CodeChallengeMethodsSupported: []string{"S256"},
		JWKSURI: s.Issuer + "/keys", ResponseTypesSupported: []string{"code"},
		TokenEndpointAuthMethodsSupported: []string{"none", "client_secret_post"}, AuthorizationResponseIssParameterSupported: true,
	}
	if s.now().Registration != http.StatusNotFound {
		meta.RegistrationEndpoint = s.Issuer + "/register"
	}
	encoded, _ := json.Marshal(meta)
	answer(w, http.StatusOK, "%s", encoded)
}

// next makes up a new name. Hold the lock.
func (s *Service) next(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%06d", prefix, s.serial)
}

func (s *Service) register(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var wanted oauthex.ClientRegistrationMetadata
	err := json.NewDecoder(r.Body).Decode(&wanted)
	switch {
	case s.habits.Registration != 0:
		http.Error(w, http.StatusText(s.habits.Registration), s.habits.Registration)
	case err != nil || len(wanted.RedirectURIs) != 1:
		answer(w, http.StatusBadRequest, `{"error":"invalid_client_metadata"}`)
	default:
		id := s.next("client-")
		s.clients[id] = client{redirect: wanted.RedirectURIs[0]}
		s.counts.Registrations++
		answer(w, http.StatusCreated, `{"client_id":%q,"redirect_uris":[%q],"token_endpoint_auth_method":"none"}`,
			id, wanted.RedirectURIs[0])
	}
}

func (s *Service) authorize(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked := r.URL.Query()
	id, redirect := asked.Get("client_id"), asked.Get("redirect_uri")
	if c, known := s.clients[id]; !known || id != AppID && c.redirect != redirect {
		http.Error(w, "unknown client", http.StatusBadRequest)
		return
	}
	back := url.Values{"state": {asked.Get("state")}, "iss": {s.Issuer}}
	switch {
	case asked.Get("resource") != s.URL || asked.Get("code_challenge_method") != "S256":
		back.Set("error", "invalid_request")
	case s.habits.Denies:
		back.Set("error", "access_denied")
	default:
		scopes := slices.DeleteFunc(strings.Fields(asked.Get("scope")), func(scope string) bool { return scope == s.habits.Withholds })
		back.Set("code", s.next("code-"))
		s.codes[back.Get("code")] = &grant{client: id, account: s.habits.Account, challenge: asked.Get("code_challenge"), scopes: scopes}
		s.counts.Approvals++
	}
	http.Redirect(w, r, redirect+"?"+back.Encode(), http.StatusFound) //nolint:gosec // It is the client's own.
}

func (s *Service) token(w http.ResponseWriter, r *http.Request) {
	tokens, refusal := s.issue(r)
	if refusal != "" {
		answer(w, http.StatusBadRequest, `{"error":%q,"error_description":%q}`, refusal, "about "+r.PostFormValue("refresh_token"))
		return
	}
	if rotated := s.now().Rotated; rotated != nil && r.PostFormValue("grant_type") == "refresh_token" {
		rotated()
	}
	answer(w, http.StatusOK, "%s", tokens)
}

func (s *Service) issue(r *http.Request) (tokens, refusal string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := r.PostFormValue("client_id")
	if c, known := s.clients[id]; !known || c.secret != r.PostFormValue("client_secret") {
		return "", "invalid_client"
	}
	if r.PostFormValue("resource") != s.URL {
		return "", "invalid_target"
	}
	g := s.spend(r.PostForm)
	if g == nil || g.client != id {
		return "", "invalid_grant"
	}
	token := s.next(AccessPrefix)
	s.access[token] = access{g, time.Now().Add(s.habits.Lifetime)}
	if !s.habits.NoRefreshToken {
		g.refresh = s.next(RefreshPrefix)
		s.refresh[g.refresh] = g
	}
	identity := "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"email":%q}`, g.account)) + "."
	return fmt.Sprintf(`{"token_type":"bearer","access_token":%q,"refresh_token":%q,"id_token":%q,"expires_in":%d}`,
		token, g.refresh, identity, int(s.habits.Lifetime.Seconds())), ""
}

// spend uses up a code or a refresh token, and returns its grant if it was good. Hold the lock.
func (s *Service) spend(form url.Values) *grant {
	if g := s.codes[form.Get("code")]; g != nil && g.challenge == oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) {
		delete(s.codes, form.Get("code"))
		return g
	}
	g := s.refresh[form.Get("refresh_token")]
	switch {
	case g == nil || g.ended:
		return nil
	case g.refresh != form.Get("refresh_token"):
		g.ended = true
		s.counts.Reuses++
		return nil
	}
	s.counts.Rotations++
	return g
}

func (s *Service) revoke(_ http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if g := s.refresh[r.PostFormValue("token")]; g != nil && g.client == r.PostFormValue("client_id") {
		g.ended = true
		s.counts.Revocations++
	}
}
