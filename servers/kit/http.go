package kit

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"

	"mcptray/internal/base/webclient"
)

type (
	// A Request is a request to an upstream service.
	Request = webclient.Request
	// A Reply is an upstream service's answer.
	Reply = webclient.Reply
)

// Do is webclient's Do, with the client of the server whose call ctx belongs to.
func Do(ctx context.Context, r Request) (Reply, error) { return clientFor(ctx).Do(ctx, r) }

// Stream is the same for webclient's Stream.
func Stream(ctx context.Context, r Request, read func(io.Reader) error) (Reply, error) {
	return clientFor(ctx).Stream(ctx, r, read)
}

// clientFor gives work that belongs to no call, such as the check of a pasted token, a client of its own.
func clientFor(ctx context.Context) *webclient.Client {
	if c := callOf(ctx); c != nil {
		return c.server.web
	}
	return webclient.New()
}

// observe logs a call's request, and records how the service answered.
func (s *Server) observe(req *http.Request, status int) {
	if status != 0 {
		to := slog.String("to", req.Method+" "+req.URL.Host+req.URL.Path)
		callOf(req.Context()).write(slog.LevelDebug, "request", false, to, slog.Int("status", status))
	}
	switch {
	case status == 0 && errors.Is(req.Context().Err(), context.Canceled):
	case status == 0 || status >= http.StatusInternalServerError:
		s.upstream.Store(new(Down))
	case status == http.StatusUnauthorized:
		s.upstream.Store(new(TokenRejected))
	default:
		s.upstream.Store(new(Up))
	}
}
