package doctor

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/lazy"
	"mcptray/internal/base/text"
)

// failedCalls returns the problem of a patient whose app's log has nothing but failed calls since the last that worked.
// Of a failure that may lie in what was asked for, it only notes a doubt.
func (p *patient) failedCalls(log string) *health.Problem {
	calls := clientconfig.FailedCalls(log)
	if len(calls) == 0 {
		return nil
	}
	last := calls[len(calls)-1]
	if ports := p.portsAsked(); len(ports) > 0 && isWebPage(last.Said) {
		return health.About(health.PortOfAnother, p.title, "localhost:"+ports[0])
	}
	p.output = last.Said
	_, stderr := clientconfig.Stop(log)
	read := p.readCall(last.Said)
	if read != nil && read.Code == health.TokenRejected {
		if told := p.readCall(health.Errors(stderr)); isUnreached(told) {
			p.output, read = stderr, told // a sign-in that never got to its service says nothing of the token
		}
	}
	repeats := len(calls) > 1 && calls[len(calls)-2].Said == last.Said
	isLasting := repeats || !p.mayBeOfRequest(last.Tool, read)
	switch {
	case read != nil && isLasting:
		return read
	case !isLasting && !last.Refused && len(calls) < manyFailures:
		p.doubt = text.T("It starts, but its last call failed. That may lie in what was asked. It said: “%s”",
			health.Quote(last.Said))
		return nil
	}
	if told := p.readCall(stderr); told != nil {
		p.output = stderr
		return told
	}
	return health.Explain(health.CallsFail, p.title)
}

func isUnreached(problem *health.Problem) bool {
	return problem != nil && (problem.Code == health.HostUnknown || slices.Contains(unreachedCauses, problem.Code))
}

// readCall returns the cause that some words of a failed call show, or nil.
func (p *patient) readCall(said string) *health.Problem {
	return health.Read(health.Evidence{Title: p.title, Output: said, InCall: true})
}

var (
	// inputCauses may lie in anything that a tool is given, such as the name of a file or a record that is not there.
	inputCauses = []health.Code{
		health.ValueWrong, health.FileMissing, health.AccessDenied, health.OutsideAllowed, health.DatabaseAbsent, health.Locked,
	}
	// siteCauses may lie in a site that it is sent to. They and bugCauses may also lie in code that it is given to run.
	siteCauses = []health.Code{
		health.AccessRefused, health.HostUnknown, health.ServiceFails, health.ServiceClosed, health.AnswerIsPage,
		health.ConnectionCut, health.FeatureOff, health.ServiceSilent,
	}
	bugCauses = []health.Code{health.CodeFault, health.CallsHitBug}

	siteInput = lazy.Regexp(`(?i)ur[li]|link|host|site|domain|address|endpoint`)
	codeInput = lazy.Regexp(`(?i)command|cmd|code|script|sql|expression|function`)
	// contentInput names nothing that a service could lack.
	contentInput = lazy.Regexp(`^(?:data|query|q|text|prompt|content|message|limit|count)$`)
)

// mayBeOfRequest reports whether a tool's failure may lie in what it was asked, by the input that it takes. read is the
// failure's cause, if that is known.
func (p *patient) mayBeOfRequest(tool string, read *health.Problem) bool {
	inputs, isKnown := p.inputsOf(tool)
	runsCode := !isKnown || slices.ContainsFunc(inputs, codeInput().MatchString)
	switch {
	case read == nil || slices.Contains(inputCauses, read.Code):
		return !isKnown || len(inputs) > 0
	case read.Code == health.ServiceLacks:
		return !isKnown || len(slices.DeleteFunc(inputs, contentInput().MatchString)) > 0
	case slices.Contains(siteCauses, read.Code):
		return runsCode || slices.ContainsFunc(inputs, siteInput().MatchString)
	case slices.Contains(bugCauses, read.Code):
		return runsCode
	}
	return false
}

// inputsOf returns the names of a tool's parameters, and whether the patient has said what those are.
func (p *patient) inputsOf(name string) (inputs []string, isKnown bool) {
	for _, raw := range p.probe.Tools {
		if tool := gjson.ParseBytes(raw); tool.Get("name").Str == name {
			properties := tool.Get("inputSchema.properties")
			for key := range properties.ForEach {
				inputs = append(inputs, key.Str)
			}
			return inputs, properties.IsObject()
		}
	}
	return nil, false
}

// noteBareSetUp blames the server for calls that fail, if its entry gives it nothing that could be wrong.
func (p *patient) noteBareSetUp() {
	isBare := len(p.invocation.Env)+len(p.ownArguments())+len(p.started.Secrets) == 0 && p.newLab().pkg != nil
	if p.problem.Code == health.CallsFail && isBare && p.worked == "" {
		p.problem.Next = text.T("Its set-up gives it no settings. If it needs none, the fault is most likely its own: " +
			"restart the AI app, try another version, or send its maker a report.")
	}
}

// lastCallWith returns the words of the last call in a log, if they show a problem, and else "".
func lastCallWith(log string, problem *health.Problem) string {
	said := lastFailedCall(log).Said
	if read := health.Recognise(health.Evidence{Output: said, Logged: true}); read == nil || read.Code != problem.Code {
		return ""
	}
	return said
}

// lastFailedCall is the zero one if a log has none.
func lastFailedCall(log string) clientconfig.FailedCall {
	calls := clientconfig.FailedCalls(log)
	if len(calls) == 0 {
		return clientconfig.FailedCall{}
	}
	return calls[len(calls)-1]
}

func isWebPage(said string) bool { return strings.Contains(strings.ToLower(said), "<html") }
