package gallery

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"mcptray/internal/setup/catalogue"
)

// Search returns the items that have every word of a query: first those with them in their title, then in their
// keywords. It reads English, and Chinese whichever language is in use.
func Search(query string) []Item {
	asked := wordsOf(query)
	var byTitle, byKeyword, bySummary []Item
	for _, item := range Items() {
		title := wordsOf(item.Kind, string(item.Title), item.Title.String())
		keywords := slices.Concat(title, wordsOf(item.keywords))
		rest := wordsOf(string(item.Summary), item.Summary.String(), string(item.group), item.group.String())
		switch {
		case hasAll(title, asked):
			byTitle = append(byTitle, item)
		case hasAll(keywords, asked):
			byKeyword = append(byKeyword, item)
		case hasAll(slices.Concat(keywords, rest), asked):
			bySummary = append(bySummary, item)
		}
	}
	return slices.Concat(byTitle, byKeyword, bySummary)
}

// Absent returns a service that a query names, and that the gallery cannot offer.
func Absent(query string) (_ catalogue.Closed, ok bool) {
	asked := wordsOf(query)
	i := slices.IndexFunc(catalogue.AllClosed, func(c catalogue.Closed) bool { return hasAll(wordsOf(c.Title), asked) })
	if i < 0 || len(asked) == 0 {
		return catalogue.Closed{}, false
	}
	return catalogue.AllClosed[i], true
}

// idleWords are true of every item.
var idleWords = []string{"mcp", "server", "servers"}

// wordsOf gives words in lower case. Chinese, which has no spaces, stays in runs, apart from any Latin letters.
func wordsOf(texts ...string) (words []string) {
	var spaced strings.Builder
	wasHan := false
	for _, r := range strings.ToLower(width.Fold.String(strings.Join(texts, " "))) {
		if isHan(r) != wasHan {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		wasHan = isHan(r)
	}
	words = strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(idleWords, word) })
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func hasAll(words, asked []string) bool {
	return !slices.ContainsFunc(asked, func(one string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return answers(word, one) })
	})
}

// answers takes the start of an English word or its plural, and Chinese that holds the word or is a part of it.
func answers(word, asked string) bool {
	if strings.ContainsFunc(asked, isHan) {
		return strings.Contains(word, asked) || len([]rune(word)) > 1 && strings.Contains(asked, word)
	}
	return strings.HasPrefix(word, asked) || word+"s" == asked
}
