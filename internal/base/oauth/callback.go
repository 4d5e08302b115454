package oauth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

const (
	// OwnAppRedirect is the address to enter in an app that the user makes. Its port is below those that Windows
	// hands out and reserves.
	OwnAppRedirect = "http://127.0.0.1:28417/callback"
	// anyPort leaves the port to the system.
	anyPort = "http://127.0.0.1:0/callback"
)

// A callback is the loopback address that the browser comes back to. It is open for one sign-in.
type callback struct {
	address string
	state   string
	answers chan url.Values // has the first that bears the state

	server  *http.Server
	serving sync.WaitGroup
	ended   chan struct{}
	page    page // set before ended closes
}

// CheckRedirect refuses a redirect address that MCP Tray cannot listen at.
func CheckRedirect(redirect string) error {
	u, err := url.Parse(redirect)
	if err != nil || u.Scheme != "http" || u.Port() == "" || u.Hostname() != "127.0.0.1" && u.Hostname() != "localhost" {
		return health.Invalid(text.T("A redirect address must be on this computer, and have a port."),
			text.T("Give one like %s.", OwnAppRedirect))
	}
	return nil
}

func listen(ctx context.Context, redirect string) (*callback, error) {
	if err := CheckRedirect(redirect); err != nil {
		return nil, err
	}
	u, _ := url.Parse(redirect) // it has just been checked
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", u.Port()))
	if err != nil {
		return nil, &health.Problem{
			Code: health.PortInUse, Fix: health.FixSignIn, Details: err.Error(),
			Message: text.T("The sign-in needs port %s, which another program has.", u.Port()),
			Next:    text.T("Finish or cancel any other sign-in, then try again."),
		}
	}
	if u.Port() == "0" {
		u.Host = listener.Addr().String()
	}
	c := &callback{address: u.String(), state: rand.Text(), answers: make(chan url.Values, 1), ended: make(chan struct{})}
	c.server = &http.Server{Handler: c, ReadHeaderTimeout: 10 * time.Second}
	c.serving.Go(func() { _ = c.server.Serve(listener) })
	return c, nil
}

// ServeHTTP holds the browser's request until the outcome is known. Any page can reach this port, so a request
// without the state changes nothing.
func (c *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer := r.URL.Query()
	if subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(c.state)) != 1 {
		strayPage().write(w, http.StatusBadRequest)
		return
	}
	select {
	case c.answers <- answer:
	default: // the page was loaded twice
	}
	select {
	case <-c.ended:
		c.page.write(w, http.StatusOK)
	case <-r.Context().Done():
	}
}

// end shows a page to the browser if it is waiting, and closes the port.
func (c *callback) end(p page) {
	c.page = p
	close(c.ended)
	ctx, cancel := context.WithTimeout(context.Background(), time.Second) // a browser keeps a spare connection
	defer cancel()
	_ = c.server.Shutdown(ctx)
	_ = c.server.Close()
	c.serving.Wait()
}

func (c *callback) close() { c.end(strayPage()) }
