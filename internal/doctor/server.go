package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/trial"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/programs"
)

// examine finds the first broken link of one server, if any. slow is called at most once, if that takes a while.
func (c *checkup) examine(ctx context.Context, s subject, slow func(*Finding)) (r result) {
	if ctx.Err() != nil {
		return r
	}
	p, problem := c.visit(ctx, s, slow)
	if problem == nil {
		problem = p.afterStart(ctx)
	}
	if p.mayBeAsked(problem) {
		request := p.harmlessRequest()
		r.harmless = request.Tool
		if c.options.Requests {
			problem = p.afterRequest(ctx, request, problem)
		}
	}
	r.tools = len(p.probe.Tools)
	if s.isOurs() {
		r.tools -= len(s.server.ToolsOff)
	}
	if problem != nil {
		p.problem = *cmp.Or(p.atLocalPorts(ctx, problem), problem)
		p.problem.Details = problem.Details
		p.noteBareSetUp()
		p.noteUnread()
		p.noteStray()
		p.experiment(ctx)
		p.nameVersions(ctx)
		p.noteUnserved()
	}
	p.noteWorked()
	r.unchecked = p.doubt
	if !p.probe.Listed {
		r.unchecked = p.whyUnchecked()
	}
	switch {
	case ctx.Err() != nil:
		return r
	case problem == nil:
		c.record(s, p.probe.Listed, nil)
		return r
	}
	p.subject = c.reread(s) // its token has been checked since
	f := p.finding()
	switch {
	case f.Code == health.TokenExposed:
		c.record(s, p.probe.Listed, nil)
	case !s.isOurs(), c.standing(p.subject) != nil, f.Code == health.Offline, f.Fix == health.FixSignIn,
		f.Fix == health.FixToken && s.isBuiltIn():
		c.record(s, false, nil) // it has no page, or its page knows by itself when the trouble ends
	default:
		c.record(s, p.probe.Listed, f.forItsPage())
	}
	r.finding = f
	return r
}

// forItsPage is the problem that a server's page shows, where a remedy has no button.
func (f Finding) forItsPage() *health.Problem {
	p := f.Problem
	if f.Remedy != nil && f.Remedy.advice != "" {
		p.Next = text.T("Check-up has a fix for it, or can look for one.")
	}
	p.Next = strings.TrimSpace(f.quoted() + " " + p.Next)
	return &p
}

// visit starts a subject as each of its apps would, until that fails.
func (c *checkup) visit(ctx context.Context, s subject, slow func(*Finding)) (p *patient, problem *health.Problem) {
	var once sync.Once
	slowOnce := func(f *Finding) { once.Do(func() { slow(f) }) }
	for _, as := range s.handshakes() {
		p = &patient{checkup: c, subject: s, greetedAs: as, probe: &trial.Probe{As: as}}
		if problem = p.start(ctx, slowOnce); problem != nil || !p.probe.Listed {
			break
		}
	}
	return p, problem
}

// whyUnchecked is for a server that has no fault, and was not seen to work.
func (p patient) whyUnchecked() string {
	switch {
	case p.probe.Problem != nil:
		return text.T("Only its AI app can sign in to it.")
	case p.started.Path != "":
		return text.T("It is running for an AI app, and a second copy cannot start beside that.")
	case !p.isOurs() && p.app.Client().Obstacle(p.raw()) != "":
		return p.app.Client().Obstacle(p.raw())
	}
	return text.T("It uses values that only its AI app can fill in.")
}

func (c *checkup) reread(s subject) subject {
	if !s.isOurs() {
		return s
	}
	if now, err := c.Status.Server(s.server.Name); err == nil {
		s.server = &now
	}
	return s
}

// watchPace acts once a subject has taken too long: it gives up on one that has said why it is stuck, and
// calls any other slow. Neither happens after stop has returned.
func (c *checkup) watchPace(s subject, probe *trial.Probe, giveUp func(), slow func(*Finding)) (stop func()) {
	acted := make(chan struct{})
	timer := time.AfterFunc(patience, func() {
		defer close(acted)
		stderr, noise := probe.Output()
		hasSaidWhy := health.Recognise(health.Evidence{Output: stderr + "\n" + noise}) != nil
		if hasSaidWhy || isBadlyFramed(probe) || sentInvalid(probe) {
			giveUp()
			return
		}
		slow(patient{checkup: c, subject: s, problem: *health.Explain(health.StartSlow, s.title)}.finding())
	})
	return func() {
		if !timer.Stop() {
			<-acted
		}
	}
}

// setUpCodes are the standing problems that need no start. An app's own findings have the others, or a start
// gives a fresher word than a launcher's.
var setUpCodes = []health.Code{
	health.TokenMissing, health.SettingMissing, health.FolderWrong, health.StateUnreadable, health.SignInNeeded,
}

