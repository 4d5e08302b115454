package manager

import (
	"mcptray/internal/state/definition"
	"mcptray/servers/files"
	"mcptray/servers/kit"
)

// ForgetOtherFolders removes the text that a Files server has kept from folders that it may no longer use.
func (m *Manager) ForgetOtherFolders(name string) {
	server, err := m.Host.Server(name)
	builtIn, _ := server.Source.(definition.BuiltIn)
	if err == nil && builtIn.Kind == files.Description.Kind {
		files.ForgetOtherFolders(kit.Config{Settings: server.Settings, DataDir: m.store.DataPath(name)})
	}
}
