package launcher

import (
	"context"
	"time"

	"mcptray/internal/base/footprint"
	"mcptray/internal/base/redact"
	"mcptray/internal/state/store"
)

const (
	// A process is looked at when there is something to save, and at the ages of 1, 4, 16 and 64 seconds. If its
	// client hangs up sooner, it gets a last look then.
	firstLook = time.Second
	lastLook  = 64 * time.Second
	// lastLookLimit is how long the last look may keep a client waiting, even one that has signalled.
	lastLookLimit = 400 * time.Millisecond
	lookLimit     = 10 * time.Second

	// A line in the log of a server with nothing to answer is about its last message if it comes promptly. Until
	// lull it is taken to be the end of its start, and after that something of its own accord.
	promptly = 100 * time.Millisecond
	lull     = time.Second
	// slowStart is too slow to put in front of a call. It allows for thirty servers starting at once on a laptop.
	slowStart = patience
	// keptAlive is the age by which a connection is no longer left over from a request at the start.
	keptAlive = 10 * time.Second
)

// A vigil watches a server's process from outside. It saves what a recorder has only once a look has found
// nothing that keeps the server awake. A nil vigil does nothing.
type vigil struct {
	*recorder
	child   *Child
	builtIn bool // so we know what it does
	masker  *redact.Masker

	age       time.Duration     // of the next look, or 0 after the last
	leaving   bool              // the client has hung up
	idleSince time.Time         // since when it has been unused, with nothing to answer
	files     map[string]string // the stamps to save, from the first save on
	looking   chan look         // nil between looks
	over      bool              // there is no more to learn
}

// A look is made in the background, since it may take a while.
type look struct {
	recordings map[string]store.Recording // by client, as they were when it began
	found      store.Wakefulness
	err        error
}

func newVigil(r *recorder, child *Child, builtIn bool, masker *redact.Masker) *vigil {
	g := &vigil{recorder: r, child: child, builtIn: builtIn, masker: masker}
	if !builtIn {
		g.age = firstLook
	}
	return g
}

// looks is nil, on which a receive waits for ever, unless a look is under way.
func (g *vigil) looks() <-chan look {
	if g == nil {
		return nil
	}
	return g.looking
}

// stirred is called for each line from the client or the server, any of which may make the server log something.
func (g *vigil) stirred() {
	if g != nil {
		g.heedPace(time.Now())
		g.heedLog()
		g.idleSince = time.Time{}
	}
}

func (g *vigil) heedPace(now time.Time) {
	if !g.heard && now.Sub(g.child.started) >= slowStart {
		g.spoilt = true
	}
}

func (g *vigil) heedLog() {
	if g.builtIn || g.idleSince.IsZero() {
		return
	}
	switch delay := g.child.lastLogged().Sub(g.idleSince); {
	case delay > lull:
		g.notice(store.ActsAlone)
	case delay > promptly:
		g.settled(delay)
	}
}

// advance acts on what has been noticed, and starts a look if one is due. It returns when the next one is, or the
// zero time. idle says that the server owes no answer. Writes that fail are let go: the server then does not sleep.
func (g *vigil) advance(ctx context.Context, now time.Time, idle bool) time.Time {
	if g == nil || g.over {
		return time.Time{}
	}
	g.heedLog()
	if g.idleSince.IsZero() && idle && g.heard && !g.used {
		g.idleSince = now
	}
	g.heedPace(now)
	a, due := g.archive, g.child.started.Add(g.age)
	switch {
	case g.found != "":
		_ = a.store.KeepAwake(a.name, a.basis.Code, g.found)
		g.over, g.looking = true, nil
	case g.spoilt:
		if g.woken {
			a.store.ForgetRecordings(a.name)
		}
		g.over, g.looking = true, nil
	case g.looking != nil:
	case g.unsaved || g.age > 0 && (g.leaving || !now.Before(due)):
		g.startLook(ctx, now.Sub(g.child.started))
	case g.age > 0:
		return due
	}
	return time.Time{}
}

func (g *vigil) startLook(ctx context.Context, age time.Duration) {
	for g.age > 0 && g.age <= age {
		g.age *= 4
	}
	if g.age > lastLook || g.leaving {
		g.age = 0
	}
	l := look{recordings: g.takeUnsaved()}
	holdsOn := !g.used && age >= keptAlive
	result := make(chan look, 1)
	g.looking = result
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookLimit)
		defer cancel()
		var network footprint.Network
		if !g.builtIn {
			network, l.err = g.child.network(ctx)
		}
		switch {
		case network.Listening:
			l.found = store.Listens
		case network.Connected && holdsOn:
			l.found = store.ActsAlone
		case holdsSecret(l.recordings, g.masker):
			l.found = store.ShowsSecret
		}
		result <- l
	}()
}

func holdsSecret(recordings map[string]store.Recording, masker *redact.Masker) bool {
	for _, recording := range recordings {
		for _, line := range recording.Answers {
			if masker.Apply(line) != line {
				return true
			}
		}
	}
	return false
}

// looked takes the outcome of a look.
func (g *vigil) looked(l look) {
	g.looking = nil
	g.notice(l.found)
	if l.err != nil || g.found != "" || len(l.recordings) == 0 {
		return
	}
	a := g.archive
	if g.files == nil {
		g.files = a.steadyFiles()
	}
	for client, recording := range l.recordings {
		recording.Files = g.files
		_ = a.store.SaveRecording(a.name, a.basis.Setup, client, recording)
	}
}
