package toolpolicy

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/text"
	"mcptray/internal/base/wire"
	"mcptray/internal/state/definition"
)

// An Identity tells a model which of the user's accounts a server is. The zero Identity says nothing.
type Identity struct {
	Title   string // the user's own, such as "Work Figma"
	Account string // as its service names it
}

// IdentityOf keeps the account to one short line, since it is a service's text and not the user's.
func IdentityOf(server definition.Server) Identity {
	const longest = 80
	account := []rune(text.OneLine(server.Account()))
	return Identity{Title: server.Title, Account: string(account[:min(len(account), longest)])}
}

// Introduce returns an answer to initialize or server/discover whose instructions begin with the identity.
func (id Identity) Introduce(answer string) string {
	if id == (Identity{}) || !gjson.Get(answer, "result").IsObject() {
		return answer
	}
	var sentences []string
	if id.Title != "" {
		sentences = append(sentences, fmt.Sprintf("The user calls this server %q.", id.Title))
	}
	if id.Account != "" {
		sentences = append(sentences, fmt.Sprintf("It acts as the account %q.", id.Account))
	}
	instructions := strings.Join(sentences, " ") + "\n\n" + gjson.Get(answer, "result.instructions").Str
	return wire.Set(answer, "result.instructions", wire.Encode(strings.TrimSpace(instructions)))
}

// Tag begins each tool's description. Many apps never show the model a server's instructions, and two accounts'
// tools are otherwise the same. It costs the model words with every tool, so it is only for a server with a title.
func (id Identity) Tag() string {
	switch {
	case id.Title == "":
		return ""
	case id.Account == "":
		return fmt.Sprintf("[%s]", id.Title)
	}
	return fmt.Sprintf("[%s, account: %s]", id.Title, id.Account)
}

// Tagged returns the tools with the Tag.
func (id Identity) Tagged(tools []json.RawMessage) []json.RawMessage {
	tag := id.Tag()
	if tag == "" {
		return tools
	}
	tagged := make([]json.RawMessage, len(tools))
	for i, tool := range tools {
		tagged[i] = tool
		if gjson.ParseBytes(tool).IsObject() {
			description := strings.TrimSpace(tag + " " + gjson.GetBytes(tool, "description").Str)
			tagged[i] = json.RawMessage(wire.Set(string(tool), "description", wire.Encode(description)))
		}
	}
	return tagged
}
