// Package clientconfig finds each AI app, and reads and edits its config file. The files belong
// to the user and the app, so an edit changes one entry and keeps every other byte.
package clientconfig

import "slices"

// Client is an AI app. Its places are written with forward slashes and begin with one of the
// folders that System.expand knows; a place whose folder the system lacks is passed over.
type Client struct {
	ID    string
	Name  string
	Short string // for where the full name does not fit

	// ReadsOnce says that the app reads its file and its servers' tools only as it starts.
	ReadsOnce bool
	// NameLimit, if set, is the most characters in a server's name and a tool's together.
	NameLimit int

	file string
	// packaged is where a Windows package keeps its private copy of file, as a folder pattern
	// and a path inside it.
	packaged  [2]string
	installed []string // patterns; any match shows that the app is installed
	// erasesEdits identifies the running app, if it overwrites what others change in its file.
	erasesEdits *identity
}

// Clients are the AI apps that MCP Tray knows.
var Clients = []Client{
	{
		ID: "claude-desktop", Name: "Claude Desktop", Short: "Claude", ReadsOnce: true,
		file:     "{config}/Claude/claude_desktop_config.json",
		packaged: [2]string{"{local}/Packages/Claude_*", "LocalCache/Roaming/Claude/claude_desktop_config.json"},
		installed: []string{
			"{config}/Claude", "{applications}/Claude.app", "{home}/Applications/Claude.app",
			"{local}/Packages/Claude_*", "{local}/AnthropicClaude", "{lib}/claude-desktop",
		},
		erasesEdits: &identity{
			bundleID: "com.anthropic.claudefordesktop",
			programs: []string{
				"windowsapps/claude_*/app/claude.exe", "anthropicclaude/app-*/claude.exe",
				"lib/claude-desktop/claude-desktop", "lib/claude-desktop/node_modules/electron/dist/electron",
			},
		},
	},
	{
		ID: "cursor", Name: "Cursor", Short: "Cursor", NameLimit: 58, // under 60, with one between them
		file: "{home}/.cursor/mcp.json",
		installed: []string{
			"{home}/.cursor", "{config}/Cursor", "{applications}/Cursor.app", "{home}/Applications/Cursor.app",
			"{local}/Programs/cursor",
		},
	},
}

// ByID returns the client with the given id.
func ByID(id string) (Client, bool) {
	i := slices.IndexFunc(Clients, func(c Client) bool { return c.ID == id })
	if i < 0 {
		return Client{}, false
	}
	return Clients[i], true
}
