// Package markup writes in plain text the formatting that changes what a document says, such as a raised 6 or a
// struck-out price. Every kind of document uses the same notation.
package markup

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcptray/internal/base/lazy"
)

// A Position is how high text stands in its line.
type Position int8

// The positions.
const (
	Level   Position = iota
	Raised           // 10^6
	Lowered          // CO_2
)

// A Look is the formatting of some text. The zero value needs no mark.
type Look struct {
	Position Position
	Struck   bool // ~~$900~~
	Hidden   bool // [hidden: text]
}

// A Line collects text. Pieces that follow each other with the same look get one mark between them.
type Line struct {
	done    []byte
	pending []byte // the last piece, which may yet go on
	look    Look   // of pending
}

// Add appends text.
func (l *Line) Add(text string, look Look) {
	if text == "" {
		return
	}
	if look != l.look {
		l.finishPiece(text)
		l.look = look
	}
	if look == (Look{}) {
		l.done = append(l.done, text...)
	} else {
		l.pending = append(l.pending, text...)
	}
}

// Len is roughly how many bytes the line has.
func (l *Line) Len() int { return len(l.done) + len(l.pending) }

// Last is the last character that was added, or 0.
func (l *Line) Last() rune {
	for _, text := range [][]byte{l.pending, l.done} {
		if last, size := utf8.DecodeLastRune(text); size > 0 {
			return last
		}
	}
	return 0
}

// EndLink ends the text of a link with its target, unless the text shows that already.
func (l *Line) EndLink(target string) {
	tail := func(text []byte) string { return string(text[max(0, len(text)-len(target)-16):]) }
	text := tail(l.done) + tail(l.pending)
	mark := Link(text, target)
	if mark != "" && strings.HasSuffix(text, " ") {
		mark = mark[1:] + " "
	}
	l.Add(mark, Look{Hidden: l.look.Hidden})
}

// Take returns the line, and empties it.
func (l *Line) Take() string {
	l.finishPiece("")
	text := string(l.done)
	l.done, l.look = l.done[:0], Look{}
	return text
}

// finishPiece marks the pending text, and leaves the spaces round it outside the mark. next is the text after it.
func (l *Line) finishPiece(next string) {
	rest := bytes.TrimLeftFunc(l.pending, unicode.IsSpace)
	l.done = append(l.done, l.pending[:len(l.pending)-len(rest)]...)
	text := string(bytes.TrimRightFunc(rest, unicode.IsSpace))
	spaces := string(rest[len(text):])
	l.pending = l.pending[:0]
	if text != "" {
		text = l.positioned(text, spaces+next)
		if l.look.Struck {
			text = "~~" + text + "~~"
		}
		if l.look.Hidden {
			text = "[hidden: " + text + "]"
		}
	}
	l.done = append(append(l.done, text...), spaces...)
}

func (l *Line) positioned(text, next string) string {
	if l.look.Position == Level || isPlainWhenRaised(text, l.done) {
		return text
	}
	sign := "^"
	if l.look.Position == Lowered {
		sign = "_"
	}
	if following, _ := utf8.DecodeRuneInString(next); isWordPart(following) {
		return sign + "(" + text + ")"
	}
	return sign + Group(text)
}

// isPlainWhenRaised knows the "st" of 1st, and signs such as ®.
func isPlainWhenRaised(text string, before []byte) bool {
	switch text {
	case "st", "nd", "rd", "th", "er", "re":
		last, _ := utf8.DecodeLastRune(before)
		return unicode.IsDigit(last)
	}
	return strings.Trim(text, "®™©*†‡°′") == ""
}

// Group puts brackets round a term, unless it is one number or one word, or has them.
func Group(term string) string {
	isNumber := strings.Trim(term, "0123456789") == ""
	isWord := !strings.ContainsFunc(term, func(r rune) bool { return !unicode.IsLetter(r) })
	inBrackets := strings.LastIndexByte(term, '(') == 0 && strings.IndexByte(term, ')') == len(term)-1
	if isNumber || isWord || inBrackets || utf8.RuneCountInString(term) == 1 {
		return term
	}
	return "(" + term + ")"
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Mark gives text that has one look throughout.
func Mark(text string, look Look) string {
	if look == (Look{}) {
		return text
	}
	var line Line
	line.Add(text, look)
	return line.Take()
}

// Note marks what is not plain text, as in "[Picture: a red chair]". detail may be empty.
func Note(what, detail string) string {
	if detail = strings.Join(strings.Fields(detail), " "); detail == "" {
		return "[" + what + "]"
	}
	return "[" + what + ": " + detail + "]"
}

// Comment marks a comment. author may be empty.
func Comment(label, author, text string) string {
	if author = strings.TrimSpace(author); author != "" {
		label += " by " + author
	}
	return Note(label, text)
}

// Link is what follows the text of a link. It is empty if the text shows the target already.
func Link(text, target string) string {
	if target == "" || strings.HasSuffix(bareAddress(text), bareAddress(target)) {
		return ""
	}
	return " <" + target + ">"
}

func bareAddress(address string) string {
	address = strings.TrimSpace(address)
	for _, scheme := range []string{"https://", "http://", "mailto:"} {
		address = strings.TrimPrefix(address, scheme)
	}
	return strings.TrimSuffix(address, "/")
}

// Checkbox is a box, ticked or not.
func Checkbox(ticked bool) string {
	if ticked {
		return "☒"
	}
	return "☐"
}

var marks = lazy.Regexp(`[\^_]\(([^()]*)\)|_(\d)|\^|~~`)

// Unmarked gives text as someone would type it, such as H2O for H_(2)O. It reports false if that is no different.
func Unmarked(text []byte) ([]byte, bool) {
	var plain []byte
	done := 0
	for done < len(text) { // only the lines that may have a mark meet the expression, which is slow
		at := bytes.IndexAny(text[done:], "^_~")
		if at < 0 {
			break
		}
		line, _, _ := bytes.Cut(text[done+at:], []byte("\n"))
		plain = append(append(plain, text[done:done+at]...), marks().ReplaceAll(line, []byte("$1$2"))...)
		done += at + len(line)
	}
	if len(plain) == done {
		return text, false
	}
	return append(plain, text[done:]...), true
}
