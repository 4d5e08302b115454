package kit

import (
	"context"
	"io"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/redact"
)

// Server is a bundled server.
type Server struct {
	mcp    *mcp.Server
	log    *slog.Logger
	masker *redact.Masker
}

// NewServer builds the server that d describes. It logs JSON lines to logs.
func NewServer(d *Description, cfg Config, version string, logs io.Writer) *Server {
	s := &Server{
		mcp: mcp.NewServer(&mcp.Implementation{Name: "mcptray-" + d.Kind, Title: d.Title, Version: version},
			&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{}}),
		log:    slog.New(slog.NewJSONHandler(logs, nil)),
		masker: redact.NewMasker(cfg.Token),
	}
	s.mcp.AddReceivingMiddleware(s.reportCalls)
	d.Register(s, cfg)
	return s
}

// Serve answers one client until it hangs up or ctx ends.
func (s *Server) Serve(ctx context.Context, transport mcp.Transport) error {
	return s.mcp.Run(ctx, transport)
}

// Tools lists the tools as a client sees them.
func (s *Server) Tools(ctx context.Context) ([]*mcp.Tool, error) {
	near, far := mcp.NewInMemoryTransports()
	if _, err := s.mcp.Connect(ctx, far, nil); err != nil {
		return nil, err
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "mcptray"}, nil).Connect(ctx, near, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	list, err := session.ListTools(ctx, nil)
	if err != nil {
		return nil, err
	}
	return list.Tools, nil
}
