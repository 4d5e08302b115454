package launcher

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"mcptray/internal/base/wire"
	"mcptray/internal/state/store"
)

const (
	maxRecorded = 4 << 20 // bytes from one process
	maxRoots    = 64      // sets of them, in one recording
)

// A recorder follows one process of a server that may sleep. It keeps what the server answers before it is first
// used, and notices what it does that it could not do asleep. A nil recorder does nothing.
type recorder struct {
	archive *archive

	woken bool // it is the process that ended a sleep

	recordings map[string]*store.Recording // by client
	unsaved    bool
	size       int
	heard      bool
	used       bool              // it has had a request that may leave something behind
	spoilt     bool              // this process is no model for others
	found      store.Wakefulness // what keeps it awake
}

func newRecorder(a *archive) *recorder {
	return &recorder{archive: a, recordings: map[string]*store.Recording{}}
}

// witness shows the recorder the server's answer to a request, whether the client's or the relay's own.
func (s *session) witness(request, answer wire.Message) {
	if r := s.link.recorder; !r.watching() || r.spoilt {
		return
	}
	if q, isQuestion := s.questionOf(request); isQuestion && isSettled(q.method, answer) {
		s.link.recorder.record(q, answer.Raw)
	}
}

func (r *recorder) record(q question, line string) {
	recording := r.recordingOf(q.client)
	known, isKnown := recording.Answers[q.key()]
	if !isKnown {
		known = r.archive.earlier(q.client).Answers[q.key()]
	}
	if known != "" && !sameAnswer(known, line) {
		r.notice(store.ListsVary)
	}
	if !isKnown {
		r.size += len(line)
		recording.Answers[q.key()], r.unsaved = line, true
	}
	r.spoilt = r.size > maxRecorded
	r.heard = true
}

// recordingOf begins with what is known already.
func (r *recorder) recordingOf(client string) *store.Recording {
	if r.recordings[client] == nil {
		recording := cloned(r.archive.current(client))
		recording.Restarts = r.archive.restarts
		r.recordings[client] = &recording
	}
	return r.recordings[client]
}

func cloned(r store.Recording) store.Recording {
	answers := map[string]string{}
	maps.Copy(answers, r.Answers)
	r.Answers, r.Roots = answers, slices.Clone(r.Roots)
	return r
}

// takeUnsaved returns copies of the recordings, by client, if they have anything new.
func (r *recorder) takeUnsaved() map[string]store.Recording {
	copies := map[string]store.Recording{}
	if r.unsaved {
		for client, recording := range r.recordings {
			copies[client] = cloned(*recording)
		}
	}
	r.unsaved = false
	return copies
}

// watching reports whether what the server does now is what it does at every start.
func (r *recorder) watching() bool { return r != nil && !r.used }

// sent takes the method of something that the server is sent. All but a question may leave something behind.
func (r *recorder) sent(method string) {
	if r != nil && !harmless(method) && method != wire.MethodInitialize && method != wire.MethodSetLevel {
		r.used = true
	}
}

// failedToRepeat is for a list that was given in the server's name, and at which it has now failed.
func (r *recorder) failedToRepeat() {
	if r != nil {
		r.notice(store.ListsVary)
	}
}

// spoke shows the recorder a request or notification from the server.
func (s *session) spoke(m wire.Message) {
	switch r := s.link.recorder; {
	case r != nil && isListChanged(m.Method):
		r.notice(store.ListsVary)
	case !r.watching():
	case m.Method == wire.MethodListRoots:
		recording := r.recordingOf(s.legacyClient())
		r.unsaved = r.unsaved || !recording.AsksRoots
		recording.AsksRoots = true
	default:
		r.notice(store.ActsAlone)
	}
}

func (r *recorder) gaveRoots(client, digest string) {
	if !r.watching() {
		return
	}
	if recording := r.recordingOf(client); !slices.Contains(recording.Roots, digest) {
		recording.Roots = append(recording.Roots[max(0, len(recording.Roots)+1-maxRoots):], digest)
		r.unsaved = true
	}
}

// settled takes how long after its answers the server was still getting ready.
func (r *recorder) settled(after time.Duration) {
	for _, recording := range r.recordings {
		if after > recording.Settles {
			recording.Settles, r.unsaved = after, true
		}
	}
}

// notice keeps the first thing that the server did.
func (r *recorder) notice(why store.Wakefulness) { r.found = cmp.Or(r.found, why) }
