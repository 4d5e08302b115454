package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/store"
)

// fixes has what each fix that a row of health.Rules names does. Each gives nil for a patient that it does not suit.
var fixes = map[health.Fix]func(patient) *Remedy{
	health.FixRepair:      patient.repair,
	health.FixPutBack:     patient.putBack,
	health.FixBring:       patient.bring,
	health.FixRestartApp:  patient.restartApp,
	health.FixConnect:     patient.connect,
	health.FixDisconnect:  patient.disconnect,
	health.FixImport:      patient.importEntry,
	health.FixSwap:        patient.swap,
	health.FixStartDocker: patient.startDocker,
	health.FixEndOrphans:  patient.endOrphans,
	health.FixGoBack:      patient.goBack,
	health.FixCorrect:     patient.correction,
	health.FixInstall:     patient.install,
	health.FixExperiment:  patient.findCause,
	health.FixProved:      patient.proved,
	health.FixAmend:       patient.amend,
	health.FixRetype:      patient.retype,
	health.FixLetRun:      patient.letRun,

	health.FixTakeOver: func(p patient) *Remedy { return p.takeOver("") },
	health.FixToken:    patient.takeOverForToken,
	health.FixOwnFolder: func(p patient) *Remedy {
		return p.takeOver(apps.WithOwnFolder).saying("%s It works in a folder of its own.")
	},
	health.FixUTF8:  func(p patient) *Remedy { return p.takeOver(apps.WithUTF8).saying("%s Python is set to UTF-8.") },
	health.FixStdio: patient.tryStdio,
	health.FixIsolated: func(p patient) *Remedy {
		return p.takeOverGiving(apps.WithIsolated, strings.Contains(p.problem.Details, " is already "))
	},
	health.FixOldMCP: patient.holdToOldMCP,
	health.FixMirror: patient.useMirror,
	health.FixTakeToken: func(p patient) *Remedy {
		if _, isToken := p.placeholder(); !isToken {
			return nil
		}
		return p.takeOver("")
	},
}

func (p patient) program() string { return programs.BaseName(cmp.Or(p.command()...)) }

func (p patient) onEntry(verb store.Verb) []apps.Action {
	return []apps.Action{{Verb: verb, Client: p.app.ID, Entry: p.entry.Name}}
}

func (p patient) repair() *Remedy {
	isOfFile := p.problem.Code != health.FolderSplit || !p.isOurs() && flawIn(p.subject) != nil
	if p.isOurs() || !isOfFile {
		return nil
	}
	repair, err := p.Apps.Repair(p.app)
	if err != nil {
		return nil
	}
	change := strings.Join(slices.Concat(repair.Faults, repair.Diff), "\n")
	return &Remedy{
		Label: text.T("Repair"), Change: change, actions: []apps.Action{repair.Action},
		advice: text.T("Repair it. You see the change first."),
	}
}

func (p patient) putBack() *Remedy {
	change := text.T("Adds to %s's settings again: %s.", p.app.Name, text.List(p.app.Vanished))
	return &Remedy{Label: p.app.PutBackLabel(), Change: change, actions: p.app.PutBack()}
}

func (p patient) bring() *Remedy {
	if len(p.app.Unloaded) == 0 {
		return nil
	}
	r := &Remedy{Label: text.T("Copy them over"), Change: text.T("Adds %s to the file that it reads.", text.List(p.app.Unloaded))}
	for _, name := range p.app.Unloaded {
		r.actions = append(r.actions, apps.Action{Verb: store.Bring, Client: p.app.ID, Entry: name})
	}
	return r
}

func (p patient) restartApp() *Remedy {
	return &Remedy{
		Label: text.T("Restart %s", p.app.Name), Change: text.T("Quits %s and opens it again.", p.app.Name), Asks: true,
		install: func(ctx context.Context, progress source.Progress) error {
			return p.Apps.RestartApp(ctx, p.app.ID, progress)
		},
	}
}

func (p patient) connect() *Remedy {
	return &Remedy{
		Label: text.T("Connect again"), Change: text.T("Tells %s where MCP Tray is now.", p.app.Name),
		actions: []apps.Action{{Verb: store.Connect, Client: p.app.ID, Server: p.entry.Server}},
	}
}

func (p patient) disconnect() *Remedy {
	if p.entry.Server == "" {
		return nil
	}
	return &Remedy{
		Label: text.T("Take it out"), Change: text.T("Takes %s out of %s.", p.entry.Name, p.app.Name),
		actions: []apps.Action{{Verb: store.Disconnect, Client: p.app.ID, Server: p.entry.Server}},
	}
}

func (p patient) importEntry() *Remedy {
	if p.isOurs() || !p.entry.Importable() {
		return nil
	}
	change := text.T("Moves the token of %s to your keychain. It starts just as it did.", p.title)
	return &Remedy{Label: text.T("Import"), Change: change, actions: p.onEntry(store.Import)}
}

