package launcher

import (
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/internal/toolerror"
)

// A link is the part of a session that ends with one server process.
type link struct {
	// send reports false if the server has stopped reading.
	send func(line string) bool

	era         era // the one that it has been prepared for
	awaited     int // the relay's requests that must be answered before the client's go out
	greeted     bool
	initialized bool
	probed      bool // it has seen a modern request, after which go-sdk refuses initialize
	heard       bool // it has answered something
	worked      bool // it has answered a tool call
	closing     bool // it gets no new requests

	own  map[key]func(message) // the relay's requests, and what to do with each answer
	asks map[key]*ask          // its requests to the client, by the id that the client sees
}

// attach begins to use a new server process.
func (s *session) attach(send func(string) bool) {
	s.link = &link{send: send, own: map[key]func(message){}, asks: map[key]*ask{}}
	s.prepare()
}

// retire keeps new requests for the next server, while this one finishes what it has.
func (s *session) retire() {
	if s.link != nil {
		s.link.closing = true
	}
}

// detach deals with all that was open when the server ended. It reports whether a probe was all
// that the server had been sent, since some servers exit on one.
func (s *session) detach(planned bool) (diedOfProbe bool) {
	diedOfProbe = s.probe != nil && s.probe.sent && !s.link.heard
	if diedOfProbe {
		s.declineProbe()
	}
	s.cancelAsks()
	s.missed = s.missed || s.greeting != "" || s.era == modern
	s.link = nil
	for _, l := range s.listens {
		l.sent = false
	}
	var again []*pending
	for _, p := range s.sent() {
		switch {
		case !harmless(p.method):
			s.refuse(p, interrupted(s.title, planned))
		case !p.resent:
			p.sent, p.resent = false, true
			again = append(again, p)
		case p.method == methodListTools:
			s.listLastSeen(p)
		default:
			s.refuse(p, interrupted(s.title, planned))
		}
	}
	s.queue = append(again, s.queue...)
	s.flush()
	return diedOfProbe
}

// harmless reports whether a request can be sent twice. A client whose list fails as it starts
// goes without tools until it is reopened, so those are worth a second try.
func harmless(method string) bool {
	return isList(method) || method == methodPing || method == methodDiscover
}

func isList(method string) bool {
	return method == methodListTools || emptyLists[method] != ""
}

func (s *session) forward(p *pending) {
	if p.opens() { // the relay has shaken hands for it
		s.answer(p, response(p.id.Raw, s.greeting))
		return
	}
	if !s.link.send(p.raw) {
		s.refuse(p, overloaded(s.title))
		return
	}
	p.sent = true
	s.link.probed = s.link.probed || s.era != legacy && (p.method == methodDiscover || p.modern())
}

// fromServer deals with one line from the server, whose noise is already in the log.
func (s *session) fromServer(f frame) {
	switch {
	case f.kind != whole:
		s.discard(f)
	case f.isResponse():
		s.serverResponse(f.message)
	case f.isRequest():
		// With text in front, this may be the server printing a request that it received.
		if f.noise == "" || isAsk(f.method) {
			s.ask(f.message)
		}
	default:
		s.serverNotification(f.message)
	}
}

// discard turns a line that would make the client hang up into an error under the same id.
func (s *session) discard(f frame) {
	failure, note := unreadable(s.title), text.T("Dropped a protocol message that is not valid.")
	if f.kind == oversized {
		failure, note = tooLarge(s.title), text.T("Dropped a line of more than 10 MB.")
	}
	s.note(store.Warning, note)
	k := keyOf(f.id)
	switch p := s.open[k]; {
	case k == "":
	case f.isRequest():
		if isAsk(f.method) {
			s.link.send(errorResponse(f.id.Raw, codeInvalidRequest, failure.Message))
		}
	case p != nil && p.sent:
		s.refuse(p, failure)
	case s.link.own[k] != nil:
		s.serverResponse(f.asError(failure.Message))
	}
}

func (s *session) serverResponse(m message) {
	s.link.heard = true
	k := keyOf(m.id)
	if then := s.link.own[k]; then != nil {
		delete(s.link.own, k)
		then(m)
	} else if p := s.open[k]; p != nil && p.sent {
		s.answer(p, s.adjust(p, m))
		s.learn(p, m)
	} else if l := s.listenOf(m.id); l != nil && l.sent {
		s.listenEnded(l, m)
	}
}

// adjust returns an answer as the client should get it from a server that can be swapped.
func (s *session) adjust(p *pending, m message) string {
	if m.failed() || p.method != methodDiscover && !isList(p.method) {
		return m.raw
	}
	line := m.raw
	if p.method == methodDiscover {
		line = set(line, "result", withListChanged(m.result.Raw))
	}
	if m.result.Get("ttlMs").Num > 0 { // a restart can change a list at any time
		line = set(line, "result.ttlMs", "0")
	}
	return line
}

// learn keeps what an answer means for later servers and for the window.
func (s *session) learn(p *pending, m message) {
	switch {
	case p.method == methodCall:
		s.link.worked = true
		p.call.end(outcomeOf(m))
	case m.failed():
	case p.method == methodDiscover:
		s.offer.greeted(m.result)
	case p.method == methodListTools:
		s.offer.listed(p.params.Get("cursor").Exists(), m.result)
	default:
		s.remember(p.message)
	}
}

func outcomeOf(m message) (store.Outcome, toolerror.Code) {
	switch {
	case m.failed():
		return store.Errored, ""
	case m.result.Get("isError").Type == gjson.True:
		if e := toolerror.Parse(m.result.Get("content.0.text").Str); e != nil {
			return store.Errored, e.Code
		}
		return store.Errored, ""
	case m.result.Get("resultType").Str == "input_required":
		return store.AskedBack, ""
	}
	return store.Succeeded, ""
}

func (s *session) serverNotification(m message) {
	subscription := m.params.Get("_meta." + metaSubscription)
	switch l := s.listenOf(subscription); {
	case m.method == noticeCancelled:
		s.cancelAsk(m)
	case m.method == noticeAcknowledged && l != nil:
		s.acknowledge(l, m.params.Get("notifications"))
	case m.method == noticeProgress:
		s.toClient(m.raw)
		s.recordProgress(m)
	case strings.HasSuffix(m.method, "/list_changed") && s.era == legacy && s.greeting == "":
		// The client has no lists yet, nor may it be told anything before its handshake ends.
	default:
		s.toClient(m.raw)
	}
}

func (s *session) recordProgress(m message) {
	token := keyOf(m.params.Get("progressToken"))
	for _, p := range s.open {
		if p.call != nil && token != "" && p.call.token == token {
			p.call.progress(m.params.Get("progress").Num, m.params.Get("total").Num)
		}
	}
}
