package source

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// program is anyone's command. Its settings are its environment variables.
type program struct{ plain }

func (program) facts() Facts { return Facts{Editable: true} }

func (program) form(server definition.Server) definition.Form {
	form := listedForm(server)
	form.TakesAnyToken = true
	for _, variable := range slices.Sorted(maps.Keys(server.Settings)) {
		setting := definition.Setting{Key: variable, Type: definition.Line, Label: text.Phrase(variable), Advanced: true}
		form.Settings = append(form.Settings, setting)
	}
	return form
}

// listedForm is the catalogue's form for a server, if it has one. One that has been pointed elsewhere has a token
// that its usual service must not see, and so that is never checked.
func listedForm(server definition.Server) definition.Form {
	listing := catalogue.Of(server)
	if listing == nil {
		return definition.Form{}
	}
	form, usual := listing.Form, definition.Server{Source: definition.SourceOf(listing.Invocation())}
	if token := form.MainToken(); token != nil && server.Hosts() != usual.Hosts() {
		unchecked := *token
		unchecked.Check = nil
		form.Tokens = []*definition.Token{&unchecked}
	}
	return form
}

func (program) configure(server *definition.Server, changes definition.Settings) error {
	if err := credential.CheckSettings(*server, changes); err != nil {
		return err
	}
	for variable, values := range changes {
		if err := credential.CheckVariable(variable); err != nil {
			return err
		}
		switch {
		case len(values) > 1:
			return definition.Repeated(variable)
		case slices.ContainsFunc(values, snippet.IsPlaceholder):
			return snippet.StillSample(variable)
		case changes.Get(variable) == "":
			delete(server.Settings, variable)
		default:
			server.Settings = definition.With(server.Settings, variable, values)
		}
	}
	return nil
}

func (program) install(ctx context.Context, h Host, server definition.Described, progress Progress) (definition.Source, error) {
	in := server.Invocation()
	if wanted, args, ok := PackageOf(in); ok {
		wanted.Args = args
		return packaged{Package: wanted}.install(ctx, h, server, progress)
	}
	if server.TakenOver && !definition.Exists(in.Command[0]) { // its path may be that of an old version
		in.Command = byName(in.Command)
	}
	words, err := h.Finder().Choose(ctx, server.Title(), in.Command)
	return definition.Command{Words: words, Dir: in.Dir}, err
}

// byName returns a command without the folder of its program.
func byName(command []string) []string {
	return slices.Concat([]string{programs.BaseName(command[0])}, command[1:])
}

func (program) missing(h Host, server definition.Described) error {
	_, err := h.locate(context.Background(), server)
	return err
}

func (program) command(ctx context.Context, h Host, l launch) (launcher.Command, error) {
	words, err := h.locate(ctx, l.server)
	if err != nil {
		return launcher.Command{}, err
	}
	l.server.Source = definition.Command{Words: words, Dir: l.server.Invocation().Dir}
	return h.asInTerminal(ctx, l.filled()), nil
}

// asInTerminal gives a command back what AI apps strip from the environment.
func (h Host) asInTerminal(ctx context.Context, in definition.Invocation) launcher.Command {
	env := slices.Concat(h.Finder().Environment(ctx, in.Command[0]), in.Environ())
	return launcher.Command{Path: in.Command[0], Args: in.Command[1:], Env: env, Dir: in.Dir}
}

// locate returns a server's command, or why it cannot be run. If its program has gone, as a Node does when it is
// upgraded, it looks for another.
func (h Host) locate(ctx context.Context, server definition.Described) ([]string, error) {
	in, title := server.Invocation(), server.Title()
	if problem := MissingFolder(title, in.Dir); problem != nil {
		return nil, problem
	}
	command := in.Command
	if _, err := exec.LookPath(command[0]); err == nil && filepath.IsAbs(command[0]) {
		return command, nil
	}
	missingRuntime := h.Finder().Missing(title, command[0])
	if missingRuntime != nil {
		command = byName(command)
	}
	command, err := h.Finder().Choose(ctx, title, command)
	if err != nil {
		return nil, err
	}
	_, err = exec.LookPath(command[0])
	switch {
	case err == nil && (missingRuntime == nil || filepath.IsAbs(command[0])):
		return command, nil
	case missingRuntime != nil:
		return nil, missingRuntime
	}
	return nil, launcher.CannotRun(title, err)
}

// MissingFolder returns the problem of a server whose working folder is set and cannot be used. It is never
// started in another, where its relative paths would name other files.
func MissingFolder(title, dir string) *health.Problem {
	info, err := os.Stat(dir)
	switch {
	case dir == "", err == nil && info.IsDir():
		return nil
	case errors.Is(err, fs.ErrPermission):
		return health.From(err)
	}
	return &health.Problem{
		Code: health.FolderMissing, Fix: health.FixCorrect,
		Message: text.T("%s works in the folder %s, which is not there.", title, dir),
		Next:    text.T("Put the folder back, or plug in its disk. If it has moved for good, edit the command."),
	}
}
