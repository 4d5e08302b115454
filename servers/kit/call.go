package kit

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/toolerror"
)

// A call is one piece of work for a client: a tool call, a job, or the reading of a resource.
type call struct {
	server    *Server
	caller    string // the name of the key that it came with, if the server is shared
	operation string
	started   time.Time
	about     []slog.Attr
	progress  *pacer // nil if nobody listens

	mu    sync.Mutex
	trail []slog.Attr
	ended bool
}

type callKey struct{}

func callOf(ctx context.Context) *call {
	c, _ := ctx.Value(callKey{}).(*call)
	return c
}

// A request is any that go-sdk hands to a server.
type request interface {
	mcp.Request
	ClientInfo() *mcp.Implementation
}

func (s *Server) begin(kind, name string, req request) *call {
	app := "unknown"
	if client := req.ClientInfo(); client != nil {
		app = clip(client.Name, 64)
	}
	c := &call{server: s, operation: toolerror.NewOperationID(), started: time.Now()}
	if extra := req.GetExtra(); extra != nil && extra.TokenInfo != nil {
		c.caller = extra.TokenInfo.UserID
	}
	c.about = []slog.Attr{slog.String(kind, clip(name, 128)), slog.String("op", c.operation), slog.String("caller", cmp.Or(c.caller, app))}
	if c.caller != "" {
		c.about = append(c.about, slog.String("app", app), slog.String("session", cmp.Or(req.GetSession().ID(), "none")))
	}
	return c
}

// perCaller holds a T for each caller. There are only as many as there are keys.
type perCaller[T any] struct {
	create func() T

	mu  sync.Mutex
	all map[string]T
}

func newPerCaller[T any](create func() T) *perCaller[T] {
	return &perCaller[T]{create: create, all: map[string]T{}}
}

func (p *perCaller[T]) of(c *call) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, ok := p.all[c.caller]; !ok {
		p.all[c.caller] = p.create()
	}
	return p.all[c.caller]
}

// Audit adds what a tool acted on to its call's line in the log: paths, ids and sizes, never
// contents. Such a line is written at every log level.
func Audit(ctx context.Context, attrs ...slog.Attr) {
	c := callOf(ctx)
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended { // the work outlasted its deadline, and took effect all the same
		c.write(slog.LevelWarn, "late change", true, attrs...)
	}
	c.trail = append(c.trail, attrs...)
}

func (c *call) write(level slog.Level, message string, always bool, attrs ...slog.Attr) {
	if ctx, log := context.Background(), c.server.log; always || log.Enabled(ctx, level) {
		record := slog.NewRecord(time.Now(), level, message, 0)
		record.AddAttrs(c.about...)
		record.AddAttrs(attrs...)
		_ = log.Handle(ctx, record) // a log that cannot be written fails no call
	}
}

// end writes the call's line in the log, and returns err as the model may see it.
func (c *call) end(err error) *toolerror.Error {
	c.progress.stop()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended = true
	attrs := append([]slog.Attr{slog.Int64("ms", time.Since(c.started).Milliseconds())}, c.trail...)
	if err == nil {
		c.write(slog.LevelInfo, "call", len(c.trail) > 0, attrs...)
		return nil
	}
	failure, level := *classify(err), slog.LevelWarn
	if failure.Code == toolerror.AuthExpired {
		c.server.upstream.Store(new(TokenRejected))
	}
	failure.Message = c.server.masker.Apply(clip(failure.Message, maxMessage))
	if attrs = append(attrs, slog.String("error", string(failure.Code))); failure.Code == toolerror.Internal {
		level, attrs = slog.LevelError, append(attrs, slog.String("cause", c.server.masker.Apply(err.Error())))
	}
	c.write(level, "call", len(c.trail) > 0, attrs...)
	return &failure
}

// Recovering runs f, and turns a panic into an error. A goroutine that a tool starts needs it,
// or its panic would end the server.
func Recovering(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return f()
}

// grace is how long work has to wind up once its context ends. Work that is stuck in the system,
// as on a cloud folder that is offline, is then left behind.
const grace = 300 * time.Millisecond

// perform runs work for c, and returns soon after limit whatever work does.
func perform[Out any](ctx context.Context, c *call, limit time.Duration, work func(context.Context) (Out, error)) (none Out, _ error) {
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, callKey{}, c), limit)
	defer cancel()
	var out Out
	done := make(chan error, 1)
	go func() {
		done <- Recovering(func() (err error) {
			if err = c.server.ready(); err == nil {
				out, err = work(ctx)
			}
			return err
		})
	}()
	select {
	case err := <-done:
		return out, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return out, err
	case <-time.After(grace):
		return none, ctx.Err()
	}
}
