package launcher

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/wire"
)

// An ask is a request from the server to the client. It travels under a new id, and a new
// progress token: each server process counts from the start again, so a late "yes" to an old
// question could otherwise answer a new one.
type ask struct {
	id, token gjson.Result // the server's own
	method    string
}

const askToken = "params._meta.progressToken" //nolint:gosec // A path, not a credential.

func isAsk(method string) bool {
	return slices.Contains([]string{wire.MethodListRoots, "sampling/createMessage", "elicitation/create", wire.MethodPing}, method)
}

func (s *session) ask(m wire.Message) {
	s.spoke(m)
	if m.Method == wire.MethodListRoots && s.owesKeptRoots() {
		s.giveKeptRoots(m)
		return
	}
	if len(s.link.asks) >= maxQueued {
		s.link.send(wire.ErrorResponse(m.ID.Raw, wire.CodeInternal, "Too many requests to the client are open."))
		return
	}
	s.serial++
	id := strconv.Itoa(s.serial)
	a := &ask{id: m.ID, token: gjson.Get(m.Raw, askToken), method: m.Method}
	s.link.asks[wire.Key(id)] = a
	line := wire.Set(m.Raw, "id", id)
	if a.token.Exists() {
		line = wire.Set(line, askToken, id)
	}
	s.toClient(line)
}

// askOf returns the live server's ask that the client knows by id, or nil.
func (s *session) askOf(id gjson.Result) *ask {
	if s.link == nil {
		return nil
	}
	return s.link.asks[wire.KeyOf(id)]
}

func (s *session) replyToAsk(m wire.Message) {
	switch a := s.askOf(m.ID); {
	case a != nil:
		delete(s.link.asks, wire.KeyOf(m.ID))
		s.link.send(wire.Set(m.Raw, "id", a.id.Raw))
		if a.method == wire.MethodListRoots {
			s.rootsGiven(m)
		}
	case s.sleep != nil && s.sleep.rootsAsk == wire.KeyOf(m.ID):
		s.takeRoots(m)
	}
}

func (s *session) progressOfAsk(m wire.Message) {
	if a := s.askOf(m.Params.Get("progressToken")); a != nil && a.token.Exists() {
		s.link.send(wire.Set(m.Raw, "params.progressToken", a.token.Raw))
	}
}

// cancelAsk passes on the server's cancellation of an ask. That of a listen is dropped.
func (s *session) cancelAsk(m wire.Message) {
	for id, a := range s.link.asks {
		if wire.KeyOf(a.id) == wire.KeyOf(m.Params.Get("requestId")) {
			delete(s.link.asks, id)
			s.toClient(wire.Set(m.Raw, "params.requestId", string(id)))
		}
	}
}

func (s *session) cancelAsks() {
	for _, id := range slices.Sorted(maps.Keys(s.link.asks)) {
		s.toClient(wire.Notification(wire.NoticeCancelled, `{"requestId":`+string(id)+`,"reason":"The server stopped."}`))
	}
}
