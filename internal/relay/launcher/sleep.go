package launcher

import (
	"slices"
	"strconv"

	"mcptray/internal/base/text"
	"mcptray/internal/base/wire"
	"mcptray/internal/state/store"
)

// A sleep is the time before a server's first start, in which the session answers from what the server said
// earlier. It lasts until a server has been held to those answers.
type sleep struct {
	archive *archive
	given   []givenAnswer

	rootsAsk wire.Key // the request for the client's roots that was made in the server's place, while it is open
	roots    string   // the client's answer to it
}

// A givenAnswer is one that the client got in the server's name.
type givenAnswer struct {
	request wire.Message
	line    string
}

// wake has the server started, if it is asleep.
func (s *session) wake(reason string) {
	if s.asleep {
		s.asleep = false
		s.note(store.Info, reason)
	}
}

func (s *session) wakeFor(method string) {
	s.wake(text.T("Waking for %s.", method[:min(len(method), maxToolName)]))
}

// abandonSleep is for a server that has changed. The client is told to look again, as after any restart.
func (s *session) abandonSleep() {
	if s.sleep != nil {
		s.missed = s.missed || s.hasBegun()
		s.asleep, s.sleep = false, nil
	}
}

// whileAsleep answers p as the server did before, or else has it wait for the server.
func (s *session) whileAsleep(p *pending) {
	if p.Method == wire.NoticeRootsChanged && !p.IsRequest() {
		s.rootsChanged(p)
		return
	}
	answer, found := s.recall(p.Message)
	if !found {
		s.queue = append(s.queue, p)
		s.wakeFor(p.Method)
		return
	}
	if opens(p.Message) {
		s.takeGreeting(answer)
		s.answer(p, wire.Response(p.ID.Raw, s.greeting))
		return
	}
	answer, _ = wire.Envelope(wire.Set(answer.Raw, "id", p.ID.Raw))
	s.answer(p, s.adjust(p, answer))
	s.learn(p, answer)
	if isList(p.Method) || p.Method == wire.MethodDiscover {
		s.sleep.noteGiven(p.Message, answer.Raw)
	}
}

func (z *sleep) noteGiven(request wire.Message, line string) {
	isSame := func(g givenAnswer) bool {
		return g.request.Method == request.Method && cursorOf(g.request) == cursorOf(request)
	}
	z.given = append(slices.DeleteFunc(z.given, isSame), givenAnswer{request, line})
}

func cursorOf(request wire.Message) string { return request.Params.Get("cursor").Str }

// recall finds the server's earlier answer to a request. A page counts only if all that follow it are known,
// since a new process need not take an old one's cursor.
func (s *session) recall(m wire.Message) (answer wire.Message, found bool) {
	q, isQuestion := s.questionOf(m)
	if !isQuestion || !m.IsRequest() {
		return answer, false
	}
	answers := s.sleep.archive.current(q.client).Answers
	answer, found = wire.Envelope(answers[q.key()])
	page := answer
	for range answers { // no list has more pages than that
		next := page.Result.Get("nextCursor")
		if !found || next.Str == "" {
			return answer, found
		}
		q.params = canonical(wire.Set(q.params, "cursor", next.Raw))
		page, found = wire.Envelope(answers[q.key()])
	}
	return answer, false
}

// listenAsleep acknowledges l as the server did before, or else wakes the server.
func (s *session) listenAsleep(l *listen) {
	acknowledgement, found := s.recall(l.Message)
	if found {
		s.acknowledge(l, acknowledgement.Params.Get("notifications"))
	}
	if !found || !l.carriesAnything() { // then it is the server's to end
		s.wakeFor(l.Method)
	}
}

// askRoots asks for the client's roots, if that is what the server would do now.
func (s *session) askRoots() {
	if !s.asleep || !s.initialized || s.era != legacy || !s.sleep.archive.current(s.legacyClient()).AsksRoots {
		return
	}
	s.serial++
	id := strconv.Itoa(s.serial)
	s.sleep.rootsAsk, s.sleep.roots = wire.Key(id), ""
	s.toClient(wire.Request(id, wire.MethodListRoots, "{}"))
}

// rootsChanged keeps the notice for a server that has never asked for roots, but may on hearing it.
func (s *session) rootsChanged(notice *pending) {
	switch {
	case s.sleep.archive.current(s.legacyClient()).AsksRoots:
		s.askRoots()
	case len(s.queue) == 0:
		s.queue = append(s.queue, notice)
	}
}

// takeRoots keeps the answer to askRoots for the server, whose lists may be others with roots that it never had.
func (s *session) takeRoots(m wire.Message) {
	s.sleep.rootsAsk, s.sleep.roots = "", m.Raw
	if !slices.Contains(s.sleep.archive.current(s.legacyClient()).Roots, rootsDigest(m)) {
		s.wakeFor(wire.MethodListRoots)
	}
}

func rootsDigest(answer wire.Message) string { return store.Digest(canonical(answer.Result.Raw)) }
