package launcher

import (
	"encoding/json"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/wire"
	"mcptray/internal/state/store"
)

// The two things that MCP Tray's own bridge to a remote server can tell the launcher. From any other
// server they are errors like the rest.

// Explained returns the problem with which the bridge refused a handshake or a list of tools, or nil.
func Explained(m wire.Message, builtIn bool) *health.Problem {
	var problem *health.Problem
	if builtIn && m.Failure.Get("code").Int() == wire.CodeExplained {
		_ = json.Unmarshal([]byte(m.Failure.Get("data").Raw), &problem)
	}
	return problem
}

// renew deals with a request that was turned away unread, because its session had ended. A new bridge
// opens a new session, is told what the client has set up, and gets the request.
func (s *session) renew(p *pending) {
	if !s.link.closing {
		s.note(store.Info, text.T("The session has ended. Opening a new one."))
		s.host.replace(false)
	}
	p.sent, p.resent = false, true
	s.queue = append(s.queue, p)
}

// listRefused deals with a server that shakes hands with anyone, and wants a sign-in for its tools. The client gets
// those last seen, since with none the chat could never be told.
func (s *session) listRefused(p *pending, problem *health.Problem) {
	s.listLastSeen(p)
	if !s.link.closing {
		s.host.replace(false)
		s.host.giveUp(problem)
	}
}
