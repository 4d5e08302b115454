package apps

import (
	"slices"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/store"
)

// App is an AI app, as it is on this computer.
type App struct {
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Found   bool            `json:"found"`
	File    string          `json:"file,omitempty"`
	Problem *health.Problem `json:"problem,omitempty"` // why its file cannot be read

	Faults     []string `json:"faults,omitempty"` // all that is wrong in its file, whether or not it can be read
	Repairable bool     `json:"repairable,omitempty"`
	Spoiled    bool     `json:"-"` // it can be read, but has a fault that a repair would mend
	Hidden     string   `json:"-"` // a second file, whose servers it does not load
	Unloaded   []string `json:"-"` // those that only that file has
	Entries    []Entry  `json:"entries,omitempty"`
	Vanished   []string `json:"vanished,omitempty"` // entries that something else took out

	Pending []Action         `json:"pending,omitempty"`
	Notices []health.Problem `json:"notices,omitempty"`
	Changes []store.Change   `json:"-"`
	Backups string           `json:"-"` // their folder
	Written time.Time        `json:"-"` // when its file was last changed

	config    clientconfig.File
	entries   map[string]clientconfig.Entry
	ledger    store.Ledger
	ledgerErr error
	digest    string // of its file, if that is broken
}

// Entry is a server in an AI app's file.
type Entry struct {
	Name     string   `json:"name"`
	Server   string   `json:"server,omitempty"`   // the server that it runs, if it is ours
	Starts   string   `json:"starts,omitempty"`   // or else its command or address, with no secret in it
	Exposed  []string `json:"exposed,omitempty"`  // a name for each token that it has in plain text
	Obstacle string   `json:"obstacle,omitempty"` // why it cannot be imported
	Swap     string   `json:"swap,omitempty"`     // the title of a built-in server that can take its place
	Service  string   `json:"service,omitempty"`  // its kind in the gallery, if that knows it
	Note     string   `json:"note,omitempty"`     // what else an import changes, such as its sign-in
	// Unconfirmed says that the app was offered it by a link, and has not started it.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
}

// Importable reports whether the entry is someone else's, and can become ours.
func (e Entry) Importable() bool { return e.Server == "" && e.Obstacle == "" }

// Client is what is known of the app wherever it is installed.
func (a App) Client() clientconfig.Client { return a.config.Client }

// Raw returns the named entry as the file has it, secrets included.
func (a App) Raw(name string) clientconfig.Entry { return a.entries[name] }

// ChangedAt says when MCP Tray saw an entry come to start something else, if it has.
func (a App) ChangedAt(name string) time.Time { return a.ledger.Known[name].Changed }

// Usable reports whether servers can be connected to the app.
func (a App) Usable() bool { return a.Found && a.Problem == nil }

// Exposed counts the tokens that the app's file has in plain text.
func (a App) Exposed() (count int) {
	for _, e := range a.Entries {
		count += len(e.Exposed)
	}
	return count
}

// Troubled reports whether the app has something that the user should see to.
func (a App) Troubled() bool {
	return a.Found && (a.Problem != nil || len(a.Vanished)+len(a.Notices) > 0)
}

// serverOf recognises our entry, wherever the program was when it was written. It gives "" for any other.
func serverOf(e clientconfig.Entry) string {
	command := e.Command()
	if len(command) >= 3 && programs.BaseName(command[0]) == "mcptray" && command[1] == "run" {
		return command[2]
	}
	return ""
}

// IsOurs reports whether an entry runs one of our servers.
func IsOurs(e clientconfig.Entry) bool { return serverOf(e) != "" }

// entryOf returns the name of our entry for a server, which need not be the server's own.
func (a App) entryOf(server string) (name string, ok bool) {
	i := slices.IndexFunc(a.Entries, func(e Entry) bool { return e.Server == server })
	if i < 0 || a.Problem != nil {
		return "", false
	}
	return a.Entries[i].Name, true
}

// Has reports whether the app can see our entry for the named server.
func (a App) Has(server string) bool {
	_, ok := a.entryOf(server)
	return ok
}

// NameOf is the name of the AI app with the given id, or the id if it is not a known one.
func NameOf(id string) string {
	if c, ok := clientconfig.ByID(id); ok {
		return c.Name
	}
	return id
}
