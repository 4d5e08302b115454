package snippet

import (
	"slices"
	"strings"
	"unicode"

	"mcptray/internal/base/redact"
	"mcptray/internal/state/definition"
)

// isOdd reports whether a parameter of an address is neither harmless, nor a placeholder, nor a known secret.
func isOdd(parameter, value string) bool {
	isKnown := redact.HoldsSecret(value) || looksRandom(value) || matches(placeholders, value)
	return !isKnown && !matches(holes, value) && !redact.Harmless(parameter, value)
}

// isHarmless judges what is left of a value once its known blanks are out.
func (t *templater) isHarmless(at definition.Place, name, template string) bool {
	left := pattern(holes).ReplaceAllStringFunc(template, func(hole string) string {
		if t.named[strings.Trim(hole, "{}")].IsPath() {
			return "/" + redact.Hole
		}
		return redact.Hole
	})
	switch {
	case at == definition.InProgram, isFile(template):
		return true
	case at == definition.InArgument:
		return t.arguments.Harmless(name, left)
	}
	return redact.Harmless(name, left)
}

// withoutPresumed takes out a value that is not plainly harmless. template is the value without its known
// blanks, which are those from the index first on.
func (t *templater) withoutPresumed(at definition.Place, name, value, template string, first int) string {
	found := map[string]string{}
	presumed := !t.namesSecret(name)
	for _, b := range t.blanks[first:] {
		if b.Value != "" {
			found[b.Variable] = b.Value
			presumed = presumed && b.Presumed
		}
	}
	// The secrets that were found go back in: a password may be longer than the part that was recognised.
	t.blanks = slices.DeleteFunc(t.blanks, func(b Blank) bool { return found[b.Variable] != "" })
	for variable := range found {
		delete(t.named, variable)
	}
	template = definition.FillVerbatim(template, found)
	kept := ""
	if at == definition.InAddress { // a token is tied to its host, and so that must show
		kept = pattern(`^\w+://[^/?#@]*[/?#]|^\w+://`).FindString(template)
	}
	var out strings.Builder
	out.WriteString(kept)
	for rest := template[len(kept):]; rest != ""; {
		hole := pattern(holes).FindStringIndex(rest)
		if hole == nil {
			hole = []int{len(rest), len(rest)}
		}
		text := rest[:hole[0]]
		if text == value || strings.ContainsFunc(text, isWordCharacter) {
			blank := Blank{Secret: true, Value: text, Presumed: presumed}
			if text != value && !t.exact { // a token is trimmed, so the spaces beside a hole stay in the template
				blank.Value = strings.TrimSpace(text)
			}
			if at == definition.InArgument && !t.namesSecret(name) && strings.ContainsAny(text, " \t\n(") {
				blank.Shown = redact.MaskConfig(redact.MaskShapes(blank.Value))
			}
			text = strings.Replace(text, blank.Value, t.add(name, value, blank), 1)
		}
		out.WriteString(text + rest[hole[0]:hole[1]])
		rest = rest[hole[1]:]
	}
	return out.String()
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
