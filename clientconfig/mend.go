package clientconfig

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcptray/internal/base/charset"
	"mcptray/internal/base/text"
)

// Beyond these, a file is not a config with some slips in it.
const (
	maxDepth = 1000
	maxNotes = 10_000
)

// A mender reads JSON as people mistype it, and notes each slip with its repair.
type mender struct {
	text    []byte // as UTF-8
	allowed syntax
	at      int
	notes   []note
	stuck   bool // the last note cannot be repaired, and nothing after it was read
	empty   bool
}

// fromUTF16 decodes a file that Notepad or PowerShell has saved so. It returns UTF-8 as it is, with any mark.
func fromUTF16(content []byte) (_ []byte, was bool) {
	if decoded, saved := charset.Decode(content, charset.UTF8); !saved.IsUTF8() {
		return decoded, true
	}
	return content, false
}

func mend(content []byte, allowed syntax) *mender {
	decoded, wasUTF16 := fromUTF16(content)
	m := &mender{text: decoded, allowed: allowed}
	if wasUTF16 {
		m.fix(0, savedAsUTF16, edit{})
	}
	if m.has(bom) {
		m.at = len(bom)
		if !allowed.has(byteOrderMark) {
			m.fix(0, "the file starts with an invisible byte order mark", edit{0, m.at, ""})
		}
	}
	m.skip()
	if m.at == len(m.text) {
		m.empty = true
		return m
	}
	isObject := m.has("{")
	m.value(0)
	for closer := m.at - 1; !m.stuck; {
		m.skip()
		switch {
		case m.at == len(m.text):
			return m
		case m.has("}"), m.has(","):
			m.fix(m.at, "there is more text after the closing bracket", edit{m.at, m.at + 1, ""})
			m.at++
		case m.has("{") && isObject && m.text[closer] == '}':
			closer = m.join(closer)
		default:
			m.fail("there is more text after the closing bracket")
		}
	}
	return m
}

// join makes one object of the one that ended at closer and the one that begins here.
func (m *mender) join(closer int) int {
	opener, end := m.at, trimmedEnd(m.text, closer)
	m.value(0)
	comma := ","
	if m.text[end-1] == '{' || m.text[end-1] == ',' || trimmedEnd(m.text, m.at-1) == opener+1 {
		comma = ""
	}
	m.fix(opener, "there is more text after the closing bracket; the two parts become one",
		edit{end, closer + 1, comma}, edit{trimmedEnd(m.text, opener), opener + 1, ""})
	return m.at - 1
}

func (m *mender) has(prefix string) bool { return bytes.HasPrefix(m.text[m.at:], []byte(prefix)) }

func (m *mender) fix(at int, cause text.Phrase, edits ...edit) {
	m.notes = append(m.notes, note{at: at, cause: cause, edits: edits})
	if len(m.notes) == maxNotes {
		m.fail("there are too many mistakes to go on")
	}
}

func (m *mender) fail(cause text.Phrase) {
	if !m.stuck {
		m.notes = append(m.notes, note{at: m.at, cause: cause})
		m.stuck = true
	}
}

// skip passes blanks, and whatever else stands between two parts.
func (m *mender) skip() {
	for m.at < len(m.text) && !m.stuck {
		rest := m.text[m.at:]
		r, size := utf8.DecodeRune(rest)
		switch {
		case strings.ContainsRune(blanks, r):
			m.at++
		case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
			m.fix(m.at, "an unusual space stands in place of a plain one", edit{m.at, m.at + size, " "})
			m.at += size
		case m.has("/*") && bytes.Contains(rest[2:], []byte("*/")):
			m.drop(bytes.Index(rest[2:], []byte("*/"))+4, m.allowed.has(comments), "comments are not allowed")
		case m.has("//"), r == '#':
			m.drop(lineLength(rest), m.allowed.has(comments) && r != '#', "comments are not allowed")
		case m.has("```"):
			m.drop(len(rest)-len(bytes.TrimLeft(rest, "`jsonc5")), false, "the backticks from around a pasted example must go")
		default:
			return
		}
	}
}

