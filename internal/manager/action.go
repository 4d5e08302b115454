package manager

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

// An Action is something to do to an AI app's file.
type Action = store.Action

// keepChanges is how far back an app's changes can be undone. An import always can.
const keepChanges = 50

// A job is one Action under way. Its batch holds the store's lock.
type job struct {
	*batch
	Action
	app App
}

// A batch is the Actions that the user asked for at once, and can undo at once.
type batch struct {
	*Manager
	id    string
	vault *vault
}

// begin takes the store's lock until end is called.
func (m *Manager) begin(ctx context.Context) (_ *batch, end func(), _ error) {
	unlock, err := m.store.Lock(ctx)
	if err != nil {
		return nil, nil, err
	}
	b := &batch{m, rand.Text()[:12], &vault{Manager: m}}
	return b, func() {
		b.vault.sweep(context.WithoutCancel(ctx))
		unlock()
	}, nil
}

// Do carries out actions. One that fails does not stop the others, and its error is among those
// joined. See Blocked for one that an open AI app would erase.
func (m *Manager) Do(ctx context.Context, actions ...Action) error {
	if len(actions) == 0 {
		return nil
	}
	b, end, err := m.begin(ctx)
	if err != nil {
		return err
	}
	defer end()
	var errs []error
	for _, action := range actions {
		errs = append(errs, b.do(ctx, action))
	}
	return errors.Join(errs...)
}

func (b *batch) job(action Action) (*job, error) {
	apps, err := b.Apps(action.Client)
	switch {
	case err != nil:
		return nil, err
	case apps[0].File == "":
		return nil, apps[0].Problem
	}
	j := &job{b, action, apps[0]}
	_, err = b.store.Ledger(action.Client) // one that cannot be read must not be written over
	return j, err
}

func (b *batch) do(ctx context.Context, action Action) error {
	if action.Verb == store.Remove {
		return b.remove(ctx, action.Name)
	}
	j, err := b.job(action)
	if err != nil {
		return err
	}
	steps := map[store.Verb]func(context.Context) error{
		store.Connect: j.connect, store.Disconnect: j.disconnect, store.Import: j.adopt, store.Swap: j.adopt, store.TakeOver: j.adopt,
		store.Correct: j.correct, store.Bring: j.bring, store.PutBack: j.putBack, store.Withdraw: j.withdraw, store.Repair: j.repair, store.Undo: j.undo,
	}
	step, ok := steps[action.Verb]
	if !ok {
		return store.TooNew(j.app.Name)
	}
	return j.run(ctx, step)
}

// run keeps the app's ledger up to date around a step.
func (j *job) run(ctx context.Context, step func(context.Context) error) error {
	j.app.config.Seal = j.vault.sealer(ctx)
	j.observe(ctx)
	err := step(ctx)
	if err == nil && j.Verb != "" { // it overrides any earlier wish about the same thing
		j.app.ledger.Pending = slices.DeleteFunc(j.app.ledger.Pending, func(pending Action) bool { return pending.Name == j.Name })
	}
	return errors.Join(err, j.store.SaveLedger(j.Client, j.app.ledger))
}

// change writes one entry, and notes how to undo that. server is the one that it concerns, if any.
func (j *job) change(ctx context.Context, name, server string, next func(old clientconfig.Entry) (clientconfig.Entry, error)) error {
	old, now, err := j.app.config.Change(ctx, name, func(old clientconfig.Entry) (now clientconfig.Entry, err error) {
		if now, err = next(old); err == nil && now.Starts() != old.Starts() {
			if err = j.requireQuit(ctx); err == nil && serverOf(now) != "" {
				j.store.ClearSeen(serverOf(now), j.Client) // before the write, at which an app may start it
			}
		}
		return now, err
	})
	if health.Is(err, health.ConfigInvalid) && j.app.Problem != nil {
		return j.app.Problem // which knows whether there is a repair
	} else if err != nil {
		return err
	}
	j.app.put(name, now)
	delete(j.app.ledger.Known, name)
	j.observe(ctx)
	if now != old && j.Verb != store.Undo {
		tokens := examineEntry(j.app.config.Client, old).describe(name).Exposed
		stored, _ := j.store.Server(server)
		j.record(store.Change{
			Entry: name, Server: server, Kept: slices.Contains(stored.ImportedFrom, j.Client) && (j.Verb == store.Disconnect || serverOf(old) == ""),
			Tokens: tokens, Before: j.vault.seal(ctx, old.Raw, false), After: digest(now.Starts()),
		})
	}
	return j.follow(old, now)
}

// fillIn writes an entry, unless one has its name.
func (j *job) fillIn(ctx context.Context, name, server string, entry clientconfig.Entry) error {
	return j.change(ctx, name, server, func(old clientconfig.Entry) (clientconfig.Entry, error) { return cmp.Or(old, entry), nil })
}

// follow keeps each server's list of apps true to a change of an entry.
func (j *job) follow(old, now clientconfig.Entry) (err error) {
	for _, name := range []string{serverOf(old), serverOf(now)} {
		server, unknown := j.store.Server(name)
		if unknown != nil || slices.Contains(server.Clients, j.Client) == j.app.has(name) {
			continue
		}
		if server.Clients = slices.DeleteFunc(server.Clients, func(id string) bool { return id == j.Client }); j.app.has(name) {
			server.Clients = append(server.Clients, j.Client)
		}
		err = errors.Join(err, j.store.Save(server))
	}
	return err
}

func (j *job) record(change store.Change) {
	change.ID, change.Batch, change.Time, change.Verb = rand.Text()[:12], j.id, time.Now(), j.Verb
	changes := append(slices.Clone(j.app.ledger.Changes), change)
	surplus := len(changes) - keepChanges
	j.app.ledger.Changes = slices.DeleteFunc(changes, func(c store.Change) bool {
		surplus--
		return surplus >= 0 && !c.Kept
	})
}

func imports(c store.Change) bool {
	return c.Verb == store.Import || c.Verb == store.Swap || c.Verb == store.TakeOver
}

var verbPhrases = map[store.Verb]text.Phrase{
	store.Connect: "Connect %s", store.Disconnect: "Disconnect %s", store.Remove: "Remove %s", store.Import: "Import %s", store.TakeOver: "Let MCP Tray run %s",
	store.Swap: "Swap %s for the built-in server", store.Correct: "Correct %s", store.Bring: "Copy %s over", store.PutBack: "Put back %s", store.Withdraw: "Take MCP Tray out of %s",
}

// Describe says what an action does, as an item of a list.
func Describe(verb store.Verb, name string) string {
	switch verb {
	case store.Repair:
		return text.T("Repair the file")
	case store.Undo:
		return text.T("Undo a change")
	default:
		return verbPhrases[verb].With(name)
	}
}
