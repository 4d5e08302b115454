package oauth

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

const (
	// visitLimit leaves time to find a password and a phone. Nothing tells of a tab that was closed.
	visitLimit = 10 * time.Minute

	offlineScope = "offline_access"
)

// A Plan is what is known as a sign-in begins.
type Plan struct {
	Options
	NewApp bool   // the user has just given the ClientID
	Secret string // and this with it, if the app has one

	Challenge Challenge
	Known     Client   // of the last sign-in, if any
	Asked     []string // the scopes of that one
}

// A Visit is the user's trip to the browser. End it.
type Visit struct {
	// Address is the page to open. It is always a web address.
	Address string

	service  Service
	provider Provider
	grant    Grant // as yet without tokens
	config   oauth2.Config
	verifier string
	back     *callback
}

// Begin finds where to sign in, registers there if need be, and opens the port that the browser comes back to.
func (s Service) Begin(ctx context.Context, plan Plan) (*Visit, error) {
	provider, err := s.Discover(ctx, plan.Challenge, plan.Issuer)
	if err != nil {
		return nil, err
	}
	scopes := plan.scopesAt(provider)
	client, back, err := s.meet(ctx, provider, plan, scopes)
	if err != nil {
		return nil, err
	}
	v := &Visit{service: s, provider: provider, verifier: oauth2.GenerateVerifier(), back: back}
	v.grant = Grant{
		Client: client, For: Origin(s.Address), Asked: scopes,
		TokenURL: provider.TokenEndpoint, RevokeURL: provider.RevocationEndpoint,
	}
	if !plan.NoResource {
		v.grant.Resource = provider.resource
	}
	v.config = oauth2.Config{
		ClientID: client.ID, ClientSecret: client.Secret, RedirectURL: client.Redirect, Scopes: scopes,
		Endpoint: oauth2.Endpoint{
			AuthURL: provider.AuthorizationEndpoint, TokenURL: provider.TokenEndpoint, AuthStyle: client.style(),
		},
	}
	parameters := v.withResource(oauth2.S256ChallengeOption(v.verifier))
	if slices.Contains(scopes, offlineScope) { // OpenID Connect gives no refresh token without it
		parameters = append(parameters, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	for name, value := range plan.Parameters {
		parameters = append(parameters, oauth2.SetAuthURLParam(name, value))
	}
	v.Address = v.config.AuthCodeURL(back.state, parameters...)
	return v, nil
}

// scopesAt keeps the earlier scopes, so that allowing more never takes any away.
func (plan Plan) scopesAt(p Provider) []string {
	scopes := plan.Challenge.Scopes
	switch {
	case len(plan.Scopes) > 0 && plan.Challenge.Wider:
		scopes = Union(scopes, plan.Scopes)
	case len(plan.Scopes) > 0:
		scopes = plan.Scopes
	case len(scopes) == 0:
		scopes = p.scopes
	}
	if plan.Known.Issuer == p.Issuer {
		scopes = Union(scopes, plan.Asked)
	}
	if slices.Contains(p.ScopesSupported, offlineScope) {
		scopes = Union(scopes, []string{offlineScope})
	}
	return scopes
}

func (v *Visit) withResource(parameters ...oauth2.AuthCodeOption) []oauth2.AuthCodeOption {
	if v.grant.Resource == "" {
		return parameters
	}
	return append(parameters, oauth2.SetAuthURLParam("resource", v.grant.Resource))
}

// Wait waits for the browser to come back, and trades its code for tokens.
func (v *Visit) Wait(ctx context.Context) (Grant, error) {
	var answer url.Values
	select {
	case answer = <-v.back.answers:
	case <-ctx.Done():
		return Grant{}, ctx.Err()
	case <-time.After(visitLimit):
		return Grant{}, signInProblem(health.SignInFailed,
			text.T("The sign-in to %s was not finished in the browser.", v.service.Title),
			text.T("Sign in again when you are ready."))
	}
	if err := v.check(answer); err != nil {
		return Grant{}, err
	}
	code, began := answer.Get("code"), time.Now()
	token, err := v.config.Exchange(v.service.withClient(ctx), code, v.withResource(oauth2.VerifierOption(v.verifier))...)
	if err == nil {
		return v.grant.with(token, began), nil
	}
	refusal, words := refusalIn(err, code, v.grant.Client.Secret)
	switch {
	case refusal == "":
		return Grant{}, v.service.unanswered(ctx, words)
	case v.grant.Client.Own && blamesClient(refusal):
		return Grant{}, v.wrongApp(words.Error())
	}
	return Grant{}, v.service.failed(words.Error())
}

// check looks at the issuer first (RFC 9207), since nothing else in an impostor's answer may be shown.
func (v *Visit) check(answer url.Values) error {
	refusal := answer.Get("error")
	words := strings.TrimSpace(refusal + " " + answer.Get("error_description"))
	mustName := answer.Has("iss") || v.provider.AuthorizationResponseIssParameterSupported
	switch {
	case mustName && answer.Get("iss") != v.provider.Issuer:
		return v.service.unsound("the browser's answer is not from " + v.provider.Issuer)
	case refusal == "access_denied":
		p := signInProblem(health.SignInFailed, text.T("The sign-in to %s was not approved.", v.service.Title),
			text.T("Try again, and approve it. At work, an administrator may have to allow it first."))
		return p.WithDetails(details(answer.Get("error_description")))
	case blamesClient(refusal) && v.grant.Client.Own:
		return v.wrongApp(words)
	case refusal == "unauthorized_client":
		return v.service.notApproved(words)
	case refusal != "":
		return v.service.failed(words)
	case answer.Get("code") == "":
		return v.service.failed("the browser came back with no code")
	}
	return nil
}

func (v *Visit) wrongApp(cause string) error {
	p := signInProblem(health.SignInAppNeeded, text.T("%s does not accept that client ID and secret.", v.service.Title),
		text.T("Copy them again from your app's settings there."))
	return p.WithDetails(details(cause))
}

// End tells the browser how the sign-in went, and closes the port.
func (v *Visit) End(outcome error) { v.back.end(closingPage(v.service.Title, outcome)) }
