package source

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/relay/launcher"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// Basis says what a server's handshake and lists follow from, when its launcher has the given environment. It is
// the zero Basis, with which a server never sleeps, unless the server's code is locked and it is ready to start.
func (h Host) Basis(server definition.Server, environ []string) launcher.Basis {
	facts := FactsOf(server)
	if !facts.Locked || isHeld(server) || NeedsSetup(Describe(server)) != nil {
		return launcher.Basis{}
	}
	if facts.BuiltIn() {
		code := digestOf(facts.Kind, h.Version)
		return launcher.Basis{Code: code, Setup: digestOf(code, store.TraitsOf(server)), Files: []string{h.Self}}
	}
	code, in := digestOf(facts), server.Invocation()
	return launcher.Basis{
		Code:  code,
		Setup: digestOf(code, store.TraitsOf(server), in, lasting(environ)),
		Files: h.filesNamedIn(server.Name, in),

		Program: h.Self,
	}
}

func digestOf(parts ...any) string {
	text, _ := json.Marshal(parts) // they are plain data
	return store.Digest(string(text))
}

// filesNamedIn takes each of a command's words and values as a path: the program, a script, a folder to serve, a
// file of settings. Most are none, and stay none.
func (h Host) filesNamedIn(name string, in definition.Invocation) (paths []string) {
	dir := in.Dir
	if dir == "" {
		dir = h.Store.DataPath(name)
	}
	for _, word := range slices.Concat(in.Command, slices.Collect(maps.Values(in.Env))) {
		if strings.HasPrefix(word, "-") {
			_, word, _ = strings.Cut(word, "=")
		}
		switch inHome, isInHome := strings.CutPrefix(filepath.ToSlash(word), "~/"); {
		case word == "":
		case isInHome:
			paths = append(paths, filepath.Join(filepath.Dir(h.Store.Dir), inHome))
		case filepath.IsAbs(word):
			paths = append(paths, word)
		case filepath.IsLocal(word):
			paths = append(paths, filepath.Join(dir, word))
		}
	}
	return paths
}

// passing are the variables that differ with each login, terminal or start of an AI app, and say nothing to a
// server. One that is missing here costs only a start. A star stands for any text.
var passing = []string{
	"_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "DISPLAY", "XAUTHORITY", "WINDOWID", "GPG_TTY", "*_PID",
	"TERM_*", "ITERM_*", "TMUX*", "WT_*", "GNOME_TERMINAL_*", "KONSOLE_*", "KITTY_*", "WEZTERM_*", "STARSHIP_SESSION_KEY",
	"SSH_AUTH_SOCK", "SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "DBUS_*", "XDG_SESSION_*", "XDG_ACTIVATION_TOKEN",
	"SESSION_MANAGER", "DESKTOP_STARTUP_ID", "INVOCATION_ID", "JOURNAL_STREAM", "MANAGERPID",
	"XPC_*", "SECURITYSESSIONID", "LAUNCHINSTANCEID", "SESSIONNAME", "EFC_*", "CHROME_CRASHPAD_PIPE_NAME",
	"VSCODE_*", "CURSOR_TRACE_ID", "CLAUDE_CODE_*",
}

// lasting returns the variables that may be a server's settings, since it inherits them.
func lasting(environ []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(environ)), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return name == "" || slices.ContainsFunc(passing, func(pattern string) bool { // Windows has =C: for each drive
			matches, _ := filepath.Match(pattern, name)
			return matches
		})
	})
}
