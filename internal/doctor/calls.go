package doctor

import (
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
)

// failedCalls returns the problem of a patient whose app's log has nothing but failed calls since the last that worked.
func (p *patient) failedCalls(log string) *health.Problem {
	calls := clientconfig.FailedCalls(log)
	if len(calls) == 0 {
		return nil
	}
	last := calls[len(calls)-1]
	if ports := p.portsAsked(); len(ports) > 0 && isWebPage(last.Said) {
		return health.About(health.PortOfAnother, p.title, "localhost:"+ports[0])
	}
	read := health.Read(health.Evidence{Title: p.title, Output: last.Said, InCall: true})
	isOfSetUp := read != nil && !slices.Contains(causesOfOneCall, read.Code)
	repeats := len(calls) > 1 && calls[len(calls)-2].Said == last.Said
	if !isOfSetUp && !last.Refused && !repeats && len(calls) < manyFailures {
		return nil
	}
	p.output = last.Said
	if read != nil && (isOfSetUp || repeats) {
		return read
	}
	_, stderr := clientconfig.Stop(log)
	if told := health.Read(health.Evidence{Title: p.title, Output: stderr, InCall: true}); told != nil {
		p.output = stderr
		return told
	}
	return health.Explain(health.CallsFail, p.title)
}

// lastCallWith returns the words of the last call in a log, if they show a problem, and else "".
func lastCallWith(log string, problem *health.Problem) string {
	calls := clientconfig.FailedCalls(log)
	if len(calls) == 0 {
		return ""
	}
	said := calls[len(calls)-1].Said
	if read := health.Recognise(health.Evidence{Output: said, Logged: true}); read == nil || read.Code != problem.Code {
		return ""
	}
	return said
}

func isWebPage(said string) bool { return strings.Contains(strings.ToLower(said), "<html") }

// causesOfOneCall may lie in what was asked for, such as a file that is not there or a site that is down.
var causesOfOneCall = []health.Code{
	health.ValueWrong, health.FileMissing, health.AccessDenied, health.AccessRefused, health.HostUnknown,
	health.ServiceFails, health.ServiceClosed, health.CodeFault, health.Locked, health.OutsideAllowed,
	health.ServiceLacks, health.AnswerIsPage, health.ConnectionCut, health.DatabaseAbsent, health.FeatureOff,
	health.CallsHitBug,
}
