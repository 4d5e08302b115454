package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/wire"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/state/store"
)

const (
	probeLines = 200 // the most lines of each kind of output that a Probe keeps

	// modernParams go with each request to a server that has no handshake.
	modernParams = `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{}}}`
)

// InvalidMessage stands in a Probe's noise for a message that the protocol does not allow, which is never kept.
const InvalidMessage = "(an invalid message)"

// A Probe is one start of a server, as far as its tool list. No launcher stands between, so it sees what an AI app
// that starts the server itself would.
type Probe struct {
	As      clientconfig.Handshake // how it opens the session
	Request Request                // if set, it goes on to make this

	// These are set when Run returns.
	Greeting wire.Message // the answer to that
	Listed   bool
	Tools    []json.RawMessage
	Answer   wire.Message    // to the Request, with any secret in it
	Early    string          // its stderr before it was told to end, which many do untidily
	Exit     string          // how it ended, if it did so by itself
	Problem  *health.Problem // what MCP Tray's own bridge said

	mu     sync.Mutex
	stderr []string
	noise  []string
}

// Output returns the last that the server has written so far, with its secrets masked. noise is what it
// wrote on stdout that is not a message, and may hold anything.
func (p *Probe) Output() (stderr, noise string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.stderr, "\n"), strings.Join(p.noise, "\n")
}

func (p *Probe) record(source store.Source, line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	lines := &p.stderr
	if source == store.Stdout {
		lines = &p.noise
	}
	*lines = append((*lines)[max(0, len(*lines)+1-probeLines):], line)
}

// Run starts the server, and returns when it and all that it started have ended. It fails only if the
// program cannot be started.
func (p *Probe) Run(ctx context.Context, c launcher.Command) error {
	server, err := launcher.Start(c, p.record)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, server.Stop)()
	answered := p.list(server, c.BuiltIn)
	p.Problem = cmp.Or(p.Problem, launcher.Explained(p.Answer, c.BuiltIn))
	p.Early, _ = p.Output()
	server.Stop()
	for range server.Frames { // until it has ended
	}
	if answered || ctx.Err() != nil {
		return nil
	}
	if p.As.Discovers && !p.Listed { // it may have ended at that question, and the app then starts it again
		p.As.Discovers = false
		return p.Run(ctx, c)
	}
	p.Exit = server.Exit
	return nil
}

// list shakes hands and asks for the tools. It reports false if the server ended while it owed an answer.
func (p *Probe) list(server *launcher.Child, builtIn bool) (answered bool) {
	greeting, isModern, answered := greet(server, p.As)
	p.Greeting, p.Problem = greeting, launcher.Explained(greeting, builtIn)
	if !answered || p.Problem != nil {
		return answered
	}
	if greeting.Failed() && isModern { // or else it has only refused this handshake
		_, isModern = discover(server)
	}
	if greeting.Failed() && !isModern {
		return true
	}
	params := modernParams
	if !isModern {
		params = "{}"
		server.Send(wire.Notification(wire.NoticeInitialized, "{}"))
	}
	hasTools := greeting.Failed() || greeting.Result.Get("capabilities.tools").Exists()
	var list wire.ToolList
	for hasTools && list.More() {
		page, answered := ask(server, strconv.Itoa(len(list.Tools)+1), wire.MethodListTools, list.Next(params))
		p.Problem = launcher.Explained(page, builtIn)
		if page.Failed() {
			server.Log(store.Stderr, page.Failure.Get("message").Str)
		}
		if !answered || page.Failed() {
			return answered
		}
		list.Add(page.Result)
		p.Tools = list.Tools
	}
	p.Listed = true
	return p.Request.Tool == "" || p.call(server, params)
}

// call reports false if the server ended before it answered.
func (p *Probe) call(server *launcher.Child, params string) (answered bool) {
	params = wire.Set(params, "name", wire.Encode(p.Request.Tool))
	p.Answer, answered = ask(server, `"call"`, wire.MethodCall, wire.Set(params, "arguments", p.Request.Arguments))
	return answered
}

// ask sends a request, and returns its answer unless the server ends first. The server's own requests are declined.
func ask(server *launcher.Child, id, method, params string) (_ wire.Message, answered bool) {
	server.Send(wire.Request(id, method, params))
	for f := range server.Frames {
		switch {
		case f.Kind == wire.Damaged:
			server.Log(store.Stdout, InvalidMessage)
		case f.Kind == wire.Whole && f.IsResponse() && f.ID.Raw == "null":
			server.Log(store.Stdout, InvalidMessage)
			if f.Failed() { // as some say why they end
				server.Log(store.Stderr, "Error: "+f.Failure.Get("message").Str)
			}
		case f.Kind != wire.Whole:
		case f.IsRequest():
			server.Send(wire.NoSuchMethod(f.Message))
		case f.Method == wire.NoticeLog && f.Params.Get("level").Str == "error":
			server.Log(store.Stderr, "Error: "+cmp.Or(f.Params.Get("data").String(), f.Params.Get("message").Str))
		case f.IsResponse() && f.ID.String() == gjson.Parse(id).String():
			return f.Message, true
		}
	}
	return wire.Message{}, false
}
