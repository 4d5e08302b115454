package trial

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/text"
	"mcptray/internal/base/wire"
	"mcptray/internal/relay/toolreview"
)

// A Request is a call that a Probe makes. The zero one is none.
type Request struct {
	Tool      string
	Arguments string // in JSON
}

// readingVerbs begin the name of a tool that changes nothing. The first are the likeliest to ask its service, and a
// search is the likeliest to be paid for.
var readingVerbs = []string{"list", "whoami", "get", "show", "describe", "ping", "search"}

// unsafeWords are in the name of a tool that may do more than read, or that hands out a secret or a picture of the
// screen, whatever its verb or its mark says.
var unsafeWords = []string{
	"and", "or", "next", "new", "unread", "pending", "updates",
	"add", "create", "update", "delete", "remove", "clear", "set", "send", "move", "archive", "replace",
	"auth", "oauth", "login", "token", "tokens", "secret", "secrets", "password", "passwords", "credentials", "key", "keys",
	"env", "screenshot", "screen", "clipboard", "camera",
}

// searchInputs are the names of the one thing that a search needs.
var searchInputs = []string{"query", "q", "keyword", "keywords", "term"}

// Harmless returns the request that best shows whether a server works, among those that only read. isOn is told each
// tool's name, and whether the server says that it only reads.
func Harmless(listed []json.RawMessage, isOn func(name string, readOnly bool) bool) (best Request) {
	bestRank, hasPrefix := len(readingVerbs)+1, sharePrefix(listed)
	for _, raw := range listed {
		tool := gjson.ParseBytes(raw)
		name, isMarked := tool.Get("name").Str, toolreview.IsReadOnly(raw)
		words := wordsOf(name)
		arguments := argumentsFor(tool, words)
		if arguments == "" || mayDoMore(tool, words) || !isOn(name, isMarked) {
			continue
		}
		if rank := rankOf(words, hasPrefix, isMarked); rank >= 0 && rank < bestRank {
			best, bestRank = Request{name, arguments}, rank
		}
	}
	return best
}

// rankOf is the place of a tool's verb among readingVerbs, or the one after them if it has only its mark, or else -1.
func rankOf(words []string, hasPrefix, isMarked bool) int {
	rank := slices.Index(readingVerbs, words[0])
	if rank < 0 && hasPrefix && len(words) > 2 { // as a last word, "list" is a noun
		rank = slices.Index(readingVerbs, words[1])
	}
	switch {
	case rank >= 0:
		return rank
	case words[len(words)-1] == "search" && !slices.Contains(changingASearch, words[0]):
		return slices.Index(readingVerbs, "search")
	case isMarked:
		return len(readingVerbs)
	}
	return -1
}

// changingASearch are what is done to one that is kept, as in save_search.
var changingASearch = []string{"save", "start", "stop", "cancel", "schedule", "subscribe", "reset", "deep"}

// wordsOf has at least one.
func wordsOf(name string) []string {
	return strings.Split(text.OneLine(strings.ToLower(text.Words(name))), " ")
}

// sharePrefix reports whether the names of several tools all begin with one word, as with their server's own name.
func sharePrefix(listed []json.RawMessage) bool {
	firsts := map[string]bool{}
	for _, raw := range listed {
		firsts[wordsOf(gjson.GetBytes(raw, "name").Str)[0]] = true
	}
	return len(listed) > 1 && len(firsts) == 1
}

// argumentsFor gives "" for a tool that needs any input but a word to search for.
func argumentsFor(tool gjson.Result, words []string) string {
	input := tool.Get("inputSchema")
	required := input.Get("required").Array()
	switch {
	case input.Get("anyOf").Exists() || input.Get("oneOf").Exists() || input.Get("allOf").Exists():
		return ""
	case len(required) == 0:
		return "{}"
	case len(required) == 1 && slices.Contains(searchInputs, required[0].Str) && slices.Contains(words, "search"):
		if input.Get("properties."+required[0].Str+".type").Str == "string" {
			return wire.Set("{}", required[0].Str, `"test"`)
		}
	}
	return ""
}

func mayDoMore(tool gjson.Result, words []string) bool {
	saysSo := tool.Get("annotations.readOnlyHint").Type == gjson.False
	isUnsafe := func(word string) bool { return slices.Contains(unsafeWords, word) }
	return saysSo || slices.ContainsFunc(words, isUnsafe)
}
