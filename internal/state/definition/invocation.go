package definition

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mcptray/internal/base/text"
)

// An Invocation is how a server is reached, all the way from a paste or an app's entry to a process: either a
// Command with its Env and Dir, or a URL with its Headers.
type Invocation struct {
	Command []string
	Env     map[string]string
	Dir     string
	URL     string
	Headers map[string]string
}

// A Place is the part of an Invocation that a value is in.
type Place int

// The places.
const (
	InVariable Place = iota // or in a header
	InArgument
	InAddress
	InProgram // or in its folder
)

// Map returns in with change applied to each of its values. name is that of the variable, header or option that
// the value belongs to, if any.
func (in Invocation) Map(change func(name, value string) string) Invocation {
	return in.MapPlaces(func(_ Place, name, value string) string { return change(name, value) })
}

// MapPlaces is Map for a change that depends on where a value is.
func (in Invocation) MapPlaces(change func(at Place, name, value string) string) Invocation {
	changed := func(values map[string]string) map[string]string {
		out := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			out[name] = change(InVariable, name, values[name])
		}
		return out
	}
	in.Env, in.Headers = changed(in.Env), changed(in.Headers)
	command := slices.Clone(in.Command)
	for i, word := range in.Command {
		name, value, isAssignment := assignmentIn(word)
		switch {
		case i == 0:
			command[i] = change(InProgram, "", word)
		case i > 1 && in.Command[i-1] == "--mount": // Docker's, whose value is a list of assignments
			command[i] = change(InArgument, in.Command[i-1], word)
		case isAssignment:
			command[i] = name + "=" + change(InArgument, name, value)
		case i > 1 && takesValue(in.Command[i-1]) && !strings.HasPrefix(word, "-"):
			command[i] = change(InArgument, in.Command[i-1], word)
		default:
			command[i] = change(InArgument, "", word)
		}
	}
	in.Command = command
	in.Dir = change(InProgram, "", in.Dir)
	in.URL = change(InAddress, "", in.URL)
	return in
}

// assignmentIn reads a word such as --port=80. Base64 that ends in = is none.
func assignmentIn(word string) (name, value string, ok bool) {
	name, value, joined := strings.Cut(word, "=")
	isName := ValidVariable(strings.NewReplacer("-", "_", ".", "_").Replace(name))
	isPadding := strings.HasPrefix(value, "=") || value == "" && !strings.HasPrefix(name, "-")
	return name, value, joined && isName && !isPadding
}

func takesValue(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.Contains(word, "=")
}

// ValidVariable reports whether name can be an environment variable's.
func ValidVariable(name string) bool {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
	if name == "" || len(name) > 128 {
		return false
	}
	return strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789") == ""
}

// Environ is Env as NAME=VALUE.
func (in Invocation) Environ() (environ []string) {
	for variable, value := range in.Env {
		environ = append(environ, variable+"="+value)
	}
	return environ
}

// Lines writes the command or the address, and then all else that it is given. Nothing in them can hide: each
// word that has a space or an invisible character is quoted.
func (in Invocation) Lines() []string {
	words, values := in.Command, in.Env
	if in.URL != "" {
		words, values = []string{in.URL}, in.Headers
	}
	var line []string
	for _, word := range words {
		line = append(line, shown(word))
	}
	lines := []string{strings.Join(line, " ")}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, shown(name)+"="+shown(values[name]))
	}
	if in.Dir != "" {
		lines = append(lines, text.T("In the folder %s", shown(in.Dir)))
	}
	return lines
}

func shown(word string) string {
	switch {
	case strings.ContainsFunc(word, func(r rune) bool { return r != ' ' && !unicode.IsPrint(r) }):
		return strconv.Quote(word)
	case word == "" || strings.ContainsAny(word, ` "`):
		return "'" + word + "'"
	}
	return word
}
