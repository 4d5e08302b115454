package doctor

import (
	"cmp"
	"context"
	"os"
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

// firstThatWorks starts some commands side by side, and returns the index of one that lists its tools, or -1.
func (p *patient) firstThatWorks(ctx context.Context, commands []launcher.Command) int {
	works := make([]bool, len(commands))
	trying, found := context.WithCancel(ctx)
	defer found()
	var all sync.WaitGroup
	for i, command := range commands {
		all.Go(func() {
			if works[i] = p.retry(trying, command, patience).Listed; works[i] {
				found()
			}
		})
	}
	all.Wait()
	return slices.Index(works, true)
}

// retries are made in order, each after one of its causes, or after any if it has none.
var retries = []struct {
	after []health.Code
	try   func(*patient, context.Context) *health.Problem
}{
	{nil, (*patient).withoutSlips},
	{nil, (*patient).withNamesake},
	{nil, (*patient).atNearAddress},
	{vagueCauses, (*patient).withOtherOfItsName},
	{[]health.Code{health.StartedWrongly}, (*patient).asModule},
	{[]health.Code{health.DockerNotRunning}, (*patient).withDockerOfWindows},
	{[]health.Code{health.FolderUnwritable}, (*patient).inWritableFolder},
	{bridgeCauses, (*patient).pastTheBridge},
	{vagueCauses, (*patient).withServingWord},
	{[]health.Code{health.FileMissing}, (*patient).withServingWordForFolder},
	{slices.Concat(unexplained, greetingCauses), (*patient).withPlainGreeting},
	{slices.Concat(unexplained, greetingCauses), (*patient).withOlderProtocol},
	{surroundingCauses, (*patient).inOwnFolder},
	{surroundingCauses, (*patient).withWithheld},
	{refusalCauses, (*patient).withoutOnePart},
}

// byRetrying returns the cause that another start proves, or nil. read is what the first has shown.
func (p *patient) byRetrying(ctx context.Context, read *health.Problem) *health.Problem {
	for _, retry := range retries {
		if p.isBuiltIn() || retry.after != nil && !slices.Contains(retry.after, read.Code) {
			continue
		}
		found := retry.try(p, ctx)
		if found == nil {
			continue
		}
		if found.Code != health.PartRefused {
			p.output = "" // the proof says more than a quote would
		}
		return found.WithDetails(strings.TrimSpace(found.Details + "\n" + read.Details))
	}
	return nil
}

// greetingCauses may be due to one app's handshake, and surroundingCauses to where and how an app starts a server.
var (
	greetingCauses = []health.Code{
		health.CodeFault, health.ValueWrong, health.SettingAbsent, health.ListFails, health.HandshakeRefused,
	}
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

// inWritableFolder finds that the place where a server cannot write is not the folder in which it is started.
func (p *patient) inWritableFolder(ctx context.Context) *health.Problem {
	command := p.started
	command.Dir, _ = os.MkdirTemp("", "mcptray-experiment-") // with none, it is not started
	if command.Dir == "" {
		return nil
	}
	defer os.RemoveAll(command.Dir)
	again := said(p.retry(ctx, command, experimentLimit))
	place := regexp.MustCompile(`(?:EROFS|EACCES|Read-only file system|Permission denied).*'(/[^']+)'`).FindStringSubmatch(again)
	if place == nil || !strings.Contains(p.output, place[0]) {
		return nil
	}
	problem := health.About(health.AccessDenied, p.title, place[1])
	problem.Message = text.T("%s wants to keep its files in %s, where it cannot write.", p.title, place[1])
	problem.Next = text.T("Give it a folder of yours, with the variable or option that its instructions have for that.")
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

func (p *patient) withPlainGreeting(ctx context.Context) *health.Problem {
	as, plain := p.greetedAs, &trial.Probe{}
	if !as.IsLike(plain.As) {
		_ = plain.Run(ctx, p.started) // it has then listed nothing
	}
	if !plain.Listed {
		return nil
	}
	return health.Explain(health.HandshakeRefused, p.title).WithDetails(as.Name)
}

// withOlderProtocol greets a server as apps did at first. If it then works, it is greeted as now once more, since it may
// only have had a download to finish.
func (p *patient) withOlderProtocol(ctx context.Context) *health.Problem {
	as := clientconfig.Handshake{Name: p.greetedAs.Name, Version: "2024-11-05", Capabilities: p.greetedAs.Capabilities}
	older := &trial.Probe{As: as}
	limited, cancel := context.WithTimeout(ctx, soon)
	defer cancel()
	_ = older.Run(limited, p.started) // it has then listed nothing
	if !older.Listed || p.retry(ctx, p.started, patience).Listed || ctx.Err() != nil {
		return nil
	}
	return health.Explain(health.ProtocolVersion, p.title)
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
