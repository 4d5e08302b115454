package manager

import (
	"context"

	"mcptray/internal/state/definition"
)

// SetTitle changes what people and models call a server. An empty title brings back the usual one. Nothing restarts.
func (m *Manager) SetTitle(ctx context.Context, name, typed string) error {
	title, err := definition.CleanTitle(typed)
	if err != nil {
		return err
	}
	_, err = m.store.Update(ctx, name, func(server *definition.Server) error {
		server.Title = title
		return nil
	})
	return err
}
