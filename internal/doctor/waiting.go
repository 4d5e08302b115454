package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/trial"
)

// These retries are for a server that answers late, or not at all.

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

// soon is how long a start may take that is only tried in case it helps.
const soon = 5 * time.Second

// afterWaiting returns the cause that another start proves of a server that has been given up on, or nil.
func (p *patient) afterWaiting(ctx context.Context, read *health.Problem) *health.Problem {
	isMute := slices.Contains([]health.Code{health.NeverAnswers, health.StartTimeout, health.StartBusy}, read.Code)
	switch {
	case p.isBuiltIn() || p.probe.Greeting.Result.Exists():
		return nil
	case read.Code == health.HTTPMode:
		return p.withStdio(ctx, read)
	case !isMute:
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, soon)
	defer cancel()
	var older *health.Problem
	var both sync.WaitGroup
	both.Go(func() { older = p.withOlderProtocol(ctx) })
	wantsHeaders := trial.WantsHeaders(limited, p.started)
	both.Wait()
	if wantsHeaders {
		return health.Explain(health.Framing, p.title).WithDetails("Content-Length")
	}
	return older
}

// stdioOptions are the usual ways to tell a server to answer on its standard output.
var stdioOptions = []string{"--stdio", "--transport stdio", "stdio", "--http=false"}

// withStdio finds the one that a server takes, which has waited for web requests.
func (p *patient) withStdio(ctx context.Context, read *health.Problem) *health.Problem {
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
