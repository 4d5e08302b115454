package doctor

import (
	"cmp"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/trial"
	"mcptray/internal/setup/apps"
)

// checkUnlisted judges the servers of the apps' extensions and projects. Only their app can start them, so its log
// and their entries are all the evidence. An entry of the same name wins, since the log may be that entry's.
func (c *checkup) checkUnlisted() (findings []Finding, verdicts []Verdict) {
	for _, app := range c.apps {
		all := c.Apps.System.Unlisted(app.Client())
		var secrets []string
		for _, u := range all {
			secrets = append(secrets, apps.SecretsIn(app.Client(), u.Entry)...)
		}
		for i, u := range all {
			isRepeat := i > 0 && all[i-1].Name == u.Name
			if isRepeat || app.Raw(u.Name).Exists() || apps.IsOurs(u.Entry) {
				continue
			}
			v := Verdict{Place: Place{u.Name, app.ID}, Title: u.Name, State: NotChecked, Reason: whyUnstarted(app, u)}
			log := c.appLog(app, u.Name, u.Changed)
			if f := c.findingInLog(app, u, redact.NewMasker(secrets...).Apply(log)); f != nil {
				findings = append(findings, *f)
				v.State, v.Reason, v.finding = Broken, f.Message, f
			}
			verdicts = append(verdicts, v)
		}
	}
	return findings, verdicts
}

func whyUnstarted(app apps.App, u clientconfig.Unlisted) string {
	if u.OfProject {
		return text.T("It belongs to one project, and only %s starts it there.", app.Name)
	}
	return text.T("It belongs to an extension, which only %s can start.", app.Name)
}

// findingInLog has no remedy, since MCP Tray changes neither extensions nor projects.
func (c *checkup) findingInLog(app apps.App, u clientconfig.Unlisted, log string) *Finding {
	p := &patient{checkup: c, subject: subject{title: u.Name, app: app}, probe: &trial.Probe{}}
	problem := p.stopIn(app, log)
	if u.OfProject {
		problem = cmp.Or(flawOf(p.subject, u.Entry), problem)
	}
	if problem == nil {
		problem = p.inLog(log, false)
	}
	if problem == nil {
		return nil
	}
	f := &Finding{Problem: *problem, Affects: []Place{{u.Name, app.ID}}, title: u.Name}
	f.Server, f.Client = u.Name, app.ID
	f.quote(p.output)
	switch {
	case !strings.Contains(f.Next, "MCP Tray") && f.Code != health.EntryInvalid:
	case u.OfProject:
		f.Next = text.T("Correct its set-up in that project, or add it to MCP Tray instead.")
	default:
		f.Next = text.T("Correct it under Extensions in %s's settings, or add it to MCP Tray instead.", app.Name)
	}
	return f
}
