package doctor

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/base/toolerror"
	"mcptray/internal/base/webclient"
	"mcptray/internal/setup/apps"
	"mcptray/internal/state/store"
)

// recentLog is how long a line in a log can still be news.
const recentLog = 24 * time.Hour

// manyFailures is how many calls must fail, with none that works, before that is more than a bad request or two.
const manyFailures = 3

// localCauses are all that a failed call can show of a server with no token. Its other failures may be
// those of any site that it was asked to visit.
var localCauses = append([]health.Code{health.BrowserUnavailable, health.PythonEncoding}, macRefusals...)

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

// log returns what a subject has logged since it last changed, started or worked, and the cause of its
// last call that failed in that time, if one is known.
func (c *checkup) log(s subject) (log string, cause health.Code) {
	since := time.Now().Add(-recentLog)
	if !s.isOurs() {
		return c.appLog(s.app, s.entry.Name, entryChanged(s.app, s.entry.Name)), ""
	}
	stored, _ := c.Host.Store.Server(s.server.Name)
	since = later(since, stored.Since)
	failed, hasWorked := 0, false
	for _, call := range c.Host.Store.RecentCalls(s.server.Name) {
		isFailure := call.Outcome == store.Errored || call.Outcome == store.Interrupted
		if isFailure && call.Started.After(since) {
			failed++
		}
		switch {
		case call.Outcome == store.Succeeded:
			hasWorked = hasWorked || call.Started.After(stored.Since)
			since, cause = later(since, call.Started.Add(call.Duration)), ""
		case !call.Started.After(since):
		case call.Code == toolerror.RateLimited:
			cause = health.RateLimit
		case len(s.server.Tokens) > 0 || slices.Contains(localCauses, call.Cause):
			cause = cmp.Or(call.Cause, cause)
		}
	}
	if cause == "" && failed >= manyFailures && !hasWorked && !s.isBuiltIn() {
		cause = health.CallsFail
	}
	var lines []string
	for _, line := range c.Status.Logs(s.server.Name, store.RecentRecords) {
		if line.Time.After(since) && line.Source == store.Stderr && !s.isBuiltIn() {
			lines = append(lines, line.Text)
		}
	}
	return strings.Join(lines, "\n"), cause
}

// ownSave is how soon after it has started its servers an app may save its own file again.
const ownSave = 2 * time.Minute

// entryChanged is the last time at which an entry may have been changed.
func entryChanged(app apps.App, entry string) time.Time {
	changed := app.Written
	if app.Client().RewritesFile() {
		changed = later(changed.Add(-ownSave), app.ChangedAt(entry))
	}
	for _, change := range app.Changes {
		if change.Entry == entry || change.Verb == store.Repair {
			changed = later(changed, change.Time)
		}
	}
	return changed
}

// appLog is what an app has logged of a server in its last run, and since its set-up was changed.
func (c *checkup) appLog(app apps.App, entry string, changed time.Time) string {
	log := c.Apps.System.Log(app.Client(), entry, later(time.Now().Add(-recentLog), changed))
	return redact.MaskShapes(redact.NewMasker(app.Secrets(entry)...).Apply(log))
}

// stopSeenByApp returns the problem of a patient that an app's log shows to have stopped, or nil.
func (p *patient) stopSeenByApp() *health.Problem {
	for _, app := range p.apps {
		for _, e := range app.Entries {
			if !p.isStartedBy(app, e) || p.isOurs() && len(p.server.Runs) > 0 {
				continue
			}
			if problem := p.stopIn(app, p.appLog(app, e.Name, entryChanged(app, e.Name))); problem != nil {
				return problem
			}
		}
	}
	return nil
}

// stopIn reads the cause from a log in which an app has told of a stop. It is nil for any other log.
func (p *patient) stopIn(app apps.App, log string) *health.Problem {
	stop, output := clientconfig.Stop(log)
	if stop == "" {
		return nil
	}
	p.output = output
	problem := health.Recognise(health.Evidence{Title: p.title, Output: log, Logged: true})
	if problem == nil || problem.Code == health.HTTPMode {
		problem = health.Read(health.Evidence{Title: p.title, Output: output})
	}
	if problem == nil {
		problem = health.Read(health.Evidence{Title: p.title, Output: stop})
		if problem != nil {
			p.output = stop
		}
	}
	switch {
	case problem == nil && clientconfig.EndedInCall(log):
		p.output = health.Complaint(output)
		problem = health.Explain(health.EndsInCall, p.title).WithDetails(lastLines(output + stop))
	case problem == nil:
		problem = health.Explain(health.AppSawStop, p.title).WithDetails(lastLines(p.output + stop))
		problem.Message = text.T("%s stopped when %s last ran it.", p.title, app.Name)
		if p.output == "" && !regexp.MustCompile(`(?i)closed|disconnected|exited|conn=failed`).MatchString(stop) {
			p.output = stop // it has the app's reason
		}
	case problem.Code == health.HelperMissing: // which our own start has found, if there was one
		problem = health.Explain(health.GUIPath, p.title).WithDetails(problem.Details)
	}
	return problem
}

// lacksProxy reports whether this computer has a proxy that a subject may not use. One that is closed would not help.
func lacksProxy(ctx context.Context, s subject) bool {
	if s.isOurs() || s.starts.Env["NODE_USE_ENV_PROXY"] != "" {
		return false
	}
	given := cmp.Or(s.starts.Env["HTTPS_PROXY"], s.starts.Env["https_proxy"]) // which Node's fetch does not heed
	settings := httpproxy.Config{
		HTTPSProxy: cmp.Or(given, os.Getenv("HTTPS_PROXY"), os.Getenv("https_proxy"), webclient.Settings(ctx).HTTPSProxy),
	}
	proxy, _ := settings.ProxyFunc()(&url.URL{Scheme: "https", Host: "any"}) // one that cannot be read is none
	return proxy != nil && (!webclient.OnThisComputer(proxy) || listens(ctx, proxy.Host))
}

// unread reports whether an app that reads its file only as it starts is running, and if so which of other
// people's entries it has not read as they are now.
func (c *checkup) unread(ctx context.Context, app apps.App) (entries []string, open bool) {
	opened := c.Apps.System.Opened(ctx, app.Client())
	if opened.IsZero() || !app.Written.After(opened) {
		return nil, !opened.IsZero()
	}
	for _, e := range app.Entries {
		raw := app.Raw(e.Name)
		if e.Server != "" || !raw.Enabled() || len(raw.Command()) == 0 {
			continue
		}
		if app.ChangedAt(e.Name).After(opened) || c.Apps.System.NotStarted(app.Client(), e.Name, opened) {
			entries = append(entries, e.Name)
		}
	}
	return entries, true
}
