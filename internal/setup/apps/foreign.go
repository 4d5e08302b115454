package apps

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// A foreign is someone else's entry, as the server that it would become.
type foreign struct {
	server   definition.Server
	tokens   map[string]string // by variable
	moved    []string          // the entry's variables that the server takes over; the others stay in the entry
	passed   map[string]string // the app's own variables in what is taken over, by the name that they come under
	obstacle string
	// original is all of the entry. A built-in server that takes its place keeps it, to find its data.
	original definition.Invocation
}

// Secrets returns the values in one of the app's entries that may be secret.
func (a App) Secrets(entry string) []string { return SecretsIn(a.Client(), a.entries[entry]) }

// SecretsIn is Secrets for an entry from any of an app's files.
func SecretsIn(c clientconfig.Client, entry clientconfig.Entry) []string {
	return slices.Collect(maps.Values(examine(c, entry).tokens))
}

// examineAs works out how to start what an entry starts, just as its app does. Whatever only the app can work out is
// left to it: our entry asks for those values, and the launcher hands them on.
func examineAs(c clientconfig.Client, entry clientconfig.Entry, starts definition.Invocation) foreign {
	f := foreign{tokens: map[string]string{}, passed: map[string]string{}, original: c.Define(entry)}
	in := f.takeOver(starts, c.Variables())
	template, secrets := snippet.Secrets(in)
	f.server = definition.Server{Source: definition.SourceOf(template), Passed: slices.Sorted(maps.Keys(f.passed))}
	f.server.Redefine(template.WithoutMarkedVariables())
	for _, secret := range secrets {
		f.tokens[secret.Variable] = secret.Value
		f.server.SetSecret(secret.Variable, definition.Secret{
			Verbatim: true, Inline: !template.IsVariable(secret.Variable), Presumed: secret.Presumed,
		})
	}
	comesBack := reflect.DeepEqual(template.FillVerbatim(f.tokens), in)
	f.obstacle = c.Obstacle(entry)
	switch {
	case f.obstacle != "":
	case !comesBack, strings.Contains(fmt.Sprint(f.tokens)+entry.Raw, source.PassedPrefix):
		f.obstacle = text.T("Its token cannot be told apart from the text around it.")
	case source.Validate(f.server) != nil:
		f.obstacle = source.Validate(f.server).Error()
	}
	return f
}

// takeOver returns the part of an entry that its server is to have, with a mark for each of the app's own variables.
// references matches those, and is nil for an app that has none.
func (f *foreign) takeOver(in definition.Invocation, references *regexp.Regexp) definition.Invocation {
	expand := func(value string, with func(string) string) string {
		if references == nil {
			return value
		}
		return references.ReplaceAllStringFunc(value, with)
	}
	marked := func(value string) string {
		return expand(value, func(string) string { return definition.Mark(source.PassedPrefix) })
	}
	if !filepath.IsAbs(in.Dir) || marked(in.Dir) != in.Dir {
		in.Dir = ""
	}
	for variable, value := range in.Env {
		expands := marked(value) != value
		if strings.EqualFold(variable, "PATH") || expands && !holdsSecret(variable, marked(value)) {
			delete(in.Env, variable)
		} else {
			f.moved = append(f.moved, variable)
		}
	}
	return in.Map(func(_, value string) string {
		return expand(value, func(reference string) string {
			name := fmt.Sprint(source.PassedPrefix, len(f.passed)+1)
			f.passed[name] = reference
			return definition.Mark(name)
		})
	})
}

func holdsSecret(variable, value string) bool {
	_, secrets := snippet.Secrets(definition.Invocation{Env: map[string]string{variable: value}})
	return len(secrets) > 0
}

func (f foreign) describe(name string) Entry {
	in := f.server.Invocation()
	starts := definition.FillVerbatim(cmp.Or(in.URL, in.Lines()[0]), f.passed)
	e := Entry{Name: name, Starts: redact.MaskShapes(starts), Obstacle: f.obstacle}
	e.Exposed = slices.Sorted(maps.Keys(f.sureTokens()))
	if builtIn, ok := f.swapped(); ok {
		e.Swap = source.Describe(builtIn.server).Form.Title.String()
	}
	return e
}

// sureTokens leaves out the values that are only presumed to be secrets, of which nobody is warned.
func (f foreign) sureTokens() map[string]string {
	sure := maps.Clone(f.tokens)
	maps.DeleteFunc(sure, func(variable, _ string) bool { return f.server.Secrets[variable].Presumed })
	return sure
}
