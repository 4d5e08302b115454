package manager

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/health"
	"mcptray/internal/redact"
	"mcptray/internal/snippet"
	"mcptray/internal/store"
	"mcptray/internal/sysproxy"
	"mcptray/internal/text"
	"mcptray/internal/toolcheck"
	"mcptray/internal/toolerror"
)

// recentLog is how long a line in a log can still be news.
const recentLog = 24 * time.Hour

// A Subject is a server to check up on: one of ours, or someone else's entry in one app.
type Subject struct {
	Title  string
	Server *Server // nil for someone else's
	App    App
	Entry  Entry
	// Definition is what someone else's entry starts. It holds that entry's secrets.
	Definition clientconfig.Definition

	key    string
	traits store.Traits
}

// Command is what the subject starts, if that is a program.
func (s Subject) Command() []string {
	if s.Server != nil {
		return s.Server.Command
	}
	return s.Definition.Command
}

// Subjects lists every server that is turned on.
func (m *Manager) Subjects(state State) (all []Subject) {
	for i, server := range state.Servers {
		stored, _ := m.store.Server(server.Name)
		all = append(all, Subject{Title: server.Title, Server: &state.Servers[i], key: server.Name, traits: traitsOf(stored)})
	}
	for _, app := range state.Apps {
		for _, e := range app.Entries {
			entry := app.entries[e.Name]
			if e.Server == "" && app.Usable() && entry.Enabled() {
				all = append(all, Subject{
					Title: e.Name, App: app, Entry: e, Definition: app.config.Client.Define(entry),
					key: "entry." + digest(app.ID+"/"+e.Name), traits: store.Traits{Entry: digest(entry.Starts())},
				})
			}
		}
	}
	return all
}

func traitsOf(server store.Server) (t store.Traits) {
	if server.Package != nil {
		t.Version, server.Command = server.Package.Version, server.Package.Args
	}
	saved := map[string]int64{}
	for variable, secret := range server.Secrets {
		saved[variable] = secret.Saved.UnixNano()
	}
	t.Settings, t.Token = digest(fmt.Sprint(server.Command, server.URL, server.Headers, server.Settings)), digest(fmt.Sprint(saved))
	return t
}

// noteWorking remembers a server's traits before they change, if a call has succeeded with them.
func (m *Manager) noteWorking(server store.Server) {
	if slices.ContainsFunc(m.store.Calls(server.Name).Tail().Next(statusRecords), func(c store.Call) bool { return c.Outcome == store.Succeeded && c.Started.After(server.Since) }) {
		m.store.SaveCheckup(server.Name, store.Checkup{Worked: new(traitsOf(server))})
	}
}

// Changes says what is different about a subject since it last worked, and whether its version is.
func (m *Manager) Changes(s Subject) (changes []string, updated bool) {
	worked := m.store.Checkup(s.key).Worked
	if worked == nil {
		return nil, false
	}
	for _, trait := range [][3]string{
		{worked.Version, s.traits.Version, text.T("its version, from %s to %s", worked.Version, s.traits.Version)}, {worked.Settings, s.traits.Settings, text.T("its settings")},
		{worked.Token, s.traits.Token, text.T("its token")}, {worked.Entry, s.traits.Entry, text.T("its entry")},
	} {
		if trait[0] != trait[1] {
			changes = append(changes, trait[2])
		}
	}
	return changes, worked.Version != s.traits.Version
}

// Record keeps how a subject's check-up went. A finding then shows on the server's page, until it no
// longer holds.
func (m *Manager) Record(s Subject, started bool, finding *health.Problem) {
	checkup := store.Checkup{Worked: m.store.Checkup(s.key).Worked, Finding: finding, With: s.traits, At: time.Now(), AtStart: !started}
	if started && finding == nil {
		checkup.Worked = &s.traits
	}
	m.store.SaveCheckup(s.key, checkup)
}

// Standing returns the problem that one of our servers is known to have without being started.
func (m *Manager) Standing(s Subject) *health.Problem {
	if p, recorded := s.Server.Problem, m.store.Checkup(s.key).Finding; p != nil && (recorded == nil || *recorded != *p) {
		return p
	}
	return nil
}

