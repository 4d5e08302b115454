package manager

import (
	"context"
	"sync"

	"mcptray/internal/setup/source"
)

// AskImported asks each imported address that has no token, and has not been used yet, what it is. Its app may have
// signed in to it, and then the user must do that again here.
func (m *Manager) AskImported(ctx context.Context) {
	names, _ := m.store.Names() // the import has said what is wrong with the store
	var asking sync.WaitGroup
	for _, name := range names {
		server, _ := m.store.Server(name)
		isOpenSoFar := source.FactsOf(server).URL != "" && server.SignIn == nil && len(server.Secrets) == 0
		isNew := len(server.ImportedFrom) > 0 && m.store.Offered(name).IsZero()
		if isOpenSoFar && isNew && source.Describe(server).Form.Service == "" {
			asking.Go(func() { _ = m.AskAddress(ctx, name) }) // or else its bridge finds out
		}
	}
	asking.Wait()
}
