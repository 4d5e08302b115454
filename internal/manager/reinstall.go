package manager

import (
	"context"

	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// InstallAs has a server start from a new installation of a package, with the arguments that it has.
func (m *Manager) InstallAs(ctx context.Context, name string, wanted definition.Package, progress source.Progress) error {
	return m.reinstall(ctx, name, func(server *definition.Server) error {
		if locked := source.FactsOf(*server).Package; locked != nil {
			wanted.Args, wanted.Previous = locked.Args, locked.Previous
		} else {
			_, wanted.Args, _ = source.PackageOf(server.Invocation())
		}
		server.TakenOver = len(server.ImportedFrom) > 0
		return m.Host.InstallAfresh(ctx, server, wanted, progress)
	})
}

// StartAsBefore has a server start as it did in an earlier definition. Its settings and tokens stay.
func (m *Manager) StartAsBefore(ctx context.Context, before definition.Server) error {
	return m.reinstall(ctx, before.Name, func(server *definition.Server) error {
		server.Source, server.TakenOver = before.Source, before.TakenOver
		return nil
	})
}
