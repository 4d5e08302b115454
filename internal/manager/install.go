package manager

import (
	"context"
	"errors"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// reinstall changes a server by slow work, which is done without the store's lock, and restarts its copies.
func (m *Manager) reinstall(ctx context.Context, name string, work func(*definition.Server) error) error {
	before, err := m.store.Server(name)
	if err != nil {
		return err
	}
	after := before
	if err := work(&after); err != nil {
		return err
	}
	return m.store.Reconfigure(ctx, name, func(server *definition.Server) error {
		if !slices.Equal(server.Invocation().Command, before.Invocation().Command) {
			return health.Invalid(text.T("%s was changed meanwhile.", source.Describe(before).Title()), text.T("Try again."))
		}
		server.Source, server.TakenOver = after.Source, after.TakenOver
		return nil
	})
}

// StartAsPasted has an imported server start from now on as a pasted one does.
func (m *Manager) StartAsPasted(ctx context.Context, name string) error {
	return m.reinstall(ctx, name, func(server *definition.Server) error {
		server.TakenOver = true
		return m.Host.Install(ctx, server, nil)
	})
}

// Downloads says what Provide would fetch for some servers.
func (m *Manager) Downloads(ctx context.Context, names ...string) runtimes.Offer {
	var servers []definition.Server
	for _, name := range names {
		server, _ := m.store.Server(name) // one that cannot be read needs nothing
		servers = append(servers, server)
	}
	return m.Host.Downloads(ctx, servers...)
}

// Provide fetches the runtimes that some servers lack, and installs them again. An imported one then starts as a
// pasted one does. One that fails does not stop the others.
func (m *Manager) Provide(ctx context.Context, progress source.Progress, names ...string) (failures error) {
	for _, name := range names {
		err := m.reinstall(ctx, name, func(server *definition.Server) error {
			server.TakenOver = len(server.ImportedFrom) > 0
			return m.Host.Provide(ctx, server, progress)
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// HoldToOldMCP locks a package from PyPI again, with the first version of the SDK.
func (m *Manager) HoldToOldMCP(ctx context.Context, name string, progress source.Progress) error {
	return m.reinstall(ctx, name, func(server *definition.Server) error {
		if p := source.FactsOf(*server).Package; p != nil && p.Python != nil {
			p.Python = new(*p.Python)
			p.Python.OldMCP = true
			server.Source = *p
		}
		return m.Host.Install(ctx, server, progress)
	})
}

// Start returns the part of how a server starts that EditStart changes.
func (m *Manager) Start(name string) (source.Start, error) {
	server, err := m.store.Server(name)
	if err != nil {
		return source.Start{}, err
	}
	return source.StartOf(server)
}

// EditStart gives someone else's server another command or other arguments.
func (m *Manager) EditStart(ctx context.Context, name string, start source.Start, progress source.Progress) error {
	return m.reinstall(ctx, name, func(server *definition.Server) (err error) {
		if *server, err = source.Edited(*server, start); err != nil {
			return err
		}
		if facts := source.FactsOf(*server); facts.Package != nil || facts.AsImported {
			return nil
		}
		return m.Host.Install(ctx, server, progress)
	})
}
