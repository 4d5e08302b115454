package doctor

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
	"mcptray/internal/status"
)

// A subject is what a finding is about: one of our servers, someone else's entry in one app, or an app itself.
type subject struct {
	title  string
	server *status.Server // nil unless it is ours
	app    apps.App
	entry  apps.Entry
	// starts is what someone else's entry starts. It holds that entry's secrets. Of an imported server it has
	// the command, which nobody has looked at for samples.
	starts definition.Invocation

	stored     definition.Server     // if it is ours
	invocation definition.Invocation // its variables and its folder, whoever's it is

	key    string // under which the store remembers its last check-up
	traits store.Traits
}

// subjects lists every server that is turned on.
func (c *checkup) subjects(state status.State) (all []subject) {
	for i, server := range state.Servers {
		if server.Paused {
			continue
		}
		stored, _ := c.Host.Store.Server(server.Name)
		s := subject{title: server.Title, server: &state.Servers[i], key: server.Name, traits: store.TraitsOf(stored)}
		s.stored, s.invocation = stored, stored.Invocation()
		if server.AsImported {
			s.starts = definition.Invocation{Command: server.Command}
		}
		all = append(all, s)
	}
	for _, app := range state.Apps {
		for _, e := range app.Entries {
			raw := app.Raw(e.Name)
			if e.Server != "" || !app.Usable() || !raw.Enabled() {
				continue
			}
			all = append(all, subject{
				title: e.Name, app: app, entry: e, starts: app.Client().Define(raw), invocation: app.Client().Define(raw),
				key: "entry." + store.Digest(app.ID+"/"+e.Name), traits: store.Traits{Entry: store.Digest(raw.Starts())},
			})
		}
	}
	return all
}

func (s subject) isOurs() bool    { return s.server != nil }
func (s subject) isBuiltIn() bool { return s.isOurs() && s.server.BuiltIn() }

// command is what the subject starts, if that is a program.
func (s subject) command() []string {
	if s.isOurs() {
		return s.server.Command
	}
	return s.starts.Command
}

// arguments are those of its command, with an option's value in the place of --option=value.
func (s subject) arguments() (words []string) {
	command := s.command()
	for _, word := range command[min(1, len(command)):] {
		if _, value, joined := strings.Cut(word, "="); joined && strings.HasPrefix(word, "-") {
			word = value
		}
		words = append(words, word)
	}
	return words
}

func (s subject) unwrapped() []string { return unwrapped(s.command()) }

// unwrapped is a command without any "cmd /c" or "env" in front of it.
func unwrapped(command []string) []string {
	inner, err := snippet.Unwrapped(definition.Invocation{Command: slices.Clone(command)})
	if err != nil || len(inner.Command) == 0 {
		return command
	}
	return inner.Command
}

// startKey is equal for subjects that start the same command or address.
func (s subject) startKey() string { return strings.Join(s.command(), "\x00") + s.invocation.URL }

func (s subject) place() Place {
	if s.isOurs() {
		return Place{Server: s.server.Name}
	}
	return Place{s.entry.Name, s.app.ID}
}

// isStartedBy reports whether an app's entry is the subject, or runs it.
func (s subject) isStartedBy(app apps.App, e apps.Entry) bool {
	if s.isOurs() {
		return e.Server == s.server.Name
	}
	return Place{e.Name, app.ID} == s.place()
}

func (s subject) raw() clientconfig.Entry { return s.app.Raw(s.entry.Name) }

// handshakes are the ways in which a subject's apps greet it, each once.
func (s subject) handshakes() (all []clientconfig.Handshake) {
	if !s.isOurs() {
		return []clientconfig.Handshake{s.app.Client().Handshake}
	}
	for _, id := range s.stored.Clients {
		client, _ := clientconfig.ByID(id)
		if !s.isBuiltIn() && !slices.ContainsFunc(all, client.Handshake.IsLike) {
			all = append(all, client.Handshake)
		}
	}
	if len(all) == 0 {
		return []clientconfig.Handshake{{}}
	}
	return all
}

func (s subject) secrets() []string { return s.app.Secrets(s.entry.Name) }

// placeholder returns a sample that is left in someone else's entry, and whether it stands for a token.
func (s subject) placeholder() (sample string, secret bool) {
	in, variables := s.starts, s.app.Client().Variables()
	in.Dir = ""
	_, blanks := snippet.Template(in, false)
	for _, b := range blanks {
		// A server or a shell may expand a reference in an argument, but nothing does in a variable.
		isReference := strings.HasPrefix(b.Sample, "$") || strings.HasPrefix(b.Sample, "%")
		expanded := variables != nil && variables.MatchString(b.Sample) || isReference && in.Env[b.Variable] != b.Sample
		isOurMark := s.isOurs() && strings.Contains(b.Sample, "{{")
		if b.Sample != "" && !b.MayBeReal && !expanded && !isOurMark && !definition.Exists(b.Sample) {
			return b.Sample, b.Secret
		}
	}
	return "", false
}

// isPadded reports whether a token in someone else's entry has blanks at an end.
func (s subject) isPadded() bool {
	return slices.ContainsFunc(s.secrets(), func(token string) bool {
		return token != strings.TrimSpace(token) && !strings.HasPrefix(token, "-----")
	})
}

// garbled returns the name of a header or a token in someone else's entry that has a letter which no header can carry.
func (s subject) garbled() string {
	values := map[string]string{}
	maps.Copy(values, s.starts.Headers)
	for name, value := range s.starts.Env {
		if strings.HasSuffix(name, "_TOKEN") || strings.HasSuffix(name, "API_KEY") {
			values[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if strings.ContainsFunc(values[name], func(r rune) bool { return r > unicode.MaxLatin1 }) {
			return name
		}
	}
	return ""
}

// changes says what is different about a subject since it last worked, and whether its version is.
func (c *checkup) changes(s subject) (changes []string, updated bool) {
	was, now := c.Host.Store.Checkup(s.key).Worked, s.traits
	if was == nil {
		return nil, false
	}
	for _, trait := range []struct {
		changed bool
		words   string
	}{
		{was.Version != now.Version, text.T("its version, from %s to %s", was.Version, now.Version)},
		{was.Settings != now.Settings, text.T("its settings")},
		{was.Token != now.Token, text.T("its token")},
		{was.Entry != now.Entry, text.T("its set-up")},
	} {
		if trait.changed {
			changes = append(changes, trait.words)
		}
	}
	return changes, was.Version != now.Version
}

// record keeps how a subject's check-up went. A finding then shows on the server's page, until it no longer holds.
func (c *checkup) record(s subject, started bool, finding *health.Problem) {
	checkup := c.Host.Store.Checkup(s.key)
	checkup.Finding, checkup.With, checkup.At, checkup.AtStart = finding, s.traits, time.Now(), !started
	if started && finding == nil {
		checkup.Worked = &s.traits
	}
	c.Host.Store.SaveCheckup(s.key, checkup)
	if s.isOurs() {
		_ = c.Host.Store.Wake(s.server.Name) // or else its sleeping copies meet any trouble at their first call
	}
}

// standing returns the problem that one of our servers is known to have without being started.
func (c *checkup) standing(s subject) *health.Problem {
	p, recorded := s.server.Problem, c.Host.Store.Checkup(s.key).FindingOn(s.title)
	if p != nil && recorded != nil && *recorded == *p {
		return nil
	}
	return p
}
