package apps

import (
	"context"
	"errors"
	"slices"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/state/store"
)

// An Undoing is a change that can be undone.
type Undoing struct {
	Action Action
	Change store.Change
}

func (u Undoing) String() string { return Describe(u.Change.Verb, u.Change.Entry) }

// Undoings lists an app's changes, newest first.
func (a App) Undoings() (all []Undoing) {
	for _, change := range slices.Backward(a.Changes) {
		all = append(all, Undoing{Action{Verb: store.Undo, Client: a.ID, Change: change.ID}, change})
	}
	return all
}

// LastBatch returns the changes that the user last asked for at once, newest first.
func LastBatch(apps []App) (all []Undoing) {
	for _, app := range apps {
		all = append(all, app.Undoings()...)
	}
	slices.SortStableFunc(all, func(a, b Undoing) int { return b.Change.Time.Compare(a.Change.Time) })
	return slices.DeleteFunc(slices.Clone(all), func(u Undoing) bool { return u.Change.Batch != all[0].Change.Batch })
}

// LastUndo returns the actions that take back what the user last did in these apps, and a sentence for each.
// With removals, that may be the removal of a server that was in none of them.
func (e *Editor) LastUndo(apps []App, removals bool) (actions []Action, outcomes []string) {
	last := LastBatch(apps)
	removed := e.Removed()
	if removals && len(removed) > 0 && (len(last) == 0 || !removed[0].Time.Before(last[0].Change.Time)) {
		return []Action{removed[0].Restore()}, []string{text.T("%s is back.", removed[0].Title)}
	}
	for _, u := range last {
		actions = append(actions, u.Action)
		outcomes = append(outcomes, text.T("Undone in %s: %s.", NameOf(u.Action.Client), u))
	}
	return actions, outcomes
}

func (e *edit) changedSince(what string) error {
	return &health.Problem{
		Code: health.ChangedSince, Fix: health.FixShowFile, File: e.app.File, Client: e.Client,
		Message: text.T("Something else has changed %s in %s since then.", what, e.app.Name),
		Next:    text.T("MCP Tray left it as it is. Earlier versions are in %s", e.app.Backups),
	}
}

// undo reverses one change on the file as it is now. One that has been overtaken is dropped, so that it
// does not bar the way to those before it, unless it is all that is left of an imported entry.
func (e *edit) undo(ctx context.Context) (err error) {
	i := slices.IndexFunc(e.app.ledger.Changes, func(c store.Change) bool { return c.ID == e.Change })
	if i < 0 {
		return nil
	}
	change := e.app.ledger.Changes[i]
	switch change.Verb {
	case store.Repair:
		err = e.unrepair(ctx, change)
	case store.Remove:
		err = e.bringBackFor(ctx, change)
		if err == nil {
			err = e.revert(ctx, change)
		}
	default:
		err = e.revert(ctx, change)
	}
	isLastCopy := change.Verb.Imports() && e.app.Has(change.Server)
	if err == nil || health.Is(err, health.ChangedSince) && !isLastCopy {
		e.app.ledger.Changes = slices.Delete(slices.Clone(e.app.ledger.Changes), i, i+1)
	}
	if err == nil && change.Verb.Imports() {
		err = e.release(ctx, change.Server)
	}
	return err
}

func (e *edit) revert(ctx context.Context, change store.Change) error {
	wanted := e.entryBefore
	if change.Verb.Imports() {
		wanted = e.entryInUse
	}
	before, err := wanted(ctx, e.app.Client(), change)
	if err == nil && serverOf(before) != "" {
		err = e.prepare()
	}
	if err == nil {
		err = e.returnMemory(ctx, change, before)
	}
	if err != nil {
		return err
	}
	return e.change(ctx, change.Entry, change.Server, func(old clientconfig.Entry) (clientconfig.Entry, error) {
		stillOurs := change.Server != "" && serverOf(old) == change.Server
		if old.Exists() && !stillOurs && store.Digest(old.Starts()) != change.After && old.Starts() != before.Starts() {
			return old, e.changedSince(change.Entry)
		}
		return before, nil
	})
}

func (b *batch) entryBefore(ctx context.Context, c clientconfig.Client, change store.Change) (clientconfig.Entry, error) {
	raw, err := b.vault.Unseal(ctx, change.Before)
	return c.Entry(raw), err
}

// unused reports whether no call has ever reached a server, so that its folder has only its package.
func (e *edit) unused(name string) bool { return len(e.store.Calls(name).Tail().Next(1)) == 0 }

// release removes a server that only an import had made, if nothing has come of it since.
func (e *edit) release(ctx context.Context, name string) error {
	server, err := e.store.Server(name)
	if err != nil || e.app.Has(name) || !slices.Contains(server.ImportedFrom, e.Client) {
		return nil //nolint:nilerr // It has been removed already, and another may have its name.
	}
	server.ImportedFrom = slices.DeleteFunc(server.ImportedFrom, func(id string) bool { return id == e.Client })
	wanted := len(server.Clients) > 0 || len(server.ImportedFrom) > 0
	if wanted || server.Restarts > 0 || e.store.HasData(name) && !e.unused(name) {
		return e.store.Save(server)
	}
	if err := e.vault.Delete(ctx, server); err != nil {
		return err
	}
	return errors.Join(e.store.Delete(name), e.store.Purge(name))
}
