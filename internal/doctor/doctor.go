// Package doctor is the check-up. It follows the chain from each AI app to each server's service, names
// the first broken link, and knows how to mend it.
package doctor

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/manager"
	"mcptray/internal/setup/apps"
)

const (
	// patience is how long a server may take before it is called slow.
	patience = 9 * time.Second
	// startLimit is when AI apps give up on one.
	startLimit = 60 * time.Second
	// maxAtOnce is above any real set-up.
	maxAtOnce = 48
)

// A Finding is one root cause.
type Finding struct {
	health.Problem
	Changed string  `json:"changed,omitempty"` // what is different since the server last worked
	Remedy  *Remedy `json:"remedy,omitempty"`

	// Affects has every server that the cause stops. The Problem names the first.
	Affects []Place `json:"affects,omitempty"`
	Stops   string  `json:"-"` // a sentence that lists them, if they are several

	// A finding that names no cause has the line that matters, if there is one, and whose fault it most likely is.
	Quote string       `json:"quote,omitempty"`
	Blame health.Blame `json:"blame,omitempty"`
	Tried string       `json:"tried,omitempty"` // what experiments have shown
	Tool  string       `json:"tool,omitempty"`  // the one whose trial request has shown the fault

	Managed bool `json:"-"` // its Server is one of ours, and not the name of an app's entry

	title, starts string // of its server, with no secret
	cause         string // see causeOf
}

// Headline is the Message, with the AI app that it concerns if that is not clear from it.
func (f Finding) Headline() string {
	if app := apps.NameOf(f.Client); f.Client != "" && len(f.Affects) < 2 && !strings.Contains(f.Message, app) {
		return text.T("%s: %s", app, f.Message)
	}
	return f.Message
}

// Evidence is the sentences that come between the Headline and what to do.
func (f Finding) Evidence() []string {
	sentences := []string{f.Stops, f.requested(), f.quoted(), f.Changed, f.Tried}
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
}

func (f Finding) requested() string {
	if f.Tool == "" {
		return ""
	}
	return text.T("A trial request to its tool %s showed this.", f.Tool)
}

func (f Finding) quoted() string {
	if f.Quote == "" {
		return ""
	}
	return text.T("It said: “%s”", f.Quote)
}

// Summary is the Message, with any quote.
func (f Finding) Summary() string { return strings.TrimSpace(f.Message + " " + f.quoted()) }

// NeedsHelp reports whether only someone else can get further, for whom there is a Report.
func (f Finding) NeedsHelp() bool {
	return f.Blame != "" || f.Remedy == nil && (f.Tried != "" || f.Code == health.HandshakeRefused)
}

// Progress is how far a check-up has got.
type Progress struct {
	Findings    []Finding
	Verdicts    []Verdict
	Done, Total int
	Slow        int // those not done that have been called slow, or whose turn comes after such a one
}

// Answered reports whether only slow servers are left.
func (p Progress) Answered() bool { return p.Done+p.Slow == p.Total }

// Options say how far a check-up goes.
type Options struct {
	// Requests has it call one tool of each server, the Tool of its Verdict.
	Requests bool
}

type checkup struct {
	*manager.Manager
	options  Options
	apps     []apps.App
	exported func() []string // the names of the terminal's variables
}

type result struct {
	subject   int
	finding   *Finding
	final     bool
	tools     int
	harmless  string // the tool for a trial request
	unchecked string // why it was not seen to work, if it has no fault
}

// Check gives the progress each time that it changes. All that it started has ended when it returns.
func Check(ctx context.Context, m *manager.Manager, options Options) iter.Seq2[Progress, error] {
	return func(yield func(Progress, error) bool) {
		_ = m.Apps.Tend(ctx) // the state says what the user can act on
		state, err := m.Status.State()
		if err != nil {
			yield(Progress{}, err)
			return
		}
		c := &checkup{m, options, state.Apps, sync.OnceValue(func() []string { return m.Host.Finder().Exported(ctx) })}
		subjects := c.subjects(state)
		ofUnlisted, unlisted := c.checkUnlisted()
		general := slices.Concat(c.checkOwnFiles(state), c.checkApps(ctx, state), ofUnlisted)
		unchecked, latest := slices.Concat(passedOver(state), unlisted), make([]result, len(subjects))
		queues, hasTwin := queuesOf(subjects), twinsIn(subjects)
		progress := func() Progress {
			p := Progress{Total: len(subjects), Findings: slices.Concat(general, c.crowded(state, subjects, latest))}
			p.Done, p.Slow = tally(queues, latest)
			for i, r := range latest {
				p.Verdicts = append(p.Verdicts, verdictOn(subjects[i], r))
				if r.finding != nil {
					f := *r.finding
					f.cause = causeOf(f, subjects[i], hasTwin[i])
					p.Findings = append(p.Findings, f)
				}
			}
			p.Verdicts = append(p.Verdicts, unchecked...)
			p.Findings = byCause(p.Findings, p.Answered())
			return p
		}
		now := progress()
		if !yield(now, nil) {
			return
		}
		if slices.ContainsFunc(subjects, func(s subject) bool { return !s.isBuiltIn() }) {
			_ = m.Host.Survey(ctx) // or else the last one will do
		}
		ctx, cancel := context.WithCancel(ctx)
		var all sync.WaitGroup
		defer all.Wait()
		defer cancel()
		results, places := make(chan result, 2*len(subjects)), make(chan struct{}, maxAtOnce)
		for _, queue := range queues {
			all.Go(func() {
				places <- struct{}{}
				defer func() { <-places }()
				for _, i := range queue {
					slow := func(f *Finding) { results <- result{subject: i, finding: f} }
					r := c.examine(ctx, subjects[i], slow)
					r.subject, r.final = i, true
					results <- r
				}
			})
		}
		for now.Done < len(subjects) {
			r := <-results
			if ctx.Err() != nil {
				yield(now, ctx.Err())
				return
			}
			latest[r.subject] = r
			now = progress()
			if !yield(now, nil) {
				return
			}
		}
	}
}
