package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/tmaxmax/go-sse"

	"mcptray/internal/base/health"
	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
)

// maxResumes is how often in a row a stream may be reopened to no avail before its request fails.
const maxResumes = 4

var errNotMCP = errors.New("the reply is not MCP")

// A stream is what the server sends for one request, or unasked, over one connection or several.
type stream struct {
	*bridge
	at      string
	request wire.Message // empty for what comes unasked

	header    http.Header // of the latest success
	lastEvent string
	answer    wire.Message
	pauses    *pauses
}

// post sends a request over Streamable HTTP.
func (b *bridge) post(ctx context.Context, address string, m wire.Message) outcome {
	s := &stream{bridge: b, at: address, request: m, pauses: newPauses()}
	dropped := outcome{err: webclient.Dropped(b.Title)}
	reply, err := s.connect(ctx, http.MethodPost)
	for idle := 0; s.answer.Raw == "" && s.header != nil && !hopeless(reply, err); idle++ {
		s.pauses.wait(ctx, reply, err)
		if ctx.Err() != nil {
			break
		}
		before := s.lastEvent
		switch {
		case m.Method == wire.MethodListen:
			reply, err = s.connect(ctx, http.MethodPost)
		case s.lastEvent != "" && idle < maxResumes:
			reply, err = s.connect(ctx, http.MethodGet)
			if s.lastEvent != before || s.pauses.invited(reply, err) {
				idle = -1
				s.pauses.growing.Reset()
			}
		default:
			return dropped
		}
	}
	switch {
	case s.answer.Raw != "":
		b.learn(m, s.answer, s.header)
		return outcome{address: address, answer: s.answer}
	case s.header != nil && !unreadable(err): // the request did arrive
		return dropped
	case b.turnedAway(ctx, m, reply):
		return outcome{err: errSessionOver}
	}
	return outcome{address: address, reply: reply, err: err}
}

// learn keeps what a handshake means for later requests.
func (b *bridge) learn(request, answer wire.Message, header http.Header) {
	if request.Method == wire.MethodInitialize && !answer.Failed() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.session, b.version = header.Get(wire.HeaderSession), answer.Result.Get("protocolVersion").Str
	}
}

// keepListening begins to listen after the handshake, and again if that had to stop for want of a token.
func (b *bridge) keepListening(ctx context.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.initialized || b.listening || b.old != nil {
		return
	}
	b.listening = true
	s := &stream{bridge: b, at: b.address, pauses: newPauses()}
	b.work.Go(func() {
		if err := s.listen(ctx); keepersProblem(err) != nil {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.listening = false
		}
	})
}

// listen passes on what the server sends unasked, for as long as it offers that.
func (s *stream) listen(ctx context.Context) error {
	for ctx.Err() == nil {
		began := time.Now()
		reply, err := s.connect(ctx, http.MethodGet)
		if time.Since(began) > briefly {
			s.pauses.growing.Reset()
		}
		if hopeless(reply, err) && reply.Status != http.StatusConflict { // a conflict is with our own dropped stream
			return err
		}
		s.pauses.wait(ctx, reply, err)
	}
	return nil
}

// hopeless reports whether trying again would meet the same, or have a locked keychain ask for its password again.
func hopeless(reply webclient.Reply, err error) bool {
	refused := reply.Status >= http.StatusMultipleChoices && !reply.Passing()
	needsUser := keepersProblem(err) != nil && !health.Is(err, health.Offline)
	return refused || needsUser || unreadable(err)
}

func unreadable(err error) bool { return errors.Is(err, errNotMCP) || errors.Is(err, bufio.ErrTooLong) }

func (s *stream) connect(ctx context.Context, method string) (webclient.Reply, error) {
	var m wire.Message
	if method == http.MethodPost {
		m = s.request
	}
	r := s.bridge.request(method, s.at, m)
	if method == http.MethodGet && s.lastEvent != "" {
		r.Header.Set("Last-Event-Id", s.lastEvent)
	}
	r.Opened = func(header http.Header) { s.header = header }
	return s.send(ctx, r, s.read)
}

// read passes on a reply's messages, up to the answer.
func (s *stream) read(body io.Reader) error {
	if kind, _, _ := mime.ParseMediaType(s.header.Get("Content-Type")); kind != "text/event-stream" {
		data, err := io.ReadAll(io.LimitReader(body, wire.MaxLine))
		if len(data) == wire.MaxLine {
			return bufio.ErrTooLong
		}
		s.take(data)
		if err == nil && s.answer.Raw == "" {
			return errNotMCP
		}
		return err
	}
	for event, err := range sse.Read(io.TeeReader(body, s.pauses), &sse.ReadConfig{MaxEventSize: wire.MaxLine}) {
		if err != nil {
			return err
		}
		if event.Type == endpointEvent { // some servers of the old transport take any method for a GET
			return errNotMCP
		}
		if event.LastEventID != "" {
			s.lastEvent = event.LastEventID
		}
		s.take([]byte(event.Data))
		if s.answer.Raw != "" {
			break
		}
	}
	return nil
}

func (s *stream) take(data []byte) {
	switch m, ok := message(data); {
	case !ok:
	case m.IsResponse() && wire.KeyOf(m.ID) == wire.KeyOf(s.request.ID):
		s.answer = m
	case !m.IsResponse():
		s.write(m.Raw)
	}
}

// message puts a message on one line.
func message(data []byte) (wire.Message, bool) {
	var line bytes.Buffer
	if json.Compact(&line, data) != nil {
		return wire.Message{}, false
	}
	return wire.Envelope(line.String())
}
