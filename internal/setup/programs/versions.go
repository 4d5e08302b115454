package programs

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/mod/semver"

	"mcptray/internal/setup/runtimes"
)

// A Runtime is a Node or a Python on this computer.
type Runtime struct {
	Program string
	Line    string // its series of releases, such as 22 or 3.12
}

// RuntimeAt asks a Node or a Python for its version. The Line is empty if it does not say.
func RuntimeAt(ctx context.Context, kind runtimes.Kind, program string) Runtime {
	version := runtimes.VersionIn(output(ctx, program, "--version"))
	switch {
	case !semver.IsValid(version):
		return Runtime{Program: program}
	case kind == runtimes.Python:
		return Runtime{program, semver.MajorMinor(version)[1:]}
	}
	return Runtime{withoutShim(ctx, program), semver.Major(version)[1:]}
}

// Lines returns one Node or Python of each series that is on this computer and is new enough for servers.
func (f Finder) Lines(ctx context.Context, kind runtimes.Kind) (all []Runtime) {
	r, candidates := needsNode, f.candidates(needsNode)
	if kind == runtimes.Python {
		f.Terminal.Path = slices.Concat(f.ownFolders(runtimes.Python), f.Terminal.Path) // as Python does; f is a copy
		r, candidates = needsPython, f.candidates(needsPython)
		for minor := 14; minor >= 10; minor-- {
			candidates = append(candidates, f.All(fmt.Sprint("python3.", minor))...)
		}
	}
	for _, program := range distinct(candidates) {
		found := RuntimeAt(ctx, kind, program)
		isKnown := slices.ContainsFunc(all, func(known Runtime) bool { return known.Line == found.Line })
		if !isKnown && semver.Compare("v"+found.Line, r.least) >= 0 {
			all = append(all, found)
		}
	}
	return all
}

// OfLine returns the Node or Python of a series, or "" if the computer has none or line is empty.
func (f Finder) OfLine(ctx context.Context, kind runtimes.Kind, line string) string {
	if line == "" {
		return ""
	}
	for _, found := range f.Lines(ctx, kind) {
		if found.Line == line {
			return found.Program
		}
	}
	return ""
}
