package launcher

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// An ask is a request from the server to the client. It travels under a new id, and a new
// progress token: each server process counts from the start again, so a late "yes" to an old
// question could otherwise answer a new one.
type ask struct {
	id, token gjson.Result // the server's own
}

const askToken = "params._meta.progressToken" //nolint:gosec // A path, not a credential.

func isAsk(method string) bool {
	return slices.Contains([]string{"roots/list", "sampling/createMessage", "elicitation/create", methodPing}, method)
}

func (s *session) ask(m message) {
	if len(s.link.asks) >= maxQueued {
		s.link.send(errorResponse(m.id.Raw, codeInternal, "Too many requests to the client are open."))
		return
	}
	s.serial++
	id := strconv.Itoa(s.serial)
	a := &ask{id: m.id, token: gjson.Get(m.raw, askToken)}
	s.link.asks[key(id)] = a
	line := set(m.raw, "id", id)
	if a.token.Exists() {
		line = set(line, askToken, id)
	}
	s.toClient(line)
}

// askOf returns the live server's ask that the client knows by id, or nil.
func (s *session) askOf(id gjson.Result) *ask {
	if s.link == nil {
		return nil
	}
	return s.link.asks[keyOf(id)]
}

func (s *session) replyToAsk(m message) {
	if a := s.askOf(m.id); a != nil {
		delete(s.link.asks, keyOf(m.id))
		s.link.send(set(m.raw, "id", a.id.Raw))
	}
}

func (s *session) progressOfAsk(m message) {
	if a := s.askOf(m.params.Get("progressToken")); a != nil && a.token.Exists() {
		s.link.send(set(m.raw, "params.progressToken", a.token.Raw))
	}
}

// cancelAsk passes on the server's cancellation of an ask. That of a listen is dropped.
func (s *session) cancelAsk(m message) {
	for id, a := range s.link.asks {
		if keyOf(a.id) == keyOf(m.params.Get("requestId")) {
			delete(s.link.asks, id)
			s.toClient(set(m.raw, "params.requestId", string(id)))
		}
	}
}

func (s *session) cancelAsks() {
	for _, id := range slices.Sorted(maps.Keys(s.link.asks)) {
		s.toClient(notification(noticeCancelled, `{"requestId":`+string(id)+`,"reason":"The server stopped."}`))
	}
}