// needArguments are the programs that start no server by themselves.
var needArguments = []string{"node", "npx", "python", "python3", "uv", "uvx", "java", "docker"}

// runnerVerbs are what people put before a package, though npx and uvx take none.
var runnerVerbs = []string{"install", "run", "add", "exec", "tool"}

// beforeStart finds what shows in the set-up alone.
func (c *checkup) beforeStart(s subject) *health.Problem {
	if p := cmp.Or(c.onOffList(s), flawIn(s)); p != nil {
		return p
	}
	sample, _ := s.placeholder()
	if s.isOurs() && sample == "" {
		p := c.standing(s)
		saidByServer := p != nil && p.Code == health.TokenMissing && p.Details != ""
		if p == nil || saidByServer || !slices.Contains(setUpCodes, p.Code) {
			return nil
		}
		return p
	}
	switch {
	case s.isOurs():
		return health.Explain(health.PlaceholderLeft, s.title).WithDetails(sample)
	case s.starts.URL != "" && s.app.Client().OnlyCommands():
		return health.Explain(health.URLInDesktop, s.title)
	case s.shellWordInFront() != "":
		return c.notFound(s.title, s.shellWordInFront())
	case s.app.Client().Unsplit(s.starts):
		return health.Explain(health.CommandNotSplit, s.title)
	case sample != "":
		return health.Explain(health.PlaceholderLeft, s.title).WithDetails(sample)
	case s.isPadded():
		return health.Explain(health.TokenWhitespace, s.title)
	case slices.Contains(runnerVerbs, programs.SpecIn(s.unwrapped())):
		return health.About(health.RunnerVerb, s.title, programs.SpecIn(s.unwrapped()))
	case s.lacksAllowHTTP():
		return health.About(health.ArgumentMissing, s.title, allowHTTP)
	case s.garbled() != "":
		return health.About(health.TokenGarbled, s.title, s.garbled())
	}
	if problem := c.referenceProblem(s); problem != nil || s.app.Client().Obstacle(s.raw()) != "" {
		return problem
	}
	lacking := c.Host.Lacks(s.title, s.starts)
	if lacking != nil && s.app.IsBridged(s.entry.Name) { // our bridge needs no download
		return health.Explain(health.BridgeLacksNode, s.title)
	}
	if lacking == nil && len(s.command()) == 1 && slices.Contains(needArguments, s.command()[0]) {
		return health.Explain(health.ArgumentMissing, s.title)
	}
	return lacking
}

// start takes a patient as far as its tool list.
func (p *patient) start(ctx context.Context, slow func(*Finding)) *health.Problem {
	allowed := cmp.Or(p.Apps.System.StartLimitSet(p.app.Client(), p.raw()), p.app.Client().StartLimit())
	starting, giveUp := context.WithTimeout(ctx, startLimit)
	defer giveUp()
	stopWatching := p.watchPace(p.subject, p.probe, giveUp, slow)
	defer stopWatching()

	if problem := p.beforeStart(p.subject); problem != nil {
		return problem
	}
	command, err := p.commandOf(starting, p.subject)
	if health.Is(err, health.ProgramMisnamed) {
		p.amendment = amendment{p.command()[0], health.From(err).Details}
	}
	if health.Is(err, health.ProgramMissing) || health.Is(err, health.GUIPath) {
		return cmp.Or(p.whatWasMeant(starting), health.From(err))
	}
	if err != nil || command.Path == "" {
		return health.From(err)
	}
	p.started = command
	began := time.Now()
	if err := p.probe.Run(starting, command); err != nil {
		return p.whyUnrun(err)
	}
	switch {
	case p.probe.Listed:
		return p.tooSlowFor(ctx, allowed, time.Since(began))
	case p.probe.Problem != nil:
		return p.whyUnreached(starting)
	}
	p.output = said(p.probe)
	problem := p.whyFailed(starting)
	switch {
	case problem == nil:
		return nil
	case starting.Err() != nil:
		return cmp.Or(p.afterWaiting(ctx, problem), problem)
	}
	return cmp.Or(p.byRetrying(starting, problem), problem)
}

var tokenCodes = []health.Code{health.TokenRejected, health.TokenScope, health.TokenExpiring}

// checkToken asks the service about the token of one of our servers, which spends none of the user's allowance.
func (c *checkup) checkToken(ctx context.Context, s subject) *health.Problem {
	form := s.server.Form
	hasToken := len(s.server.Tokens) > 0 && s.server.Tokens[0].State != credential.Missing // a sign-in takes its place
	if hasToken && form.CanCheck(form.MainToken(), s.server.Settings) {
		if _, err := c.RecheckToken(ctx, s.server.Name); err != nil {
			return health.From(err)
		}
		s = c.reread(s)
	}
	if p := c.standing(s); p != nil && p.Fix == health.FixToken && slices.Contains(tokenCodes, p.Code) {
		return p
	}
	return nil
}
