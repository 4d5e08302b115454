package snippet

import (
	"slices"
	"strings"

	"mcptray/internal/base/redact"
	"mcptray/internal/state/definition"
)

// A part is a stretch of a value that is a blank.
type part struct {
	from, to int
	name     string // of the variable, option or parameter that it belongs to
	blank    Blank
}

// withoutParts takes out the parts of a value that are blanks, such as the key in an address. Of two that begin
// together, the one that was found first counts.
func (t *templater) withoutParts(name, value string) string {
	parts := slices.Concat(t.pathParts(name, value), t.parameterParts(value), t.sampleParts(name, value), t.keyParts(name, value))
	slices.SortStableFunc(parts, func(a, b part) int { return a.from - b.from })
	var out strings.Builder
	done := 0
	for _, p := range parts {
		if p.from < done || t.exact && matches(marks, p.blank.Value) {
			continue
		}
		out.WriteString(value[done:p.from] + t.add(p.name, value, p.blank))
		done = p.to
	}
	return out.String() + value[done:]
}

// parameterParts finds the parameters of an address that are named as secrets, or are odd.
func (t *templater) parameterParts(value string) (parts []part) {
	for _, at := range pattern(`[?&]([\w-]+)=([^&#\s"]+)`).FindAllStringSubmatchIndex(value, -1) {
		name, given := value[at[2]:at[3]], value[at[4]:at[5]]
		switch {
		case redact.IsSwitch(given):
		case t.namesSecret(name):
			parts = append(parts, part{at[4], at[5], name, t.secretBlank(given)})
		case !t.typed && strings.Contains(value, "://") && isOdd(name, given):
			parts = append(parts, part{at[4], at[5], name, Blank{Secret: true, Value: given, Presumed: true}})
		}
	}
	return parts
}

// sampleParts finds references and placeholders. In a typed command, only a secret's placeholder counts.
func (t *templater) sampleParts(name, value string) (parts []part) {
	for _, expression := range []string{references, placeholders} {
		for _, at := range pattern(expression).FindAllStringIndex(value, -1) {
			text, before := value[at[0]:at[1]], value[max(0, at[0]-len(definition.Bearer)):at[0]]
			afterBearer := strings.EqualFold(before, definition.Bearer)
			secret := afterBearer || redact.MentionsSecret(text) || strings.Contains(text, "***") || t.namesSecret(name)
			if IsPlaceholder(text) && (!t.typed || secret && !matches(references, text)) {
				parts = append(parts, part{at[0], at[1], name, Blank{Secret: secret, Sample: text}})
			}
		}
	}
	return parts
}

// keyParts finds what has the shape of a known kind of secret, or is as random as a key.
func (t *templater) keyParts(name, value string) (parts []part) {
	for _, at := range redact.Spans(value) {
		parts = append(parts, part{at[0], at[1], name, t.secretBlank(value[at[0]:at[1]])})
	}
	isPathOrDetail := redact.NamesDetail(name) || matches(`^(?:[~.]*/|[A-Za-z]:[/\\])`, value)
	if t.typed || isPathOrDetail && !strings.Contains(value, "://") {
		return parts
	}
	for _, at := range pattern(`[\w+-]{24,}={0,2}`).FindAllStringIndex(value, -1) {
		text := value[at[0]:at[1]]
		if looksRandom(text) && !strings.HasSuffix(value[:at[0]], "sha256:") {
			parts = append(parts, part{at[0], at[1], name, Blank{Secret: true, Value: text}})
		}
	}
	return parts
}

// secretBlank is for text that stands where a secret belongs.
func (t *templater) secretBlank(text string) Blank {
	switch {
	case IsPlaceholder(text):
		return Blank{Secret: true, Sample: text}
	case t.isPasted() && matches(exampleSecrets, text):
		return Blank{Secret: true, Sample: text, MayBeReal: true}
	}
	return Blank{Secret: true, Value: text}
}
