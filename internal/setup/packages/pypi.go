package packages

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/health"
	"mcptray/internal/base/procgroup"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/state/definition"
)

// PyPI installs with uv. An installation is a virtual environment, beside the lists that it was made from.
type PyPI struct{ programs.Finder }

// What an installation holds.
const (
	wantedFile = "wanted.txt"
	lockedFile = "locked.txt" // every package's version and hashes
	venvFolder = "venv"
)

// OldMCP holds a server to the first version of the SDK, which most that name no version were written for.
const OldMCP = "mcp<2"

// Install puts a package on the shelf at one exact version, which it returns. One that dies on the second version
// of the SDK is locked again with the first.
func (p PyPI) Install(ctx context.Context, shelf Shelf, r Request) (string, error) {
	if p.isWhole(ctx, shelf, r) { // as after going back
		return r.Version, nil
	}
	u, done, err := p.uv(ctx, string(shelf), r)
	if err != nil {
		return "", err
	}
	defer done()
	locked, err := u.lock(ctx)
	if err != nil {
		return "", err
	}
	r.Version = locked.versionOf(r.Name)
	if p.isWhole(ctx, shelf, r) {
		return r.Version, nil
	}
	if err := u.sync(ctx, locked); err != nil {
		return "", err
	}
	start, err := p.startIn(u.dir, r)
	if err != nil {
		return "", r.noProgram()
	}
	shipped, err := listShipped(u.dir)
	if err != nil {
		return "", err
	}
	hasNewMCP := locked.versionOf("mcp") != "" && !regexp.MustCompile(`^[01]\.`).MatchString(locked.versionOf("mcp"))
	if hasNewMCP && !r.Python.OldMCP && p.diesOnNewMCP(ctx, start, r) {
		r.Python = new(*r.Python)
		r.Python.OldMCP = true
		return p.Install(ctx, shelf, r)
	}
	return r.Version, cmp.Or(ctx.Err(), shelf.put(r.Name, r.Version, u.dir, shipped))
}

// isWhole reports whether the shelf has just what is asked for, ready to start.
func (p PyPI) isWhole(ctx context.Context, shelf Shelf, r Request) bool {
	if r.Version == "" || isRange(r.Version) || r.Afresh {
		return false
	}
	started, err := p.Start(ctx, shelf, r)
	return err == nil && (started.Python.OldMCP || !r.Python.OldMCP)
}

func isRange(version string) bool { return strings.IndexAny(version, "<>=~!") == 0 }

// diesOnNewMCP starts a server with nothing to read, at which a sound one ends at once.
func (p PyPI) diesOnNewMCP(ctx context.Context, start []string, r Request) bool {
	r.Progress.Tell(text.T("Trying it out…"), 1, 1)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	dir, done, err := scratch(os.TempDir())
	if err != nil {
		return false
	}
	defer done()
	cmd := procgroup.Command(ctx, start[0], slices.Concat(start[1:], r.Args)...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), p.Environment(ctx, start[0]), definition.Invocation{Env: r.Variables}.Environ())
	cmd.Env = append(cmd.Env, r.Environ...)
	said, _ := cmd.CombinedOutput() // how it ended says less than its words
	return health.DiesOnNewMCP(string(said))
}

// Start returns an installed package with the words that start it. They need neither uv nor the network.
func (p PyPI) Start(ctx context.Context, shelf Shelf, r Request) (_ definition.Package, err error) {
	dir := shelf.folder(r.Version)
	wanted, _ := os.ReadFile(filepath.Join(dir, wantedFile))
	r.Python = new(*r.Python)
	r.Python.OldMCP = slices.Contains(strings.Split(string(wanted), "\n"), OldMCP)
	r.Start, err = p.startIn(dir, r)
	if err != nil { // it may be its Python that has gone
		_, lacking := p.Python(ctx, r.Title, programs.LeastPython(r.Package))
		err = cmp.Or(lacking, err)
	}
	return r.Package, err
}

func (p PyPI) startIn(dir string, r Request) ([]string, error) {
	folder, ending := filepath.Join(dir, venvFolder, "bin"), ""
	if p.OS == "windows" {
		folder, ending = filepath.Join(dir, venvFolder, "Scripts"), ".exe"
	}
	python := filepath.Join(folder, "python"+ending)
	program := filepath.Join(folder, strings.TrimSuffix(cmp.Or(r.Bin, r.Name), ".exe")+ending)
	switch start := head(program); {
	case !computer.Exists(program) || !computer.Exists(python) || !computer.Exists(PythonFolder(python)):
		return nil, r.filesMissing()
	case strings.HasPrefix(start, "#!") && strings.Contains(start, "python"):
		return []string{python, program}, nil // its first lines would have a shell find that Python
	}
	return []string{program}, nil
}

// PythonFolder returns the folder of the Python under the virtual environment that a program is in, or "".
func PythonFolder(program string) string {
	settings, _ := os.ReadFile(filepath.Join(program, "..", "..", "pyvenv.cfg"))
	for line := range strings.Lines(string(settings)) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "home" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Newer returns the latest version of an installed package, or "" if it has that.
func (p PyPI) Newer(ctx context.Context, r Request) (string, error) {
	current := r.Version
	r.Version, r.Python = ">="+current, &definition.Python{Version: r.Python.Version}
	u, done, err := p.uv(ctx, os.TempDir(), r)
	if err != nil {
		return "", err
	}
	defer done()
	locked, err := u.lock(ctx, "--no-deps")
	if latest := locked.versionOf(r.Name); latest != current {
		return latest, err
	}
	return "", err
}

// EnsureListed has nothing to do, since every installation from PyPI has its list.
func (PyPI) EnsureListed(context.Context, Shelf, Request) error { return nil }

// Runner is the command that has uvx run the version that is in use, without its arguments.
func (PyPI) Runner(p definition.Package) []string {
	words := []string{"uvx"}
	if p.Registry != "" {
		words = append(words, "--default-index", p.Registry)
	}
	if p.Python.Version != "" {
		words = append(words, "--python", p.Python.Version)
	}
	all := requirements(p)
	for _, with := range all[1:] {
		words = append(words, "--with", with)
	}
	return append(words, "--from", all[0], cmp.Or(p.Bin, p.Name))
}

// requirements are what uv is asked for: the package first.
func requirements(p definition.Package) []string {
	version := p.Version
	if version != "" && !isRange(version) {
		version = "==" + version
	}
	all := append([]string{p.Name + p.Python.Extras + version}, p.Python.With...)
	if p.Python.OldMCP && !slices.Contains(all, OldMCP) {
		all = append(all, OldMCP)
	}
	return all
}

// leastPythonIn returns the version that uv says a package needs, or "".
func leastPythonIn(said string) string {
	unwrapped := strings.Join(strings.Fields(said), " ")
	const needs = `(?:does not satisfy|requires?) Python ?>=?3\.(\d+)|with the following Python \w+ tags?: .cp3(\d+)`
	found := regexp.MustCompile(needs).FindStringSubmatch(unwrapped)
	if found == nil {
		return ""
	}
	return runtimes.VersionIn("3." + found[1] + found[2])
}
