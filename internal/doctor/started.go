package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/wire"
	"mcptray/internal/relay/toolpolicy"
	"mcptray/internal/relay/trial"
)

// afterStart finds what is wrong with a server that starts, or that only its app can start.
func (p *patient) afterStart(ctx context.Context) (problem *health.Problem) {
	log, cause := p.log(p.subject)
	p.failedTool = lastFailedCall(log).Tool
	if p.isOurs() {
		problem = p.checkToken(ctx, p.subject)
	} else {
		problem = p.unmanaged(ctx, log)
	}
	if problem != nil {
		return problem
	}
	if problem = p.inLogs(ctx, log); problem != nil {
		if problem.Code == health.TokenRejected && p.awaitsSignIn() && len(p.secrets()) == 0 {
			return health.Explain(health.SignInFailed, p.title).WithDetails(problem.Details)
		}
		return cmp.Or(p.withoutItsFolder(ctx, problem), p.againstEntry(problem))
	}
	if cause != "" && cause != health.Offline { // which passes
		p.output = health.Complaint(log)
		return health.Explain(cause, p.title)
	}
	problem = p.inOwnWords()
	if problem == nil {
		problem = cmp.Or(p.absentKeyFile(), p.othersPath(), p.closedCompanion(ctx))
	}
	if problem == nil && len(p.entry.Exposed) > 0 {
		return health.Explain(health.TokenExposed, p.title).WithDetails(text.List(p.entry.Exposed))
	}
	return problem
}

func (p *patient) awaitsSignIn() bool {
	return p.probe.Problem != nil && p.probe.Problem.Code == health.SignInNeeded
}

// inLogs finds what went wrong when its apps ran it.
func (p *patient) inLogs(ctx context.Context, log string) *health.Problem {
	if problem := p.stopSeenByApp(); problem != nil {
		return problem
	}
	return p.inLog(log, log != "" && lacksProxy(ctx, p.subject))
}

// inLog finds a fault in the log of a server that did not stop. proxy is as for Evidence.
func (p *patient) inLog(log string, proxy bool) *health.Problem {
	evidence := health.Evidence{Title: p.title, Output: log, Started: true, Logged: !p.isOurs(), Proxy: proxy}
	if problem := health.Recognise(evidence); problem != nil {
		p.output = cmp.Or(lastCallWith(log, problem), problem.Details)
		return problem
	}
	if p.isOurs() {
		return nil
	}
	return p.failedCalls(log)
}

// inOwnWords finds what a server has said, or shown, as it started for us.
func (p *patient) inOwnWords() *health.Problem {
	p.output, _ = p.probe.Output()
	evidence := health.Evidence{Title: p.title, Output: p.output, Started: true}
	if offersNothing(p.probe) && !p.isBuiltIn() {
		evidence.Started = false // so its complaints were about something
		nothing := health.Explain(health.NoTools, p.title).WithDetails(health.Quote(p.output))
		return p.againstEntry(cmp.Or(health.Read(evidence), nothing))
	}
	if problem := p.unpassedToken(); problem != nil {
		return problem
	}
	// Many a sound server warns of an optional variable, or of an update that it could not look for.
	problem := health.Recognise(evidence)
	if problem != nil && problem.Code != health.TokenMissing && problem.Code != health.Offline {
		return p.againstEntry(problem)
	}
	if problem := p.errorAtStart(); problem != nil {
		return p.againstEntry(problem)
	}
	return p.withoutToken()
}

// lastingCauses will stop a server's calls, if it meets one as it starts and goes on all the same.
var lastingCauses = []health.Code{
	health.PasswordRefused, health.TokenRejected, health.TokenScope, health.TokenGarbled, health.DatabaseAbsent,
	health.DriverMissing, health.EncryptionMismatch, health.CreditSpent, health.CompanionClosed, health.LoginNeeded,
	health.DockerNotRunning, health.VersionsDiffer, health.DeviceAbsent,
}

// errorAtStart reads the complaint of a server that has gone on to list its tools. Of an error that may be harmless it
// only notes a doubt.
func (p *patient) errorAtStart() *health.Problem {
	if !p.probe.Listed || p.isBuiltIn() {
		return nil
	}
	complaint := health.Complaint(p.output)
	for _, words := range []string{complaint, health.Errors(p.output)} {
		read := health.Read(health.Evidence{Title: p.title, Output: words})
		if read != nil && slices.Contains(lastingCauses, read.Code) {
			p.output = words
			return read
		}
	}
	if early := health.Errors(p.probe.Early); early != "" {
		said := p.masked(health.Quote(early))
		p.doubt = cmp.Or(p.doubt, text.T("It starts, but with an error, so its tools may fail. It said: “%s”", said))
	}
	return nil
}

