package tokens

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"mcptray/servers/figma/internal/design"
	"mcptray/servers/internal/outline"
)

func slug(name string) string { return cmp.Or(strings.Join(words(name), "-"), "unnamed") }

// nameForCSS takes the designer's own name for the web, if there is one, such as var(--brand).
func (s *Set) nameForCSS() {
	taken := map[string]int{}
	isOdd := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) && r != '-' && r != '_' }
	for _, v := range s.all {
		name := strings.TrimSuffix(strings.TrimPrefix(v.WebName, "var("), ")")
		if len(name) <= len("--") || !strings.HasPrefix(name, "--") || strings.ContainsFunc(name, isOdd) {
			name = "--" + slug(v.Name)
		}
		s.cssNames[v] = unique(name, taken)
	}
}

// CSS writes some of the variables. A collection's first mode is the default, and an attribute picks another.
func (s *Set) CSS(from, to int) string {
	var out strings.Builder
	for part := s.all[from:to]; len(part) > 0; {
		c, count := part[0].Collection, 1
		for count < len(part) && part[count].Collection == c {
			count++
		}
		for mode, name := range c.Modes {
			selector := fmt.Sprintf(`[data-%s="%s"]`, slug(c.Name), slug(name))
			if len(c.Modes) == 1 {
				selector = ":root"
			} else if mode == 0 {
				selector = ":root, " + selector
			}
			out.WriteString(selector + " {\n")
			for _, v := range part[:count] {
				if value := s.cssValue(v, mode); value != "" {
					fmt.Fprintf(&out, "  %s: %s;\n", s.cssNames[v], value)
				}
			}
			out.WriteString("}\n")
		}
		part = part[count:]
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func (s *Set) cssValue(v *design.Variable, mode int) string {
	switch value := s.value(v, mode); {
	case value.Alias != nil:
		return "var(" + s.cssNames[value.Alias] + ")"
	case value.Color != nil:
		return outline.Color(*value.Color).Hex(1)
	case value.Text != nil:
		return cssString(*value.Text)
	case value.Flag != nil:
		return strconv.FormatBool(*value.Flag)
	case value.Number != nil:
		return number(*value.Number) + map[use]string{length: "px", opacity: "%"}[useOf(v)]
	}
	return ""
}

// cssString also keeps a text from ending a style element.
func cssString(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < ' ' || strings.ContainsRune(`"\<`, r) {
			fmt.Fprintf(&out, `\%x `, r)
		} else {
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
