package doctor

import (
	"cmp"
	"context"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/toolpolicy"
	"mcptray/internal/relay/trial"
)

// Many servers list their tools whatever their token or their service is like. A trial request shows those faults too,
// but may count against a quota, and so is made only when the user asks.

// harmlessTool is the one that a trial request would call, or "". A built-in server is checked without one.
func (p *patient) harmlessTool() string {
	if !p.probe.Listed || p.isBuiltIn() {
		return ""
	}
	if !p.isOurs() {
		return trial.Harmless(p.probe.Tools, func(name string, _ bool) bool { return p.raw().Offers(name) })
	}
	switches := toolpolicy.SwitchesOf(p.stored, p.Host.Store.ToolReview(p.server.Name))
	return trial.Harmless(p.probe.Tools, func(name string, readOnly bool) bool {
		return switches.Bar(name, readOnly) == toolpolicy.Allowed
	})
}

// inRequest returns the problem that a trial request meets, or nil. If that shows nothing, it notes a doubt.
func (p *patient) inRequest(ctx context.Context) *health.Problem {
	if !p.options.Requests || !p.probe.Listed || p.isBuiltIn() {
		return nil
	}
	tool := p.harmlessTool()
	if tool == "" {
		p.doubt = cmp.Or(p.doubt, text.T("It starts, but each of its tools needs input or may change something."))
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	probe := &trial.Probe{As: p.probe.As, Call: tool}
	_ = probe.Run(ctx, p.started) // it has then listed nothing
	problem, isProof := p.readRequest(probe)
	switch {
	case !isProof:
		p.doubt = cmp.Or(p.doubt, text.T("It starts, but a request to its tool %s showed nothing.", tool))
	case problem != nil:
		p.requested = tool
		return p.againstEntry(problem)
	}
	return nil
}

// readRequest returns the problem of a probe's call, which is nil if that worked. It reports false if the call was not
// made, or was not one that the server can take.
func (p *patient) readRequest(probe *trial.Probe) (_ *health.Problem, isProof bool) {
	stderr, _ := probe.Output()
	inCall := func(said string) *health.Problem {
		p.output = said
		return health.Read(health.Evidence{Title: p.title, Output: said, InCall: true})
	}
	switch {
	case !probe.Listed:
		return nil, false
	case probe.Problem != nil:
		return probe.Problem, true
	case probe.Exit != "":
		return cmp.Or(inCall(stderr), health.Explain(health.EndsInCall, p.title)).WithDetails(lastLines(stderr)), true
	case probe.Answer.Raw == "":
		return cmp.Or(inCall(health.Complaint(stderr)), health.Explain(health.ServiceSilent, p.title)), true
	}
	calls := clientconfig.FailedCalls(p.masked(probe.Answer.Raw))
	if len(calls) == 0 {
		return nil, !probe.Answer.Failed() && !probe.Answer.Result.Get("isError").Bool()
	}
	said := calls[0].Said
	if problem := inCall(said); problem != nil {
		return problem, true
	}
	if health.WantsInput(said) {
		return nil, false
	}
	if problem := inCall(health.Complaint(stderr)); problem != nil {
		return problem, true
	}
	p.output = said
	return health.Explain(health.CallsFail, p.title), true
}
