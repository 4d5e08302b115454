package launcher

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mcptray/internal/store"
)

// fromClient deals with one line from the client.
func (s *session) fromClient(f frame) {
	switch {
	case f.kind == batch:
		s.refuseBatch(f.raw)
	case f.kind != whole:
		s.refuseFrame(f)
	case f.isResponse():
		s.replyToAsk(f.message)
	case f.isRequest():
		s.clientRequest(f.message)
	default:
		s.clientNotification(f.message)
	}
}

// refuseFrame keeps a bad line from the server, which it might kill.
func (s *session) refuseFrame(f frame) {
	code, reason := codeInvalidRequest, "This is not a valid JSON-RPC message."
	switch {
	case f.kind == oversized:
		reason = "The message is over the limit of 10 MB."
	case f.kind == noise && !gjson.Valid(f.noise[:min(len(f.noise), 4<<10)]):
		code = codeParse
	}
	switch {
	case keyOf(f.id) == "":
		s.toClient(errorResponse("null", code, reason))
	case f.isResponse() && s.askOf(f.id) != nil:
		s.replyToAsk(f.asError(reason))
	default:
		s.toClient(errorResponse(f.id.Raw, code, reason))
	}
}

// refuseBatch answers each request in a batch. MCP dropped batches in 2025-06-18, and a go-sdk
// server exits on one.
func (s *session) refuseBatch(raw string) {
	var answers []string
	for _, item := range gjson.Parse(raw).Array() {
		if m, ok := envelope(item.Raw); ok && m.isRequest() {
			answers = append(answers, errorResponse(m.id.Raw, codeInvalidRequest, "Batches are not supported. Send each request on its own line."))
		}
	}
	if len(answers) > 0 {
		s.toClient("[" + strings.Join(answers, ",") + "]")
	}
}

func (s *session) clientRequest(m message) {
	k := keyOf(m.id)
	if s.open[k] != nil || s.listenOf(m.id) != nil || s.link != nil && s.link.own[k] != nil {
		s.toClient(errorResponse(m.id.Raw, codeInvalidRequest, "A request with this id is still open."))
		return
	}
	s.decideEra(m)
	if m.method == methodListen && s.era == modern {
		s.openListen(m)
		return
	}
	s.serial++
	p := &pending{message: m, order: s.serial, since: time.Now()}
	s.open[k] = p
	switch m.method {
	case methodDiscover:
		if s.era == undecided && s.probe == nil {
			s.probe = p
		}
	case methodCall:
		p.call = s.calls.begin(m)
		if s.outage != nil && s.host.retry() {
			s.outage = nil
		}
	}
	if !s.ready() && s.queueFull(m) {
		s.refuse(p, overloaded(s.title))
		return
	}
	s.dispatch(p)
}

func (s *session) queueFull(m message) bool {
	size := len(m.raw)
	for _, p := range s.queue {
		size += len(p.raw)
	}
	return len(s.queue) >= maxQueued || size > maxQueuedBytes
}

func (s *session) decideEra(m message) {
	switch {
	case m.opens() && s.era != legacy:
		s.era, s.hello = legacy, paramsOf(m)
		if s.probe != nil { // the client has given up on it
			s.declineProbe()
		}
	case s.era == undecided && m.method != methodDiscover && m.modern():
		s.era, s.meta = modern, "{}"
		for _, name := range []string{metaVersion, metaPrefix + "clientCapabilities", metaPrefix + "clientInfo"} {
			if value := m.params.Get("_meta." + name); value.Exists() {
				s.meta = set(s.meta, name, value.Raw)
			}
		}
	default:
		return
	}
	s.prepare()
}

func paramsOf(m message) string {
	if m.params.IsObject() {
		return m.params.Raw
	}
	return "{}"
}

func (s *session) clientNotification(m message) {
	switch m.method {
	case noticeCancelled:
		s.cancel(m)
	case noticeProgress:
		s.progressOfAsk(m)
	case noticeInitialized:
		s.initialized = true
		s.sendInitialized()
	default:
		if !s.queueFull(m) {
			s.dispatch(&pending{message: m})
		}
	}
}

// cancel forgets a request, so that no answer is made up for it and a late one is dropped.
func (s *session) cancel(m message) {
	id := m.params.Get("requestId")
	sent := false
	if p := s.open[keyOf(id)]; p != nil {
		sent = p.sent
		s.forget(p)
		p.call.end(store.Cancelled, "")
	} else if l := s.listenOf(id); l != nil {
		sent = l.sent
		s.dropListen(l)
	}
	if sent {
		s.link.send(m.raw)
	}
}
