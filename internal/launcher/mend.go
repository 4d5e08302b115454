package launcher

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"mcptray/internal/store"
	"mcptray/internal/toolcheck"
	"mcptray/internal/wire"
)

// mending keeps a tool that the client's model would refuse from reaching it as it is. The rest of
// the launcher knows tools by the server's own names.
type mending struct {
	toolcheck.Mender
	reported map[toolcheck.Change]bool
}

// newMending gives nil for no limit.
func newMending(limit int) *mending {
	if limit == 0 {
		return nil
	}
	return &mending{toolcheck.Mender{Limit: limit}, map[toolcheck.Change]bool{}}
}

// mend returns tools as the client should get them.
func (s *session) mend(tools []json.RawMessage) []json.RawMessage {
	if s.mending == nil {
		return tools
	}
	tools, changes := s.mending.Mend(tools)
	for _, change := range changes {
		if !s.mending.reported[change] {
			s.mending.reported[change] = true
			s.note(store.Warning, change.String())
		}
	}
	return tools
}

// present returns line, the answer with a page of tools, as the client should get it.
func (s *session) present(line string, page gjson.Result) string {
	listed := toolsIn(page)
	tools := s.mend(s.offer.off.on(listed))
	if slices.EqualFunc(tools, listed, slices.Equal) {
		return line
	}
	return set(line, "result.tools", encode(tools))
}

// restoreName gives a call the server's own name for its tool.
func (s *session) restoreName(m wire.Message) wire.Message {
	if s.mending == nil || m.Method != wire.MethodCall {
		return m
	}
	name := m.Params.Get("name").Str
	if s.mending.Original(name) == "" && !s.offer.given() { // the client has its list from an earlier launcher
		s.mend(s.offer.lastSeen().Tools)
	}
	if original := s.mending.Original(name); original != "" && original != name {
		m, _ = wire.Envelope(set(m.Raw, "params.name", encode(original)))
	}
	return m
}
