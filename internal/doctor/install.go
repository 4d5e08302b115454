package doctor

import (
	"context"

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
		return p.takeOverGiving(apps.WithOldMCP, p.program() == "uvx" && health.DiesOnNewMCP(p.problem.Details))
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
		undo: p.startAsNow(),
	}
}
