package oauth

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
)

const refreshGrant = "refresh_token"

// A Grant is a sign-in: its tokens, and all that it takes to renew them.
type Grant struct {
	Client    Client   `json:"client"`
	For       string   `json:"for"` // the Origin of the one server that may be sent its Access
	Resource  string   `json:"resource,omitempty"`
	Asked     []string `json:"asked,omitempty"` // the scopes
	TokenURL  string   `json:"tokenUrl"`
	RevokeURL string   `json:"revokeUrl,omitempty"`

	Access  Access `json:"access,omitzero"`
	Refresh string `json:"refresh,omitempty"`
	Account string `json:"-"` // whose it is, if the service has just said
}

// Access is the token that goes with each request.
type Access struct {
	Token   string    `json:"token"`
	Due     time.Time `json:"due,omitzero"` // when to renew it
	Expires time.Time `json:"expires,omitzero"`
}

// Fresh reports whether there is a token that needs no renewing yet.
func (a Access) Fresh() bool { return a.Token != "" && (a.Due.IsZero() || time.Now().Before(a.Due)) }

// Unexpired reports whether there is one that may still work.
func (a Access) Unexpired() bool {
	return a.Token != "" && (a.Expires.IsZero() || time.Now().Before(a.Expires))
}

// with returns the grant with the tokens that a request, sent at began, was given.
func (g Grant) with(token *oauth2.Token, began time.Time) Grant {
	g.Access = Access{Token: token.AccessToken}
	g.Refresh = cmp.Or(token.RefreshToken, g.Refresh)
	g.Account = accountIn(token)
	if life := token.Expiry.Sub(began); life > 0 {
		g.Access.Expires = token.Expiry.Round(0) // by the wall clock, which goes on while the computer sleeps
		if g.Refresh != "" {
			g.Access.Due = g.Access.Expires.Add(-min(time.Minute, life/5))
		}
	}
	return g
}

// accountIn is only for showing, and so checks no signature.
func accountIn(token *oauth2.Token) string {
	identity, _ := token.Extra("id_token").(string)
	for _, jwt := range []string{identity, token.AccessToken} {
		claims := Claims(jwt)
		name := cmp.Or(claims.Get("email").Str, claims.Get("preferred_username").Str, claims.Get("name").Str)
		if name != "" && len(name) < 100 {
			return text.OneLine(details(name))
		}
	}
	return ""
}

// Claims returns what a JSON Web Token says of itself, unverified. Any other token has none.
func Claims(token string) gjson.Result {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return gjson.Result{}
	}
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
	return gjson.ParseBytes(payload)
}

// WithoutTokens is what remains of a grant that has ended.
func (g Grant) WithoutTokens() Grant {
	g.Access, g.Refresh = Access{}, ""
	return g
}

// Renew trades the refresh token, which may then never be used again: keep the grant that it returns, also when it
// fails. The tokens are dropped only if the service says that they are dead.
func (s Service) Renew(ctx context.Context, g Grant) (Grant, error) {
	if g.Refresh == "" {
		return g, Ended(s.Title)
	}
	// x/oauth2's own refresh cannot send the resource. This config lets another grant take its place.
	request := clientcredentials.Config{
		ClientID: g.Client.ID, ClientSecret: g.Client.Secret, TokenURL: g.TokenURL, AuthStyle: g.Client.style(),
		EndpointParams: url.Values{"grant_type": {refreshGrant}, refreshGrant: {g.Refresh}},
	}
	if g.Resource != "" {
		request.EndpointParams.Set("resource", g.Resource)
	}
	began := time.Now()
	token, err := request.Token(s.withClient(ctx))
	if err == nil {
		return g.with(token, began), nil
	}
	refusal, words := refusalIn(err, g.Access.Token, g.Refresh, g.Client.Secret)
	switch {
	case refusal == "":
		return g, s.unanswered(ctx, words)
	case refusal == "invalid_grant":
		g = g.WithoutTokens()
	case blamesClient(refusal):
		g.Client.Reusable = false
	}
	return g, Ended(s.Title).WithDetails(details(words.Error()))
}

// refusalIn returns the code with which a token endpoint said no, and its words without any of the secrets. The code
// is empty if something else answered, such as a Wi-Fi sign-in page, or if the fault may pass.
func refusalIn(err error, secrets ...string) (code string, words error) {
	reply, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return "", err
	}
	code, status := reply.ErrorCode, reply.Response.StatusCode
	said := redact.NewMasker(secrets...).Apply(code + " " + reply.ErrorDescription)
	words = fmt.Errorf("HTTP status %d %s", status, strings.TrimSpace(said))
	switch {
	case passing(status) || code == "server_error" || code == "temporarily_unavailable":
		return "", words
	case code == "" && (status == http.StatusBadRequest || status == http.StatusUnauthorized):
		return "unnamed", words
	}
	return code, words
}

func blamesClient(refusal string) bool {
	return refusal == "invalid_client" || refusal == "unauthorized_client"
}

// Revoke asks the service to end a grant (RFC 7009), and reports whether it did.
func (s Service) Revoke(ctx context.Context, g Grant) bool {
	if g.RevokeURL == "" || g.Access.Token == "" {
		return false
	}
	if g.Refresh == "" {
		return s.revoke(ctx, g, "access_token", g.Access.Token)
	}
	revoked := s.revoke(ctx, g, refreshGrant, g.Refresh)
	s.revoke(ctx, g, "access_token", g.Access.Token) // most end it with the other, and some cannot
	return revoked
}

func (s Service) revoke(ctx context.Context, g Grant, kind, token string) bool {
	form := url.Values{"token": {token}, "token_type_hint": {kind}}
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	g.Client.authenticate(form, header)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.RevokeURL, strings.NewReader(form.Encode()))
	if err != nil {
		return false
	}
	request.Header = header
	reply, err := s.client().Do(request)
	if err != nil {
		return false
	}
	defer reply.Body.Close()
	return reply.StatusCode < http.StatusMultipleChoices
}
