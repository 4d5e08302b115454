package launcher

import (
	"time"

	"mcptray/internal/base/wire"
	"mcptray/internal/state/store"
)

// fromClient deals with one line from the client.
func (s *session) fromClient(f wire.Frame) {
	switch {
	case f.Kind != wire.Whole:
		s.refuseFrame(f)
	case f.IsResponse():
		s.replyToAsk(f.Message)
	case f.IsRequest():
		s.clientRequest(s.restoreNames(f.Message))
	default:
		s.clientNotification(f.Message)
	}
}

// refuseFrame keeps a bad line from the server, which it might kill.
func (s *session) refuseFrame(f wire.Frame) {
	if f.IsResponse() && s.askOf(f.ID) != nil {
		_, reason := f.Fault()
		s.replyToAsk(f.AsError(reason))
	} else if refusal := f.Refusal(); refusal != "" {
		s.toClient(refusal)
	}
}

func (s *session) clientRequest(m wire.Message) {
	k := wire.KeyOf(m.ID)
	if s.open[k] != nil || s.listenOf(m.ID) != nil || s.link != nil && s.link.own[k] != nil {
		s.toClient(wire.StillOpen(m))
		return
	}
	s.decideEra(m)
	if m.Method == wire.MethodListen && s.era == modern {
		s.openListen(m)
		return
	}
	s.serial++
	p := &pending{Message: m, order: s.serial, since: time.Now()}
	s.open[k] = p
	switch m.Method {
	case wire.MethodDiscover:
		if s.era == undecided && s.probe == nil {
			s.probe = p
		}
	case wire.MethodCall:
		p.call = s.calls.begin(m)
		if s.outage != nil {
			s.host.retry()
		}
	}
	if !s.ready() && s.queueFull(m) {
		s.refuse(p, overloaded(s.title))
		return
	}
	s.dispatch(p)
}

func (s *session) queueFull(m wire.Message) bool {
	size := len(m.Raw)
	for _, p := range s.queue {
		size += len(p.Raw)
	}
	return len(s.queue) >= maxQueued || size > maxQueuedBytes
}

func (s *session) decideEra(m wire.Message) {
	switch {
	case opens(m) && s.era != legacy:
		s.era, s.hello = legacy, paramsOf(m)
		if s.probe != nil { // the client has given up on it
			s.decline(s.probe)
		}
	case s.era == undecided && m.Method != wire.MethodDiscover && m.IsModern():
		s.era, s.meta = modern, clientMeta(m)
	default:
		return
	}
	s.policy.Modern = s.era == modern
	s.prepare()
}

// clientMeta is what a modern request says about the client, which is all that a handshake would.
func clientMeta(m wire.Message) string {
	meta := "{}"
	for _, name := range []string{wire.MetaVersion, wire.MetaPrefix + "clientCapabilities", wire.MetaPrefix + "clientInfo"} {
		if value := m.Params.Get("_meta." + name); value.Exists() {
			meta = wire.Set(meta, name, value.Raw)
		}
	}
	return meta
}

// hasBegun reports whether the client may have been given anything that a new server could change.
func (s *session) hasBegun() bool { return s.greeting != "" || s.era == modern }

// opens reports whether a request starts the legacy era. A modern initialize is the server's to refuse.
func opens(m wire.Message) bool { return m.Method == wire.MethodInitialize && !m.IsModern() }

func paramsOf(m wire.Message) string {
	if m.Params.IsObject() {
		return m.Params.Raw
	}
	return "{}"
}

func (s *session) clientNotification(m wire.Message) {
	switch m.Method {
	case wire.NoticeCancelled:
		s.cancel(m)
	case wire.NoticeProgress:
		s.progressOfAsk(m)
	case wire.NoticeInitialized:
		if !s.initialized {
			s.initialized = true
			s.askRoots()
		}
		s.sendInitialized()
	default:
		if !s.queueFull(m) {
			s.dispatch(&pending{Message: m})
		}
	}
}

// cancel forgets a request, so that no answer is made up for it and a late one is dropped.
func (s *session) cancel(m wire.Message) {
	id := m.Params.Get("requestId")
	sent := false
	if p := s.open[wire.KeyOf(id)]; p != nil {
		sent = p.sent
		s.forget(p)
		p.call.end(store.Cancelled, "")
	} else if l := s.listenOf(id); l != nil {
		sent = l.sent
		s.dropListen(l)
	}
	if sent {
		s.link.send(m.Raw)
	}
}

func (s *session) cancelCalls() {
	for _, p := range s.open {
		if p.call != nil {
			notice, _ := wire.Envelope(wire.Notification(wire.NoticeCancelled, `{"requestId":`+p.ID.Raw+`}`))
			s.cancel(notice)
		}
	}
}
