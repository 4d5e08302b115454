package clientconfig

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
)

// Variables returns what matches the app's own variables in an entry, or nil if it has none.
func (c Client) Variables() *regexp.Regexp {
	if c.variables == "" {
		return nil
	}
	return regexp.MustCompile(c.variables)
}

// Define reads an entry before the app expands its variables.
func (c Client) Define(e Entry) definition.Invocation { return Reader{}.Read(gjson.Parse(e.json)) }

// Obstacle says why nothing else could start an entry just as the app does, or gives "".
func (c Client) Obstacle(e Entry) string {
	in := c.Define(e)
	switch {
	case in.URL == "" && len(in.Command) == 0:
		return text.T("It has no command or address. It may belong to an extension.")
	case e.Raw == "" || e.hasOtherSpelling() || len(c.misspellings(e)) > 0:
		return text.T("It is written in a way that MCP Tray does not edit.")
	case in.URL != "":
		return c.addressObstacle(e)
	}
	return c.commandObstacle(e, in.Command)
}

func (c Client) addressObstacle(e Entry) string {
	kind := cmp.Or(e.get("transport.type").Str, e.get("type").Str, e.get("transport").Str)
	switch {
	case kind == "ws":
		return text.T("It uses a WebSocket, which MCP Tray does not.")
	case e.has("oauth", "auth", "oauthClientId", "authProviderType",
		"headersHelper", "env_http_headers", "bearer_token_env_var", "bearerTokenEnvVar", "env_keys.0"),
		e.spelt != "" && len(c.Define(e).Env) > 0: // Goose fills its headers in from those
		return text.T("%s signs in to it in its own way.", c.Short)
	}
	return ""
}

func (c Client) commandObstacle(e Entry, command []string) string {
	start, _ := e.start()
	args, program := start.Get("args"), command[0]
	hasTilde := slices.ContainsFunc(command, func(word string) bool { return strings.HasPrefix(word, "~") })
	hasShellSign := strings.ContainsAny(strings.Join(command, " "), "$`*~|&;<>%")
	switch {
	case args.Type != gjson.Null && !args.IsArray(), e.has("transport.cwd"):
		return text.T("It is written in a way that MCP Tray does not edit.")
	case e.has("sandboxEnabled", "sandbox", "dev"):
		return text.T("%s runs it in a special way.", c.Short)
	case c.has(expandsTilde) && hasTilde,
		c.has(usesShell) && hasShellSign,
		c.has(usesShell|splitsCommand) && isLine(program):
		return text.T("%s may read its command in its own way.", c.Short)
	case isLine(program), strings.HasPrefix(program, "~"), strings.ContainsAny(program, escapedByMistake):
		return text.T("Its command has a mistake. Repair that first.")
	}
	return ""
}

// OnlyCommands reports whether the app skips an entry that has an address.
func (c Client) OnlyCommands() bool { return c.has(onlyCommands) }

// Unsplit reports whether the app would take a whole command line in d for the name of a program.
func (c Client) Unsplit(d definition.Invocation) bool {
	return len(d.Command) > 0 && isLine(d.Command[0]) && !c.has(usesShell) && !c.SplitsItself(d)
}

// SplitsItself reports whether a command is a whole line, which the app cuts at its spaces with no shell.
func (c Client) SplitsItself(d definition.Invocation) bool {
	return c.has(splitsCommand) && len(d.Command) == 1 && isLine(d.Command[0])
}

// isLine reports whether a program is really a whole command line.
func isLine(program string) bool {
	first, _, spaced := strings.Cut(program, " ")
	return spaced && (!strings.ContainsAny(first, `/\`) || strings.Contains(program, " -")) && !computer.Exists(program)
}
