// Package webclient makes MCP Tray's HTTP requests: through the user's proxy, with no token sent on to another host,
// and with failures in words that a model can act on.
package webclient

import (
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	connectLimit = 8 * time.Second // to connect, and again to shake hands
	maxRedirects = 5
)

// A Client has its own connections, and limits on making one. The rest is up to each request's context.
// It may be used from many goroutines.
type Client struct {
	// Observe is told the status of each try, which is zero if no reply came.
	Observe func(req *http.Request, status int)

	http http.Client
}

// New returns a Client. It looks up nothing until its first request, and needs no closing: a connection that is
// not in use ends after a minute.
func New() *Client {
	proxies := &chooser{environment: httpproxy.FromEnvironment, system: Settings}
	return &Client{Observe: func(*http.Request, int) {}, http: http.Client{
		Transport: &http.Transport{
			Proxy:               func(req *http.Request) (*url.URL, error) { return proxies.choose(req.URL) },
			DialContext:         (&net.Dialer{Timeout: connectLimit}).DialContext,
			TLSHandshakeTimeout: connectLimit,
			IdleConnTimeout:     time.Minute,
			MaxIdleConnsPerHost: 8,
			ForceAttemptHTTP2:   true,
		},
		CheckRedirect: checkRedirect,
	}}
}

// checkRedirect follows only a redirect that gives nothing away.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	elsewhere := next.URL.Host != first.Host || next.URL.Scheme != first.Scheme
	downgraded := first.Scheme == "https" && next.URL.Scheme != "https"
	if len(via) > maxRedirects || downgraded || elsewhere && next.Method != http.MethodGet {
		return http.ErrUseLastResponse
	}
	if elsewhere { // Go would send a token along in any header but the few that it knows
		clear(next.Header)
	}
	return nil
}

// Standard returns a client with the same connections, proxy and redirects, for a library that wants one.
func (c *Client) Standard() *http.Client { return new(c.http) }