// withoutToken is for a server that lists its tools, as many do that have no token and fail at each call. Unless it is
// sure that they will, it only notes a doubt.
func (p *patient) withoutToken() *health.Problem {
	if !p.probe.Listed || p.isBuiltIn() {
		return nil
	}
	if name, line := health.NeededToken(p.output); name != "" && valueIn(p.started, name) == "" {
		p.output = line
		return p.againstEntry(health.About(health.TokenMissing, p.title, name).WithDetails(line))
	}
	name, problem := p.lackedToken()
	if name != "" {
		p.doubt = text.T("It starts, but its instructions give it %s, and its set-up does not. Its tools may fail.", name)
	}
	return problem
}

// offersNothing reports whether a server that has started has no tools, and no resources or prompts either.
func offersNothing(probe *trial.Probe) bool {
	offers := probe.Greeting.Result.Get("capabilities")
	return probe.Listed && len(probe.Tools) == 0 && !offers.Get("resources").Exists() && !offers.Get("prompts").Exists()
}

// unmanaged finds what is amiss between an app and a server that it starts itself.
func (p *patient) unmanaged(ctx context.Context, log string) *health.Problem {
	if !p.probe.Listed {
		return nil
	}
	program := cmp.Or(p.starts.Command...)
	_, noise := p.probe.Output()
	switch {
	case !strings.ContainsAny(program, `/\`) && strings.Contains(log, "spawn "+program+" ENOENT"):
		return health.Explain(health.GUIPath, p.title) // the app's PATH is not this one
	case strings.Contains(p.starts.URL, "//localhost") && strings.Contains(log, "ECONNREFUSED ::1"):
		p.amendment = amendment{p.starts.URL, strings.Replace(p.starts.URL, "localhost", "127.0.0.1", 1)}
		return health.Explain(health.LocalhostIPv6, p.title)
	case p.starts.URL != "" && speaksOtherTransport(ctx, p.subject):
		return health.Explain(health.TransportWrong, p.title)
	case p.starts.URL != "" && p.hasInitialized() && p.refusesInitialized(ctx):
		return health.Explain(health.MessageInvalid, p.title).WithDetails(wire.NoticeInitialized)
	case sentInvalid(p.probe):
		return health.Explain(health.MessageInvalid, p.title)
	case noise != "":
		return health.Explain(health.StdoutNoise, p.title)
	}
	if problem := cmp.Or(p.greetingProblem(), p.toolProblem()); problem != nil {
		return problem
	}
	if len(orphansOf(ctx, p.started)) > 0 {
		return health.Explain(health.Orphans, p.title)
	}
	return nil
}

// hasInitialized is false for a server of the protocol that has no handshake.
func (p *patient) hasInitialized() bool {
	greeting := p.probe.Greeting.Result
	return greeting.Exists() && !greeting.Get("supportedVersions").Exists()
}

// greetingProblem checks the answer to initialize for what the apps' own libraries insist on.
func (p *patient) greetingProblem() *health.Problem {
	if !p.hasInitialized() {
		return nil
	}
	greeting := p.probe.Greeting.Result
	for _, part := range []string{"protocolVersion", "capabilities", "serverInfo.name", "serverInfo.version"} {
		if !greeting.Get(part).Exists() {
			return health.About(health.GreetingInvalid, p.title, part)
		}
	}
	version := greeting.Get("protocolVersion").String()
	if _, err := time.Parse(time.DateOnly, version); err != nil {
		return health.Explain(health.ProtocolVersion, p.title).WithDetails(version)
	}
	return nil
}

func (p *patient) toolProblem() (problem *health.Problem) {
	_, refused := toolpolicy.For(p.entry.Name, false, p.app.ID).Mend(p.probe.Tools)
	for _, change := range refused {
		if change.Fault != "" {
			return health.Explain(health.SchemaRejected, p.title).WithDetails(text.T("%s: %s", change.Tool, change.Fault))
		}
		problem = health.Explain(health.NameRejected, p.title).WithDetails(change.Tool)
	}
	if name := p.malformedTool(); name != "" {
		problem = health.Explain(health.SchemaRejected, p.title).WithDetails(name)
		problem.Message = text.T("%s does not describe its tool %s as the protocol asks, so AI apps refuse all its tools.",
			p.title, name)
	}
	return problem
}

// malformedTool returns the first tool whose description is no text, or whose input, or after a handshake whose output,
// does not say that it is an object.
func (p *patient) malformedTool() string {
	for _, raw := range p.probe.Tools {
		tool := gjson.ParseBytes(raw)
		output, description := tool.Get("outputSchema"), tool.Get("description")
		isOutputUntyped := p.hasInitialized() && output.Exists() && output.Get("type").Str != "object"
		isUndescribed := description.Exists() && description.Type != gjson.String
		if isOutputUntyped || isUndescribed || tool.Get("inputSchema.type").Str != "object" {
			return tool.Get("name").Str
		}
	}
	return ""
}
