package source

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/packages"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
)

// packaged is a program that we have installed from npm or PyPI, and locked.
type packaged struct {
	program
	definition.Package
}

// A registry installs packages: it is packages.NPM or packages.PyPI.
type registry interface {
	Install(context.Context, packages.Shelf, packages.Request) (version string, _ error)
	Start(context.Context, packages.Shelf, packages.Request) (definition.Package, error)
	Newer(context.Context, packages.Request) (version string, _ error)
	EnsureListed(context.Context, packages.Shelf, packages.Request) error
	Runner(definition.Package) []string
}

func (p packaged) registry(finder programs.Finder) registry {
	if p.Python != nil {
		return packages.PyPI{Finder: finder}
	}
	return packages.NPM{Finder: finder}
}

// PackageOf returns the package to install for a command, and its arguments. One with a folder of its own may
// mean a package that is installed there.
func PackageOf(in definition.Invocation) (definition.Package, []string, bool) {
	p, args, ok := programs.PackageIn(in.Command)
	if !ok {
		p, args, ok = programs.PythonPackageIn(in.Command)
	}
	return p, args, ok && in.Dir == ""
}

func (h Host) shelf(name string) packages.Shelf {
	return packages.Shelf(filepath.Join(h.Store.DataPath(name), "package"))
}

func (p packaged) facts() Facts { return Facts{Package: &p.Package, Editable: true, Locked: true} }

// request is what to ask the registry for.
func (p packaged) request(server definition.Described, progress Progress) packages.Request {
	return packages.Request{
		Package: p.Package, Title: server.Title(), LeastNode: leastNode(server.Server),
		Variables: server.Invocation().Env, Progress: progress,
	}
}

func leastNode(server definition.Server) string {
	if listing := catalogue.Of(server); listing != nil {
		return listing.LeastNode
	}
	return bundleOf(server).LeastNode
}

func (p packaged) install(
	ctx context.Context, h Host, server definition.Described, progress Progress,
) (definition.Source, error) {
	version, err := p.registry(h.Finder()).Install(ctx, h.shelf(server.Name), p.request(server, progress))
	if err != nil {
		return nil, err
	}
	return p.inVersion(ctx, h, server, version)
}

// inVersion returns the package as it starts in a version that is on the server's shelf.
func (p packaged) inVersion(
	ctx context.Context, h Host, server definition.Described, version string,
) (definition.Package, error) {
	p.Version = version
	return p.registry(h.Finder()).Start(ctx, h.shelf(server.Name), p.request(server, nil))
}

// located looks for another Node if the one that it had has gone.
func (p packaged) located(ctx context.Context, h Host, server definition.Described) (definition.Package, error) {
	_, err := exec.LookPath(p.Start[0])
	if err == nil && p.Python == nil && definition.Exists(p.Start[len(p.Start)-1]) || isHold(p.Start) {
		return p.Package, nil
	}
	located, err := p.inVersion(ctx, h, server, p.Version)
	if problem := health.From(err); problem != nil && problem.Code == health.PackageMissing {
		if lacking := h.Lacks(server.Title(), Portable(server.Server).Invocation()); lacking != nil {
			return located, lacking // which its installation would need first
		}
	}
	return located, err
}

func (p packaged) missing(h Host, server definition.Described) error {
	_, err := p.located(context.Background(), h, server)
	return err
}

func (p packaged) command(ctx context.Context, h Host, l launch) (_ launcher.Command, err error) {
	if l.server.Source, err = p.located(ctx, h, l.server); err != nil {
		return launcher.Command{}, err
	}
	return h.asInTerminal(ctx, l.filled()), nil
}

// portable has npx or uvx run the version that is in use.
func (p packaged) portable(definition.Source) definition.Source {
	return definition.Command{Words: slices.Concat(p.registry(programs.Finder{}).Runner(p.Package), p.Args)}
}
