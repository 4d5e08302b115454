package manager

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"

	"golang.org/x/mod/semver"

	"mcptray/internal/health"
	"mcptray/internal/launcher"
	"mcptray/internal/programs"
	"mcptray/internal/snippet"
	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/servers"
)

// Progress is told, from another goroutine, how many of a server's packages have been downloaded.
// The total is zero until it is known. It may be nil.
type Progress func(done, total int)

func (m *Manager) finder() programs.Finder {
	return programs.Here(filepath.Dir(m.store.Dir), m.store.Terminal())
}

// survey looks again at what the user's terminal has.
func (m *Manager) survey(ctx context.Context) (programs.Finder, error) {
	f := m.finder()
	f.Terminal = f.Survey(ctx)
	if err := ctx.Err(); err != nil {
		return f, err
	}
	return f, m.store.RecordTerminal(f.Terminal)
}

func (m *Manager) shelf(name string) programs.Shelf {
	return programs.Shelf(filepath.Join(m.store.DataPath(name), "package"))
}

// installOf is the request to install a version of a server's package.
func installOf(server store.Server, version string, progress Progress) programs.Install {
	p := server.Package
	in := programs.Install{Package: programs.Package{Name: p.Name, Version: version, Bin: p.Bin, Registry: p.Registry}, Title: titleOf(server), Progress: progress}
	if l := servers.Listed(server.Listed); l != nil {
		in.LeastNode = l.LeastNode
	}
	if progress == nil {
		in.Progress = func(int, int) {}
	}
	return in
}

// settle makes someone else's server start the same way every time: by a full path, and from a
// package that is already here.
func (m *Manager) settle(ctx context.Context, server *store.Server, progress Progress) error {
	f, err := m.survey(ctx)
	if err != nil || server.URL != "" {
		return err
	}
	p, args, ok := packageOf(snippet.Entry{Command: server.Command, Dir: server.Dir})
	if !ok {
		if program := server.Command[0]; server.Settled && !exists(program) { // its path may be that of an old version
			server.Command[0] = programs.BaseName(program)
		}
		server.Command, err = f.Choose(ctx, titleOf(*server), server.Command)
		return err
	}
	server.Package = &store.Package{Name: p.Name, Bin: p.Bin, Registry: p.Registry, Args: args}
	if server.Package.Version, err = f.Install(ctx, m.shelf(server.Name), installOf(*server, p.Version, progress)); err != nil {
		return err
	}
	server.Command, err = m.packageCommand(ctx, *server, server.Package.Version)
	return err
}

func (m *Manager) packageCommand(ctx context.Context, server store.Server, version string) ([]string, error) {
	start, err := m.finder().Start(ctx, m.shelf(server.Name), installOf(server, version, nil))
	return append(start, server.Package.Args...), err
}

// locate returns a server's command. If its program has gone, as a Node does when it is upgraded, it
// looks for another.
func (m *Manager) locate(ctx context.Context, server store.Server) ([]string, error) {
	command := server.Command
	_, err := exec.LookPath(command[0])
	missing := programs.Missing(titleOf(server), command[0])
	switch {
	case server.Package != nil && (err != nil || !exists(command[len(command)-len(server.Package.Args)-1])):
		return m.packageCommand(ctx, server, server.Package.Version)
	case err == nil && filepath.IsAbs(command[0]):
		return command, nil
	case missing != nil:
		command = slices.Concat([]string{programs.BaseName(command[0])}, command[1:])
	}
	command, chooseErr := m.finder().Choose(ctx, titleOf(server), command)
	if chooseErr != nil {
		return nil, chooseErr
	}
	if _, err = exec.LookPath(command[0]); err == nil {
		return command, nil
	} else if missing != nil {
		return nil, missing
	}
	return nil, launcher.CannotRun(titleOf(server), err)
}

func (m *Manager) installed(name string) (store.Server, error) {
	server, err := m.store.Server(name)
	if err == nil && server.Package == nil {
		err = health.Invalid(text.T("MCP Tray did not install %s, so it has no versions to choose from.", titleOf(server)),
			text.T("A built-in server is updated with MCP Tray. For any other, see its own instructions."))
	}
	return server, err
}

// NewerVersion returns the latest version of a server's package, or "" if it has that already.
func (m *Manager) NewerVersion(ctx context.Context, name string) (string, error) {
	server, err := m.installed(name)
	if err != nil {
		return "", err
	}
	f, err := m.survey(ctx)
	if err != nil {
		return "", err
	}
	latest, err := f.Latest(ctx, titleOf(server), string(m.shelf(name)), installOf(server, "", nil).Package)
	if err != nil || semver.Compare("v"+latest, "v"+server.Package.Version) <= 0 {
		return "", err
	}
	return latest, nil
}

// Update installs a version beside the one in use, and changes over if it starts.
func (m *Manager) Update(ctx context.Context, name, version string, progress Progress) error {
	server, err := m.installed(name)
	if err != nil {
		return err
	}
	defer func() {
		if now, err := m.installed(name); err == nil {
			m.shelf(name).Keep(now.Package.Version, now.Package.Previous)
		}
	}()
	if version, err = m.finder().Install(ctx, m.shelf(name), installOf(server, version, progress)); err != nil {
		return err
	}
	candidate := server
	if candidate.Command, err = m.packageCommand(ctx, server, version); err != nil {
		return err
	}
	if needsSetup(server) == nil {
		if err := m.tryOut(ctx, candidate); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			cause := health.From(err)
			return &health.Problem{
				Code: health.InstallFailed, Details: cause.Message + "\n" + cause.Details,
				Message: text.T("Version %s of %s does not start.", version, titleOf(server)),
				Next:    text.T("You still have %s. Look for another update later.", server.Package.Version),
			}
		}
	}
	return m.changeOver(ctx, name, version, candidate.Command)
}

// GoBack returns a server to the version that it had before its last change, and says which.
func (m *Manager) GoBack(ctx context.Context, name string) (version string, _ error) {
	server, err := m.installed(name)
	if err != nil {
		return "", err
	}
	if version = server.Package.Previous; version == "" {
		return "", health.Invalid(text.T("%s has had no version before %s.", titleOf(server), server.Package.Version),
			text.T("For another, remove the server and add it with that version after its name."))
	}
	command, err := m.packageCommand(ctx, server, version)
	if err != nil {
		return "", err
	}
	return version, m.changeOver(ctx, name, version, command)
}

func (m *Manager) changeOver(ctx context.Context, name, version string, command []string) error {
	return m.reconfigure(ctx, name, func(server *store.Server) error {
		p := server.Package
		if p == nil || p.Version == version {
			return nil
		}
		p.Previous, p.Version, server.Command = p.Version, version, command
		return m.shelf(name).CarryOver(p.Name, p.Previous, p.Version)
	})
}