// Log returns what a subject has logged since it last changed, started or worked, and the cause of its
// last call that failed in that time, if one is known.
func (m *Manager) Log(s Subject) (log string, cause health.Code) {
	since := time.Now().Add(-recentLog)
	later := func(t time.Time) { since = slices.MaxFunc([]time.Time{since, t}, time.Time.Compare) }
	if s.Server == nil {
		later(s.App.written)
		return redact.NewMasker(s.secrets()...).Apply(m.system.Log(s.App.config.Client, s.Entry.Name, since)), ""
	}
	stored, _ := m.store.Server(s.Server.Name)
	later(stored.Since)
	for _, call := range m.store.Calls(s.Server.Name).Tail().Next(statusRecords) {
		switch {
		case call.Outcome == store.Succeeded:
			later(call.Started.Add(call.Duration))
			cause = ""
		case !call.Started.After(since):
		case call.Code == toolerror.RateLimited:
			cause = health.RateLimit
		case len(s.Server.Tokens) > 0 || slices.Contains(localCauses, call.Cause):
			cause = cmp.Or(call.Cause, cause)
		}
	}
	var lines []string
	for _, line := range m.Logs(s.Server.Name, statusRecords) {
		if line.Time.After(since) && line.Source == store.Stderr && s.Server.Kind == "" {
			lines = append(lines, line.Text)
		}
	}
	return strings.Join(lines, "\n"), cause
}

// localCauses are all that a failed call can show of a server with no token. Its other failures may be
// those of any site that it was asked to visit.
var localCauses = []health.Code{health.BrowserUnavailable, health.PythonEncoding, health.MacPrivacy}

func (s Subject) secrets() []string {
	return slices.Collect(maps.Values(examineEntry(s.App.config.Client, s.App.entries[s.Entry.Name]).tokens))
}

// HasProxy reports whether this computer has a proxy that a subject is not given.
func (m *Manager) HasProxy(ctx context.Context, s Subject) bool {
	return s.Server == nil && s.Definition.Env["NODE_USE_ENV_PROXY"] == "" && cmp.Or(os.Getenv("HTTPS_PROXY"), os.Getenv("https_proxy"), sysproxy.Settings(ctx).HTTPSProxy) != ""
}

// Forbids reports whether an organisation's policy keeps an app from running servers.
func (m *Manager) Forbids(app App) bool { return m.system.Forbids(app.config.Client) }

// Unread reports whether an app that reads its file only as it starts is running, and if so which of
// other people's entries it has not read as they are now.
func (m *Manager) Unread(ctx context.Context, app App) (entries []string, open bool) {
	client := app.config.Client
	opened := m.system.Opened(ctx, client)
	for _, e := range app.Entries {
		entry := app.entries[e.Name]
		if e.Server != "" || opened.IsZero() || !app.written.After(opened) || !entry.Enabled() || len(entry.Command()) == 0 {
			continue
		}
		if app.ledger.Known[e.Name].Changed.After(opened) || m.system.NotStarted(client, e.Name, opened) {
			entries = append(entries, e.Name)
		}
	}
	return entries, !opened.IsZero()
}

// Refusals returns what an app would refuse among the tools of someone else's entry.
func (s Subject) Refusals(tools []json.RawMessage) []toolcheck.Change {
	_, changes := (&toolcheck.Mender{Limit: nameLimit(s.Entry.Name, s.App.ID)}).Mend(tools)
	return changes
}

// Placeholder returns a sample that is left in someone else's entry, and whether it stands for a token.
func (s Subject) Placeholder() (sample string, secret bool) {
	d, variables := s.Definition, s.App.config.Client.Variables()
	_, blanks := snippet.Entry{Command: d.Command, Env: d.Env, URL: d.URL, Headers: d.Headers}.Template(false)
	for _, b := range blanks {
		// A server or a shell may expand a reference in an argument, but nothing does in a variable.
		isReference := strings.HasPrefix(b.Sample, "$") || strings.HasPrefix(b.Sample, "%")
		expanded := variables != nil && variables.MatchString(b.Sample) || isReference && d.Env[b.Variable] != b.Sample
		if b.Sample != "" && !expanded && !exists(b.Sample) {
			return b.Sample, b.Secret
		}
	}
	return "", false
}

// Padded reports whether a token in someone else's entry has blanks at an end.
func (s Subject) Padded() bool {
	return slices.ContainsFunc(s.secrets(), func(token string) bool {
		return token != strings.TrimSpace(token) && !strings.HasPrefix(token, "-----")
	})
}

// Program returns the path of the program that one of an app's entries starts.
func (a App) Program(entry string) string { return append(a.entries[entry].Command(), "")[0] }

// StartDocker asks Docker Desktop to start, and waits for it.
func (m *Manager) StartDocker(ctx context.Context) error {
	if m.finder().Run(ctx, "docker", "desktop", "start") != nil {
		return health.Invalid(text.T("Docker did not start."), text.T("Open Docker Desktop yourself, then check again."))
	}
	return nil
}

// Survey looks again at where the user's terminal finds programs.
func (m *Manager) Survey(ctx context.Context) error {
	_, err := m.survey(ctx)
	return err
}

// Version is that of MCP Tray.
func (m *Manager) Version() string { return m.version }
