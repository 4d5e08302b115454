package store

import (
	"mcptray/internal/base/atomicfile"
)

// Preferences are the user's choices for MCP Tray itself. The zero value follows the system.
type Preferences struct {
	Language   string `json:"language,omitempty"`   // "en" or "zh"
	Appearance string `json:"appearance,omitempty"` // "light" or "dark"
	TextSize   int    `json:"textSize,omitempty"`   // in percent

	// SystemLanguage is as the window last found it, for launchers, which AI apps tell nothing.
	SystemLanguage string `json:"systemLanguage,omitempty"`
	HasQuit        bool   `json:"hasQuit,omitempty"` // and so has been told that connections keep working
}

// Preferences are the zero value if they cannot be read.
func (s Store) Preferences() Preferences {
	p, _ := atomicfile.ReadJSON[Preferences](s.path("preferences.json"))
	return p
}

// SavePreferences replaces them.
func (s Store) SavePreferences(p Preferences) error {
	return writeJSON(s.path("preferences.json"), p, atomicfile.Options{})
}
