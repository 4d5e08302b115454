package doctor

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/relay/toolpolicy"
	"mcptray/internal/relay/trial"
	"mcptray/internal/setup/credential"
)

// examine returns the first broken link of one server, if any, and how many tools it offers. slow is
// called at most once, if that takes a while.
func (c *checkup) examine(ctx context.Context, s subject, slow func(*Finding)) (_ *Finding, tools int) {
	if ctx.Err() != nil {
		return nil, 0
	}
	probe := &trial.Probe{}
	starting, giveUp := context.WithTimeout(ctx, startLimit)
	defer giveUp()
	stopWatching := c.watchPace(s, probe, giveUp, slow)
	defer stopWatching()

	var command launcher.Command
	problem := c.beforeStart(s)
	if problem == nil {
		var err error
		command, err = c.commandOf(starting, s)
		problem = health.From(err)
	}
	if problem == nil && command.Path != "" {
		problem = c.start(starting, s, command, probe)
	}
	if problem == nil {
		problem = c.afterStart(ctx, s, command, probe)
	}
	tools = len(probe.Tools)
	if s.isOurs() {
		tools -= len(s.server.ToolsOff)
	}
	switch {
	case ctx.Err() != nil:
		return nil, tools
	case problem == nil:
		c.record(s, probe.Listed, nil)
		return nil, tools
	}
	s = c.reread(s) // its token has been checked since
	f := patient{c, s, *problem, command}.finding()
	switch {
	case f.Code == health.TokenExposed:
		c.record(s, probe.Listed, nil)
	case !s.isOurs(), c.standing(s) != nil, f.Code == health.Offline, f.Fix == health.FixSignIn,
		f.Fix == health.FixToken && s.isBuiltIn():
		c.record(s, false, nil) // it has no page, or its page knows by itself when the trouble ends
	default:
		c.record(s, probe.Listed, &f.Problem)
	}
	return f, tools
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
		if health.Recognise(health.Evidence{Output: stderr + "\n" + noise}) != nil {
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
var setUpCodes = []health.Code{health.TokenMissing, health.SettingMissing, health.FolderWrong, health.StateUnreadable, health.SignInNeeded}

// beforeStart finds what shows in the set-up alone.
func (c *checkup) beforeStart(s subject) *health.Problem {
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
	case s.app.Client().Unsplit(s.starts):
		return health.Explain(health.CommandNotSplit, s.title)
	case sample != "":
		return health.Explain(health.PlaceholderLeft, s.title).WithDetails(sample)
	case s.isPadded():
		return health.Explain(health.TokenWhitespace, s.title)
	case s.app.Client().Obstacle(s.app.Raw(s.entry.Name)) != "":
		return nil
	}
	return c.Host.Lacks(s.title, s.starts)
}

func (c *checkup) start(ctx context.Context, s subject, command launcher.Command, probe *trial.Probe) *health.Problem {
	if err := probe.Run(ctx, command); err != nil {
		return launcher.CannotRun(s.title, err)
	}
	if probe.Listed {
		return nil
	}
	if probe.Problem != nil {
		return remoteProblem(s, probe.Problem)
	}
	stderr, noise := probe.Output()
	p := health.Recognise(health.Evidence{Title: s.title, Output: stderr + "\n" + noise, Proxy: lacksProxy(ctx, s)})
	_, updated := c.changes(s)
	portInUse, exited := p != nil && p.Code == health.PortInUse, probe.Exit != ""
	switch {
	case portInUse && hasCopyInUse(ctx, command):
		return nil // the copy that its app runs has the port
	case portInUse && len(orphansOf(ctx, command)) > 0:
		p = health.Explain(health.Orphans, s.title)
	case p != nil && (p.Code != health.HTTPMode || !exited):
	case exited && stderr != "" && missingPath(s, stderr) != "":
		p = health.Explain(health.FolderWrong, s.title)
	case updated:
		p = health.Explain(health.UpdateBrokeIt, s.title)
	case !exited && ctx.Err() != nil:
		p = health.Explain(health.StartTimeout, s.title)
	default:
		p = health.Explain(health.Unknown, s.title)
	}
	lines := strings.Split(stderr, "\n")
	lastWords := strings.Join(lines[max(0, len(lines)-15):], "\n")
	return p.WithDetails(strings.TrimSpace(probe.Exit + "\n" + lastWords))
}

// remoteProblem is what the bridge's word means for a subject.
func remoteProblem(s subject, p *health.Problem) *health.Problem {
	address := s.starts.URL
	if s.isOurs() {
		address = s.server.URL
	} else if p.Code == health.SignInNeeded || p.Code == health.TokenMissing {
		return nil // its app can sign in
	}
	if u, err := url.Parse(address); err == nil && p.Code == health.Offline && webclient.OnThisComputer(u) {
		return health.Explain(health.CompanionClosed, s.title)
	}
	return p
}

// afterStart finds what is wrong with a server that starts.
func (c *checkup) afterStart(ctx context.Context, s subject, command launcher.Command, probe *trial.Probe) *health.Problem {
	log, cause := c.log(s)
	var p *health.Problem
	if s.isOurs() {
		p = c.checkToken(ctx, s)
	} else {
		p = unmanaged(ctx, s, command, probe, log)
	}
	if p == nil {
		p = health.Recognise(health.Evidence{Title: s.title, Output: log, Started: true, Proxy: log != "" && lacksProxy(ctx, s)})
	}
	if p != nil {
		return p
	}
	if cause != "" && cause != health.Offline { // which passes
		return health.Explain(cause, s.title)
	}
	// Many a sound server warns of an optional variable, or of an update that it could not look for.
	stderr, _ := probe.Output()
	p = health.Recognise(health.Evidence{Title: s.title, Output: stderr, Started: true})
	if p != nil && p.Code != health.TokenMissing && p.Code != health.Offline {
		return p
	}
	if len(s.entry.Exposed) > 0 {
		return health.Explain(health.TokenExposed, s.title).WithDetails(text.List(s.entry.Exposed))
	}
	return nil
}

// unmanaged finds what a launcher would have dealt with.
func unmanaged(ctx context.Context, s subject, command launcher.Command, probe *trial.Probe, log string) (p *health.Problem) {
	program := cmp.Or(s.starts.Command...)
	appLacksIt := !strings.ContainsAny(program, `/\`) && strings.Contains(log, "spawn "+program+" ENOENT")
	if appLacksIt && probe.Listed { // the app's PATH is not this one
		return health.Explain(health.GUIPath, s.title)
	}
	if _, noise := probe.Output(); noise != "" {
		return health.Explain(health.StdoutNoise, s.title)
	}
	_, refused := toolpolicy.For(s.entry.Name, false, s.app.ID).Mend(probe.Tools)
	for _, change := range refused {
		if change.Fault != "" {
			return health.Explain(health.SchemaRejected, s.title).WithDetails(text.T("%s: %s", change.Tool, change.Fault))
		}
		p = health.Explain(health.NameRejected, s.title).WithDetails(change.Tool)
	}
	if p == nil && len(orphansOf(ctx, command)) > 0 {
		return health.Explain(health.Orphans, s.title)
	}
	return p
}

var tokenCodes = []health.Code{health.TokenRejected, health.TokenScope, health.TokenExpiring}

// checkToken asks the service about the token of one of our servers, which spends none of the user's allowance.
func (c *checkup) checkToken(ctx context.Context, s subject) *health.Problem {
	form := s.server.Form
	if form.CanCheck(form.MainToken(), s.server.Settings) && s.server.Tokens[0].State != credential.Missing {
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
