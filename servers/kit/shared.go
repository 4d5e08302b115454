package kit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/base/toolerror"
)

// Shared is what a server with many callers has besides. A caller is the UserID of a request's token.
type Shared struct {
	// Rate, if set, is how many calls a minute a caller may make to each tool.
	Rate int
	// Called is told of each tool call as it ends. failure is nil for a success.
	Called func(tool string, took time.Duration, failure *toolerror.Error)
}

// MCP is the server for a transport that has many sessions. Call Drain when that has ended.
func (s *Server) MCP() *mcp.Server { return s.mcp }

// Log is where the server logs.
func (s *Server) Log() *slog.Logger { return slog.New(s.log) }

// Drain lets jobs and other background work go on until ctx ends, and then stops all that is left.
func (s *Server) Drain(ctx context.Context) {
	defer s.stop()
	defer context.AfterFunc(ctx, s.stop)()
	s.background.Wait()
}

// Private is the part of a shelf that belongs to the caller of ctx's call.
func (s Shelf) Private(ctx context.Context) Shelf {
	if c := callOf(ctx); c != nil && c.caller != "" {
		return Shelf(fmt.Sprintf("%s-%.8x", s, sha256.Sum256([]byte(c.caller))))
	}
	return s
}

// An Upstream is how a server's service last answered.
type Upstream string

// The states of a service.
const (
	NotAsked      Upstream = "unknown"
	Up            Upstream = "up"
	Down          Upstream = "down"
	TokenRejected Upstream = "token_rejected"
)

// Upstream asks nothing of the service.
func (s *Server) Upstream() Upstream {
	if last := s.upstream.Load(); last != nil {
		return *last
	}
	return NotAsked
}
