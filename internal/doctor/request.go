package doctor

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/relay/toolpolicy"
	"mcptray/internal/relay/trial"
)

// Many servers list their tools whatever their token or their service is like. A trial request shows those faults too,
// but may count against a quota, and so is made only when the user asks.

// mayBeAsked reports whether a trial request could say more than a patient's problem, which may be nil. A built-in
// server is checked without one.
func (p *patient) mayBeAsked(problem *health.Problem) bool {
	isOpen := problem == nil || problem.Code == health.TokenExposed || problem.Code == health.CallsFail || p.failedTool != ""
	return isOpen && p.probe.Listed && !p.isBuiltIn()
}

// harmlessRequest is the zero one if the patient has no tool for it. One that has failed for its app comes first.
func (p *patient) harmlessRequest() trial.Request {
	isOn := func(name string, _ bool) bool { return p.raw().Offers(name) }
	if p.isOurs() {
		switches := toolpolicy.SwitchesOf(p.stored, p.Host.Store.ToolReview(p.server.Name))
		isOn = func(name string, readOnly bool) bool { return switches.Bar(name, readOnly) == toolpolicy.Allowed }
	}
	hasFailed := func(name string, readOnly bool) bool { return name == p.failedTool && isOn(name, readOnly) }
	return cmp.Or(trial.Harmless(p.probe.Tools, hasFailed), trial.Harmless(p.probe.Tools, isOn))
}

// afterRequest makes a trial request, and returns the problem that the patient then has. known is the one that it had.
// Either may be nil.
func (p *patient) afterRequest(ctx context.Context, request trial.Request, known *health.Problem) *health.Problem {
	if request.Tool == "" {
		p.doubt = cmp.Or(p.doubt, text.T("It starts, but each of its tools needs input or may change something."))
		return known
	}
	switch got := p.ask(ctx, p.started, request); {
	case got.isUnclear:
		p.doubt = cmp.Or(p.doubt, text.T("It starts, but a request to its tool %s showed nothing.", request.Tool))
	case got.problem != nil:
		p.requested, p.output = request.Tool, got.said
		return cmp.Or(p.askOtherwise(ctx, request, got.problem), p.againstEntry(got.problem))
	case request.Tool == p.failedTool && p.isWithoutInput(request.Tool):
		p.requested = request.Tool
		return health.Explain(health.CopyStuck, p.title)
	default:
		p.worked = request.Tool
	}
	return known
}

func (p *patient) isWithoutInput(tool string) bool {
	inputs, _ := p.inputsOf(tool)
	return len(inputs) == 0
}

// askOtherwise repeats a failed request in the server's own folder, and returns the cause that this proves, or nil.
func (p *patient) askOtherwise(ctx context.Context, request trial.Request, read *health.Problem) *health.Problem {
	if read.Code != health.CallsFail && !slices.Contains(surroundingCauses, read.Code) {
		return nil
	}
	return p.provedInOwnFolder(func(command launcher.Command) bool {
		got := p.ask(ctx, command, request)
		return !got.isUnclear && got.problem == nil
	})
}

// noteWorked tells of a request that has worked, beside a call that has not.
func (p *patient) noteWorked() {
	if p.worked == "" || p.failedTool == "" {
		return
	}
	note := text.T("A trial request to its tool %s worked, so most likely the fault is in the tool that failed, or in "+
		"what it was asked. Try again, or try the server's latest version.", p.worked)
	if p.worked == p.failedTool {
		note = text.T("A trial request to the same tool worked, so the trouble has passed, or lay in what it was asked.")
	}
	switch {
	case slices.Contains(unreachedCauses, p.problem.Code):
		p.problem.Next = text.T("A new copy of it has just answered a trial request. If it still fails, restart the AI app.")
	case p.problem.Code == health.CallsFail:
		p.problem.Next = note
	case p.doubt != "":
		p.doubt = text.Sentences(p.doubt, note)
	}
}

// An outcome is what came of a trial request. It is the zero one if that worked.
type outcome struct {
	isUnclear bool // it was not made, or was not one that the server can take
	problem   *health.Problem
	said      string // the words that show the problem
}

func (p *patient) ask(ctx context.Context, command launcher.Command, request trial.Request) outcome {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	probe := &trial.Probe{As: p.probe.As, Request: request}
	_ = probe.Run(ctx, command) // it has then listed nothing
	stderr, noise := probe.Output()
	switch {
	case !probe.Listed:
		return outcome{isUnclear: true}
	case probe.Problem != nil:
		return outcome{problem: probe.Problem}
	case probe.Exit != "":
		return p.failure(health.EndsInCall, stderr)
	case probe.Answer.Raw == "":
		return p.failure(health.ServiceSilent, health.Complaint(stderr))
	}
	if calls := clientconfig.FailedCalls(p.masked(probe.Answer.Raw)); len(calls) > 0 {
		return p.failedAnswer(calls[0].Said, stderr)
	}
	switch answer := probe.Answer.Result; {
	case probe.Answer.Failed() || answer.Get("isError").Bool():
		return outcome{isUnclear: true}
	case answer.Get("toolResult").Exists() && !answer.Get("content").Exists(): // as in a draft of the protocol
		return p.failure(health.ResultInvalid)
	case regexp.MustCompile(`(?i)^\W*<(?:!doctype )?html`).MatchString(answer.Get("content.0.text").Str):
		return p.failure(health.AnswerIsPage)
	case noise != "" && !p.isOurs():
		return p.failure(health.StdoutNoise)
	}
	return outcome{}
}

// failedAnswer reads a tool's error. What went wrong as the server started may be behind it, and so comes first.
func (p *patient) failedAnswer(said, stderr string) outcome {
	read := p.readCall(said)
	if read == nil && health.WantsInput(said) {
		return outcome{isUnclear: true}
	}
	if early := health.Errors(p.probe.Early); p.readCall(early) != nil && !isUnreached(read) {
		return p.failure(health.CallsFail, early)
	}
	return p.failure(health.CallsFail, said, health.Complaint(stderr))
}

// failure has the cause that the first of some words shows, or else the given one.
func (p *patient) failure(unread health.Code, words ...string) outcome {
	for _, said := range words {
		if problem := p.readCall(said); problem != nil {
			return outcome{problem: problem, said: said}
		}
	}
	said := cmp.Or(words...)
	return outcome{problem: health.Explain(unread, p.title).WithDetails(lastLines(said)), said: said}
}
