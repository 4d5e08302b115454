package doctor

import (
	"context"
	"errors"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/manager"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/source"
)

// A Remedy is one of a diagnosis's fixes, made ready for one finding. It needs only the user's consent, or one answer.
type Remedy struct {
	Label  string `json:"label"`
	Change string `json:"change"` // what it will do
	// Asks says that it reaches beyond the set-up, and so is never applied without a question.
	Asks bool `json:"asks,omitempty"`
	// Downloads says that it fetches a runtime, which needs the user's consent too.
	Downloads bool `json:"downloads,omitempty"`
	// Question, if set, is what the user must be asked first.
	Question *Question `json:"question,omitempty"`

	actions []apps.Action // the changes to AI apps' files, which can be undone
	run     func(context.Context) error
	install func(context.Context, source.Progress) error // is run, for work that may take minutes
	undo    *Remedy                                      // for run
}

// A Question asks for the right text, where only the user can know it.
type Question struct {
	Label  string `json:"label"`
	Folder bool   `json:"-"` // the answer may be one
	// Answered returns the remedy to apply.
	Answered func(answer string) *Remedy `json:"-"`
}

// Apply carries out remedies. What they change in AI apps' files can be undone as one.
func Apply(ctx context.Context, m *manager.Manager, progress source.Progress, remedies ...Remedy) (result apps.Result) {
	var actions []apps.Action
	var failures error
	for _, r := range remedies {
		if r.run != nil {
			failures = errors.Join(failures, r.run(ctx))
		}
		if r.install != nil {
			if err := r.install(ctx, progress); err != nil {
				failures = errors.Join(failures, err)
				continue // its actions need what it was to fetch
			}
		}
		actions = append(actions, r.actions...)
	}
	downloads := slices.ContainsFunc(remedies, func(r Remedy) bool { return r.Downloads })
	act := func() error {
		if len(actions) > 0 && downloads {
			progress.Tell(text.T("Installing the servers…"), 0, 0)
		}
		result = m.Apps.Do(ctx, actions...)
		return result.Err
	}
	if downloads {
		err := m.Host.Fetching(ctx, progress, act)
		result.Err = err
	} else {
		_ = act() // the result has it
	}
	result.Err = errors.Join(failures, result.Err)
	return result
}

// Undo returns what takes back a remedy that has just been applied, or nil if nothing can. all are the AI apps
// as it left them.
func (r Remedy) Undo(all []apps.App) *Remedy {
	if len(r.actions) == 0 {
		return r.undo
	}
	var undo Remedy
	for _, u := range apps.LastBatch(all) {
		undo.actions = append(undo.actions, u.Action)
	}
	return &undo
}

// A patient is a subject with a problem, which a fix may or may not suit.
type patient struct {
	*checkup
	subject
	problem health.Problem
	started launcher.Command // how the check-up started it, if it did
}

// remedy is the first of the fixes in the problem's row that suits the patient, or nil.
func (p patient) remedy() *Remedy {
	for _, fix := range health.FixesFor(p.problem.Code) {
		if r := fixes[fix](p); r != nil {
			return r
		}
	}
	return nil
}

// finding is a server's problem with its remedy, or else with the place to go and see to it.
func (p patient) finding() *Finding {
	f := &Finding{Problem: p.problem, Managed: p.isOurs(), Remedy: p.remedy()}
	if changes, _ := p.changes(p.subject); len(changes) > 0 && f.Code != health.TokenExposed {
		f.Changed = text.T("Changed since it last worked: %s.", text.List(changes))
	}
	rowHas := func(fix health.Fix) bool { return slices.Contains(health.FixesFor(f.Code), fix) }
	if p.isOurs() {
		f.Server = p.server.Name
	} else {
		f.Server, f.Client = p.entry.Name, p.app.ID
	}
	switch {
	case p.isOurs() && rowHas(health.FixToken):
		f.Fix = health.FixToken
	case f.Link != "":
	case !p.isOurs():
		f.Fix, f.File = health.FixShowFile, p.app.File
	case rowHas(health.FixLetRun) && !p.server.AsImported: // MCP Tray runs it already
		f.Next = text.T("The details may say more. Its maker, or IT, can help with them.")
	}
	switch {
	case f.Remedy == nil:
	case p.problem.Fix == health.FixInstall:
		f.Fix = health.FixInstall
	case f.Remedy.Question != nil:
		f.Fix = health.FixCorrect
	case len(f.Remedy.actions) > 0:
		f.Fix = health.Fix(f.Remedy.actions[0].Verb)
	}
	return f
}
