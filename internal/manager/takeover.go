package manager

import (
	"context"
	"maps"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/programs"
	"mcptray/internal/snippet"
	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/servers/kit"
)

// The changes that a TakeOver can make as well, as an Action's With. Any other text there is a variable
// whose token is to come.
const (
	WithStdio     = "--stdio"
	WithOwnFolder = "own folder"
	WithUTF8      = "utf-8"
	WithOldMCP    = "mcp<2"
	WithMirror    = "https://registry.npmmirror.com"
)

// takenOver returns someone else's entry as a server that starts the way a pasted one does: found as in a
// terminal, installed once, and in a folder of its own.
func (j *job) takenOver(f foreign) (foreign, error) {
	d := j.app.config.Client.Define(j.app.entries[j.Name])
	if len(f.passed) > 0 || len(d.Command) == 0 && d.URL == "" || j.app.entries[j.Name].Raw == "" {
		return f, health.Invalid(text.T("MCP Tray cannot take over %s, since only %s can work out how to start it.", j.Name, j.app.Name), text.T("Correct its entry there."))
	}
	maps.DeleteFunc(d.Env, func(variable, _ string) bool { return !slices.Contains(f.moved, variable) })
	e, err := snippet.Entry{Command: d.Command, Env: d.Env, Dir: f.server.Dir, URL: d.URL, Headers: d.Headers}.Unwrapped()
	if err != nil {
		return f, err
	}
	_, _, fromNPM := programs.PackageIn(e.Command)
	switch {
	case j.With == WithOwnFolder:
		e.Dir = ""
	case j.With == WithUTF8:
		maps.DeleteFunc(e.Env, func(variable, _ string) bool { return variable == "PYTHONUTF8" || variable == "PYTHONIOENCODING" })
	case j.With == WithStdio:
		e.Command = append(e.Command, WithStdio)
	case j.With == WithOldMCP && len(e.Command) > 0:
		e.Command = slices.Insert(e.Command, 1, "--with", WithOldMCP)
	case j.With == WithMirror && fromNPM:
		e.Command = slices.Insert(e.Command, 1, "--registry="+WithMirror)
	case snippet.ValidVariable(j.With) && e.Env[j.With] == "":
		e.Env = with(e.Env, j.With, "<token>")
	}
	server := store.Server{Name: j.Name, Secrets: map[string]store.Secret{}, Settled: true}
	pasted, err := draftOf(e, false).apply(&server, nil)
	f.server, f.tokens, f.obstacle = server, map[string]string{}, ""
	for variable, token := range pasted {
		f.tokens[variable] = strings.TrimSpace(token.Text)
	}
	return f, err
}

// Placeholder returns a sample that is left in someone else's entry, and whether it stands for a token.
func (s Subject) Placeholder() (sample string, secret bool) {
	d, variables := s.Definition, s.App.config.Client.Variables()
	_, blanks := snippet.Entry{Command: d.Command, Env: d.Env, URL: d.URL, Headers: d.Headers}.Template(false)
	for _, b := range blanks {
		// A server or a shell may expand a reference in an argument, but nothing does in a variable.
		isReference := strings.HasPrefix(b.Sample, "$") || strings.HasPrefix(b.Sample, "%")
		expanded := variables != nil && variables.MatchString(b.Sample) || isReference && d.Env[b.Variable] != b.Sample
		if b.Sample != "" && !expanded && !exists(kit.ExpandHome(b.Sample)) {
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
