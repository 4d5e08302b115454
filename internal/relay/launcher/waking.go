package launcher

import (
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/text"
	"mcptray/internal/base/wire"
	"mcptray/internal/state/store"
)

const (
	// wakingPatience is the patience of a call that wakes a server, which awake would not have had to wait. Clients
	// allow a call a minute.
	wakingPatience = 45 * time.Second
	// wakingLimit is how long the client's requests wait for a server to catch up, once it has shaken hands.
	wakingLimit = 5 * time.Second
	// rootsPause is for a server to take in its roots. MCP has no word for when it has, and a call that came
	// sooner would work on other folders.
	rootsPause = 100 * time.Millisecond
)

// A waking takes a server through what it would have been through awake, before it gets the request that
// woke it: it lists what the client has listed, is given the client's roots, and has time to get ready.
type waking struct {
	limit     time.Time
	listing   bool
	owedRoots bool          // it is expected to ask for them
	pause     time.Duration // that it needs after those two, before it lists once more
	pausedAt  time.Time
	differing []string // the lists that are not as the client has them
}

// patience is how long what is queued may wait for a server.
func (s *session) patience() time.Duration {
	isCall := func(p *pending) bool { return p.call != nil }
	if s.sleep != nil && s.hasBegun() && slices.ContainsFunc(s.queue, isCall) {
		return wakingPatience
	}
	return patience
}

// beginWaking holds back the client's requests until catchUp lets them go.
func (s *session) beginWaking() {
	if s.link.waking == nil { // or else the client has changed its era
		s.link.awaited++
	}
	s.link.waking = &waking{
		limit:     time.Now().Add(wakingLimit),
		pause:     2 * s.sleep.archive.settles(), // it may be slower today
		owedRoots: s.sleep.rootsAsk != "" || s.sleep.roots != "",
	}
	s.verify(s.link.waking, s.givenInEra())
}

// givenInEra leaves out a probe that the client did not go on with, after which go-sdk would refuse its handshake.
func (s *session) givenInEra() []givenAnswer {
	if s.sleep == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.sleep.given), func(g givenAnswer) bool {
		return g.request.IsModern() != (s.era == modern)
	})
}

// verify asks the server, in turn, for each answer that was given in its name.
func (s *session) verify(w *waking, given []givenAnswer) {
	w.listing = len(given) > 0
	if !w.listing {
		return
	}
	request := given[0].request
	s.own(request.Method, wire.Delete(paramsOf(request), "_meta.progressToken"), func(answer wire.Message) {
		if !sameAnswer(answer.Raw, given[0].line) {
			list, _, _ := strings.Cut(request.Method, "/")
			w.differing = append(w.differing, list)
			if answer.Failed() { // the recorder judges only answers that are settled
				s.link.recorder.failedToRepeat()
			}
		}
		s.verify(w, given[1:])
		if s.link.waking != w { // it answered too late for catchUp
			s.announceDiffering(w)
		}
	})
}

// owesKeptRoots reports whether a waking server has yet to get the roots that the client gave while it slept.
func (s *session) owesKeptRoots() bool {
	return s.link.waking != nil && s.link.waking.owedRoots && s.sleep != nil && s.sleep.roots != ""
}

func (s *session) giveKeptRoots(request wire.Message) {
	answer, _ := wire.Envelope(wire.Set(s.sleep.roots, "id", request.ID.Raw))
	s.link.send(answer.Raw)
	s.rootsGiven(answer)
}

// rootsGiven is called as the server gets an answer to its request for roots.
func (s *session) rootsGiven(answer wire.Message) {
	s.link.recorder.gaveRoots(s.legacyClient(), rootsDigest(answer))
	if w := s.link.waking; w != nil {
		w.owedRoots = false
		if answer.Result.Get("roots.#").Int() > 0 {
			w.pause = max(w.pause, rootsPause)
		}
	}
}

// catchUp takes the next step of a waking, and returns when it next needs calling, or the zero time.
func (s *session) catchUp(now time.Time) time.Time {
	if s.link == nil || s.link.waking == nil || s.link.closing {
		return time.Time{}
	}
	w := s.link.waking
	switch {
	case !now.Before(w.limit):
	case w.listing || w.owedRoots:
		return w.limit
	case w.pause > 0:
		if w.pausedAt.IsZero() {
			w.pausedAt = now
		}
		if end := w.pausedAt.Add(w.pause); now.Before(end) {
			return earliest(end, w.limit)
		}
		w.pause, w.pausedAt = 0, time.Time{}
		s.verify(w, s.givenInEra())
		return s.catchUp(now)
	}
	s.sleep, s.link.waking = nil, nil
	s.announceDiffering(w)
	s.link.awaited--
	s.resume()
	return time.Time{}
}

// announceDiffering has the client look again at the lists that have turned out to be others.
func (s *session) announceDiffering(w *waking) {
	for _, list := range lists {
		if slices.Contains(w.differing, list) {
			s.note(store.Warning, text.T("What it offers has changed since it was last seen (%s).", list))
			s.announce(list)
		}
	}
	if slices.Contains(w.differing, "tools") {
		s.checkTools(&wire.ToolList{}, s.own)
	}
	w.differing = nil
}
