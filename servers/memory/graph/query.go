package graph

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold takes away what a search ignores: letter case, accents, and the width of a letter.
func fold(text string) string {
	isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	if isASCII {
		return strings.ToLower(text)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36F: // accents; other marks tell words apart
			return -1
		case r == '’':
			return '\''
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(text)))
}

// maxTerms is as many as a termSet holds. The rest of a longer query only helps to rank.
const maxTerms = 64

// A termSet has a bit for each term of a Query.
type termSet uint64

// all yields the index of each term.
func (set termSet) all(yield func(int) bool) {
	for rest := uint64(set); rest != 0; rest &= rest - 1 {
		if !yield(bits.TrailingZeros64(rest)) {
			return
		}
	}
}

// A Query is some words in any order. Where a script has no spaces, each pair of neighbouring characters may be a
// word, and so is a term; each character is one too, for when no pair is found.
type Query struct {
	phrase []byte
	terms  []string
	needed int // the terms after so many are the single characters
	// needs has the terms that would account for each word or character. A full match has one of each set.
	needs []termSet
}

// ParseQuery reads what was typed. With no words in it, it matches everything.
func ParseQuery(typed string) Query {
	phrase := strings.Join(strings.Fields(fold(typed)), " ")
	q := Query{phrase: []byte(phrase)}
	words := wordsOf(phrase)
	if len(words) == 0 { // such as "???", which is looked for as it is
		words = strings.Fields(phrase)
	}
	var characters []string
	for _, word := range words {
		runes := []rune(word)
		if !isUnspaced(runes[0]) || len(runes) == 1 {
			q.need(q.term(word))
			continue
		}
		var before termSet
		for i, r := range runes {
			var after termSet
			if i+1 < len(runes) {
				after = q.term(string(runes[i : i+2]))
			}
			q.need(before | after)
			before = after
			characters = append(characters, string(r))
		}
	}
	q.needed = len(q.terms)
	for _, character := range characters {
		q.term(character)
	}
	return q
}

// term adds a term if there is room, and returns its bit.
func (q *Query) term(text string) termSet {
	if !slices.Contains(q.terms, text) && len(q.terms) < maxTerms {
		q.terms = append(q.terms, text)
	}
	if i := slices.Index(q.terms, text); i >= 0 {
		return 1 << i
	}
	return 0
}

func (q *Query) need(oneOf termSet) {
	if oneOf != 0 && !slices.Contains(q.needs, oneOf) {
		q.needs = append(q.needs, oneOf)
	}
}

// Empty reports whether the query matches everything.
func (q Query) Empty() bool { return len(q.terms) == 0 }

func (q Query) isFull(found termSet) bool {
	for _, oneOf := range q.needs {
		if found&oneOf == 0 {
			return false
		}
	}
	return true
}

// Relevance is how much of the query a text has, in bytes of its terms.
func (q Query) Relevance(text string) (size int) {
	text = fold(text)
	for _, term := range q.terms {
		if strings.Contains(text, term) {
			size += len(term)
		}
	}
	return size
}

func isUnspaced(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

// wordsOf splits at spaces and punctuation, and where a script with no spaces meets another. It keeps C# and
// node.js whole.
func wordsOf(phrase string) (words []string) {
	separates := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsPunct(r) && !strings.ContainsRune(".#@'", r)
	}
	add := func(word string) {
		if word = strings.Trim(strings.TrimSuffix(word, "'s"), ".'"); word != "" {
			words = append(words, word)
		}
	}
	for _, field := range strings.FieldsFunc(phrase, separates) {
		start, wasUnspaced := 0, false
		for i, r := range field {
			if isUnspaced(r) != wasUnspaced {
				add(field[start:i])
				start, wasUnspaced = i, !wasUnspaced
			}
		}
		add(field[start:])
	}
	return words
}

// A fit is how well a term sits in a text.
type fit int

const (
	absent fit = iota
	insideWord
	startsWord
	wholeWord
)

// fitOf returns the best fit of any place that has the term.
func fitOf(text, term []byte) (best fit) {
	first, _ := utf8.DecodeRune(term)
	for from := 0; best < wholeWord; from++ {
		skipped := bytes.Index(text[from:], term)
		if skipped < 0 {
			break
		}
		from += skipped
		before, _ := utf8.DecodeLastRune(text[:from])
		after, _ := utf8.DecodeRune(text[from+len(term):])
		switch {
		case isUnspaced(first), !inWord(before) && !inWord(after):
			best = wholeWord
		case !inWord(before):
			best = startsWord
		default:
			best = max(best, insideWord)
		}
	}
	return best
}

func inWord(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !isUnspaced(r) }
