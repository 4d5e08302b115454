package doctor

import (
	"context"
	"errors"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// install is the remedy for a runtime or a package that MCP Tray can fetch. Someone else's entry is then taken over,
// since its app would not find our runtime.
func (p patient) install() *Remedy {
	if p.problem.Fix != health.FixInstall {
		return nil
	}
	r := &Remedy{Label: runtimes.InstallLabel(&p.problem), Change: p.problem.Next, Downloads: p.problem.Runtime != ""}
	if p.isOurs() {
		r.install = func(ctx context.Context, progress source.Progress) error {
			return p.Provide(ctx, progress, p.server.Name)
		}
		return r
	}
	r.actions = p.onEntry(store.TakeOver)
	r.Change += "\n" + p.takeOver("").Change
	r.install = func(ctx context.Context, progress source.Progress) error {
		entry := definition.Server{Source: definition.SourceOf(p.starts)}
		need, _ := runtimes.NeedIn(&p.problem)
		offer := p.Host.Finder().Depot().Offer(append(p.Host.Downloads(ctx, entry).Needs, need)...)
		return p.Host.Fetch(ctx, offer, progress)
	}
	return r
}

// holdToOldMCP is for a Python server that dies on the second version of the SDK.
func (p patient) holdToOldMCP() *Remedy {
	if !p.isOurs() {
		return p.takeOverGiving(apps.WithOldMCP, p.program() == "uvx")
	}
	installed := p.server.Package
	if installed == nil || installed.Python == nil || installed.Python.OldMCP || !health.DiesOnNewMCP(p.problem.Details) {
		return nil
	}
	return &Remedy{
		Label:  text.T("Install it again"),
		Change: text.T("Installs %s again, with the version of its library that it was written for.", p.title),
		install: func(ctx context.Context, progress source.Progress) error {
			return p.HoldToOldMCP(ctx, p.server.Name, progress)
		},
	}
}

// byRuntime makes one finding of all that lack the same runtime. Until it is known which those are, it leaves them out.
func byRuntime(findings []Finding, allKnown bool) (merged []Finding) {
	for _, kind := range runtimes.Kinds {
		lacking := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Runtime != string(kind) })
		if len(lacking) > 0 && allKnown {
			merged = append(merged, together(kind, lacking))
		}
	}
	others := slices.DeleteFunc(findings, func(f Finding) bool { return f.Runtime != "" })
	return append(merged, others...)
}

func together(kind runtimes.Kind, lacking []Finding) Finding {
	if len(lacking) == 1 {
		return lacking[0]
	}
	var names []string
	var remedies []Remedy
	for _, f := range lacking {
		if !slices.Contains(names, f.Server) {
			names = append(names, f.Server)
		}
		remedies = append(remedies, *f.Remedy)
	}
	first := lacking[0]
	all := Finding{Problem: first.Problem}
	all.Server, all.Client, all.File, all.Details, all.Fix = "", "", "", text.List(names), health.FixInstall
	if len(names) > 1 {
		all.Message = text.T("%d servers need %s.", len(names), kind.Name())
	}
	all.Remedy = &Remedy{
		Label: first.Remedy.Label, Downloads: true,
		Change: first.Next + "\n" + text.T("These then start through MCP Tray, with any token in your keychain: %s.", all.Details),
		install: func(ctx context.Context, progress source.Progress) (failures error) {
			for _, r := range remedies {
				err := r.install(ctx, progress)
				if ctx.Err() != nil || health.Is(err, health.DownloadBlocked) { // as it would be for each
					return err
				}
				failures = errors.Join(failures, err)
			}
			return failures
		},
	}
	for _, r := range remedies {
		all.Remedy.actions = append(all.Remedy.actions, r.actions...)
	}
	return all
}
