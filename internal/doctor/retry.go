package doctor

import (
	"cmp"
	"context"
	"os/exec"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/relay/trial"
	"mcptray/internal/state/definition"
)

// A retry starts a server again in the way that its user meant, or that a terminal would. Unlike an experiment it
// changes nothing about what is installed, and so needs no scratch copy.

// retry starts a command with the patient's handshake, as far as its tool list.
func (p *patient) retry(ctx context.Context, command launcher.Command, limit time.Duration) *trial.Probe {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	probe := &trial.Probe{As: p.probe.As}
	_ = probe.Run(ctx, command) // it has then listed nothing
	return probe
}

func (p *patient) worksAs(ctx context.Context, command launcher.Command) bool {
	return p.retry(ctx, command, experimentLimit).Listed
}

// byRetrying returns the cause that another start proves, or nil. read is what the first has shown, and as is how
// that greeted the server.
func (p *patient) byRetrying(ctx context.Context, read *health.Problem, as clientconfig.Handshake) *health.Problem {
	if p.isBuiltIn() {
		return nil
	}
	found := cmp.Or(p.withoutSlips(ctx), p.withNamesake(ctx))
	if found == nil {
		found = p.atNearAddress(ctx)
	}
	if found == nil && slices.Contains(vagueCauses, read.Code) {
		found = p.withOtherOfItsName(ctx)
	}
	if found == nil && read.Code == health.StartedWrongly {
		found = p.asModule(ctx)
	}
	if found == nil && read.Code == health.DockerNotRunning {
		found = p.withDockerOfWindows(ctx)
	}
	if found == nil && slices.Contains(argumentCauses, read.Code) {
		found = p.withSubcommand(ctx)
	}
	if found == nil && (slices.Contains(unexplained, read.Code) || slices.Contains(greetingCauses, read.Code)) {
		found = p.withPlainGreeting(ctx, as)
	}
	if found == nil && slices.Contains(surroundingCauses, read.Code) {
		found = p.inOwnFolder(ctx)
	}
	if found == nil && slices.Contains(surroundingCauses, read.Code) {
		found = p.withWithheld(ctx)
	}
	if found != nil {
		p.output = "" // the proof says more than a quote would
	} else if slices.Contains(refusalCauses, read.Code) {
		found = p.withoutOnePart(ctx)
	}
	if found == nil {
		return nil
	}
	return found.WithDetails(strings.TrimSpace(found.Details + "\n" + read.Details))
}

// greetingCauses may be due to one app's handshake, and surroundingCauses to where and how an app starts a server.
var (
	greetingCauses    = []health.Code{health.CodeFault, health.ValueWrong, health.SettingAbsent, health.ListFails}
	surroundingCauses = []health.Code{
		health.Unknown, health.SilentExit, health.TokenMissing, health.SettingAbsent, health.FileMissing,
		health.ModuleMissing, health.NodeModuleMissing, health.StartedWrongly, health.LoginNeeded,
		health.ValueWrong, health.ServiceClosed, health.CompanionClosed, health.PasswordRefused, health.SetUpIncomplete,
	}
)

func (p *patient) withoutSlips(ctx context.Context) *health.Problem {
	slips := slices.DeleteFunc(p.slips(), func(s slip) bool { return len(s.meant) == 0 })
	if meant, differs := asMeant(p.started, slips); !differs || !p.worksAs(ctx, meant) {
		return nil
	}
	for _, s := range slips[:len(slips)-1] { // the server may cope with some
		others, _ := asMeant(p.started, slices.DeleteFunc(slices.Clone(slips), func(o slip) bool { return o.word == s.word }))
		if !p.worksAs(ctx, others) {
			return p.problemOf(s)
		}
	}
	return p.problemOf(slips[len(slips)-1])
}

// withSubcommand adds the word that makes a program an MCP server, if its usage text lists one.
func (p *patient) withSubcommand(ctx context.Context) *health.Problem {
	for _, word := range []string{"stdio", "--stdio", "mcp"} {
		isListed := regexp.MustCompile(`(?m)(?:^\s+|[{,\[|])` + word + `(?:[\s,}\]|]|$)`).MatchString(p.output)
		command := p.started
		command.Args = append(slices.Clone(command.Args), word)
		if isListed && !slices.Contains(p.started.Args, word) && p.worksAs(ctx, command) {
			return health.About(health.ArgumentMissing, p.title, word)
		}
	}
	return nil
}

// stdioOptions are the usual ways to tell a server to answer on its standard output.
var stdioOptions = []string{"--stdio", "--transport stdio", "stdio", "--http=false"}

