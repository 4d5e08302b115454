package source

import (
	"context"
	"path/filepath"

	"mcptray/internal/setup/packages"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/state/definition"
)

// installOn puts a package on any shelf, and returns it with the words that start it.
func (h Host) installOn(ctx context.Context, shelf packages.Shelf, r packages.Request) (_ definition.Package, err error) {
	from := packaged{Package: r.Package}.registry(h.Finder())
	if r.Version, err = from.Install(ctx, shelf, r); err != nil {
		return r.Package, err
	}
	return from.Start(ctx, shelf, r)
}

// InstallApart installs a package in dir/VERSION, for no server. All that is run for it gets environ too.
func (h Host) InstallApart(
	ctx context.Context, dir, title string, wanted definition.Package, environ []string,
) (definition.Package, error) {
	return h.installOn(ctx, packages.Shelf(dir), packages.Request{Package: wanted, Title: title, Environ: environ})
}

// PackageFolder has one version of a server's package.
func (h Host) PackageFolder(name, version string) string {
	return filepath.Join(string(h.shelf(name)), version)
}

// NPXFolder has npx's own copy of a package. cache is npm's, if it has been told of another.
func (h Host) NPXFolder(p definition.Package, cache string) string {
	return packages.NPM{Finder: h.Finder()}.NPXFolder(p, cache)
}

// CopyIn reads the package from npm in either kind of folder.
func CopyIn(dir string, p definition.Package) (packages.Copy, error) { return packages.CopyIn(dir, p) }

// InstallAfresh gives a server a new installation of a package, even if its shelf has that version. What the server
// had written in that one is kept.
func (h Host) InstallAfresh(
	ctx context.Context, server *definition.Server, wanted definition.Package, progress Progress,
) error {
	unlock, err := h.shelf(server.Name).LockVersions(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	request := packaged{Package: wanted}.request(Describe(*server), progress)
	request.Afresh = true
	made, err := h.installOn(ctx, h.shelf(server.Name), request)
	if err == nil {
		server.Source = made
	}
	return err
}

// RunnerOf is the command that has npx or uvx run a package, without its arguments.
func RunnerOf(p definition.Package) []string {
	return packaged{Package: p}.registry(programs.Finder{}).Runner(p)
}

// FetchAnother downloads a Node or a Python of a series that is not among some, such as 22 or 3.13, if there is one.
func (h Host) FetchAnother(ctx context.Context, kind runtimes.Kind, lines []string, progress Progress) error {
	return h.fetcher(ctx, progress).Another(ctx, kind, lines)
}
