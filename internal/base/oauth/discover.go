package oauth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/webclient"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/tidwall/gjson"
)

const (
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	providerMetadataPath = "/.well-known/oauth-authorization-server"
	maxIssuers           = 5
	maxDocument          = 1 << 20
)

// A Provider is where a Service's users sign in.
type Provider struct {
	oauthex.AuthServerMeta
	resource string   // what tokens are asked for
	scopes   []string // those that the Service lists
	// guessed says that nothing describes it, and that its addresses are the defaults of 2025-03-26.
	guessed bool
}

// Offers reports whether a service that turned a request away has a sign-in.
func (s Service) Offers(ctx context.Context, challenge Challenge) bool {
	if challenge.Metadata != "" {
		return true
	}
	provider, err := s.Discover(ctx, challenge, "")
	return err == nil && !provider.guessed || health.Is(err, health.SignInFailed) // which a sign-in will explain
}

// Discover finds where to sign in. issuer is as in Options.
func (s Service) Discover(ctx context.Context, challenge Challenge, issuer string) (Provider, error) {
	resource, err := s.resourceMetadata(ctx, challenge)
	if err != nil {
		return Provider{}, err
	}
	issuers := resource.AuthorizationServers
	if issuer != "" {
		issuers = []string{issuer}
	}
	named := len(issuers) > 0
	if !named {
		issuers = []string{s.ownIssuer(ctx)}
	}
	provider := Provider{resource: resource.Resource, scopes: resource.ScopesSupported}
	var failure error
	for _, issuer := range issuers[:min(len(issuers), maxIssuers)] {
		meta, err := s.providerMetadata(ctx, issuer)
		if meta != nil {
			provider.AuthServerMeta = *meta
			return provider, nil
		}
		failure = cmp.Or(failure, err)
	}
	switch {
	case failure != nil:
		return Provider{}, failure
	case named || issuers[0] != Origin(s.Address):
		return Provider{}, s.failed("there is no authorization server metadata for " + issuers[0])
	}
	provider.guessed = true
	provider.AuthServerMeta = oauthex.AuthServerMeta{
		Issuer:                issuers[0],
		AuthorizationEndpoint: issuers[0] + "/authorize",
		TokenEndpoint:         issuers[0] + "/token",
		RegistrationEndpoint:  issuers[0] + "/register",
	}
	return provider, nil
}

// ownIssuer is for a server of 2025-03-26, which has its provider's metadata at its own origin. If that names another
// issuer, it is taken as the server's word for where to look, and must then hold there.
func (s Service) ownIssuer(ctx context.Context) string {
	origin := Origin(s.Address)
	document, _ := s.fetch(ctx, origin+providerMetadataPath) // the next step meets any error again
	return cmp.Or(gjson.GetBytes(document, "issuer").Str, origin)
}

// resourceMetadata is the server's description of itself. Of a server that has none, only the Resource is set.
// oauthex would refuse the many whose resource is a part of their address.
func (s Service) resourceMetadata(ctx context.Context, challenge Challenge) (oauthex.ProtectedResourceMetadata, error) {
	own, err := url.Parse(s.Address)
	if err != nil {
		return oauthex.ProtectedResourceMetadata{}, s.notOffered()
	}
	root := Origin(s.Address) + resourceMetadataPath
	places := []string{root + strings.TrimSuffix(own.EscapedPath(), "/"), root}
	if named, err := own.Parse(challenge.Metadata); err == nil && challenge.Metadata != "" {
		places = slices.Insert(places, 0, named.String())
	}
	var failure error
	for _, place := range slices.Compact(places) {
		var found oauthex.ProtectedResourceMetadata
		document, err := s.fetch(ctx, place)
		_ = json.Unmarshal(document, &found) // a member of the wrong type is left out
		switch {
		case err != nil:
			failure = cmp.Or(failure, err)
		case found.Resource == "":
		case covers(found.Resource, own):
			return found, nil
		default: // a token for that resource would be handed to this server
			failure = s.unsound("its metadata is that of another resource, " + found.Resource)
		}
	}
	return oauthex.ProtectedResourceMetadata{Resource: Origin(s.Address) + own.EscapedPath()}, failure
}

// covers reports whether an address is a resource, or lies under it. A server's /sse and /mcp are one resource.
func covers(resource string, address *url.URL) bool {
	u, err := url.Parse(resource)
	if err != nil || Origin(resource) != Origin(address.String()) {
		return false
	}
	whole, own := path.Clean("/"+u.Path), path.Clean("/"+address.Path)
	isTransport := func(p string) bool { return path.Base(p) == "mcp" || path.Base(p) == "sse" }
	areSiblings := isTransport(whole) && isTransport(own) && path.Dir(whole) == path.Dir(own)
	return areSiblings || strings.HasPrefix(own+"/", strings.TrimSuffix(whole, "/")+"/")
}

// fetch gives nothing if there is no metadata at a place.
func (s Service) fetch(ctx context.Context, place string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, place, nil)
	if err != nil {
		return nil, s.unsound("the address of its metadata is malformed")
	}
	reply, err := s.documents(new(error)).Do(request)
	if err != nil {
		return nil, s.unanswered(ctx, err)
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return nil, nil
	}
	return io.ReadAll(reply.Body)
}

// providerMetadata gives nil and no error if an issuer has none.
func (s Service) providerMetadata(ctx context.Context, issuer string) (*oauthex.AuthServerMeta, error) {
	var unanswered error
	meta, err := auth.GetAuthServerMetadata(ctx, issuer, s.documents(&unanswered))
	switch {
	case unanswered != nil:
		return nil, s.unanswered(ctx, unanswered)
	case err != nil:
		return nil, s.unsound(err.Error())
	case meta == nil:
		return nil, nil
	case !slices.Contains(meta.CodeChallengeMethodsSupported, "S256"):
		return nil, s.unsound(issuer + " does not offer PKCE with S256")
	}
	for _, endpoint := range []string{meta.AuthorizationEndpoint, meta.TokenEndpoint} {
		u, err := url.Parse(endpoint)
		if err == nil {
			err = s.check(u)
		}
		if err != nil {
			return nil, s.unsound(err.Error())
		}
	}
	return meta, nil
}

// documents is a client for metadata. It goes by what a reply holds and not by its type, since some sites give JSON
// as text, and some give their home page at any address. It notes in unanswered why a request got no reply, which
// go-sdk's errors do not tell from a bad document.
func (s Service) documents(unanswered *error) *http.Client {
	client := s.client()
	transport := client.Transport
	client.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		r.Header.Set("Accept", "application/json")
		reply, err := transport.RoundTrip(r)
		if err == nil {
			err = asDocument(reply)
		}
		if err != nil {
			*unanswered = err
			return nil, err
		}
		return reply, nil
	})
	return client
}

func asDocument(reply *http.Response) error {
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxDocument))
	_ = reply.Body.Close()
	reply.Body = io.NopCloser(bytes.NewReader(body))
	reply.Header.Set("Content-Type", "application/json")
	document := gjson.ParseBytes(body)
	isDocument := gjson.ValidBytes(body) && (document.Get("issuer").Exists() || document.Get("resource").Exists())
	switch {
	case passing(reply.StatusCode):
		return fmt.Errorf("HTTP status %d", reply.StatusCode)
	case reply.StatusCode == http.StatusOK && !isDocument:
		reply.StatusCode = http.StatusNotFound
	}
	return err
}

// passing reports whether a status is that of a fault that may pass by itself.
func passing(status int) bool {
	return status == http.StatusRequestTimeout || webclient.Reply{Status: status}.Passing()
}
