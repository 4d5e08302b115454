package launcher

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/wire"
	"mcptray/internal/state/store"
)

// Checking someone else's tools against JSON Schema's meta-schema doubles a sleeping launcher's start, and adds
// 2 MB to it. So the outcome for a recorded list is stored too, if it had no fault: no tool then has
// another name, and calls need nothing from the policy.

// mendedLists takes the place of a set-up in the names of those recordings.
const mendedLists = "mended"

// checked is the policy's Mend, and logs what that took.
func (s *session) checked(tools []json.RawMessage) []json.RawMessage {
	mayStore := s.asleep && s.sleep.archive.basis.Program != "" && !s.faulty
	var key string
	if mayStore {
		a := s.sleep.archive
		key = store.Digest(fmt.Sprint(stamp(a.basis.Program), s.app, s.policy.Modern, pageOf(tools)))
		if stored, found := a.store.Recording(a.name, mendedLists, key); found {
			s.noteUnchecked(key, tools)
			return append([]json.RawMessage{}, wire.ToolsIn(gjson.Parse(stored.Answers[wire.MethodListTools]))...)
		}
	}
	for _, earlier := range s.unchecked { // so that none of their names is given to another tool
		s.policy.Mend(earlier)
	}
	s.unchecked = nil
	tools, changes := s.policy.Mend(tools)
	for _, change := range changes {
		s.faulty = true
		s.note(store.Warning, change.String())
	}
	if mayStore && !s.faulty {
		a, answers := s.sleep.archive, map[string]string{wire.MethodListTools: pageOf(tools)}
		_ = a.store.SaveRecording(a.name, mendedLists, key, store.Recording{Answers: answers}) // or else it is checked again
	}
	return tools
}

func (s *session) noteUnchecked(key string, tools []json.RawMessage) {
	if s.unchecked == nil {
		s.unchecked = map[string][]json.RawMessage{}
	}
	s.unchecked[key] = tools
}

// pageOf keeps each tool's bytes, which encoding them would not.
func pageOf(tools []json.RawMessage) string {
	texts := make([]string, len(tools))
	for i, tool := range tools {
		texts[i] = string(tool)
	}
	return `{"tools":[` + strings.Join(texts, ",") + "]}"
}
