package doctor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/mod/semver"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/packages"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// downloadLimit is how long all the experiments that download something may take, for one server.
const downloadLimit = 5 * time.Minute

// findCause is the remedy that makes those experiments. It changes nothing: the next check-up names what worked.
func (p patient) findCause() *Remedy {
	l := p.newLab()
	if !p.failed() || p.downloaded || p.proof != nil || l.pkg == nil {
		return nil
	}
	change := []string{
		text.T("Downloads %s again, with other versions of it and its libraries, and starts each in a scratch folder with its token.",
			l.pkg.Name),
	}
	if name := l.lacking(); name != "" {
		change = append(change, text.T("It is also tried with the package %s.", name))
	}
	change = append(change,
		text.T("If none works, another %s may be downloaded too (up to 55 MB). Your set-up does not change.", l.kind.Name()))
	return &Remedy{
		Label: text.T("Find the cause"), Change: strings.Join(change, "\n"), Downloads: true, OnlyLooks: true,
		advice: text.T("MCP Tray can look for the cause in a scratch copy."), install: l.download,
	}
}

// download makes the experiments, the cheapest first, and keeps their records.
func (l lab) download(ctx context.Context, progress source.Progress) error {
	l.mayDownload = true
	limited, cancel := context.WithTimeout(ctx, downloadLimit)
	defer cancel()
	done, err := l.open()
	if err != nil {
		return err
	}
	defer done()
	progress.Tell(text.T("Installing %s in a scratch folder…", l.title), 0, 0)
	var fresh definition.Package
	var tried []store.Experiment
	err = l.Host.Fetching(limited, progress, func() (err error) {
		fresh, tried, err = l.afresh(limited)
		return err
	})
	if health.Is(err, health.BadInput) || health.Is(err, health.PackageMissing) { // this version has no program to start
		return l.keep(ctx, l.run(limited, l.otherVersions(*l.pkg, l.cachedVersion())...))
	}
	if err != nil {
		return err
	}
	progress.Tell(text.T("Trying other versions…"), 0, 0)
	lines := []string{programs.RuntimeAt(limited, l.kind, fresh.Start[0]).Line}
	if proofIn(tried) == nil {
		tried = append(tried, l.run(limited, slices.Concat(l.variants(fresh), l.onOthers(limited, fresh, &lines))...)...)
	}
	if proofIn(tried) == nil {
		tried = append(tried, l.run(limited, l.furtherBack(fresh)...)...)
	}
	if proofIn(tried) == nil && l.Host.FetchAnother(limited, l.kind, lines, progress) == nil {
		tried = append(tried, l.run(limited, l.onOthers(limited, fresh, &lines)...)...)
	}
	return l.keep(ctx, tried)
}

// keep saves what some experiments have shown, for the next check-up.
func (l lab) keep(ctx context.Context, tried []store.Experiment) error {
	record := store.Experiments{Tried: tried, Failure: l.problem.Code, With: l.traits, At: time.Now()}
	return cmp.Or(ctx.Err(), l.Host.Store.SaveExperiments(l.key, record))
}

// registrySettings have npm and uv in a scratch folder still read the user's settings, such as a company's registry.
func (l lab) registrySettings() []string {
	finder := l.Host.Finder()
	environ := []string{"npm_config_userconfig=" + cmp.Or(os.Getenv("npm_config_userconfig"), finder.Path("~/.npmrc"))}
	for _, settings := range finder.Glob("~/.config/uv/uv.toml", "{config}/uv/uv.toml") {
		environ = append(environ, "UV_CONFIG_FILE="+cmp.Or(os.Getenv("UV_CONFIG_FILE"), settings))
	}
	return environ
}

// installIn installs a package in a scratch folder.
func (l lab) installIn(ctx context.Context, s *scratchFolder, wanted definition.Package) (definition.Package, error) {
	environ := append(s.variables(l.started.Env, l.invocation.Env), l.registrySettings()...)
	wanted.Args = s.arguments(l.args)
	made, err := l.Host.InstallApart(ctx, filepath.Join(s.dir, "package"), l.title, wanted, environ)
	made.Args = nil
	return made, err
}

// afresh installs the package as it is asked for, and tries that.
func (l lab) afresh(ctx context.Context) (fresh definition.Package, _ []store.Experiment, _ error) {
	s, err := newScratch(l.dir)
	if err != nil {
		return fresh, nil, err
	}
	record, wanted := store.Experiment{Cause: health.CopyDamaged}, *l.pkg
	fresh, err = l.installIn(ctx, s, wanted)
	if health.Is(err, health.BadInput) && wanted.Bin != "" { // it has no such program
		record.Cause, wanted.Bin = health.ProgramWrong, ""
		fresh, err = l.installIn(ctx, s, wanted)
	}
	if err != nil {
		return fresh, nil, err
	}
	record.Package = &fresh
	dir := filepath.Join(s.dir, "package", fresh.Version)
	l.libraries, l.servers = packages.LibrariesIn(dir, fresh), packages.OtherServersIn(dir, fresh)
	line, used := programs.RuntimeAt(ctx, l.kind, fresh.Start[0]).Line, l.used(ctx).Line
	switch {
	case record.Cause == health.ProgramWrong:
	case l.kind == runtimes.Python && fresh.Python.OldMCP && !l.pkg.Python.OldMCP:
		record.Cause, record.Detail = health.UpdateBrokeIt, apps.WithOldMCP
	case line != "" && line != used && len(fresh.Start) > 1 && (used != "" || l.problem.Code == health.RuntimeVersion):
		record.Cause, record.Detail = health.RuntimeWrong, l.nameOf(line)
	case l.isLinked() && len(fresh.Start) > 1:
		return fresh, l.run(ctx, l.byLinkAndPath(dir, fresh)...), nil
	}
	return fresh, l.run(ctx, starting(record, fresh.Start...)), nil
}

