package apps

import (
	"maps"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// The changes that a TakeOver can make as well, as an Action's With. Any other text there is a variable
// whose token is to come.
const (
	WithIsolated  = "--isolated"
	WithStdio     = "--stdio"
	WithOwnFolder = "own folder"
	WithUTF8      = "utf-8"
	WithOldMCP    = "mcp<2"
	WithMirror    = "https://registry.npmmirror.com"
)

// takenOver returns someone else's entry as a server that starts the way a pasted one does: found as in a
// terminal, installed once, and in a folder of its own.
func (e *edit) takenOver(f foreign) (foreign, error) {
	entry := e.app.entries[e.Entry]
	in := e.app.Client().Define(entry)
	if len(f.passed) > 0 || len(in.Command) == 0 && in.URL == "" || entry.Raw == "" {
		return f, health.Invalid(
			text.T("MCP Tray cannot take over %s, since only %s can work out how to start it.", e.Entry, e.app.Name),
			text.T("Correct its entry there."))
	}
	maps.DeleteFunc(in.Env, func(variable, _ string) bool { return !slices.Contains(f.moved, variable) })
	in.Dir = f.server.Invocation().Dir
	in, err := snippet.Unwrapped(in)
	if err != nil {
		return f, err
	}
	if remote, ok := snippet.Bridged(in); ok && f.isBridged() {
		in = remote
	}
	f.server, f.tokens, err = gallery.DraftOf(snippet.Entry{Invocation: changed(in, e.With)}, false).Define(e.Entry, nil)
	f.server.TakenOver = true
	return f.withSignIn(), err
}

func changed(in definition.Invocation, with string) definition.Invocation {
	_, _, fromNPM := programs.PackageIn(in.Command)
	switch {
	case with == WithOwnFolder:
		in.Dir = ""
	case with == WithUTF8:
		delete(in.Env, "PYTHONUTF8")
		delete(in.Env, "PYTHONIOENCODING")
	case with == WithStdio, with == WithIsolated:
		in.Command = append(in.Command, with)
	case with == WithOldMCP && len(in.Command) > 0:
		in.Command = slices.Insert(in.Command, 1, "--with", WithOldMCP)
	case with == WithMirror && fromNPM:
		in.Command = slices.Insert(in.Command, 1, "--registry="+WithMirror)
	case definition.ValidVariable(with) && in.Env[with] == "":
		in.Env = definition.With(in.Env, with, "<token>")
	}
	return withRunner(in, with)
}
