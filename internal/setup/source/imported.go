package source

import (
	"context"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"mcptray/internal/relay/launcher"
	"mcptray/internal/state/definition"
)

// PassedPrefix begins the variables in which an app hands a launcher what only the app can expand.
const PassedPrefix = "MCPTRAY_VALUE_" //nolint:gosec // A name, not a credential.

// imported is a program that was an AI app's entry.
type imported struct{ program }

func (imported) facts() Facts { return Facts{AsImported: true, Editable: true} }

// missing knows only of a runtime that is nowhere on the computer, since only its app knows its PATH.
func (imported) missing(h Host, server definition.Described) error {
	if problem := h.Lacks(server.Title(), server.Invocation()); problem != nil {
		return problem
	}
	return nil
}

// install takes off a "cmd /c", which a pasted server would not have.
func (i imported) install(
	ctx context.Context, h Host, server definition.Described, progress Progress,
) (definition.Source, error) {
	in := server.Invocation()
	if inner := unwrapped(in); maps.Equal(inner.Env, in.Env) {
		server.Source = definition.SourceOf(inner)
	}
	return i.program.install(ctx, h, server, progress)
}

// command gives the server just what its app gave it before: the launcher has that app's folder and environment.
// For another app, or with a program that the app could not have found, it starts as any program does.
func (i imported) command(ctx context.Context, h Host, l launch) (launcher.Command, error) {
	if !slices.Contains(l.server.ImportedFrom, l.caller.Client) {
		return i.program.command(ctx, h, l)
	}
	in := l.filled()
	path, err := exec.LookPath(in.Command[0])
	if err != nil {
		l.server.Source = definition.Command{Words: l.server.Invocation().Command}
		c, err := i.program.command(ctx, h, l)
		c.Dir = "." // the app's still, where its relative paths lead
		return c, err
	}
	command, _ := h.Finder().Locate(append([]string{path}, in.Command[1:]...))
	isPassed := func(variable string) bool { return strings.HasPrefix(variable, PassedPrefix) }
	env := slices.DeleteFunc(slices.Clone(l.caller.Environ), isPassed)
	return launcher.Command{Path: command[0], Args: command[1:], Env: append(env, in.Environ()...), Exact: true}, nil
}
