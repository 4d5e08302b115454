package snippet

import (
	"cmp"
	"os"
	"strings"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/redact"
	"mcptray/internal/state/definition"
)

// A Blank is a value that is taken out of an entry: a secret, or a placeholder to be filled in.
type Blank struct {
	Variable string
	Secret   bool
	Value    string // a real secret that the snippet held
	Sample   string // or else its placeholder
	// MayBeReal says that the Sample only reads like one, as "mydb" does. The user may give it again.
	MayBeReal bool
	// Presumed says that nothing marks the Value as a secret. It is one because it is not plainly harmless.
	Presumed bool
	// Shown is set if the Value is a whole command line, which the user must see before it runs. Only what may
	// be secret in it is masked.
	Shown string
}

// A templater takes the blanks out of one entry.
type templater struct {
	env       map[string]string // the entry's
	arguments redact.Arguments
	typed     bool // it is a command that was typed in a terminal
	exact     bool // only real secrets are taken out, and as they are written
	blanks    []Blank
	named     map[string]Blank // by variable
	marked    map[string]bool  // the variables that the entry had marks for already
	next      map[string]int   // the number to try after each variable that is taken
}

// Template returns e with a Mark for each secret and placeholder, and those blanks. Whatever is not plainly
// harmless is a secret, and its Value is as it is written. A command that was typed in a terminal keeps its
// $NAMEs, and only what is surely a secret counts as one.
func Template(e definition.Invocation, typed bool) (definition.Invocation, []Blank) {
	t := templater{typed: typed}
	return t.template(e)
}

// Secrets is Template for an entry that is in use: nothing else in it changes. FillVerbatim reverses it.
func Secrets(e definition.Invocation) (definition.Invocation, []Blank) {
	t := templater{exact: true, marked: map[string]bool{}}
	e.Map(func(_, value string) string {
		for _, mark := range pattern(marks).FindAllStringSubmatch(value, -1) {
			t.marked[mark[1]] = true
		}
		return value
	})
	return t.template(e)
}

func (t *templater) template(e definition.Invocation) (definition.Invocation, []Blank) {
	t.env = e.Env
	t.named = map[string]Blank{}
	t.next = map[string]int{}
	e = e.MapPlaces(t.value)
	return e, t.blanks
}

// isPasted reports whether the entry may come from instructions, and so may have any kind of sample.
func (t *templater) isPasted() bool { return !t.typed && !t.exact }

func (t *templater) inEnv(name string) bool {
	_, ok := t.env[name]
	return ok
}

func (t *templater) namesSecret(name string) bool {
	if t.typed {
		return redact.NamesSecret(name) || strings.EqualFold(name, definition.Authorization)
	}
	return redact.SuggestsSecret(name)
}

func (t *templater) value(at definition.Place, name, value string) string {
	if t.isPasted() {
		value = expanded(value)
	}
	if blank, ok := t.example(at, name, value); ok {
		return t.add(name, value, blank)
	}
	known := len(t.blanks)
	template := t.withoutKnown(name, value)
	scheme := t.scheme(name, value)
	isSchemeAndBlank := scheme != "" && isAll(holes, strings.TrimPrefix(template, scheme))
	if t.typed || isSample(value) || isSchemeAndBlank || t.isHarmless(at, name, template) {
		return template
	}
	return t.withoutPresumed(at, name, value, template, known)
}

// withoutKnown takes out the placeholders, and what has a secret's name or shape.
func (t *templater) withoutKnown(name, value string) string {
	if isFile(value) || value == "" && !t.namesSecret(name) {
		return value
	}
	if len(t.pathParts(name, value)) > 0 {
		return t.withoutParts(name, value)
	}
	scheme := t.scheme(name, value)
	rest := value[len(scheme):]
	switch {
	case t.typed && !t.inEnv(name) && matches(references, rest), redact.IsSwitch(rest):
		return value
	case t.exact && matches(marks, rest): // the parts round them are taken out later
		return value
	case !t.namesSecret(name) && scheme == "", strings.HasPrefix(rest, `{"`), isSeveralSamples(rest):
		return t.withoutParts(name, value)
	case strings.EqualFold(rest, name):
		return scheme + t.add(name, value, Blank{Secret: true, Sample: rest})
	}
	return scheme + t.add(name, value, t.secretBlank(rest))
}

// scheme returns the word that stays before a token, such as "Bearer ", with the header's name if the value has it.
// Any word is one in an Authorization header, and before a sample that stands for a secret.
func (t *templater) scheme(name, value string) string {
	known := redact.Scheme(value)
	found := pattern(`^(?:([\w-]+): ?)?[A-Za-z][A-Za-z-]*(?: +(?:[a-z]+=)?|[=:])`).FindStringSubmatch(value)
	if found == nil || len(found[0]) < len(known) || IsPlaceholder(value) || matches(placeholders, found[0]) {
		return known
	}
	header, rest := cmp.Or(found[1], name), value[len(found[0]):]
	isTwoWords := strings.HasSuffix(found[0], " ") && !strings.Contains(rest, " ")
	if isTwoWords && strings.EqualFold(header, definition.Authorization) || t.namesSecret(header) && IsPlaceholder(rest) {
		return found[0]
	}
	return known
}

// isFile reports whether value is the path of something that exists. A bare word is not, since a password
// may be the name of a file in the current folder.
func isFile(value string) bool { return strings.ContainsAny(value, `/\.`) && computer.Exists(value) }

// expanded does what the shell or the AI app would have done with the names for the home folder.
func expanded(value string) string {
	home, _ := os.UserHomeDir()
	if strings.HasPrefix(value, "~/") {
		value = home + value[1:]
	}
	return strings.NewReplacer(
		"${HOME}", home, "$HOME/", home+"/", "${userHome}", home, "%USERPROFILE%", home, "${/}", string(os.PathSeparator),
	).Replace(value)
}
