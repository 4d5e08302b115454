package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/relay/trial"
)

// These retries are for a server that answers late, or not at all.

// tooSlowFor returns the problem of a server that starts, but not in the time that its app allows.
func (p *patient) tooSlowFor(ctx context.Context, allowed, took time.Duration) *health.Problem {
	if former := p.app.Client().FormerStartLimit(); former > 0 && took > former && allowed == p.app.Client().StartLimit() {
		p.doubt = text.T("It starts, but took over %s, which is all that earlier versions of %s wait. "+
			"If it fails there, update that app, or give it more time in its settings.", text.Duration(former), p.app.Name)
	}
	if allowed == 0 || took <= allowed || p.retry(ctx, p.started, allowed).Listed { // took has its ending too
		return nil
	}
	problem := health.Explain(health.AppImpatient, p.title)
	problem.Message = text.T("%s is set to wait only %s for %s, which takes longer to start.",
		p.app.Name, text.Duration(allowed), p.title)
	return problem
}

// soon is how long a start may take that is only tried in case it helps.
const soon = 5 * time.Second

// muteCauses are those of a server that has not answered, and has not said why.
var muteCauses = []health.Code{health.NeverAnswers, health.StartTimeout, health.StartBusy}

// afterWaiting returns the cause that another start proves of a server that has been given up on, or nil.
func (p *patient) afterWaiting(ctx context.Context, read *health.Problem) *health.Problem {
	switch {
	case p.isBuiltIn() || p.probe.Greeting.Result.Exists():
		return nil
	case read.Code == health.HTTPMode:
		return p.withStdio(ctx, read)
	case !slices.Contains(muteCauses, read.Code):
		return nil
	}
	proved := p.withoutSlips(ctx)
	if proved == nil {
		proved = p.pastTheBridge(ctx)
	}
	if proved != nil {
		p.output = "" // the proof says more than a quote would
		return proved
	}
	limited, cancel := context.WithTimeout(ctx, soon)
	defer cancel()
	var plain, older *health.Problem
	var others sync.WaitGroup
	others.Go(func() { plain = p.withPlainGreeting(limited) })
	others.Go(func() { older = p.withOlderProtocol(ctx) })
	wantsHeaders := trial.WantsHeaders(limited, p.started)
	others.Wait()
	if wantsHeaders {
		return health.Explain(health.Framing, p.title).WithDetails("Content-Length")
	}
	if plain != nil && !p.retry(ctx, p.started, patience).Listed { // it may only have had a download to finish
		return plain
	}
	return older
}

// stdioOptions are the usual ways to tell a server to answer on its standard output.
var stdioOptions = []string{"--stdio", "--transport stdio", "stdio", "--http=false"}

// withStdio finds the one that a server takes, which has waited for web requests.
func (p *patient) withStdio(ctx context.Context, read *health.Problem) *health.Problem {
	var commands []launcher.Command
	for _, option := range stdioOptions {
		commands = append(commands, withArguments(p.started, strings.Fields(option)...))
	}
	at := p.firstThatWorks(ctx, commands)
	if at < 0 {
		return nil
	}
	problem := health.About(health.HTTPMode, p.title, stdioOptions[at]).WithDetails(read.Details)
	problem.Next = text.T("Add that at the end of its arguments, each word as one.")
	return problem
}