// byLinkAndPath starts a new installation in dir as npx would, and as MCP Tray would.
func (l lab) byLinkAndPath(dir string, fresh definition.Package) []experiment {
	asNPX := store.Experiment{Cause: health.CopyDamaged, Package: &fresh}
	if kept, err := source.CopyIn(l.folder(), *l.pkg); err == nil && kept.Version == fresh.Version {
		asNPX.Cause = health.CacheCorrupt
	}
	made, _ := source.CopyIn(dir, fresh) // it has just been read
	return []experiment{
		starting(asNPX, fresh.Start[0], made.Link),
		starting(store.Experiment{Cause: health.LinkConfuses, Package: &fresh}, fresh.Start...),
	}
}

// installing is an experiment with a package that is yet to be installed.
func (l lab) installing(cause health.Code, detail string, wanted definition.Package) experiment {
	prepare := func(ctx context.Context, s *scratchFolder, record *store.Experiment) ([]string, error) {
		made, err := l.installIn(ctx, s, wanted)
		record.Package, record.Detail = &made, cmp.Or(detail, made.Version)
		return made.Start, err
	}
	return experiment{store.Experiment{Cause: cause}, prepare}
}

// variants are the package with what it lacks added, its latest version, its other programs, and the version before.
func (l lab) variants(fresh definition.Package) (all []experiment) {
	if name := l.lacking(); name != "" {
		all = append(all, l.installing(health.DependencyMissing, name, beside(fresh, name)))
	}
	for _, program := range l.servers {
		other := copyOf(fresh)
		other.Bin = program
		all = append(all, l.installing(health.OtherProgram, program, other))
	}
	return append(all, l.otherVersions(fresh, fresh.Version)...)
}

// otherVersions are a package in its latest version if its entry names another, and in the one before the failing one
// if that is known.
func (l lab) otherVersions(wanted definition.Package, failing string) (all []experiment) {
	if l.pkg.Version != "" && l.pkg.Version != "latest" && !l.isLocked() { // ours has its own update
		latest := copyOf(wanted)
		latest.Version = ""
		all = append(all, l.installing(health.VersionOld, "", latest))
	}
	if failing != "" {
		before := copyOf(wanted)
		before.Version = "<" + failing
		all = append(all, l.installing(health.UpdateBrokeIt, "", before))
	}
	return all
}

// cachedVersion is that of npx's copy of the package, or "".
func (l lab) cachedVersion() string {
	return gjson.Get(newestIn(l.folder(), "node_modules/"+l.pkg.Name+"/package.json"), "version").Str
}

// onOthers are the package on each Node or Python whose series is not among lines, to which it adds them.
func (l lab) onOthers(ctx context.Context, fresh definition.Package, lines *[]string) (all []experiment) {
	others := l.Host.Finder().Lines(ctx, l.kind)
	slices.SortFunc(others, func(a, b programs.Runtime) int { return semver.Compare("v"+b.Line, "v"+a.Line) })
	for _, other := range others {
		if slices.Contains(*lines, other.Line) || len(all) == maxOtherRuntimes {
			continue
		}
		*lines = append(*lines, other.Line)
		held := copyOf(fresh)
		if held.Python != nil {
			held.Python.Version = other.Line
		} else {
			held.Node = other.Line
		}
		all = append(all, l.installing(health.RuntimeWrong, l.nameOf(other.Line), held))
	}
	return all
}

// maxOtherRuntimes is for a computer with many versions, each of which costs an installation.
const maxOtherRuntimes = 3

func copyOf(p definition.Package) definition.Package {
	p.With = slices.Clone(p.With)
	if p.Python != nil {
		p.Python = new(*p.Python)
		p.Python.With = slices.Clone(p.Python.With)
	}
	return p
}

// beside returns a package with another to install next to it.
func beside(p definition.Package, other string) definition.Package {
	p = copyOf(p)
	if p.Python != nil {
		p.Python.With = append(p.Python.With, other)
	} else {
		p.With = append(p.With, other)
	}
	return p
}

// distributions are the packages on PyPI whose modules have other names.
var distributions = map[string]string{
	"PIL": "pillow", "bs4": "beautifulsoup4", "cv2": "opencv-python", "dateutil": "python-dateutil",
	"docx": "python-docx", "dotenv": "python-dotenv", "git": "gitpython", "jwt": "pyjwt",
	"pkg_resources": "setuptools<81", "sklearn": "scikit-learn", "win32api": "pywin32", "yaml": "pyyaml",
}

// lacking is the package that has what the patient could not load, or "" if that was a file of its own.
func (l lab) lacking() string {
	module := l.problem.Setting
	parts := strings.Split(module, "/")
	name := parts[0]
	switch {
	case l.problem.Code == health.ModuleMissing && l.kind == runtimes.Python && !strings.Contains(module, "."):
		return cmp.Or(distributions[module], module)
	case l.problem.Code != health.NodeModuleMissing || l.kind != runtimes.Node:
		return ""
	case strings.HasPrefix(name, "@") && len(parts) > 1:
		name += "/" + parts[1]
	}
	if !programs.IsPackageName(name) || name == l.pkg.Name {
		return ""
	}
	return name
}