func (p patient) swap() *Remedy {
	if p.entry.Swap == "" {
		return nil
	}
	change := text.T("Replaces %s with MCP Tray's own %s, which gets its token or its folders.", p.title, p.entry.Swap)
	return &Remedy{
		Label: text.T("Use built-in %s", p.entry.Swap), Change: change, actions: p.onEntry(store.Swap),
		advice: text.T("MCP Tray's built-in %s can take its place.", p.entry.Swap),
	}
}

func (p patient) startDocker() *Remedy {
	return &Remedy{Label: text.T("Start Docker"), Change: text.T("Starts Docker Desktop."), run: func(ctx context.Context) error {
		if p.Host.Finder().Run(ctx, "docker", "desktop", "start") != nil {
			return health.Invalid(text.T("Docker did not start."), text.T("Open Docker Desktop yourself, then check again."))
		}
		return nil
	}}
}

func (p patient) endOrphans() *Remedy {
	return &Remedy{
		Label: text.T("End them"), Asks: true,
		Change: text.T("Ends the copies of %s that no app is using. That cannot be undone.", p.title),
		run:    func(ctx context.Context) error { return endOrphansOf(ctx, p.started) },
	}
}

func (p patient) goBack() *Remedy {
	if !p.isOurs() || p.server.Package == nil || p.server.Package.Previous == "" {
		return nil
	}
	change := text.T("Returns %s to version %s. Its page lets you change again.", p.title, p.server.Package.Previous)
	return &Remedy{Label: text.T("Go back"), Change: change, run: p.swapVersions, undo: &Remedy{run: p.swapVersions}}
}

func (p patient) swapVersions(ctx context.Context) error {
	_, err := p.Host.GoBack(ctx, p.server.Name)
	return err
}

// letRun has a server start as a pasted one does, unless it does already.
func (p patient) letRun() *Remedy {
	if !p.isOurs() || !p.server.AsImported {
		return p.takeOver("")
	}
	return &Remedy{
		Label: text.T("Let MCP Tray start it"),
		Change: text.T("%s will start as a pasted server does, with any package installed once. Undoing its import takes that back.",
			p.title),
		run:  func(ctx context.Context) error { return p.StartAsPasted(ctx, p.server.Name) },
		undo: p.startAsNow(),
	}
}

// takeOver suits only someone else's entry. with is as for an Action.
func (p patient) takeOver(with string) *Remedy {
	if p.isOurs() {
		return nil
	}
	r := &Remedy{Label: text.T("Let MCP Tray run it"), actions: p.onEntry(store.TakeOver)}
	r.actions[0].With = with
	r.Change = text.T("%s in %s will start through MCP Tray, with any token in your keychain, and any package installed once.",
		p.title, p.app.Name)
	return r
}

// saying adds a sentence to a remedy's Change, if there is a remedy. Its first %s is the Change so far.
func (r *Remedy) saying(more text.Phrase) *Remedy {
	if r != nil {
		r.Change = more.With(r.Change)
	}
	return r
}

func (p patient) takeOverGiving(argument string, suits bool) *Remedy {
	r := p.takeOver(argument)
	if r == nil || !suits {
		return nil
	}
	r.Change = text.T("%s It is also given %s.", r.Change, argument)
	r.advice = text.T("Let MCP Tray run it with %s.", argument)
	return r
}

func (p patient) tryStdio() *Remedy {
	proved := p.problem.Setting
	r := p.takeOverGiving(apps.WithStdio, proved == "" || proved == stdioOptions[0])
	if r != nil && proved == "" {
		r.advice = text.T("MCP Tray can try it with --stdio. If it has no such option, start it yourself, and give the AI app its address.")
	}
	return r
}

func (p patient) takeOverForToken() *Remedy {
	r := p.takeOver(p.problem.Setting)
	if r == nil {
		return nil
	}
	r.advice = text.T("Let MCP Tray run it, and then put a token that works on its page.")
	if p.problem.Setting != "" {
		r.advice = text.T("Let MCP Tray run it, and then give it %s on its page.", p.problem.Setting)
		r.Change = text.T("%s You then add %s.", r.Change, p.problem.Setting)
	}
	return r
}

func (p patient) useMirror() *Remedy {
	r := p.takeOver(apps.WithMirror)
	isRefused := strings.Contains(p.problem.Details, "code E40")
	if r == nil || p.program() != "npx" || isRefused {
		return nil
	}
	r.advice = text.T("Check the connection. In mainland China, let MCP Tray run it from a mirror.")
	r.Asks, r.Change = true, text.T("%s The package comes from %s, a mirror that npm does not run.", r.Change, apps.WithMirror)
	return r
}
