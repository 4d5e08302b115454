package manager

import (
	"context"
	"errors"
	"slices"

	"mcptray/clientconfig"
	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

// An Undoing is a change that can be undone.
type Undoing struct {
	Action
	Change store.Change
}

func (u Undoing) String() string { return Describe(u.Change.Verb, u.Change.Entry) }

// Undoings lists an app's changes, newest first.
func (a App) Undoings() (all []Undoing) {
	for _, change := range slices.Backward(a.Changes) {
		all = append(all, Undoing{Action{Verb: store.Undo, Client: a.ID, Name: change.ID}, change})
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

func (j *job) changedSince(what string) error {
	return &health.Problem{
		Code: health.ChangedSince, Fix: health.FixShowFile, File: j.app.File, Client: j.Client,
		Message: text.T("Something else has changed %s in %s since then.", what, j.app.Name),
		Next:    text.T("MCP Tray left it as it is. Earlier versions are in %s", j.app.Backups),
	}
}

// undo reverses one change on the file as it is now. One that has been overtaken is dropped, so that it
// does not bar the way to those before it, unless it is all that is left of an imported entry.
func (j *job) undo(ctx context.Context) (err error) {
	i := slices.IndexFunc(j.app.ledger.Changes, func(c store.Change) bool { return c.ID == j.Name })
	if i < 0 {
		return nil
	}
	change := j.app.ledger.Changes[i]
	if change.Verb == store.Repair {
		err = j.unrepair(ctx, change)
	} else {
		err = j.revert(ctx, change)
	}
	if err == nil || health.Is(err, health.ChangedSince) && (!imports(change) || !j.app.has(change.Server)) {
		j.app.ledger.Changes = slices.Delete(slices.Clone(j.app.ledger.Changes), i, i+1)
	}
	if err == nil && imports(change) {
		err = j.release(ctx, change.Server)
	}
	return err
}

func (j *job) revert(ctx context.Context, change store.Change) error {
	raw, err := j.vault.unseal(ctx, change.Before)
	before := j.app.config.Client.Entry(raw)
	if err == nil && serverOf(before) != "" {
		err = j.prepare()
	}
	if err != nil {
		return err
	}
	return j.change(ctx, change.Entry, change.Server, func(old clientconfig.Entry) (clientconfig.Entry, error) {
		stillOurs := change.Server != "" && serverOf(old) == change.Server
		if old.Exists() && !stillOurs && digest(old.Starts()) != change.After && old.Starts() != before.Starts() {
			return old, j.changedSince(change.Entry)
		}
		return before, nil
	})
}

// unused reports whether no call has ever reached a server, so that its folder has only its package.
func (j *job) unused(name string) bool { return len(j.store.Calls(name).Tail().Next(1)) == 0 }

// release removes a server that only an import had made, if nothing has come of it since.
func (j *job) release(ctx context.Context, name string) error {
	server, err := j.store.Server(name)
	if err != nil || j.app.has(name) {
		return nil //nolint:nilerr // It has been removed already.
	}
	server.ImportedFrom = slices.DeleteFunc(server.ImportedFrom, func(id string) bool { return id == j.Client })
	if len(server.Clients) > 0 || server.Restarts > 0 || j.store.HasData(name) && !j.unused(name) {
		return j.store.Save(server)
	}
	if err := j.deleteTokens(ctx, server); err != nil {
		return err
	}
	return errors.Join(j.store.Delete(name), j.store.Purge(name))
}
