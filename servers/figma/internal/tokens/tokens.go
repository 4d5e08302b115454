// Package tokens writes a design's variables as CSS, or in the format of the W3C's Design Tokens Community Group.
package tokens

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mcptray/servers/figma/internal/design"
)

// A Set is a design's variables, each with a name of its own in both forms.
type Set struct {
	all      []*design.Variable
	cssNames map[*design.Variable]string
	paths    map[*design.Variable][]string
}

// NewSet names the variables.
func NewSet(variables *design.Variables) *Set {
	s := &Set{cssNames: map[*design.Variable]string{}, paths: map[*design.Variable][]string{}}
	for _, c := range variables.Collections {
		s.all = append(s.all, c.Variables...)
	}
	s.nameForCSS()
	s.nameForJSON()
	return s
}

// Len is how many variables there are.
func (s *Set) Len() int { return len(s.all) }

// value is a variable's in a mode. An alias for one that is not in the set, having been deleted, is resolved.
func (s *Set) value(v *design.Variable, mode int) design.Value {
	if value := v.Values[mode]; value.Alias == nil || s.paths[value.Alias] != nil {
		return value
	}
	return v.Resolve(map[*design.Collection]int{v.Collection: mode})
}

// unique returns name, or if that is taken, name with a number.
func unique(name string, taken map[string]int) string {
	for own := name; taken[name] > 0; name = own + "-" + strconv.Itoa(taken[own]) {
		taken[own]++
	}
	taken[name]++
	return name
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
}

// A use is what a number or a text is for, which Figma does not store.
type use int

const (
	length use = iota // or, for a text, nothing in particular
	weight
	opacity // from 0 to 100
	family
)

// useOf goes by where the designer allows a variable, and failing that by its name.
func useOf(v *design.Variable) use {
	name := words(v.Name)
	is := func(scope string, word ...string) bool {
		if len(v.Scopes) == 1 && v.Scopes[0] != "ALL_SCOPES" {
			return v.Scopes[0] == scope
		}
		return slices.ContainsFunc(name, func(w string) bool { return slices.Contains(word, w) })
	}
	switch {
	case is("FONT_STYLE", "weight", "weights", "fontweight"):
		return weight
	case is("OPACITY", "opacity", "alpha"):
		return opacity
	case is("FONT_FAMILY", "family", "families", "fontfamily"):
		return family
	}
	return length
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 32) }
