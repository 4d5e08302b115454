package launcher

import (
	"mcptray/internal/base/wire"
	"mcptray/internal/relay/toolpolicy"
	"mcptray/internal/state/definition"
)

// identify follows a change of title or account at once, with no restart.
func (s *session) identify(server definition.Server) {
	now := toolpolicy.IdentityOf(server)
	toolsChange := now.Tag() != s.identity.Tag()
	s.identity = now
	if toolsChange && s.offer.given() {
		s.announce("tools")
	}
}

// introduced returns an answer with the server's identity, if it is one that has instructions.
func (s *session) introduced(p *pending, answer string) string {
	if p.Method != wire.MethodInitialize && p.Method != wire.MethodDiscover {
		return answer
	}
	return s.identity.Introduce(answer)
}
