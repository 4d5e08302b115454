package definition

import (
	"os"
	"slices"
	"strings"
)

// bundleValues are what a bundle's marks stand for, by key. A field that has no value has none here.
type bundleValues struct {
	fields []Field
	of     map[string][]string
	folder string
}

// valuesFor leaves a token's mark in its place, to be filled in from the keychain.
func (b Bundle) valuesFor(s Server) bundleValues {
	v := bundleValues{fields: b.Fields, of: map[string][]string{}, folder: b.Folder}
	for _, field := range b.Fields {
		switch answers := s.Settings[field.Key]; {
		case len(answers) > 0:
			v.of[field.Key] = answers
		case !s.Secrets[field.Key].Saved.IsZero(), field.NeedsAnswer():
			v.of[field.Key] = []string{Mark(field.Key)}
		case !field.Multiple:
			v.of[field.Key] = field.Default
		}
	}
	return v
}

// invocationFor fills in a server's answers. What has none is left out, as far as that is safe.
func (b Bundle) invocationFor(s Server) Invocation {
	values, words := b.valuesFor(s), b.Words()
	in := Invocation{Command: values.arguments([]string{values.fill(words[0])}, words[1:]), Env: map[string]string{}}
	for variable, template := range b.Variables {
		field, before, isLast := values.endOf(template)
		isUnset := isLast && before == "" && len(values.of[field.Key]) == 0
		if !isUnset {
			in.Env[variable] = values.fill(template)
		}
	}
	return in
}

// fill joins a list as a PATH is if it holds paths, and otherwise with commas.
func (v bundleValues) fill(template string) string {
	joined := map[string]string{}
	for _, field := range v.fields {
		separator := ","
		if field.IsPath() {
			separator = string(os.PathListSeparator)
		}
		joined[field.Key] = strings.Join(v.of[field.Key], separator)
	}
	return v.inFolder(FillVerbatim(template, joined))
}

func (v bundleValues) inFolder(template string) string {
	return strings.ReplaceAll(template, Mark(BundleFolder), v.folder)
}

// endOf returns the field whose mark ends a template, and what comes before that.
func (v bundleValues) endOf(template string) (_ Field, before string, found bool) {
	for _, field := range v.fields {
		if before, found = strings.CutSuffix(template, Mark(field.Key)); found {
			return field, before, true
		}
	}
	return Field{}, "", false
}

// arguments adds some to a command. A field that is a whole argument, or the value in --option=, gives one argument
// for each of its values.
func (v bundleValues) arguments(command, templates []string) []string {
	needed := len(command) // what follows is only empty words that keep a place
	for i, template := range templates {
		field, option, found := v.endOf(template)
		isJoined := strings.HasPrefix(option, "-") && strings.HasSuffix(option, "=")
		values := slices.DeleteFunc(slices.Clone(v.of[field.Key]), func(value string) bool { return value == "" })
		followsOption := i > 0 && takesValue(templates[i-1])
		switch {
		case !found || option != "" && !isJoined:
			command = append(command, v.fill(template))
		case len(values) > 0 || isJoined:
			for _, value := range values {
				command = append(command, v.fill(option)+v.inFolder(value))
			}
		case followsOption && field.isNamedLike(templates[i-1]):
			command = command[:len(command)-1]
		case field.Multiple:
		case followsOption: // which may be a switch, such as --read-only, and so must stay
			command = append(command, "")
		default:
			command = append(command, "")
			continue
		}
		needed = len(command)
	}
	return command[:needed]
}

// isNamedLike reports whether an option, such as --api-key, is plainly the one that takes the field's value.
func (f Field) isNamedLike(option string) bool {
	letters := strings.NewReplacer("-", "", "_", "")
	key, name := letters.Replace(strings.ToLower(f.Key)), letters.Replace(strings.ToLower(option))
	return len(name) > 1 && (strings.Contains(key, name) || strings.Contains(name, key))
}
