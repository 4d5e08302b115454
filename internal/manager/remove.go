package manager

import (
	"context"

	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/servers"
)

// Remove takes a server out of every AI app, and deletes its tokens, logs and data. If an app
// or the keychain refuses, the server stays, so that Remove can be tried again.
func (m *Manager) Remove(ctx context.Context, name string) error {
	if _, err := m.Title(name); err != nil {
		return err
	}
	unlock, err := m.store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	server, damaged := m.store.Server(name)

	var apps []App
	for _, app := range m.readApps() {
		if err := m.canDisconnect(ctx, app, server); err != nil {
			return err
		}
		if app.has(name) {
			apps = append(apps, app)
		}
	}

	// Tokens go first: the keychain is the step most likely to refuse, and then nothing has changed.
	if err := m.deleteTokens(ctx, server); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, keychainLimit)
	defer cancel()
	if damaged != nil { // its file no longer names its tokens, so try those that it could have had
		for _, d := range servers.Bundled {
			if d.Token != nil {
				_ = m.keychain().Delete(limited, itemName(name, d.Token.Variable))
			}
		}
	}
	for _, app := range apps {
		if err := app.config.Remove(name, runs(name)); err != nil {
			return err
		}
	}
	if err := m.store.Delete(name); err != nil {
		return err
	}
	m.awaitRuns(ctx, name, restartLimit, func(run store.Run) bool { return run.Phase == store.Failed && run.ServerPID == 0 })
	if err := m.store.Purge(name); err != nil {
		return &health.Problem{
			Code: health.Unknown, Details: err.Error(),
			Message: text.T("%s was removed, but some of its logs or data could not be deleted.", titleOf(server)),
			Next:    text.T("Quit your AI apps, then delete them yourself if you wish."),
		}
	}
	return nil
}
