// Package sysproxy finds the proxy that the user's system is set to use. AI apps strip the
// environment variables that Go looks in, and a desktop's settings are not there anyway.
package sysproxy

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// fresh is how long the settings are trusted. People switch a VPN's proxy on and off.
const fresh = 30 * time.Second

var current struct {
	sync.Mutex
	proxy func(*url.URL) (*url.URL, error)
	read  time.Time
}

// ForRequest is an http.Transport's Proxy. It follows the environment if that names a proxy, and
// otherwise the system's fixed proxy. It runs no proxy script, and this computer is never proxied.
func ForRequest(req *http.Request) (*url.URL, error) {
	if proxy, _ := (&httpproxy.Config{HTTPProxy: "any", HTTPSProxy: "any"}).ProxyFunc()(req.URL); proxy == nil {
		return nil, nil // loopback, which is not worth asking the system about
	}
	current.Lock()
	defer current.Unlock()
	if time.Since(current.read) > fresh {
		config := *httpproxy.FromEnvironment()
		if config.HTTPProxy == "" && config.HTTPSProxy == "" {
			ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
			defer cancel()
			bypass := config.NoProxy
			config = Settings(ctx)
			config.NoProxy += "," + bypass
		}
		current.proxy, current.read = config.ProxyFunc(), time.Now()
	}
	return current.proxy(req.URL)
}

// bypassList writes a system's exceptions as NO_PROXY has them: "10.*" becomes "10.0.0.0/8".
func bypassList(patterns []string) string {
	for i, pattern := range patterns {
		pattern = strings.TrimSpace(pattern)
		network, bits, sized := strings.Cut(strings.TrimRight(pattern, ".*"), "/")
		octets := strings.Count(network, ".") + 1
		if network != "" && strings.Trim(network, "0123456789.") == "" && octets < 4 {
			if !sized {
				bits = [...]string{"8", "16", "24"}[octets-1]
			}
			pattern = network + strings.Repeat(".0", 4-octets) + "/" + bits
		}
		patterns[i] = pattern
	}
	return strings.Join(patterns, ",")
}
