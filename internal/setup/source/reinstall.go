package source

import (
	"context"

	"mcptray/internal/setup/packages"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/state/definition"
)

// InstallOn puts a package on any shelf, and returns it with the words that start it.
func (h Host) InstallOn(ctx context.Context, shelf packages.Shelf, r packages.Request) (_ definition.Package, err error) {
	from := packaged{Package: r.Package}.registry(h.Finder())
	if r.Version, err = from.Install(ctx, shelf, r); err != nil {
		return r.Package, err
	}
	return from.Start(ctx, shelf, r)
}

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
	made, err := h.InstallOn(ctx, h.shelf(server.Name), request)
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