// withStdio finds the one that a server takes, which has waited for web requests.
func (p *patient) withStdio(ctx context.Context, read *health.Problem) *health.Problem {
	if read.Code != health.HTTPMode {
		return nil
	}
	works := make([]bool, len(stdioOptions))
	trying, found := context.WithCancel(ctx)
	defer found()
	var all sync.WaitGroup
	for i, option := range stdioOptions {
		command := p.started
		command.Args = slices.Concat(command.Args, strings.Fields(option))
		all.Go(func() {
			if works[i] = p.retry(trying, command, patience).Listed; works[i] {
				found()
			}
		})
	}
	all.Wait()
	at := slices.Index(works, true)
	if at < 0 {
		return nil
	}
	problem := health.About(health.HTTPMode, p.title, stdioOptions[at]).WithDetails(read.Details)
	problem.Next = text.T("Add that at the end of its arguments, each word as one.")
	return problem
}

// withOtherOfItsName tries the programs that the one which was started hides.
func (p *patient) withOtherOfItsName(ctx context.Context) *health.Problem {
	name := cmp.Or(p.command()...)
	if name == "" || strings.ContainsAny(name, `/\`) || slices.Contains(slices.Concat(needArguments, interpreters), name) {
		return nil
	}
	for _, other := range p.Host.Finder().All(name) {
		command := p.started
		command.Path = other
		if !sameFile(other, p.started.Path) && p.worksAs(ctx, command) {
			p.amendment = amendment{name, other}
			return health.About(health.ProgramShadowed, p.title, other)
		}
	}
	return nil
}

// atNearAddress is for a bridge that is told an address, and has found nothing there.
func (p *patient) atNearAddress(ctx context.Context) *health.Problem {
	at := slices.IndexFunc(p.started.Args, regexp.MustCompile(`^https?://`).MatchString)
	if at < 0 || !regexp.MustCompile(`\b40[45]\b`).MatchString(p.output) {
		return nil
	}
	return p.nearAddressOf(ctx, definition.Invocation{URL: p.started.Args[at]})
}

// withDockerOfWindows is for WSL, whose PATH has Windows' own programs too.
func (p *patient) withDockerOfWindows(ctx context.Context) *health.Problem {
	command := p.started
	command.Path, _ = exec.LookPath("docker.exe") // elsewhere there is none
	if command.Path == "" || p.Apps.System.OS != "linux" || p.program() != "docker" || !p.worksAs(ctx, command) {
		return nil
	}
	p.amendment = amendment{p.command()[0], command.Path}
	return health.Explain(health.WSLDocker, p.title)
}

func (p *patient) withPlainGreeting(ctx context.Context, as clientconfig.Handshake) *health.Problem {
	plain := &trial.Probe{}
	if !as.IsLike(plain.As) {
		_ = plain.Run(ctx, p.started) // it has then listed nothing
	}
	if !plain.Listed {
		return nil
	}
	return health.Explain(health.HandshakeRefused, p.title).WithDetails(as.Name)
}

// withHeaders is for a server that has never answered.
func (p *patient) withHeaders(ctx context.Context, read *health.Problem) *health.Problem {
	const soon = 3 * time.Second
	ctx, cancel := context.WithTimeout(ctx, soon)
	defer cancel()
	isMute := slices.Contains([]health.Code{health.NeverAnswers, health.StartTimeout, health.StartBusy}, read.Code)
	if !isMute || p.isBuiltIn() || p.probe.Greeting.Result.Exists() || !trial.WantsHeaders(ctx, p.started) {
		return nil
	}
	return health.Explain(health.Framing, p.title).WithDetails("Content-Length")
}

// systemVariables hold no token, though their values look like none of the harmless kinds.
var systemVariables = []string{"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "PATHEXT", "COMPUTERNAME", "LANG"}

// withWithheld gives a server the variables of this computer's that its app keeps back, but for tokens. If it then
// works, halving them finds the one that it needs.
func (p *patient) withWithheld(ctx context.Context) *health.Problem {
	var withheld []string
	for _, variable := range p.Environ {
		name, value, _ := strings.Cut(variable, "=")
		isPlain := slices.Contains(systemVariables, name) || !redact.SuggestsSecret(name) && redact.Harmless(name, value)
		if p.started.Exact && isPlain && valueIn(p.started, name) == "" {
			withheld = append(withheld, variable)
		}
	}
	worksWith := func(variables []string) bool {
		command := p.started
		command.Env = slices.Concat(command.Env, variables)
		return p.worksAs(ctx, command)
	}
	if len(withheld) == 0 || !worksWith(withheld) {
		return nil
	}
	// It needs the last of the fewest from the front that will do.
	at := sort.Search(len(withheld)-1, func(i int) bool { return worksWith(withheld[:i+1]) })
	name, _, _ := strings.Cut(withheld[at], "=")
	return health.About(health.VariableWithheld, p.title, name)
}

// tooSlowFor returns the problem of a server that starts, but not in the time that its app allows.
func (p *patient) tooSlowFor(ctx context.Context, allowed, took time.Duration) *health.Problem {
	if allowed == 0 || took <= allowed || p.retry(ctx, p.started, allowed).Listed { // took has its ending too
		return nil
	}
	problem := health.Explain(health.AppImpatient, p.title)
	problem.Message = text.T("%s is set to wait only %s for %s, which takes longer to start.",
		p.app.Name, text.Duration(allowed), p.title)
	return problem
}
