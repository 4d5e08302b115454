package manager

import (
	"context"

	"mcptray/internal/state/definition"
)

// Pause stops a server's processes until it is resumed, or resumes it. AI apps stay connected, and each call is
// told why it does nothing.
func (m *Manager) Pause(ctx context.Context, name string, paused bool) error {
	if server, err := m.store.Server(name); err != nil || server.Paused == paused {
		return err
	}
	return m.store.Reconfigure(ctx, name, func(server *definition.Server) error {
		server.Paused = paused
		return nil
	})
}
