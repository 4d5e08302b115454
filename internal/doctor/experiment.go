package doctor

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// experimentLimit is how long a scratch copy may take to list its tools.
const experimentLimit = 20 * time.Second

// An experiment is a store.Experiment that is yet to be made.
type experiment struct {
	store.Experiment
	// prepare gives the words that come before the server's arguments. It may add to the record.
	prepare func(context.Context, *scratchFolder, *store.Experiment) ([]string, error)
}

// starting is an experiment with words that are known.
func starting(record store.Experiment, words ...string) experiment {
	return experiment{record, func(context.Context, *scratchFolder, *store.Experiment) ([]string, error) { return words, nil }}
}

// A lab is where the experiments on one patient are made.
type lab struct {
	patient
	*bench
	pkg  *definition.Package // what it runs, if that is a package, with no arguments
	args []string            // the package's, or else the program's. They may hold tokens.
	kind runtimes.Kind       // Node or Python, or else empty

	mayDownload bool // the user has agreed to that
}

// newLab has no bench yet.
func (p patient) newLab() lab {
	l := lab{patient: p, args: p.started.Args}
	words := unwrapped(append([]string{p.started.Path}, p.started.Args...))
	wanted, args, isPackage := source.PackageOf(definition.Invocation{Command: words, Dir: p.invocation.Dir})
	if p.isOurs() && p.server.Package != nil {
		wanted, isPackage = *p.server.Package, true
		args = words[max(0, len(words)-len(wanted.Args)):]
	}
	switch name := programs.BaseName(p.started.Path); {
	case isPackage:
		wanted.Start, wanted.Args = nil, nil
		l.pkg, l.args, l.kind = &wanted, args, runtimes.Node
		if wanted.Python != nil {
			l.kind = runtimes.Python
		}
	case name == "node":
		l.kind = runtimes.Node
	case strings.HasPrefix(name, "python"):
		l.kind = runtimes.Python
	}
	return l
}

// open makes the bench, which done deletes.
func (l *lab) open() (done func(), _ error) {
	dir, err := os.MkdirTemp("", "mcptray-experiment-")
	l.bench = &bench{dir: dir}
	return func() { _ = os.RemoveAll(dir) }, err
}

// run makes some experiments side by side, and returns the records of those that could be prepared.
func (l lab) run(ctx context.Context, experiments ...experiment) (records []store.Experiment) {
	made := make([]bool, len(experiments))
	var all sync.WaitGroup
	for i := range experiments {
		all.Go(func() { made[i] = l.make(ctx, &experiments[i]) == nil })
	}
	all.Wait()
	for i, e := range experiments {
		if made[i] {
			records = append(records, e.Experiment)
		}
	}
	return records
}

func (l lab) make(ctx context.Context, e *experiment) error {
	s, err := newScratch(l.dir)
	if err != nil {
		return err
	}
	words, err := e.prepare(ctx, s, &e.Experiment)
	if err != nil {
		return err
	}
	e.Worked, e.Met = l.try(ctx, l.probe, l.commandIn(s, words))
	return ctx.Err()
}

// commandIn is the patient's own command, with other words in front and a scratch folder for all that is the user's.
func (l lab) commandIn(s *scratchFolder, words []string) launcher.Command {
	command := l.started
	command.Path, command.Args, command.Dir = words[0], slices.Concat(words[1:], s.arguments(l.args)), s.home()
	for i, word := range command.Args {
		if isScript(word) && !filepath.IsAbs(word) {
			command.Args[i] = filepath.Join(l.started.Dir, word)
		}
	}
	path := filepath.Dir(words[0]) + string(filepath.ListSeparator) + valueIn(command, "PATH")
	command.Env = slices.Concat(command.Env, s.variables(command.Env, l.invocation.Env), []string{"PATH=" + path})
	if l.mayDownload { // a server may itself run npx or uvx
		command.Env = append(command.Env, l.registrySettings()...)
	} else {
		command.Env = append(command.Env, "npm_config_offline=true", "UV_OFFLINE=1")
	}
	return command
}

// used is the Node or Python with which the patient failed. For a package from PyPI it may not be known.
func (l lab) used(ctx context.Context) programs.Runtime {
	if strings.HasPrefix(programs.BaseName(l.started.Path), string(l.kind)) {
		return programs.RuntimeAt(ctx, l.kind, l.started.Path)
	}
	for _, folder := range filepath.SplitList(valueIn(l.started, "PATH")) {
		if node, err := exec.LookPath(filepath.Join(folder, "node")); err == nil && l.kind == runtimes.Node {
			return programs.RuntimeAt(ctx, l.kind, node)
		}
	}
	return programs.Runtime{}
}

// others are the computer's Nodes or Pythons of any series but one.
func (l lab) others(ctx context.Context, line string) []programs.Runtime {
	return slices.DeleteFunc(l.Host.Finder().Lines(ctx, l.kind), func(r programs.Runtime) bool { return r.Line == line })
}

func (l lab) nameOf(line string) string { return l.kind.Name() + " " + line }

func (l lab) isLocked() bool { return l.isOurs() && l.server.Package != nil }

// isLinked reports whether npx starts the package, by a link. On Windows it has a batch file.
func (l lab) isLinked() bool {
	return l.kind == runtimes.Node && !l.isLocked() && runtime.GOOS != "windows"
}

// folder has the copy of a package from npm that the patient starts.
func (l lab) folder() string {
	if l.isLocked() {
		return l.Host.PackageFolder(l.server.Name, l.pkg.Version)
	}
	return l.Host.NPXFolder(*l.pkg, valueIn(l.started, "npm_config_cache"))
}

// proofIn returns the first experiment that worked, or nil.
func proofIn(records []store.Experiment) *store.Experiment {
	if at := slices.IndexFunc(records, func(e store.Experiment) bool { return e.Worked }); at >= 0 {
		return &records[at]
	}
	return nil
}

// mayBeTested reports whether a cause is one that experiments can settle.
func mayBeTested(code health.Code) bool {
	return slices.Contains(health.FixesFor(code), health.FixExperiment)
}

// experiment looks for the cause of a failed start, in what earlier downloads have shown and with what is at hand.
func (p *patient) experiment(ctx context.Context) {
	if !p.failed() || !mayBeTested(p.problem.Code) || p.isBuiltIn() {
		return
	}
	kept := p.Host.Store.Experiments(p.key)
	if kept.With == p.traits && kept.Failure == p.problem.Code && time.Since(kept.At) < recentLog {
		p.tried, p.downloaded = kept.Tried, true
	}
	hasWaited := p.problem.Code == health.StartTimeout || p.problem.Code == health.StartBusy // long enough
	if proofIn(p.tried) == nil && !hasWaited {
		p.tried = append(p.newLab().atHand(ctx), p.tried...)
	}
	p.proof = proofIn(p.tried)
	p.problem = *cmp.Or(p.conclusion(), &p.problem)
}
