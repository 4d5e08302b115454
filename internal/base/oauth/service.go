// Package oauth is MCP's browser sign-in as a client: finding where to sign in, registering, the visit to the
// browser, and renewing and revoking tokens. It stores nothing. Its errors are health.Problems, or a context's.
package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"mcptray/internal/base/webclient"
)

// requestLimit is the time for each request.
const requestLimit = 30 * time.Second

// A Service is a remote MCP server, as something to sign in to.
type Service struct {
	Title   string
	Address string
	Web     *webclient.Client
}

// Options are for a service that departs from the usual way. The zero Options suit most.
type Options struct {
	ClientID string `json:"clientId,omitempty"` // of an app that the user made at the service
	Redirect string `json:"redirect,omitempty"` // where that app comes back to, if not OwnAppRedirect
	// Issuer takes the place of the authorization server that the service names. It is checked just the same.
	Issuer     string            `json:"issuer,omitempty"`
	Scopes     []string          `json:"scopes,omitempty"`     // in the place of those that the service suggests
	NoResource bool              `json:"noResource,omitempty"` // it refuses the resource parameter
	Parameters map[string]string `json:"parameters,omitempty"` // more for the browser's address
}

var errUnsafe = errors.New("not an https address on the web")

// check refuses an address from a stranger's metadata that is not safe to use. Only a server on this computer may
// name another one here.
func (s Service) check(address *url.URL) error {
	own, err := url.Parse(s.Address)
	if err != nil {
		return errUnsafe
	}
	safe := address.Scheme == "https" && address.Hostname() != ""
	if webclient.OnThisComputer(address) {
		safe = webclient.OnThisComputer(own) && (safe || address.Scheme == "http")
	}
	if !safe || address.User != nil {
		return fmt.Errorf("%s://%s is %w", address.Scheme, address.Host, errUnsafe)
	}
	return nil
}

// A roundTripper is a function as an http.RoundTripper.
type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// client makes every request of a sign-in, so that check sees each address, also after a redirect.
func (s Service) client() *http.Client {
	client := s.Web.Standard()
	transport := client.Transport
	client.Timeout = requestLimit
	client.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
		if err := s.check(r.URL); err != nil {
			return nil, err
		}
		return transport.RoundTrip(r)
	})
	return client
}

func (s Service) withClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, s.client())
}

// Origin is an address's scheme, host and port, spelled in one way. It is empty for what is no address.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort)
}
