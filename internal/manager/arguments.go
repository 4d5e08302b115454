package manager

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/health"
	"mcptray/internal/text"
)

// argumentsFor turns typed text into a tool's arguments. A string stays exactly as it was typed.
func argumentsFor(tool *mcp.Tool, typed map[string][]string) (map[string]json.RawMessage, error) {
	var input schema
	if encoded, err := json.Marshal(tool.InputSchema); err == nil {
		_ = json.Unmarshal(encoded, &input) // where the schema is of another shape, types are guessed
	}
	arguments := map[string]json.RawMessage{}
	for name, values := range typed {
		property := input.Properties[name]
		switch whole := len(values) == 1 && strings.HasPrefix(values[0], "[") && json.Valid([]byte(values[0])); {
		case property.allows("array") && !whole:
			items := make([]json.RawMessage, len(values))
			for i, value := range values {
				items[i] = property.Items.encode(value)
			}
			arguments[name], _ = json.Marshal(items) // each is valid JSON
		case len(values) > 1:
			return nil, health.Invalid(text.T("The argument %q takes one value.", name), text.T("Give it only once."))
		default:
			arguments[name] = property.encode(values[0])
		}
	}
	return arguments, nil
}

// A schema is as much of JSON Schema as decides how typed text is sent. It may be nil.
type schema struct {
	Type       json.RawMessage    `json:"type"` // a name, or a list of names
	Properties map[string]*schema `json:"properties"`
	Items      *schema            `json:"items"`
	AnyOf      []*schema          `json:"anyOf"`
}

func (s *schema) allows(kind string) bool {
	return s != nil && (strings.Contains(string(s.Type), `"`+kind+`"`) ||
		slices.ContainsFunc(s.AnyOf, func(option *schema) bool { return option.allows(kind) }))
}

func (s *schema) encode(value string) json.RawMessage {
	if !s.allows("string") && json.Valid([]byte(value)) {
		return json.RawMessage(value)
	}
	quoted, _ := json.Marshal(value) // a string always encodes
	return quoted
}
