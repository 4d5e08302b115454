package snippet

import (
	"encoding/json"
	"slices"
	"strings"
)

const (
	// jsonStart matches a line that begins with a bracket, or with a member's name.
	jsonStart = `(?m)^\s*(?:[{\[]|["'][^"'\n]*["']\s*:)`
	// asides are comments, and the dots that stand for other servers.
	asides = `//.*|(?s:/\*.*?\*/)|#.*|(?:\.\.\.|…)[^\n{}\[\]"]*`
	// tokens matches a string, an aside, or any one character.
	tokens = `"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|` + asides + `|(?s:.)`
)

// maxNesting is far above any config's, and far below what would exhaust the parser's stack.
const maxNesting = 1000

// A fragment is the part of a config that was copied, as it is read.
type fragment struct {
	out  strings.Builder
	bare bool   // it begins with a name, having left its outer braces behind
	last string // the last token that is not blank
	// open has an item for each open bracket. It is true for a list or an entry, whose end cannot be guessed.
	open []bool
}

// completed makes one JSON object of a fragment. It drops the prose round it and the dots that stand for other
// servers, and adds the outer braces that were left behind. It reports false if more than those is missing.
func completed(block string) (whole string, ok bool) {
	start := pattern(jsonStart).FindStringIndex(block)
	if start == nil {
		return block, true
	}
	f := fragment{bare: block[start[1]-1] == ':'}
	f.skip(block[:start[0]])
	for _, token := range pattern(tokens).FindAllString(block[start[0]:], -1) {
		if !f.take(token) {
			break
		}
		if len(f.open) > maxNesting {
			return "", false
		}
	}
	whole = f.out.String() + strings.Repeat("}", len(f.open))
	if f.bare {
		whole = "{" + whole + "}"
	}
	return whole, !slices.Contains(f.open, true)
}

// skip keeps only the line breaks of some text, so that an error has the right line.
func (f *fragment) skip(text string) {
	f.out.WriteString(strings.Repeat("\n", strings.Count(text, "\n")))
}

// take adds a token, or reports false if it comes after the fragment's end.
func (f *fragment) take(token string) bool {
	inside := len(f.open) > 0
	switch {
	case strings.TrimSpace(token) == "":
		f.out.WriteString(token)
		return true
	case matches(`^(?:`+asides+`)`, token), token == "," && slices.Contains([]string{",", "{", "["}, f.last):
		f.skip(token)
		return true
	case len(token) > 1 && token[0] == '\'':
		encoded, _ := json.Marshal(token[1 : len(token)-1]) // a string always encodes
		token = string(encoded)
	case token[0] == '"' && matches(`^"[A-Za-z]:\\[^\\]`, token): // a Windows path as Explorer gives it
		token = strings.ReplaceAll(token, `\`, `\\`)
	case token == "{" || token == "[":
		f.open = append(f.open, token == "[")
	case inside && (token == "}" || token == "]"):
		f.open = f.open[:len(f.open)-1]
	case !inside && f.endsBefore(token):
		return false
	}
	if inside && (token == `"command"` || token == `"url"`) {
		f.open[len(f.open)-1] = true
	}
	f.out.WriteString(token)
	f.last = token
	return true
}

// endsBefore reports whether a token outside all brackets is prose, or closes what came before the fragment.
func (f *fragment) endsBefore(token string) bool {
	afterValue := f.last == "}" || f.last == "]"
	return f.last != "" && (!f.bare || token == "}" || afterValue && token != ",")
}
