package tokens

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"mcptray/servers/figma/internal/design"
)

// reserved are the characters that the format keeps for aliases.
var reserved = strings.NewReplacer(".", "_", "{", "_", "}", "_")

func member(name string) string {
	return cmp.Or(strings.TrimLeft(reserved.Replace(strings.TrimSpace(name)), "$"), "_")
}

// nameForJSON makes a group of each collection. A variable with the name of a group is that group's $root.
func (s *Set) nameForJSON() {
	isGroup, taken := map[string]bool{}, map[string]int{}
	for _, v := range s.all {
		path := []string{member(v.Collection.Name)}
		for part := range strings.SplitSeq(v.Name, "/") {
			isGroup[strings.Join(path, ".")] = true
			path = append(path, member(part))
		}
		s.paths[v] = strings.Split(unique(strings.Join(path, "."), taken), ".")
	}
	for v, path := range s.paths {
		if isGroup[strings.Join(path, ".")] {
			s.paths[v] = append(path, "$root")
		}
	}
}

// A token's value is a JSON value of its type.
type token struct {
	Type        string          `json:"$type"`
	Value       json.RawMessage `json:"$value"`
	Description string          `json:"$description,omitempty"`
	Extensions  struct {
		Modes map[string]json.RawMessage `json:"modes"`
	} `json:"$extensions,omitzero"`
}

// A group keeps its members in the designer's order.
type group struct {
	names   []string
	members map[string]*group
	token   *token // if it is one, and no group
}

// JSON writes some of the variables as a tokens file, of version 2025.10. The format has no modes,
// so $value is the default one's. Nor has it types for other texts and for flags, which are "string" and "boolean".
func (s *Set) JSON(from, to int) string {
	top := &group{}
	for _, v := range s.all[from:to] {
		if t := s.token(v); t != nil {
			top.at(s.paths[v]).token = t
		}
	}
	var out strings.Builder
	top.write(&out, "")
	return out.String()
}

func (g *group) at(path []string) *group {
	for _, name := range path {
		if g.members == nil {
			g.members = map[string]*group{}
		}
		if g.members[name] == nil {
			g.names, g.members[name] = append(g.names, name), &group{}
		}
		g = g.members[name]
	}
	return g
}

func (g *group) write(out *strings.Builder, indent string) {
	if g.token != nil {
		out.Write(encode(g.token))
		return
	}
	out.WriteString("{")
	for i, name := range g.names {
		if i > 0 {
			out.WriteString(",")
		}
		fmt.Fprintf(out, "\n%s %s: ", indent, encode(name))
		g.members[name].write(out, indent+" ")
	}
	out.WriteString("\n" + indent + "}")
}

func encode[T any](value T) json.RawMessage {
	encoded, _ := json.Marshal(value) // every number here is finite
	return encoded
}

// token is nil for a variable whose value is not understood.
func (s *Set) token(v *design.Variable) *token {
	last := v // an alias has the type of what it comes to
	for range len(s.all) {
		alias := s.value(last, 0).Alias
		if alias == nil {
			break
		}
		last = alias
	}
	kind, _ := literal(s.value(last, 0), useOf(last))
	if kind == "" {
		return nil
	}
	t := &token{Type: kind, Value: s.jsonValue(v, 0, useOf(last)), Description: v.Description}
	if len(v.Values) > 1 {
		t.Extensions.Modes = map[string]json.RawMessage{}
		for mode, name := range v.Collection.Modes {
			t.Extensions.Modes[name] = s.jsonValue(v, mode, useOf(last))
		}
	}
	return t
}

func (s *Set) jsonValue(v *design.Variable, mode int, u use) json.RawMessage {
	value := s.value(v, mode)
	if value.Alias != nil {
		return encode("{" + strings.Join(s.paths[value.Alias], ".") + "}")
	}
	_, encoded := literal(value, u)
	return encoded
}

func literal(v design.Value, u use) (kind string, _ json.RawMessage) {
	switch {
	case v.Color != nil:
		return "color", colorValue(*v.Color)
	case v.Flag != nil:
		return "boolean", encode(*v.Flag)
	case v.Text != nil && u == family:
		return "fontFamily", encode(*v.Text)
	case v.Text != nil:
		return "string", encode(*v.Text)
	case v.Number == nil:
		return "", nil
	case u == weight:
		return "fontWeight", json.RawMessage(number(*v.Number))
	case u == opacity:
		return "number", json.RawMessage(number(*v.Number / 100))
	}
	return "dimension", fmt.Appendf(nil, `{"value":%s,"unit":"px"}`, number(*v.Number))
}

func colorValue(c design.Color) json.RawMessage {
	part := func(n float64) float64 { return math.Round(min(max(n, 0), 1)*1e4) / 1e4 }
	level := func(n float64) int { return int(math.Round(part(n) * 255)) }
	value := struct {
		Space      string     `json:"colorSpace"`
		Components [3]float64 `json:"components"`
		Alpha      *float64   `json:"alpha,omitempty"`
		Hex        string     `json:"hex"`
	}{"srgb", [3]float64{part(c.R), part(c.G), part(c.B)}, nil, fmt.Sprintf("#%02x%02x%02x", level(c.R), level(c.G), level(c.B))}
	if c.A < 1 {
		value.Alpha = new(part(c.A))
	}
	return encode(value)
}
