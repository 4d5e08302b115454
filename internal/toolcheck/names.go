// Package toolcheck keeps one bad tool from breaking every chat. A model's API refuses a whole
// request for one name or schema that it does not like.
package toolcheck

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mcptray/internal/text"
)

// MaxName is the longest name that the models' APIs take.
const MaxName = 64

// A Change is what was done about one tool.
type Change struct {
	Tool  string
	Alias string // its new name, if it is not hidden
	Fault string // why it is hidden
}

func (c Change) String() string {
	if c.Fault != "" {
		return text.T("The tool %q is hidden, since it would make every chat fail: %s.", c.Tool, c.Fault)
	}
	return text.T("The tool %q is offered as %s, since AI apps refuse its own name.", c.Tool, c.Alias)
}

// A Mender makes one server's tools acceptable to one client. A name that it has given never goes
// to another tool.
type Mender struct {
	Limit int // the longest name

	owners map[string]string // each tool's own name, by the one that the client knows
}

// Mend returns the tools that the client can take, and what it took.
func (m *Mender) Mend(tools []json.RawMessage) (kept []json.RawMessage, changes []Change) {
	if m.owners == nil {
		m.owners = map[string]string{}
	}
	for _, tool := range tools { // a good name stays with the tool that has it
		if name := gjson.GetBytes(tool, "name").Str; m.fitted(name) == name && m.owners[name] == "" {
			m.owners[name] = name
		}
	}
	kept, seen := []json.RawMessage{}, map[string]bool{}
	for _, tool := range tools {
		name := gjson.GetBytes(tool, "name").Str
		tool, fault := mendSchema(tool)
		switch {
		case name == "":
			fault = text.T("it has no name")
		case seen[name]:
			fault = text.T("another has the same name")
		}
		if fault != "" {
			changes = append(changes, Change{Tool: name, Fault: fault})
			continue
		}
		seen[name] = true
		if alias := m.alias(name); alias != name {
			tool, _ = sjson.SetBytes(tool, "name", alias) // the path is valid
			changes = append(changes, Change{Tool: name, Alias: alias})
		}
		kept = append(kept, tool)
	}
	return kept, changes
}

// Original returns the server's own name for a tool, or "" if the Mender has not met it.
func (m *Mender) Original(alias string) string { return m.owners[alias] }

func (m *Mender) fitted(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || isAlphanumeric(r) {
			return r
		}
		return '_'
	}, name)
	if len(plain) > m.Limit || plain != name && strings.Trim(plain, "_") == "" {
		return m.marked(plain, name)
	}
	return plain
}

// marked ends plain with a digest of name, so that it is the same in every launcher.
func (m *Mender) marked(plain, name string) string {
	digest := sha256.Sum256([]byte(name))
	mark := fmt.Sprintf("_%x", digest[:4])
	return plain[:min(len(plain), m.Limit-len(mark))] + mark
}

func (m *Mender) alias(name string) string {
	alias := m.fitted(name)
	for m.owners[alias] != "" && m.owners[alias] != name {
		alias = m.marked(alias, alias+name)
	}
	m.owners[alias] = name
	return alias
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
