package doctor

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/trial"
	"mcptray/internal/setup/programs"
)

// detailLines is how much of a server's output a finding keeps.
const detailLines = 15

// said is all that a server has written outside the protocol, and any refusal of the handshake.
func said(probe *trial.Probe) string {
	stderr, noise := probe.Output()
	return strings.TrimSpace(probe.Greeting.Failure.Get("message").Str + "\n" + stderr + "\n" + noise)
}

// whyFailed names the cause of a start that gave no tool list. It is nil if the server's port is held by the copy that
// its app runs.
func (p *patient) whyFailed(ctx context.Context) *health.Problem {
	evidence := health.Evidence{
		Title: p.title, Output: p.output, Proxy: lacksProxy(ctx, p.subject), Misnamed: isMisnamed(p.subject),
	}
	hangs := p.probe.Exit == "" && ctx.Err() != nil
	if strings.HasPrefix(p.probe.Exit, "signal") {
		evidence.Output += "\n" + p.probe.Exit
	}
	problem := health.Read(evidence)
	if hangs && (problem == nil || !slices.Contains(waitingCauses, problem.Code)) {
		problem = health.Recognise(evidence)
	}
	if problem != nil && problem.Code == health.PortInUse {
		if hasCopyInUse(ctx, p.started) {
			return nil
		}
		problem = p.portTaken(ctx)
		if len(orphansOf(ctx, p.started)) > 0 {
			problem = health.Explain(health.Orphans, p.title)
		}
	}
	_, updated := p.changes(p.subject)
	switch {
	case hangs && isBadlyFramed(p.probe):
		problem = health.Explain(health.Framing, p.title)
	case hangs && problem == nil && sentInvalid(p.probe):
		problem = health.Explain(health.MessageInvalid, p.title)
	case problem != nil && lacksRuntime(problem):
		problem = p.runtimeNotFound(problem.Setting)
	case problem != nil && (!updated || health.RuleOf(problem.Code).Blame != health.BlameServer):
	case updated:
		problem = health.Explain(health.UpdateBrokeIt, p.title)
	case hangs && p.probe.Greeting.Result.Exists() && health.LastStep(p.output) == "":
		problem = health.Explain(health.ListFails, p.title)
		problem.Message = text.T("%s starts, but never answers when it is asked for its tools.", p.title)
	case hangs && p.output == "" && p.invocation.URL != "":
		problem = health.Explain(health.AddressSilent, p.title)
	case hangs && p.output == "" && !p.mayInstall():
		problem = health.Explain(health.NeverAnswers, p.title)
	case hangs && health.LastStep(p.output) != "":
		problem = health.Explain(health.StartBusy, p.title)
	case hangs:
		problem = health.Explain(health.StartTimeout, p.title)
	case p.probe.Greeting.Result.Exists() && p.output != "":
		problem = health.Explain(health.ListFails, p.title)
	case slices.Contains(requestRefusals, p.probe.Greeting.Failure.Get("code").Int()):
		problem = health.Explain(health.HandshakeRefused, p.title)
	case p.probe.Exit != "" && p.output == "":
		problem = health.Explain(health.SilentExit, p.title)
	default:
		problem = health.Explain(health.Unknown, p.title)
	}
	stderr, _ := p.probe.Output()
	return p.againstEntry(problem).WithDetails(strings.TrimSpace(p.probe.Exit + "\n" + lastLines(stderr)))
}

// requestRefusals are JSON-RPC's codes for a request, a method and parameters that a server does not take.
var requestRefusals = []int64{-32600, -32601, -32602}

// mayInstall reports whether a patient's start may be taken up by a download.
func (p *patient) mayInstall() bool {
	return p.newLab().pkg != nil || programs.SpecIn(p.unwrapped()) != ""
}

// waitingCauses are those for which a server may wait, and not end.
var waitingCauses = []health.Code{
	health.ServiceClosed, health.CompanionClosed, health.HostUnknown, health.Locked, health.LoginNeeded, health.ProxyBroken,
	health.NeedsTerminal,
}

// isBadlyFramed reports whether a server has written a message that does not have a line to itself.
func isBadlyFramed(probe *trial.Probe) bool {
	_, noise := probe.Output()
	return !isBareAnswer(noise) && strings.Contains(noise, `"protocolVersion"`) && strings.Contains(noise, `"serverInfo"`)
}

func sentInvalid(probe *trial.Probe) bool {
	_, noise := probe.Output()
	return strings.Contains(noise, trial.InvalidMessage) || isBareAnswer(noise)
}

// isBareAnswer reports whether the last line of some noise is an answer that does not name its protocol.
func isBareAnswer(noise string) bool {
	last := noise[strings.LastIndexByte(noise, '\n')+1:]
	return gjson.Valid(last) && gjson.Get(last, "result.protocolVersion").Exists()
}

// lastLines has the line that matters in front, if a long trace has pushed that out.
func lastLines(output string) string {
	lines := strings.Split(output, "\n")
	last := strings.Join(lines[max(0, len(lines)-detailLines):], "\n")
	if quote := health.Quote(output); len(lines) > detailLines && !strings.Contains(last, quote) {
		return quote + "\n…\n" + last
	}
	return last
}

// unexplained are the findings that name no cause, and so quote the server.
var unexplained = []health.Code{health.Unknown, health.SilentExit, health.AppSawStop, health.StartTimeout}

// quote adds the line of some output that matters to a finding that needs it. To one that names no cause it adds
// whose fault that most likely is.
func (f *Finding) quote(output string) {
	rule := health.RuleOf(f.Code)
	if !slices.Contains(unexplained, f.Code) {
		f.Blame = rule.Blame
		switch {
		case f.Code == health.StartBusy:
			f.Quote = health.LastStep(output)
		case f.Code == health.NoTools:
			f.Quote = health.Complaint(output)
		case rule.Quotes:
			f.Quote = health.QuoteOn(f.Code, output)
		}
		return
	}
	f.Quote = health.Quote(output)
	switch {
	case f.Code == health.StartTimeout:
		return
	case f.Code == health.AppSawStop && f.Quote == "":
		f.Blame = health.BlameApp
	default:
		f.Blame = health.BlameFor(f.Quote)
	}
	f.Next = f.Blame.Sentence()
}

// isMisnamed reports whether npx or uvx is given something that is neither a package's name, a file nor an address.
func isMisnamed(s subject) bool {
	command := s.unwrapped()
	spec := programs.SpecIn(command)
	_, _, isNPM := programs.PackageIn([]string{"npx", spec})
	_, _, isPyPI := programs.PythonPackageIn([]string{"uvx", spec})
	isName := isNPM || isPyPI && !strings.Contains(spec, " ")
	isPlace := filepath.IsAbs(spec) || regexp.MustCompile(`^[.~]|:|\.(?:tgz|whl)$`).MatchString(spec)
	return spec != "" && !isName && !isPlace
}
