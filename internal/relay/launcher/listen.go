package launcher

import (
	"slices"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/wire"
)

// A listen is a subscriptions/listen request, which stays open and carries the modern era's
// change notices. It outlives the server: the go-sdk client, for one, never reopens it.
type listen struct {
	wire.Message
	sent   bool   // to the live server
	filter string // what the client was told that it will get; empty until then
}

func (s *session) listenOf(id gjson.Result) *listen {
	k := wire.KeyOf(id)
	if i := slices.IndexFunc(s.listens, func(l *listen) bool { return wire.KeyOf(l.ID) == k }); i >= 0 {
		return s.listens[i]
	}
	return nil
}

func (s *session) openListen(m wire.Message) {
	if len(s.listens) >= maxQueued {
		s.toClient(wire.ErrorResponse(m.ID.Raw, wire.CodeInternal, "Too many subscriptions are open."))
		return
	}
	l := &listen{Message: m}
	s.listens = append(s.listens, l)
	switch {
	case s.ready():
		s.sendListen(l)
	case s.outage != nil:
		s.acknowledge(l, gjson.Result{})
	case s.asleep:
		s.listenAsleep(l)
	}
}

func (s *session) dropListen(l *listen) {
	s.listens = slices.DeleteFunc(s.listens, func(other *listen) bool { return other == l })
}

func (s *session) sendListen(l *listen) {
	if l.sent {
		return
	}
	if watchesResources(l.Message) {
		s.link.recorder.sent(wire.MethodSubscribe)
	}
	l.sent = s.link.send(l.Raw)
}

func watchesResources(listen wire.Message) bool {
	return listen.Params.Get("notifications.resourceSubscriptions.#").Int() > 0
}

// carriesAnything reports whether the client was told to expect any notice on l.
func (l *listen) carriesAnything() bool {
	return slices.ContainsFunc(gjson.Get(l.filter, "@values").Array(), func(v gjson.Result) bool {
		return v.Type == gjson.True || v.Get("#").Int() > 0
	})
}

// acknowledge tells the client, once, what l will carry: what the server granted, or all that
// was asked if there is no server, and the list changes that the relay itself announces.
func (s *session) acknowledge(l *listen, granted gjson.Result) {
	if l.filter != "" {
		return
	}
	asked := l.Params.Get("notifications")
	l.filter = "{}"
	if granted.IsObject() {
		l.filter = granted.Raw
	} else if asked.IsObject() {
		l.filter = asked.Raw
	}
	for _, list := range lists {
		if asked.Get(list+"ListChanged").Bool() && s.offer.has(list) {
			l.filter = wire.Set(l.filter, list+"ListChanged", "true")
		}
	}
	s.notifyOn(l, wire.NoticeAcknowledged, wire.Set("{}", "notifications", l.filter))
}

// listenEnded passes on the server's answer to l only if l never carried anything. Otherwise the
// server is going away, or has no changes of its own to report.
func (s *session) listenEnded(l *listen, m wire.Message) {
	l.sent = false
	if !l.carriesAnything() && !s.link.closing {
		s.dropListen(l)
		s.toClient(m.Raw)
	}
}

// announceOn says that everything l carries may have changed.
func (s *session) announceOn(l *listen) {
	for _, list := range lists {
		s.announceList(l, list)
	}
	for _, uri := range gjson.Get(l.filter, "resourceSubscriptions").Array() {
		s.notifyOn(l, wire.NoticeUpdated, wire.Set("{}", "uri", uri.Raw))
	}
}

func (s *session) announceList(l *listen, list string) {
	if gjson.Get(l.filter, list+"ListChanged").Bool() {
		s.notifyOn(l, listChanged(list), "{}")
	}
}

func (s *session) notifyOn(l *listen, method, params string) {
	s.toClient(wire.Notification(method, wire.Set(params, "_meta."+wire.MetaSubscription, l.ID.Raw)))
}
