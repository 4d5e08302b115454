package launcher

import (
	"context"
	"time"

	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// The supervisor's part in sleep: whether a server begins asleep, what wakes it besides a request, and the vigil
// over each process.

// archiveOf looks at the disk.
func (v *supervisor) archiveOf(server definition.Server) *archive {
	var basis Basis
	if v.opts.Basis != nil {
		basis = v.opts.Basis(server)
	}
	return newArchive(v.opts.Store, v.opts.Name, basis, server.Restarts)
}

// trySleep is called once, before any process has started.
func (v *supervisor) trySleep() {
	if v.problem != nil || v.server.KeepRunning {
		return
	}
	if a := v.archiveOf(v.server); a.allowsSleep() {
		v.alarm = v.opts.Store.Alarm(v.opts.Name)
		v.session.asleep, v.session.sleep = true, &sleep{archive: a}
		v.note(store.Info, text.T("Asleep until it is needed."))
	}
}

// heedAlarm wakes a server if the user, the check-up or what another copy did calls for that.
func (v *supervisor) heedAlarm(server definition.Server) {
	s := v.session
	if s.asleep && (server.KeepRunning || v.opts.Store.Alarm(v.opts.Name) != v.alarm || s.sleep.archive.wakefulness() != "") {
		s.wake(text.T("Waking."))
	}
}

// beginVigil returns the recorder for a new child, or nil if the server cannot sleep anyway.
func (v *supervisor) beginVigil(a *archive, builtIn bool) *recorder {
	v.staysAwake = a.wakefulness()
	if a.basis.Code == "" || v.staysAwake != "" {
		return nil
	}
	r := newRecorder(a)
	if v.session.sleep != nil {
		r.woken = true
		a.inherit(v.session.sleep.archive)
	}
	v.vigil = newVigil(r, v.child, builtIn, v.masker)
	return r
}

// keepVigil returns when it next needs calling, or the zero time.
func (v *supervisor) keepVigil(ctx context.Context, now time.Time) time.Time {
	if v.vigil == nil {
		return time.Time{}
	}
	v.vigil.leaving = !v.closeAt.IsZero()
	next := v.vigil.advance(ctx, now, len(v.session.open)+len(v.session.link.own) == 0)
	if why := v.vigil.found; why != v.staysAwake {
		v.staysAwake = why
		v.note(store.Info, why.Explain())
	}
	return next
}
