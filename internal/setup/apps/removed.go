package apps

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
	"mcptray/servers/kit"
)

// keepRemoved is how long a removed server can be brought back.
const keepRemoved = 7 * 24 * time.Hour

// Removed is a server that can be brought back, with its settings and data.
type Removed struct {
	ID    string    `json:"-"`
	Name  string    `json:"name"`
	Kind  string    `json:"-"` // in the gallery
	Title string    `json:"title"`
	Time  time.Time `json:"time"`
}

// Restore is the action that brings it back, into the AI apps that had it.
func (r Removed) Restore() Action { return Action{Verb: store.Restore, Removal: r.ID} }

func (r Removed) String() string {
	return text.T("Removed %s, and kept until %s", text.Ago(r.Time), text.Date(r.Time.Add(keepRemoved)))
}

// Removed lists those servers, newest first.
func (e *Editor) Removed() (all []Removed) {
	for _, r := range e.Host.Store.Removals() {
		if server, err := e.Host.Store.RemovedServer(r); err == nil && !expired(r) {
			described := source.Describe(server)
			all = append(all, Removed{ID: r.ID, Name: r.Name, Kind: described.Form.Kind, Title: described.Title(), Time: r.Time})
		}
	}
	return all
}

func expired(r store.Removal) bool { return time.Since(r.Time) > keepRemoved }

// putAway keeps a removed server's data, but for what a built-in one can fetch again.
func (e *Editor) putAway(r store.Removal) error {
	if server, _ := e.Host.Store.RemovedServer(r); source.FactsOf(server).BuiltIn() {
		for _, cache := range kit.Caches {
			if err := os.RemoveAll(filepath.Join(e.Host.Store.DataPath(r.Name), cache)); err != nil {
				return err
			}
		}
	}
	return e.Host.Store.PutAway(r)
}

// tendRemovals finishes those that were cut short, and deletes those that are too old.
func (b *batch) tendRemovals(ctx context.Context) (err error) {
	for _, r := range b.store.Removals() {
		if b.store.IsUnfinished(r) {
			_ = b.putAway(r) // or else once its files are free
		}
		if !expired(r) {
			continue
		}
		for _, app := range b.All() {
			if slices.ContainsFunc(app.Changes, partOf(r)) {
				err = errors.Join(err, b.changeLedger(ctx, app.ID, func(l *store.Ledger) {
					l.Changes = slices.DeleteFunc(l.Changes, partOf(r))
				}))
			}
		}
		err = errors.Join(err, b.store.DeleteRemoval(r))
	}
	return err
}

// partOf matches the changes that took a removed server out of AI apps.
func partOf(r store.Removal) func(store.Change) bool {
	return func(c store.Change) bool { return c.Verb == store.Remove && c.Server == r.Name && c.Batch == r.Batch }
}

// restore brings a server back, and returns the actions that bring back its entries.
func (b *batch) restore(ctx context.Context, id string) (undos []Action, _ error) {
	removals := b.store.Removals()
	i := slices.IndexFunc(removals, func(r store.Removal) bool { return r.ID == id })
	if i < 0 {
		return nil, noLongerKept()
	}
	if err := b.bringBack(ctx, removals[i]); err != nil {
		return nil, err
	}
	for _, app := range b.All() {
		for _, u := range app.Undoings() {
			if partOf(removals[i])(u.Change) {
				undos = append(undos, u.Action)
			}
		}
	}
	return undos, nil
}

func noLongerKept() error {
	return health.Invalid(text.T("That server is no longer kept."), text.T("Add it again."))
}

// bringBackFor makes sure that the server is there for an entry that its removal took out.
func (b *batch) bringBackFor(ctx context.Context, change store.Change) error {
	for _, r := range b.store.Removals() {
		if _, err := b.store.RemovedServer(r); err == nil && partOf(r)(change) {
			return b.bringBack(ctx, r)
		}
	}
	if _, err := b.store.Server(change.Server); err != nil {
		return noLongerKept()
	}
	return nil
}

// bringBack asks for a server's tokens again, but for those that the record of its import still has.
func (b *batch) bringBack(ctx context.Context, r store.Removal) error {
	server, err := b.store.RemovedServer(r)
	if err != nil {
		return noLongerKept()
	}
	if taken := health.From(b.store.CheckFree(r.Name)); taken != nil {
		taken.Next = text.T("Remove that one first. It is kept for 7 days too.")
		return taken
	}
	tokens, err := b.importedTokens(ctx, r, server)
	if err != nil {
		return err
	}
	for variable, secret := range server.Secrets {
		if tokens[variable] == "" {
			server.Secrets[variable] = definition.Secret{
				Inline: secret.Inline, Presumed: secret.Presumed, Verbatim: secret.Verbatim,
			}
		}
	}
	if err := b.vault.Set(ctx, server.Name, tokens); err != nil {
		return err
	}
	server.SignOut()
	server.Clients = nil // each is added as its entry comes back
	return b.store.BringBack(r, server)
}

// importedTokens returns those of a removed server's tokens that have not been replaced since its import.
func (b *batch) importedTokens(ctx context.Context, r store.Removal, server definition.Server) (map[string]string, error) {
	tokens := map[string]string{}
	for _, app := range b.All() {
		for _, change := range app.Changes {
			// A later import is that of another server of its name.
			if !importsInto(r.Name)(change) || change.Time.After(r.Time) || !slices.Contains(server.ImportedFrom, app.ID) {
				continue
			}
			before, err := b.entryBefore(ctx, app.Client(), change)
			if err != nil && !health.Is(err, health.TokenMissing) { // one that has gone for good is asked for
				return nil, err
			}
			for variable, token := range examine(app.Client(), before).tokens {
				if change.Verb == store.TakeOver {
					token = strings.TrimSpace(token)
				}
				if saved := server.Secrets[variable].Saved; !saved.IsZero() && !saved.After(change.Time) {
					tokens[variable] = token
				}
			}
		}
	}
	return tokens, nil
}
