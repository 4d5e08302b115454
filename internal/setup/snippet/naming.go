package snippet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcptray/internal/state/definition"
)

// add gives a variable to a blank, which is all or a part of the named value. It returns what takes its place.
func (t *templater) add(name, value string, b Blank) string {
	if t.exact && b.Value == "" {
		return b.Sample
	}
	text := b.Value + b.Sample
	referred := asVariable(text)
	if t.inEnv(referred) && !t.exact && referred != name && matches(references, text) {
		if _, isBlank := t.named[referred]; !isBlank {
			return text // the server expands it itself
		}
		return definition.Mark(referred)
	}
	stem := t.stem(name, value, referred, b)
	for b.Variable = stem; t.named[b.Variable] != b; t.next[stem]++ {
		_, taken := t.named[b.Variable]
		isOwn := b.Variable == name && text == value
		if !taken && !t.marked[b.Variable] && (isOwn || !t.inEnv(b.Variable)) {
			t.blanks = append(t.blanks, b)
			t.named[b.Variable] = b
			break
		}
		b.Variable = fmt.Sprintf("%s_%d", stem, t.next[stem]+2)
	}
	return definition.Mark(b.Variable)
}

// stem is the best variable for a blank, though it may be taken. referred is the blank's own text as a variable.
func (t *templater) stem(name, value, referred string, b Blank) string {
	isPath := b.IsPath()
	unnamedSecret := b.Secret && !t.namesSecret(name)
	stem := asVariable(name)
	switch {
	case t.inEnv(name) && b.Value+b.Sample == value:
		stem = name
	case b.Presumed:
	case b.IsAddress() && name == "":
		stem = "ADDRESS"
	case b.IsAddress() && !t.inEnv(name):
	case isPath && (len(stem) == 1 || slices.Contains(mountOptions, name) || t.inEnv(name)): // the name says nothing of it
		stem = ""
	case b.Secret && strings.EqualFold(name, definition.Authorization), unnamedSecret && !t.namesSecret(referred):
		stem = "API_TOKEN"
	case b.Sample != "" && !isPath && (len(stem) <= 1 || t.inEnv(name) || unnamedSecret):
		stem = referred
	}
	if stem == "" && isPath {
		return "PATH_TO_USE"
	}
	return cmp.Or(stem[:min(60, len(stem))], "VALUE")
}

// asVariable turns such text as --apiKey or <your-api-key-here> into API_KEY.
func asVariable(text string) string {
	text = pattern(`([a-z])([A-Z])`).ReplaceAllString(text, "${1}_$2")
	text = pattern(`(?i)^\W*(input:|env:|your[_ -]|x-)*|[_ -]here\W*$`).ReplaceAllString(text, "")
	text = pattern(`[^A-Z0-9]+`).ReplaceAllString(strings.ToUpper(text), "_")
	return strings.Trim(text, "_0123456789")
}
