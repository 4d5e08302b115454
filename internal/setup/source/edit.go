package source

import (
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// A Start is the part of how a server starts that a user may edit.
type Start struct {
	// Package, if set, is the one that is installed. The Words are then only its arguments.
	Package string
	Words   []string
	Dir     string // if it has a folder of its own
}

// StartOf returns that part of a server, or an error if it has none.
func StartOf(server definition.Server) (Start, error) {
	switch facts, in := FactsOf(server), server.Invocation(); {
	case facts.Package != nil && facts.Editable:
		return Start{Package: facts.Package.Name, Words: slices.Clone(facts.Package.Args)}, nil
	case facts.AsImported: // its app chooses its folder
		return Start{Words: slices.Clone(in.Command)}, nil
	case facts.Editable:
		return Start{Words: slices.Clone(in.Command), Dir: in.Dir}, nil
	}
	return Start{}, health.Invalid(text.T("%s has no command to edit.", Describe(server).Title()),
		text.T("Change its settings instead."))
}

// Edited returns a server with another Start. Unless it is a package, it is yet to be installed. No new word
// may hold a secret.
func Edited(server definition.Server, start Start) (definition.Server, error) {
	if _, err := StartOf(server); err != nil {
		return server, err
	}
	facts, in := FactsOf(server), server.Invocation()
	_, blanks := snippet.Template(definition.Invocation{Command: append([]string{"program"}, start.Words...)}, true)
	for _, blank := range blanks {
		isOld := func(word string) bool { return strings.Contains(word, blank.Value) }
		if blank.Value != "" && !slices.ContainsFunc(in.Command, isOld) {
			return server, credential.InPlainText()
		}
	}
	if _, _, isWhole := PackageOf(definition.Invocation{Command: start.Words}); isWhole && facts.Package != nil {
		return server, health.Invalid(text.T("%s is installed, so only what it is given can be changed.", facts.Package.Name),
			text.T("Give only the arguments that follow its name. For another package, add another server."))
	}
	if facts.Package != nil {
		facts.Package.Args = start.Words
		server.Source = *facts.Package
		return server, nil
	}
	if len(start.Words) == 0 || start.Words[0] == "" {
		return server, health.Invalid(text.T("The command is empty."), text.T("Give the program first, and then its arguments."))
	}
	in.Command = start.Words
	if !facts.AsImported {
		in.Dir = start.Dir
	}
	server.Redefine(in)
	return server, nil
}
