package doctor

import (
	"slices"
	"strings"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/relay/trial"
	"mcptray/internal/state/store"
)

// A patient is a subject with a problem, which a fix may or may not suit.
type patient struct {
	*checkup
	subject
	problem health.Problem

	started   launcher.Command       // how the check-up started it, if it did
	greetedAs clientconfig.Handshake // at first, since a probe may go on with a plainer one
	probe     *trial.Probe           // what came of that
	output    string                 // what it said before it stopped, for us or for its app

	doubt     string    // why it is not known to work, though it lists its tools
	amendment amendment // what would put its entry right, if that is known

	failedTool string // the one whose call is the last in its app's log, if that failed
	requested  string // the one whose trial request has shown its problem
	worked     string // the one whose trial request has worked

	tried      []store.Experiment
	downloaded bool              // those that download something are among them
	proof      *store.Experiment // the first that worked
}

// failed reports whether the check-up started it, and got no tool list.
func (p patient) failed() bool { return p.started.Path != "" && !p.probe.Listed }

// masked takes its tokens out of a text.
func (p patient) masked(words string) string {
	return redact.MaskShapes(redact.NewMasker(slices.Concat(p.started.Secrets, p.secrets())...).Apply(words))
}

// remedy is the first of the fixes in the problem's row that suits the patient, or nil.
func (p patient) remedy() *Remedy {
	for i, fix := range health.FixesFor(p.problem.Code) {
		r := fixes[fix](p)
		if r == nil {
			continue
		}
		// The row's own words are for its first fix, and must not stand beside another's button.
		if i > 0 && r.advice == "" && r.Question == nil && !strings.Contains(p.problem.Next, "MCP Tray") {
			r.advice = text.T("This may mend it: %s.", r.Label)
		}
		return p.aimed(r)
	}
	return nil
}

// aimed notes in a remedy what it is for, so that it can be reviewed.
func (p patient) aimed(r *Remedy) *Remedy {
	r.applied = new(time.Time)
	if p.title != "" && p.problem.Code != health.TooManyTools { // which the user goes on to mend
		r.aim = aim{p.place(), p.title, p.problem.Code}
	}
	if q := r.Question; q != nil {
		answered := q.Answered
		q.Answered = func(answer string) *Remedy { return p.aimed(answered(answer)) }
	}
	return r
}

// finding is a server's problem with its remedy, or else with the place to go and see to it.
func (p patient) finding() *Finding {
	f := &Finding{
		Problem: p.problem, Managed: p.isOurs(), Remedy: p.remedy(), Affects: []Place{p.place()}, Tried: p.triedWords(),
		Tool: p.requested, title: p.title, starts: p.entry.Starts,
	}
	f.Server, f.Client = p.place().Server, p.place().Client
	f.quote(p.output)
	f.Next = strings.TrimSpace(f.Next + " " + p.whomToAllow())
	if f.Code == health.RateLimit && p.readsFigma() {
		f.Next = text.T("Try again later. Figma allows about 6 reads a month in a free team.")
	}
	if changes, _ := p.changes(p.subject); len(changes) > 0 && f.Code != health.TokenExposed {
		f.Changed = text.T("Changed since it last worked: %s.", text.List(changes))
	}
	if p.isOurs() {
		f.starts = redact.MaskShapes(strings.Join(p.command(), " "))
	}
	isInstall := f.Fix == health.FixInstall
	rowHas := func(fix health.Fix) bool { return slices.Contains(health.FixesFor(f.Code), fix) }
	switch {
	case p.isOurs() && rowHas(health.FixToken):
		f.Fix = health.FixToken
	case f.Link != "", isInstall && f.Remedy != nil:
	case !p.isOurs():
		f.Fix, f.File = health.FixShowFile, p.app.File
	case rowHas(health.FixLetRun) && f.Remedy == nil && strings.Contains(f.Next, "MCP Tray"): // it runs it already
		f.Next = text.T("The details may say more. Its maker, or IT, can help with them.")
	}
	if f.Remedy != nil {
		f.leadTo(f.Remedy)
	}
	return f
}

func (p patient) readsFigma() bool {
	return strings.Contains(strings.ToLower(p.title+p.startKey()), "figma")
}

// leadTo has a finding's words and its Fix agree with its remedy.
func (f *Finding) leadTo(r *Remedy) {
	switch {
	case r.advice == "":
	case f.Blame != "", f.Code == health.RateLimit, r.OnlyLooks: // what it says still holds
		f.Next += " " + r.advice
	default:
		f.Next = r.advice
	}
	switch {
	case r.OnlyLooks:
		f.Fix = health.FixExperiment
	case r.install != nil && f.Fix == health.FixInstall:
		f.Fix = health.FixInstall
	case r.Question != nil:
		f.Fix = health.FixCorrect
	case len(r.actions) > 0:
		f.Fix = health.Fix(r.actions[0].Verb)
	}
}
