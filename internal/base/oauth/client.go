package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// ClientDocument is the address of a client ID metadata document for MCP Tray. A build that has one sets it with
// the linker's -X.
var ClientDocument string

// clientName is what the service shows the user. MCP Tray never goes by another app's.
const clientName = "MCP Tray"

// A Client is who MCP Tray is to one authorization server. It is of no use at any other.
type Client struct {
	Issuer   string `json:"issuer"`
	ID       string `json:"id"`
	Secret   string `json:"secret,omitempty"`
	Basic    bool   `json:"basic,omitempty"` // the Secret goes in a header
	Redirect string `json:"redirect"`
	Own      bool   `json:"own,omitempty"` // it is an app that the user made

	// Reusable says that MCP Tray registered it, and that another sign-in may use it, for Scopes and until Expires.
	Reusable bool      `json:"reusable,omitempty"`
	Scopes   []string  `json:"scopes,omitempty"`
	Expires  time.Time `json:"expires,omitzero"`
}

// style is never left to x/oauth2 to detect, which would send a code or a refresh token twice.
func (c Client) style() oauth2.AuthStyle {
	if c.Basic {
		return oauth2.AuthStyleInHeader
	}
	return oauth2.AuthStyleInParams
}

// The ways in which a client proves itself to a token endpoint.
const (
	byNothing = "none"
	byForm    = "client_secret_post"
	byHeader  = "client_secret_basic"
)

// takes reports whether the provider takes a way. One that lists none takes the header.
func (p Provider) takes(way string) bool {
	ways := p.TokenEndpointAuthMethodsSupported
	return slices.Contains(ways, way) || len(ways) == 0 && way == byHeader
}

// meet chooses the client, in the order that MCP gives, and listens at its redirect address.
func (s Service) meet(ctx context.Context, p Provider, plan Plan, scopes []string) (Client, *callback, error) {
	if plan.ClientID != "" {
		return s.ownApp(ctx, p, plan)
	}
	known := plan.Known
	unexpired := known.Expires.IsZero() || time.Until(known.Expires) > 24*time.Hour
	if known.Reusable && known.Issuer == p.Issuer && unexpired && Within(scopes, known.Scopes) {
		if back, err := listen(ctx, known.Redirect); err == nil {
			return known, back, nil
		}
	}
	back, err := listen(ctx, anyPort)
	if err != nil {
		return Client{}, nil, s.failed(err.Error())
	}
	if ClientDocument != "" && p.ClientIDMetadataDocumentSupported {
		return Client{Issuer: p.Issuer, ID: ClientDocument, Redirect: back.address}, back, nil
	}
	client, err := s.register(ctx, p, back.address, scopes)
	if err != nil {
		back.close()
	}
	return client, back, err
}

func (s Service) ownApp(ctx context.Context, p Provider, plan Plan) (Client, *callback, error) {
	client := Client{
		Issuer: p.Issuer, ID: plan.ClientID, Secret: plan.Secret, Own: true,
		Redirect: cmp.Or(plan.Redirect, OwnAppRedirect),
	}
	if known := plan.Known; client.Secret == "" && known.Own && known.ID == client.ID && !plan.NewApp {
		if known.Issuer != p.Issuer {
			return Client{}, nil, s.appNeeded().WithDetails(details("its sign-in has moved to " + p.Issuer))
		}
		client.Secret = known.Secret
	}
	client.Basic = client.Secret != "" && !p.takes(byForm)
	back, err := listen(ctx, client.Redirect)
	return client, back, err
}

func (s Service) register(ctx context.Context, p Provider, redirect string, scopes []string) (Client, error) {
	if p.RegistrationEndpoint == "" {
		return Client{}, s.appNeeded()
	}
	wanted := &oauthex.ClientRegistrationMetadata{
		ClientName: clientName, ApplicationType: "native", RedirectURIs: []string{redirect},
		ResponseTypes: []string{"code"}, GrantTypes: []string{"authorization_code"},
		TokenEndpointAuthMethod: p.wayToRegister(),
	}
	if len(p.GrantTypesSupported) == 0 || slices.Contains(p.GrantTypesSupported, refreshGrant) {
		wanted.GrantTypes = append(wanted.GrantTypes, refreshGrant)
	}
	// Some allow a client only the scopes that it registered, and some refuse to register any that they do not list.
	if len(p.ScopesSupported) == 0 || Within(scopes, p.ScopesSupported) {
		wanted.Scope = strings.Join(scopes, " ")
	}
	var status int
	client := s.client()
	transport := client.Transport
	client.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
		reply, err := transport.RoundTrip(r)
		if err == nil {
			status = reply.StatusCode
		}
		return reply, err
	})
	given, err := oauthex.RegisterClient(ctx, p.RegistrationEndpoint, wanted, client)
	if err != nil {
		return Client{}, s.notRegistered(ctx, p, status, err)
	}
	registered := Client{
		Issuer: p.Issuer, ID: given.ClientID, Redirect: redirect,
		Reusable: true, Scopes: scopes, Expires: given.ClientSecretExpiresAt,
	}
	way := cmp.Or(given.TokenEndpointAuthMethod, wanted.TokenEndpointAuthMethod)
	if given.TokenEndpointAuthMethod != byNothing {
		registered.Secret, registered.Basic = given.ClientSecret, way == byHeader && given.ClientSecret != ""
	}
	return registered, nil
}

func (p Provider) wayToRegister() string {
	switch {
	case p.takes(byNothing) || len(p.TokenEndpointAuthMethodsSupported) == 0:
		return byNothing
	case p.takes(byForm):
		return byForm
	}
	return byHeader
}

// notRegistered explains a registration that failed with a status, which is zero if no reply came.
func (s Service) notRegistered(ctx context.Context, p Provider, status int, err error) error {
	refusal, _ := errors.AsType[*oauthex.ClientRegistrationError](err)
	notListed := []string{"invalid_redirect_uri", "unapproved_software_statement"}
	byList := refusal != nil && slices.Contains(notListed, refusal.ErrorCode)
	switch {
	case status == 0 || passing(status):
		return s.unanswered(ctx, err)
	case p.guessed:
		return s.notOffered()
	case byList || status == http.StatusUnauthorized || status == http.StatusForbidden:
		return s.notApproved(err.Error())
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return s.appNeeded()
	case status < http.StatusMultipleChoices: // the error quotes the reply, which may hold a secret
		return s.failed("the answer to the registration cannot be read")
	}
	return s.failed(err.Error())
}

// authenticate puts the client's proof in a request's form, or else in its header.
func (c Client) authenticate(form url.Values, header http.Header) {
	if c.Basic {
		(&http.Request{Header: header}).SetBasicAuth(url.QueryEscape(c.ID), url.QueryEscape(c.Secret))
		return
	}
	form.Set("client_id", c.ID)
	if c.Secret != "" {
		form.Set("client_secret", c.Secret)
	}
}