func lineLength(text []byte) int {
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

// drop passes some text. Unless it is allowed it is to go, and its line with it if that has nothing else.
func (m *mender) drop(length int, allowed bool, cause text.Phrase) {
	at, from := m.at, len(bytes.TrimRight(m.text[:m.at], " \t"))
	m.at += length
	if allowed {
		return
	}
	to := m.at
	after := bytes.TrimLeft(m.text[to:], " \t\r")
	if (from == 0 || m.text[from-1] == '\n') && bytes.HasPrefix(after, []byte("\n")) {
		to = len(m.text) - len(after) + 1
	}
	m.fix(at, cause, edit{from, to, ""})
}

var fullWidth = map[string]string{"{": "｛", "}": "｝", "[": "［", "]": "］", ",": "，", ":": "："}

// take passes a sign if it comes next.
func (m *mender) take(sign string) {
	if wide := fullWidth[sign]; m.has(wide) {
		m.fix(m.at, "a full-width character stands in place of a plain one", edit{m.at, m.at + len(wide), sign})
		m.at += len(wide)
	} else if m.has(sign) {
		m.at++
	}
}

// next reports whether a sign comes next, plain or full-width.
func (m *mender) next(sign string) bool { return m.has(sign) || m.has(fullWidth[sign]) }

func (m *mender) value(depth int) {
	switch {
	case depth > maxDepth:
		m.fail("the brackets go too deep")
	case m.next("{"):
		m.take("{")
		m.items("}", depth)
	case m.next("["):
		m.take("[")
		m.items("]", depth)
	case m.atQuote():
		m.quoted()
	case m.at == len(m.text):
		m.fail("the file ends before a value")
	case json.Valid(m.word()):
		m.at += len(m.word())
	default:
		m.fail("this character does not belong here")
	}
}

// word is what comes next, if that could be a number or a name without quotes.
func (m *mender) word() []byte {
	rest := m.text[m.at:]
	after := bytes.TrimLeftFunc(rest, func(r rune) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_+-.", r))
	})
	return rest[:len(rest)-len(after)]
}

// items reads what is inside an object or a list.
func (m *mender) items(closer string, depth int) {
	start := m.at
	end := start    // of the last item
	var comma *edit // the one after it
	for m.skip(); !m.stuck; m.skip() {
		at := m.at
		ended := at == len(m.text)
		switch {
		case ended || m.next(closer):
			m.take(closer)
			if comma != nil && (ended || !m.allowed.has(trailingCommas)) {
				m.fix(comma.from, "a comma has nothing after it", *comma)
			}
			if ended {
				m.fix(end, "the file ends before a closing bracket", edit{at, at, newlineOf(m.text) + closer})
			}
			return
		case m.next(","):
			_, size := utf8.DecodeRune(m.text[at:])
			m.at += size
			this := edit{at, m.at, ""}
			if comma != nil || end == start {
				m.fix(at, "a comma has nothing before it", this)
			} else {
				comma = &this
			}
			continue
		case comma != nil && comma.to-comma.from > 1:
			m.fix(comma.from, "a full-width character stands in place of a plain one", edit{comma.from, comma.to, ","})
		case comma == nil && end > start && !m.has("}") && !m.has("]"):
			m.fix(at, "a comma is missing before this", edit{end, end, ","})
		}
		if closer == "}" {
			m.name()
		}
		m.value(depth + 1)
		end, comma = m.at, nil
	}
}

func (m *mender) name() {
	switch word := m.word(); {
	case m.atQuote():
		m.quoted()
	case len(word) > 0:
		m.fix(m.at, "a name must be in double quotes", edit{m.at, m.at + len(word), encode(string(word))})
		m.at += len(word)
	default:
		m.fail("this character does not belong here")
	}
	m.skip()
	if !m.next(":") {
		m.fail("a colon is missing before this")
	}
	m.take(":")
	m.skip()
}
