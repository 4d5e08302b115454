package kit

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/puzpuzpuz/xsync/v4"
	"golang.org/x/time/rate"

	"mcptray/internal/base/redact"
	"mcptray/internal/base/toolerror"
	"mcptray/internal/base/webclient"
)

// Server is a built-in server.
type Server struct {
	description *Description
	config      Config
	mcp         *mcp.Server
	tools       []*mcp.Tool
	log         slog.Handler
	masker      *redact.Masker
	web         *webclient.Client
	limiters    *xsync.Map[[2]string, *rate.Limiter] // by caller and tool
	upstream    atomic.Pointer[Upstream]

	life       context.Context //nolint:containedctx // Calls come from go-sdk, whose contexts outlast Serve's.
	stop       context.CancelFunc
	background sync.WaitGroup
}

// NewServer builds the server that d describes. It logs JSON lines to logs.
func NewServer(d *Description, cfg Config, version string, logs io.Writer) *Server {
	s := &Server{
		description: d, config: cfg,
		mcp: mcp.NewServer(&mcp.Implementation{Name: "mcptray-" + d.Kind, Title: string(d.Title), Version: version},
			&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{}}),
		log:      slog.NewJSONHandler(logs, &slog.HandlerOptions{Level: logLevels[cfg.Settings.Get(LogLevel.Key)]}),
		masker:   redact.NewMasker(cfg.Token),
		web:      webclient.New(),
		limiters: xsync.NewMap[[2]string, *rate.Limiter](),
	}
	s.web.Observe = s.observe
	s.life, s.stop = context.WithCancel(context.Background())
	s.mcp.AddReceivingMiddleware(s.logUnknownTools)
	d.Register(s, cfg)
	return s
}

// Serve answers one client until it hangs up or ctx ends, and then stops the background work.
func (s *Server) Serve(ctx context.Context, transport mcp.Transport) error {
	defer s.background.Wait()
	defer s.stop()
	defer context.AfterFunc(ctx, s.stop)()
	return s.mcp.Run(ctx, transport)
}

// Tools lists the tools, in the order that they were added.
func (s *Server) Tools() []*mcp.Tool { return s.tools }

// errStopped is why work ends with its server.
var errStopped = errors.New("the server stopped")

// whileServing returns a context that also ends with the server.
func (s *Server) whileServing(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	forget := context.AfterFunc(s.life, func() { cancel(errStopped) })
	return ctx, func() {
		forget()
		cancel(nil)
	}
}

// Background runs work that outlives the call that ctx belongs to, until limit or the server's end.
func (s *Server) Background(ctx context.Context, limit time.Duration, work func(context.Context)) {
	s.background.Go(func() {
		ctx, release := s.whileServing(context.WithoutCancel(ctx))
		defer release()
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		work(ctx)
	})
}

// ready fails if the user has yet to give something that every call needs.
func (s *Server) ready() error {
	d := s.description
	if token := d.MainToken(); token != nil && token.Required(s.config.Settings) && s.config.Token == "" {
		return Fail(toolerror.NotConfigured,
			"%s has no token yet. Ask the user to get one at %s, and to add it in MCP Tray.", d.Title, token.Page)
	}
	if setting := d.Lacking(s.config.Settings); setting != nil {
		return Fail(toolerror.NotConfigured,
			"%s is not set up yet. Ask the user to open it in MCP Tray. %s", d.Title, string(setting.Missing))
	}
	return nil
}

// logUnknownTools gives a line in the log to the calls that go-sdk refuses by itself.
func (s *Server) logUnknownTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if request, ok := req.(*mcp.CallToolRequest); ok && request.Params != nil {
			if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
				c := s.begin("tool", request.Params.Name, request)
				_ = c.end(Fail(toolerror.InvalidArgument, "%s", refusal.Message))
			}
		}
		return result, err
	}
}
