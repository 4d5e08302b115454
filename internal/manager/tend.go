package manager

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

// glanceLimit is how long work that nobody asked for waits on the keychain.
const glanceLimit = 3 * time.Second

// freshEdit is how long a file's last write is taken to be the one that changed an entry. Apps write
// their files for other reasons too.
const freshEdit = 2 * time.Minute

// Tend does what needs no consent. It backs up a broken file, remembers each app's entries so that
// they can be put back, and carries out what was waiting for an app that has now quit. It writes to
// no app's file otherwise, so it can never fight an app in a loop.
func (m *Manager) Tend(ctx context.Context) (err error) {
	for _, app := range m.readApps() {
		due := len(app.Pending) > 0
		if due {
			running, _ := m.system.ErasesEdits(ctx, app.config.Client)
			due = !running
		}
		if due || len(app.unseen()) > 0 || app.newlyBroken() {
			err = errors.Join(err, m.tend(ctx, app.config.Client))
		}
	}
	return err
}

func (m *Manager) tend(ctx context.Context, c clientconfig.Client) error {
	b, end, err := m.begin(ctx)
	if err != nil {
		return err
	}
	defer end()
	j, err := b.job(Action{Client: c.ID})
	if err == nil {
		err = j.run(ctx, func(context.Context) error { return nil })
	}
	if failure := b.applyPending(ctx, c); failure != nil && err == nil {
		p := *health.From(failure)
		p.Message = text.T("A change that was waiting for %s to quit was not made. %s", c.Short, p.Message)
		return b.editLedger(c.ID, func(l *store.Ledger) { l.Notices = append(l.Notices, p) })
	}
	return err
}

func (a App) newlyBroken() bool {
	return a.Problem != nil && a.Problem.Code == health.ConfigInvalid && a.digest != a.ledger.Broken
}

// unseen lists the entries that the ledger does not have as they are.
func (a App) unseen() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(a.entries)), func(name string) bool {
		return a.ledger.Known[name].Digest == digest(a.entries[name].Raw)
	})
}

// observe brings the ledger up to date with the file, but for the entries that have gone from it.
func (j *job) observe(ctx context.Context) {
	app := &j.app
	if app.newlyBroken() {
		if content, err := app.config.Read(); err == nil {
			if _, err := app.config.BackUp(content); err == nil {
				app.ledger.Broken = app.digest
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	for _, name := range app.unseen() {
		entry := app.entries[name]
		known := store.Known{Digest: digest(entry.Raw), Server: serverOf(entry), Starts: digest(entry.Starts())}
		if last := app.ledger.Known[name]; last.Starts == known.Starts {
			known.Changed = last.Changed
		} else if last.Starts != "" && time.Since(app.written) < freshEdit {
			known.Changed = app.written
		}
		if secrets := examineEntry(app.config.Client, entry).secretTexts(entry.Raw); len(secrets) == 0 {
			known.Text = entry.Raw
		} else if j.vault.keep(ctx, false, secrets...) == nil { // with no keychain, only its name is kept
			known.Text = j.vault.seal(ctx, entry.Raw, false)
		}
		app.ledger.Known[name] = known
	}
}

// Dismiss drops an app's notices.
func (m *Manager) Dismiss(ctx context.Context, client string) error {
	return m.editLedger(ctx, client, func(l *store.Ledger) { l.Notices = nil })
}
