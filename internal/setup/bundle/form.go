package bundle

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
)

// A form is a manifest's user_config as it is read, with the variables that the rest of the manifest may use.
type form struct {
	computer.Computer
	fields    []definition.Field
	keys      map[string]string // each field's, by the manifest's own
	variables *regexp.Regexp
}

func newForm(c computer.Computer) *form {
	return &form{Computer: c, keys: map[string]string{}, variables: regexp.MustCompile(`\$\{([^{}]+)\}`)}
}

// fieldTypes has the format's types, and the other words that authors use for them. Any other is text.
var fieldTypes = map[string]definition.FieldType{
	"number": definition.NumberField, "integer": definition.NumberField, "boolean": definition.SwitchField,
	"directory": definition.FolderField, "folder": definition.FolderField, "file": definition.FileField,
}

func (f *form) read(config gjson.Result) {
	if !config.IsObject() {
		return
	}
	for key, described := range config.ForEach {
		if _, isRepeated := f.keys[key.Str]; !isRepeated && len(f.fields) <= maxFields {
			f.add(key.Str, described)
		}
	}
}

func (f *form) add(key string, described gjson.Result) {
	kind := strings.ToLower(described.Get("type").Str)
	field := definition.Field{
		Key: f.freeKey(key), Type: cmp.Or(fieldTypes[kind], definition.TextField),
		Help: line(described.Get("description"), longestHelp), Required: described.Get("required").Bool(),
	}
	field.Label = cmp.Or(line(described.Get("title"), longestName), text.Words(field.Key))
	isSwitch := field.Type == definition.SwitchField
	field.Multiple = !isSwitch && (described.Get("multiple").Bool() || kind == "array")
	field.Sensitive = !isSwitch && (described.Get("sensitive").Bool() || kind == "password" || holdsSecret(field, key))
	if field.Type == definition.NumberField {
		field.Min, field.Max = bound(described.Get("min")), bound(described.Get("max"))
	}
	field.Default = f.defaultOf(field, described.Get("default"))
	f.keys[key] = field.Key
	f.fields = append(f.fields, field)
}

// holdsSecret reports whether a field that is not marked as sensitive has the name of one that is.
func holdsSecret(field definition.Field, name string) bool {
	const connection = `(?i)connection[_-]?(string|ur[il])$|dsn$|(database|postgres\w*|mysql|mongo\w*|redis)_ur[il]$`
	isNamedSo := redact.NamesSecret(name) || regexp.MustCompile(connection).MatchString(name)
	return field.Type == definition.TextField && !field.Multiple && isNamedSo
}

// freeKey makes a key fit to be a variable, and unlike the others in any letter case.
func (f *form) freeKey(key string) string {
	const longest = 100
	stem := regexp.MustCompile(`\W+`).ReplaceAllString(key, "_")
	stem = stem[:min(longest, len(stem))]
	if !definition.ValidVariable(stem) {
		stem = "value" + stem
	}
	key = stem
	isTaken := func(other definition.Field) bool { return strings.EqualFold(other.Key, key) }
	for n := 2; key == definition.BundleFolder || slices.ContainsFunc(f.fields, isTaken); n++ {
		key = fmt.Sprintf("%s_%d", stem, n)
	}
	return key
}

func bound(value gjson.Result) *float64 {
	number, err := strconv.ParseFloat(value.Raw, 64)
	if err != nil {
		return nil
	}
	return &number
}

func (f *form) defaultOf(field definition.Field, given gjson.Result) (values []string) {
	if field.Type == definition.SwitchField {
		return []string{strconv.FormatBool(given.Bool())}
	}
	for _, one := range given.Array() {
		value := f.variables.ReplaceAllStringFunc(one.String(), f.place)
		if rest, isAtHome := strings.CutPrefix(value, "~/"); field.IsPath() && isAtHome {
			value = filepath.Join(f.Home, rest)
		}
		if value != "" || !field.Multiple {
			values = append(values, value)
		}
	}
	if !field.Multiple && len(values) > 1 {
		return []string{strings.Join(values, ",")}
	}
	return values
}

// expand fills in the variables for places, and puts a mark in the place of each field's.
func (f *form) expand(template string) string {
	return f.variables.ReplaceAllStringFunc(template, func(variable string) string {
		key, isField := strings.CutPrefix(strings.Trim(variable, "${} "), "user_config.")
		if !isField {
			return f.place(variable)
		}
		if _, isKnown := f.keys[key]; !isKnown && len(f.fields) <= maxFields { // its author forgot to describe it
			f.add(key, gjson.Result{})
		}
		return definition.Mark(f.keys[key])
	})
}

// place gives the value of a variable such as ${HOME}. One that the format lacks is the server's to expand.
func (f *form) place(variable string) string {
	switch strings.Trim(variable, "${} ") {
	case "__dirname":
		return definition.Mark(definition.BundleFolder)
	case "HOME":
		return f.Home
	case "DESKTOP":
		return f.Path("~/Desktop")
	case "DOCUMENTS":
		return f.Path("~/Documents")
	case "DOWNLOADS":
		return f.Path("~/Downloads")
	case "pathSeparator", "/":
		return string(filepath.Separator)
	}
	return variable
}
