package clientconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"mcptray/internal/text"
)

// A Fault is the first thing that keeps an app from reading its file. It never quotes the file,
// which may hold tokens.
type Fault struct {
	Line, Column int // from 1, in characters
	Cause        text.Phrase
}

func (f *Fault) Error() string {
	return text.T("line %d, column %d: %s", f.Line, f.Column, f.Cause)
}

func faultAt(doc []byte, offset int, cause text.Phrase) *Fault {
	before := doc[:offset]
	return &Fault{
		Line:   bytes.Count(before, []byte("\n")) + 1,
		Column: utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1,
		Cause:  cause,
	}
}

// checkSyntax returns a Fault unless doc is strict JSON, which is all that the apps accept.
func checkSyntax(doc []byte) error {
	if json.Valid(doc) {
		return nil
	}
	// With a byte after the text that is valid nowhere, the offset always counts the offending byte.
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(append(bytes.Clone(doc), 0), new(json.RawMessage)))
	if !ok {
		return faultAt(doc, 0, "this is not valid JSON")
	}
	offset, cause := explain(doc, int(syntax.Offset)-1, syntax.Error())
	return faultAt(doc, offset, cause)
}

// explain turns the place where the parser gave up into the place and cause of the mistake.
func explain(doc []byte, at int, complaint string) (int, text.Phrase) {
	before := bytes.TrimRight(doc[:at], blanks)
	r, _ := utf8.DecodeRune(doc[at:])
	switch {
	case bytes.HasPrefix(doc, []byte("\uFEFF")):
		return 0, "the file starts with an invisible byte order mark; save it as UTF-8 without BOM"
	case bytes.HasPrefix(doc, []byte{0xFF, 0xFE}), bytes.HasPrefix(doc, []byte{0xFE, 0xFF}):
		return 0, "the file is saved as UTF-16; save it as UTF-8 without BOM"
	case at == len(doc):
		return len(before), "the file ends before a closing bracket or quote"
	case strings.Contains(complaint, "escape"):
		return bytes.LastIndexByte(doc[:at], '\\'), "a backslash must be written twice"
	case strings.Contains(complaint, "in string literal"):
		return at, "a closing quote is missing"
	case r == '`':
		return at, "the backticks from around a pasted example must go"
	case r == '/' || r == '#':
		return at, "comments are not allowed"
	case (r == '}' || r == ']') && bytes.HasSuffix(before, []byte(",")):
		return len(before) - 1, "a comma has nothing after it"
	case strings.ContainsRune("“”‘’'", r):
		return at, "only straight double quotes are allowed"
	case strings.ContainsRune("，：｛｝［］", r):
		return at, "a full-width character stands in place of a plain one"
	case strings.Contains(complaint, "after top-level value"):
		return at, "there is more text after the closing bracket"
	case r == '"' && (strings.HasSuffix(complaint, "pair") || strings.HasSuffix(complaint, "element")):
		return at, "a comma is missing before this"
	default:
		return at, "this character does not belong here"
	}
}
