package manager

import (
	"context"
	"maps"
	"slices"

	"mcptray/clientconfig"
	"mcptray/internal/health"
	"mcptray/servers"
)

// Remove takes a server out of every AI app, and deletes its tokens, logs and data. If a step
// fails, the server stays, so that Remove can be tried again.
func (m *Manager) Remove(ctx context.Context, name string) error {
	if _, err := m.store.Server(name); health.Is(err, health.ServerMissing) {
		return err
	}
	unlock, err := m.store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	server, damaged := m.store.Server(name)

	var apps []App
	for _, c := range clientconfig.Clients {
		app := m.readApp(c)
		if err := m.canDisconnect(ctx, app, server); err != nil {
			return err
		}
		if app.has(name) {
			apps = append(apps, app)
		}
	}

	// Tokens go first: the keychain is the step most likely to refuse, and then nothing has changed.
	limited, cancel := context.WithTimeout(ctx, keychainLimit)
	defer cancel()
	for _, variable := range slices.Sorted(maps.Keys(server.Secrets)) {
		if err := m.keychain().Delete(limited, itemName(name, variable)); err != nil {
			return keychainProblem(err)
		}
	}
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
	return m.store.Delete(name)
}
