package jira

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcptray/internal/base/lazy"
)

// Data Center reads a description or a comment as wiki markup. A backslash keeps most marks as they
// are, and an HTML entity does that for the rest. Only what could start some markup is escaped, so
// that ordinary sentences, dates, issue keys and addresses are stored as they were written.

var (
	// An address becomes a link as a whole, and an escape would become part of it.
	wikiAddress  = lazy.Regexp(`\b(?:https?|ftps?)://[-_.!~*';/?:@#&=%+$,()A-Za-z0-9]+`)
	wikiEntity   = lazy.Regexp(`^&#?[A-Za-z0-9]{1,32};`)
	wikiIcon     = lazy.Regexp(`(?i)^\((?:[-+!?/ynix]|on|off|flag|flagoff|\*[rgby]?)\)`)
	wikiFace     = lazy.Regexp(`^:-?[PpD]\b`)
	wikiBlockTag = lazy.Regexp(`(?i)^(?:h[1-6]|bq)$`) // before a full stop, it starts a heading or a quotation
)

// toWiki returns the markup that shows plain as it is.
func toWiki(plain string) string {
	var out strings.Builder
	for line := range strings.Lines(plain) {
		text := strings.TrimLeftFunc(line, unicode.IsSpace)
		out.WriteString(line[:len(line)-len(text)])
		writeWikiLine(&out, text)
	}
	return out.String()
}

// writeWikiLine writes a line that has no indent.
func writeWikiLine(out *strings.Builder, line string) {
	addresses := wikiAddress().FindAllStringIndex(line, -1)
	for i, r := range line {
		if len(addresses) > 0 && i >= addresses[0][1] {
			addresses = addresses[1:]
		}
		inAddress := len(addresses) > 0 && i >= addresses[0][0]
		before, rest := line[:i], line[i:]
		switch {
		case r == '&' && wikiEntity().MatchString(rest):
			out.WriteString("&amp;")
		case inAddress:
			out.WriteRune(r)
		case r == '\\':
			out.WriteString("&#92;")
		case r == '.' && wikiBlockTag().MatchString(before):
			out.WriteString("&#46;")
		case r == '|' && i == 0: // a table
			out.WriteString("&#124;")
		case r == ':' && wikiFace().MatchString(rest):
			out.WriteString("&#58;")
		case startsMarkup(before, rest):
			out.WriteByte('\\')
			out.WriteRune(r)
		default:
			out.WriteRune(r)
		}
	}
}

// startsMarkup reports whether the first character of rest is a mark that needs a backslash.
func startsMarkup(before, rest string) bool {
	first := before == ""
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, size := utf8.DecodeRuneInString(rest[1:])
	endsWord := size == 0 || unicode.IsSpace(next)
	standsAlone := unicode.IsSpace(previous) && endsWord

	switch rest[0] {
	case '{', '[': // a macro, a link or a mention
		return true
	case '#': // a list
		return first
	case '-', '_':
		return !standsAlone && (!isWordy(previous) || !isWordy(next))
	case '*', '+', '^', '~':
		return !standsAlone
	case '!': // a picture
		return !endsWord
	case '?': // a citation
		return next == '?' || previous == '?'
	case '(':
		return previous == ':' || previous == '-' || wikiIcon().MatchString(rest)
	case ')': // a face, whose eyes may also be the end of an entity
		return strings.ContainsRune(`:;-\`, previous)
	}
	return false
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// wikiEscape matches an escape, or else what only looks like one: a block of code, or a line break.
var wikiEscape = lazy.Regexp(`(?s)\\[-#*_+?^~|%{}\[\]()!@]|&(?:amp|#\d{2,3});|\\{2,}|` +
	`\{code(?::[^}]*)?\}.*?\{code\}|\{noformat(?::[^}]*)?\}.*?\{noformat\}`)

// fromWiki undoes escapes, and so toWiki. Markup that people wrote in Jira stays, since it reads well.
func fromWiki(markup string) string {
	return wikiEscape().ReplaceAllStringFunc(markup, func(found string) string {
		switch {
		case found[0] == '&':
			return html.UnescapeString(found)
		case found[0] == '\\' && found[1] != '\\':
			return found[1:]
		}
		return found
	})
}
