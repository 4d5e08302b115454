package clientconfig

import (
	"cmp"
	"time"
)

// A Handshake is how an app opens its session with a server. The zero value is for an app of which that is not known.
type Handshake struct {
	Name         string // in clientInfo
	Version      string // of the protocol, in initialize
	Capabilities string // in JSON

	// Discovers says that it first sends server/discover, and initializes only if that fails.
	Discovers bool
	// OnlyInitializes says that it cannot use a server that has no initialize.
	OnlyInitializes bool
	// WantsSilence says that it hangs up on an error in answer to a notification, even with the HTTP status 200.
	WantsSilence bool
}

// usualVersion is what an app is taken to send if that is not known.
const usualVersion = "2025-11-25"

// IsLike reports whether two handshakes differ in no more than the app's name.
func (h Handshake) IsLike(other Handshake) bool {
	h.Name, h.Version = other.Name, cmp.Or(h.Version, usualVersion)
	other.Version = cmp.Or(other.Version, usualVersion)
	return h == other
}

var (
	claudeHandshake = Handshake{Name: "claude-ai", Version: "2025-11-25"}
	cursorHandshake = Handshake{Name: "cursor-vscode"}
	vsCodeHandshake = Handshake{
		Name: "Visual Studio Code", Version: "2025-11-25",
		Capabilities: `{"roots":{"listChanged":true},"sampling":{},"elicitation":{"form":{},"url":{}},` +
			`"tasks":{"list":{},"cancel":{},"requests":{"sampling":{"createMessage":{}},"elicitation":{"create":{}}}}}`,
	}
	claudeCodeHandshake = Handshake{
		Name: "claude-code", Version: "2025-11-25", Capabilities: `{"roots":{},"elicitation":{}}`, Discovers: true,
	}
	codexHandshake = Handshake{
		Name: "codex-mcp-client", Version: "2025-06-18", Capabilities: `{"elicitation":{}}`, Discovers: true,
		WantsSilence: true,
	}
	geminiHandshake = Handshake{Name: "gemini-cli-mcp-client", Version: "2025-11-25", OnlyInitializes: true}
)

// StartLimit is how long the app usually waits for a server to start, or zero if that is a minute or more.
func (c Client) StartLimit() time.Duration { return c.startLimit }

// FormerStartLimit is the shorter one of earlier versions that are still in use, or zero.
func (c Client) FormerStartLimit() time.Duration { return habitsOf[c.ID].formerStartLimit }
