package doctor

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/store"
)

var runtimeCauses = []health.Code{health.NativeModule, health.RuntimeTooOld, health.RuntimeVersion}

// conclusion is the problem that a patient's experiments have shown, or nil.
func (p patient) conclusion() *health.Problem {
	if p.proof == nil {
		lacksPart := p.problem.Code == health.ModuleMissing || p.problem.Code == health.NodeModuleMissing
		lackedItAfresh := slices.ContainsFunc(p.tried, func(e store.Experiment) bool {
			return e.Package != nil && e.Cause != health.RuntimeWrong && e.Met == p.problem.Code
		})
		if p.downloaded && lacksPart && lackedItAfresh {
			return health.Explain(health.PackageBroken, p.title).WithDetails(p.problem.Details)
		}
		return nil
	}
	if folder := p.innerCopy(); folder != "" {
		return health.About(health.InnerCacheCorrupt, p.title, folder).WithDetails(p.problem.Details)
	}
	shown, detail := health.Explain(p.proof.Cause, p.title).WithDetails(p.problem.Details), p.proof.Detail
	isKnownAlready := slices.Contains(runtimeCauses, p.problem.Code)
	switch cause := p.proof.Cause; {
	case isKnownAlready && cause != health.OwnData && cause != health.UpdateBrokeIt:
		return nil
	case cause == health.RuntimeWrong && p.problem.Code != health.ModuleMissing:
		shown.Message = text.T("%s fails as it is started now, and works with %s.", p.title, detail)
	case cause == health.RuntimeWrong:
		return nil // its own words say more
	case cause == health.DependencyTooNew:
		shown = health.About(cause, p.title, detail).WithDetails(p.problem.Details)
	case cause == health.DependencyMissing:
		shown.Message = text.T("%s needs the package %s, which its maker left out.", p.title, detail)
	case cause == health.UpdateBrokeIt && detail != apps.WithOldMCP:
		shown.Message = text.T("This version of %s does not start, and version %s does.", p.title, detail)
	}
	return shown
}

// innerCopy returns the folder of npx's in which a patient has missed a file, if that is not its own package's and a
// scratch copy has worked just by being new. Otherwise it gives "".
func (p patient) innerCopy() string {
	l := p.newLab()
	isByNewCopy := p.proof.Cause == health.CopyDamaged || p.proof.Cause == health.CacheCorrupt
	found := regexp.MustCompile(`_npx[/\\]([0-9a-f]{16})`).FindStringSubmatch(p.output)
	if !isByNewCopy || p.problem.Code != health.NodeModuleMissing || found == nil || filepath.Base(l.folder()) == found[1] {
		return ""
	}
	own := l.Host.NPXFolder(*l.pkg, valueIn(p.started, "npm_config_cache"))
	return filepath.Join(filepath.Dir(own), found[1])
}

// describe says what an experiment changed, as an item of a list.
func describe(e store.Experiment) string {
	switch e.Cause {
	case health.OwnData:
		return text.T("an empty home folder")
	case health.LinkConfuses:
		return text.T("its real path")
	case health.RuntimeWrong, health.DependencyTooNew:
		return e.Detail
	case health.DependencyMissing:
		return text.T("the package %s added", e.Detail)
	case health.UpdateBrokeIt, health.VersionOld:
		return text.T("version %s", e.Detail)
	case health.OtherProgram:
		return text.T("its program %s", e.Detail)
	case health.ProgramWrong:
		return text.T("the package's own program")
	default:
		return text.T("a fresh installation")
	}
}

// triedWords says what a patient's experiments came to, or gives "" if there were none.
func (p patient) triedWords() string {
	if p.proof != nil {
		return text.T("A scratch copy worked with %s.", describe(*p.proof))
	}
	var changes []string
	for _, e := range p.tried {
		if !slices.Contains(changes, describe(e)) {
			changes = append(changes, describe(e))
		}
	}
	if len(changes) == 0 {
		return ""
	}
	return text.T("Tried in a scratch copy, and of no help: %s.", text.List(changes))
}

// proved is the remedy that makes the change which worked.
func (p patient) proved() *Remedy {
	if p.proof == nil || p.proof.Cause == health.OwnData {
		return nil
	}
	var r *Remedy
	switch wanted := p.proof.Package; {
	case wanted == nil:
		r = p.replacing(p.command()[0], p.proof.Program)
		r.Change = replacement(p.title, p.command()[0], p.proof.Program)
	case p.isOurs():
		r = p.installProved()
	default:
		r = p.takeOver(apps.WithRunner(source.RunnerOf(*wanted)))
		r.Change += "\n" + text.T("It gets %s.", describe(*p.proof))
	}
	r.Label = provedLabel(*p.proof)
	r.advice = text.T("MCP Tray can make that change.")
	return r
}

func provedLabel(proof store.Experiment) string {
	switch {
	case proof.Cause == health.RuntimeWrong, proof.Cause == health.DependencyTooNew, proof.Cause == health.OtherProgram:
		return text.T("Use %s", proof.Detail)
	case proof.Cause == health.DependencyMissing:
		return text.T("Add %s", proof.Detail)
	case proof.Cause == health.UpdateBrokeIt && proof.Detail != apps.WithOldMCP, proof.Cause == health.VersionOld:
		return text.T("Use version %s", proof.Detail)
	case proof.Cause == health.LinkConfuses && proof.Package == nil:
		return text.T("Correct it")
	case proof.Cause == health.LinkConfuses:
		return text.T("Let MCP Tray run it")
	}
	return text.T("Install it again")
}

// installProved changes a locked server's version as an update does, so that it keeps its files.
func (p patient) installProved() *Remedy {
	name, wanted := p.server.Name, *p.proof.Package
	r := &Remedy{
		Change: text.T("Installs %s again, with %s. Its settings, tokens and files stay.", p.title, describe(*p.proof)),
		install: func(ctx context.Context, progress source.Progress) error {
			return p.InstallAs(ctx, name, wanted, progress)
		},
		undo: p.startAsNow(),
	}
	if locked := p.server.Package; locked != nil && locked.Version != wanted.Version {
		r.install = func(ctx context.Context, progress source.Progress) error {
			return p.Host.Update(ctx, name, wanted.Version, progress)
		}
		r.undo = &Remedy{run: p.swapVersions}
	}
	return r
}

// startAsNow takes back a change in how one of our servers starts.
func (p patient) startAsNow() *Remedy {
	return &Remedy{run: func(ctx context.Context) error { return p.StartAsBefore(ctx, p.stored) }}
}
