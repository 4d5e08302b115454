package manager

import (
	"context"

	"golang.org/x/mod/semver"

	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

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
