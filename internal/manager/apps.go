package manager

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/health"
	"mcptray/internal/programs"
	"mcptray/internal/store"
	"mcptray/internal/text"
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

	config  clientconfig.File
	entries map[string]clientconfig.Entry
	ledger  store.Ledger
	digest  string    // of its file
	written time.Time // when that was last changed
}

// Entry is a server in an AI app's file.
type Entry struct {
	Name     string   `json:"name"`
	Server   string   `json:"server,omitempty"`   // the server that it runs, if it is ours
	Starts   string   `json:"starts,omitempty"`   // or else its command or address, with no secret in it
	Exposed  []string `json:"exposed,omitempty"`  // a name for each token that it has in plain text
	Obstacle string   `json:"obstacle,omitempty"` // why it cannot be imported
	Swap     string   `json:"swap,omitempty"`     // the title of a bundled server that can take its place
}

// Importable reports whether the entry is someone else's, and can become ours.
func (e Entry) Importable() bool { return e.Server == "" && e.Obstacle == "" }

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

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:12])
}

// A reading is what an app's file held when it looked like info.
type reading struct {
	info fs.FileInfo
	app  App
}

func (m *Manager) readApp(c clientconfig.Client) App {
	path, err := m.system.File(c)
	app := App{Problem: health.From(err)}
	config := clientconfig.File{Client: c, Path: path, Backups: m.store.BackupDir(c.ID)}
	if err == nil {
		app = m.readFile(config)
	}
	app.ID, app.Name, app.Found, app.File, app.Backups, app.config = c.ID, c.Name, m.system.Installed(c), path, config.Backups, config
	if app.ledger, err = m.store.Ledger(c.ID); err != nil {
		app.ledger.Notices = []health.Problem{*health.From(err)}
	}
	app.Pending, app.Notices, app.Changes = app.ledger.Pending, app.ledger.Notices, app.ledger.Changes
	for _, name := range slices.Sorted(maps.Keys(app.ledger.Known)) {
		if app.Usable() && !app.entries[name].Exists() {
			app.Vanished = append(app.Vanished, name)
		}
	}
	if hidden := m.system.Hidden(c); hidden != "" {
		for _, e := range m.readFile(clientconfig.File{Client: c, Path: hidden}).Entries {
			if !app.entries[e.Name].Exists() {
				app.Hidden, app.Unloaded = hidden, append(app.Unloaded, e.Name)
			}
		}
	}
	if app.Hidden != "" {
		app.Faults = append(slices.Clip(app.Faults), text.T("%s does not load the servers in its other file, %s", c.Short, app.Hidden))
	}
	return app
}

// readFile reads again only a file that has changed, since one may have 10 MB.
func (m *Manager) readFile(config clientconfig.File) (app App) {
	info, statErr := os.Stat(config.Path)
	stored, _ := m.readings.Load(config.Path)
	if last, ok := stored.(reading); ok && statErr == nil && os.SameFile(info, last.info) && info.Size() == last.info.Size() && info.ModTime().Equal(last.info.ModTime()) {
		return last.app
	}
	content, err := config.Read()
	if err != nil {
		return App{Problem: health.From(err)}
	}
	review := m.system.Review(config.Client, content)
	app = App{Repairable: review.After != nil, entries: review.Entries, digest: digest(string(content))}
	for _, fault := range review.Faults {
		app.Faults = append(app.Faults, text.Sentence(fault.Error()))
		app.Spoiled = app.Spoiled || fault.Repairable && fault.Cause != clientconfig.WholeLine
	}
	if review.Broken {
		if app.Problem = health.From(config.Problem(&review.Faults[0])); app.Repairable {
			app.Problem.Fix, app.Problem.Next = health.FixRepair, text.T("MCP Tray can repair it, and shows you the change first.")
		}
	}
	app.Entries = describeEntries(config.Client, app.entries)
	if statErr == nil {
		app.written = info.ModTime()
		m.readings.Store(config.Path, reading{info, app})
	}
	return app
}

// put notes an entry as it was just written. The file is not read again: an AI app may have wiped it already.
func (a *App) put(name string, entry clientconfig.Entry) {
	entries := map[string]clientconfig.Entry{} // the old map is shared with the last reading
	maps.Copy(entries, a.entries)
	if entries[name] = entry; !entry.Exists() {
		delete(entries, name)
	}
	a.entries, a.Entries = entries, describeEntries(a.config.Client, entries)
}

func describeEntries(c clientconfig.Client, entries map[string]clientconfig.Entry) (described []Entry) {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := Entry{Name: name, Server: serverOf(entries[name])}
		if e.Server == "" {
			e = examineEntry(c, entries[name]).describe(name)
		}
		described = append(described, e)
	}
	return described
}

// readApps returns the apps that are installed, and the main ones even if they are not.
func (m *Manager) readApps() (apps []App) {
	for _, c := range clientconfig.Clients {
		if c.Main || m.system.Installed(c) {
			apps = append(apps, m.readApp(c))
		}
	}
	return apps
}

// serverOf recognises our entry, wherever the program was when it was written. It gives "" for any other.
func serverOf(e clientconfig.Entry) string {
	if command := e.Command(); len(command) >= 3 && programs.BaseName(command[0]) == "mcptray" && command[1] == "run" {
		return command[2]
	}
	return ""
}

// entryOf returns the name of our entry for a server, which need not be the server's own.
func (a App) entryOf(server string) (name string, ok bool) {
	i := slices.IndexFunc(a.Entries, func(e Entry) bool { return e.Server == server })
	if i < 0 || a.Problem != nil {
		return "", false
	}
	return a.Entries[i].Name, true
}

// has reports whether the app can see our entry for the named server.
func (a App) has(server string) bool {
	_, ok := a.entryOf(server)
	return ok
}

// Clients returns the AI apps with the given ids, or with none given, all that were found.
func (m *Manager) Clients(ids ...string) ([]clientconfig.Client, error) {
	var apps []clientconfig.Client
	var known []string
	for _, c := range clientconfig.Clients {
		if known = append(known, c.ID); slices.Contains(ids, c.ID) || len(ids) == 0 && m.system.Installed(c) {
			apps = append(apps, c)
		}
	}
	if i := slices.IndexFunc(ids, func(id string) bool { return !slices.Contains(known, id) }); i >= 0 {
		return nil, health.Invalid(text.T("MCP Tray knows no AI app with the id %q.", ids[i]), text.T("It knows %s.", text.List(known)))
	}
	if len(apps) == 0 {
		return nil, &health.Problem{
			Code:    health.ClientMissing,
			Message: text.T("No AI app was found on this computer."),
			Next:    text.T("MCP Tray works with Claude Desktop, Cursor and others. Install one and open it once."),
		}
	}
	return apps, nil
}

// Apps reads the AI apps that Clients gives.
func (m *Manager) Apps(ids ...string) (apps []App, _ error) {
	clients, err := m.Clients(ids...)
	for _, c := range clients {
		apps = append(apps, m.readApp(c))
	}
	return apps, err
}
