// Package bridge puts stdio in front of a server at a web address. It passes messages through as they
// are, so that what go-sdk does not know still works, and leaves it to the launcher to open a new
// session when one has ended.
package bridge

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
)

// Variable is the environment variable that holds a Target, in JSON.
const Variable = "MCPTRAY_REMOTE"

// A Target is a server to bridge to.
type Target struct {
	Server   string            `json:"server,omitempty"` // its name, if it is one of the user's
	Title    string            `json:"title"`
	URL      string            `json:"url"`
	Headers  map[string]string `json:"headers"`
	HasToken bool              `json:"hasToken"`
}

const (
	// briefly is the time for what a server answers without doing any work.
	briefly = 15 * time.Second
	// parting stays under the time that the launcher gives a server to end.
	parting = 300 * time.Millisecond
)

// Options are what a bridge works with.
type Options struct {
	Web      *webclient.Client
	Keeper   Keeper
	In       io.Reader
	Out, Log io.Writer
}

type bridge struct {
	Target
	web    *webclient.Client
	keeper Keeper
	work   sync.WaitGroup

	writing  sync.Mutex
	out, log io.Writer

	mu               sync.Mutex
	address          string // the Target's URL, or its sibling
	routed           bool   // the server has answered there
	old              *oldSession
	session, version string // from the handshake, in the era that has one
	initialized      bool
	listening        bool
	tokens           []string
	open             map[wire.Key]context.CancelFunc
	mirrored         map[string]mirrors // by tool
}

func newBridge(target Target, opts Options) *bridge {
	return &bridge{
		Target: target, web: opts.Web, keeper: opts.Keeper, out: opts.Out, log: opts.Log, address: target.URL,
		open: map[wire.Key]context.CancelFunc{}, mirrored: map[string]mirrors{},
	}
}

// Bridge relays between a client and the target until the input ends.
func Bridge(ctx context.Context, target Target, opts Options) {
	b := newBridge(target, opts)
	ctx, stop := context.WithCancel(ctx)
	for f := range wire.Frames(opts.In, wire.MaxLine) {
		switch {
		case f.Kind != wire.Whole:
			b.write(f.Refusal())
		case f.IsRequest():
			b.begin(ctx, f.Message)
		default:
			b.tell(ctx, f.Message)
		}
	}
	stop()
	b.work.Wait()
	b.part(ctx)
}

// part ends the session, once nothing uses it. It is not worth a new token: a session also expires.
func (b *bridge) part(ctx context.Context) {
	if b.old != nil {
		b.old.stop()
	}
	if b.inSession() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), parting)
		defer cancel()
		request := b.request(http.MethodDelete, b.address, wire.Message{})
		_, _ = b.web.Do(ctx, withToken(request, cmp.Or(b.sentTokens()...)))
	}
}

func (b *bridge) write(line string) { b.writeTo(b.out, line) }
func (b *bridge) warn(line string)  { b.writeTo(b.log, line) }

func (b *bridge) writeTo(w io.Writer, line string) {
	line = b.masked(line)
	b.writing.Lock()
	defer b.writing.Unlock()
	_, _ = io.WriteString(w, line+"\n") // a client that has gone also ends the input
}

func (b *bridge) inSession() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.session != ""
}

// begin sends a request, and answers it exactly once unless it is cancelled.
func (b *bridge) begin(ctx context.Context, m wire.Message) {
	request, cancel := context.WithCancel(ctx)
	b.mu.Lock()
	b.open[wire.KeyOf(m.ID)] = cancel
	b.mu.Unlock()
	b.work.Go(func() {
		defer cancel()
		o := b.deliver(request, m)
		answer := b.respond(request, m, o)
		b.mu.Lock()
		delete(b.open, wire.KeyOf(m.ID))
		b.mu.Unlock()
		if request.Err() == nil {
			b.write(answer)
		}
		if o.answered() {
			b.keepListening(ctx)
		}
	})
}

// respond returns the line that answers a request.
func (b *bridge) respond(ctx context.Context, m wire.Message, o outcome) string {
	switch {
	case !o.answered():
		return b.failure(ctx, m, o)
	case o.answer.Failed():
		return b.theirs(o.answer)
	case m.Method == wire.MethodCall || isList(m):
		b.keeper.Reached(ctx)
	}
	if m.Method == wire.MethodListTools && m.IsModern() {
		return b.withSoundTools(o.answer)
	}
	return o.answer.Raw
}

// tell passes on a notification or an answer, which can have no reply.
func (b *bridge) tell(ctx context.Context, m wire.Message) {
	switch m.Method {
	case wire.NoticeInitialized: // no request may overtake it
		b.notify(ctx, m)
		b.mu.Lock()
		b.initialized = true
		b.mu.Unlock()
		b.keepListening(ctx)
	case wire.NoticeCancelled:
		if b.cancel(m.Params.Get("requestId")) {
			b.work.Go(func() { b.notify(ctx, m) })
		}
	default:
		b.work.Go(func() { b.notify(ctx, m) })
	}
}

func (b *bridge) notify(ctx context.Context, m wire.Message) {
	ctx, cancel := context.WithTimeout(ctx, briefly)
	defer cancel()
	_, _ = b.send(ctx, b.request(http.MethodPost, b.postAddress(), m), ignore)
}

// cancel closes a request's stream, and reports whether the server must also be told. Without a
// handshake, the closing says it.
func (b *bridge) cancel(id gjson.Result) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if cancel := b.open[wire.KeyOf(id)]; cancel != nil {
		cancel()
	}
	return b.version != "" || b.old != nil
}
