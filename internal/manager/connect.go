package manager

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/health"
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

	config  clientconfig.File
	entries map[string]clientconfig.Entry
}

func (m *Manager) readApp(c clientconfig.Client) App {
	app := App{ID: c.ID, Name: c.Name, Found: m.system.Installed(c)}
	var err error
	app.File, err = m.system.File(c)
	app.config = clientconfig.File{Client: c, Path: app.File, Backups: m.store.BackupDir(c.ID)}
	if err == nil {
		app.entries, err = app.config.Entries()
	}
	app.Problem = health.From(err)
	return app
}

func (m *Manager) readApps() []App {
	apps := make([]App, len(clientconfig.Clients))
	for i, c := range clientconfig.Clients {
		apps[i] = m.readApp(c)
	}
	return apps
}

// Usable reports whether servers can be connected to the app.
func (a App) Usable() bool { return a.Found && a.Problem == nil }

// has reports whether the app's file has our entry for the named server.
func (a App) has(name string) bool { return runs(name)(a.entries[name]) }

// runs recognises our entry for the named server, wherever the program was when it was written.
func runs(name string) func(clientconfig.Entry) bool {
	return func(e clientconfig.Entry) bool {
		program := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(e.Command, `\`, "/"))), ".exe")
		return program == "mcptray" && len(e.Args) >= 2 && e.Args[0] == "run" && e.Args[1] == name
	}
}

func (m *Manager) entry(name, client string) clientconfig.Entry {
	return clientconfig.Entry{Command: m.store.Program(), Args: []string{"run", name, "--client", client}}
}

// Clients returns the AI apps with the given ids, or with none given, all that were found.
func (m *Manager) Clients(ids ...string) ([]clientconfig.Client, error) {
	var apps []clientconfig.Client
	var known, names []string
	for _, c := range clientconfig.Clients {
		known, names = append(known, c.ID), append(names, c.Name)
		if slices.Contains(ids, c.ID) || len(ids) == 0 && m.system.Installed(c) {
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
			Next:    text.T("MCP Tray works with %s. Install one and open it once.", text.List(names)),
		}
	}
	return apps, nil
}

func (m *Manager) app(id string) (App, error) {
	clients, err := m.Clients(id)
	if err != nil {
		return App{}, err
	}
	app := m.readApp(clients[0])
	if app.File == "" {
		return App{}, app.Problem
	}
	return app, nil
}

// Connect gives an AI app an entry for the server. It fails with health.ClientRunning while the
// app would erase the entry.
func (m *Manager) Connect(ctx context.Context, name, client string) error {
	_, err := m.update(ctx, name, func(server *store.Server) error {
		app, err := m.app(client)
		if err != nil {
			return err
		}
		if err := m.installProgram(); err != nil {
			return err
		}
		if entry := m.entry(name, client); !app.entries[name].Equal(entry) {
			// A broken file or a taken name is the deeper cause, and Put writes nothing then.
			if _, taken := app.entries[name]; app.Problem == nil && (!taken || app.has(name)) {
				if err := m.requireQuit(ctx, app); err != nil {
					return err
				}
			}
			m.store.ClearSeen(name, client)
			if err := app.config.Put(name, entry, runs(name)); err != nil {
				return err
			}
		}
		if !slices.Contains(server.Clients, client) {
			server.Clients = append(server.Clients, client)
		}
		return m.recordBus()
	})
	return err
}

// Disconnect takes the server's entry out of an AI app. It fails as Connect does.
func (m *Manager) Disconnect(ctx context.Context, name, client string) error {
	_, err := m.update(ctx, name, func(server *store.Server) error {
		app, err := m.app(client)
		if err == nil {
			err = m.canDisconnect(ctx, app, *server)
		}
		if err == nil && app.has(name) {
			err = app.config.Remove(name, runs(name))
		}
		server.Clients = slices.DeleteFunc(server.Clients, func(id string) bool { return id == client })
		return err
	})
	return err
}

func (m *Manager) canDisconnect(ctx context.Context, app App, server store.Server) error {
	switch {
	case app.has(server.Name):
		return m.requireQuit(ctx, app)
	case app.Problem != nil && slices.Contains(server.Clients, app.ID):
		return app.Problem
	}
	return nil
}

func (m *Manager) requireQuit(ctx context.Context, app App) error {
	running, err := m.system.ErasesEdits(ctx, app.config.Client)
	if !running {
		return err
	}
	return &health.Problem{
		Code: health.ClientRunning, Client: app.ID,
		Message: text.T("%s is open, and would erase this change.", app.Name),
		Next:    text.T("Quit it from its menu or its tray icon first. Closing its window is not enough."),
	}
}

// AwaitQuit returns once the AI app would no longer erase a change, or ctx ends.
func (m *Manager) AwaitQuit(ctx context.Context, client string) error {
	c, _ := clientconfig.ByID(client)
	for {
		if running, err := m.system.ErasesEdits(ctx, c); !running {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(500 * time.Millisecond):
		}
	}
}
