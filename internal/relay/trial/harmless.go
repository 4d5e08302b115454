package trial

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/text"
	"mcptray/internal/relay/toolreview"
)

// readingVerbs begin the name of a tool that changes nothing. The first are the likeliest to ask its service.
var readingVerbs = []string{"list", "whoami", "get", "show", "describe", "ping"}

// unsafeWords are in the name of a tool that may do more than read, or that hands out a secret or a picture of the
// screen, whatever its verb or its mark says.
var unsafeWords = []string{
	"and", "or", "next", "new", "unread", "pending", "updates",
	"add", "create", "update", "delete", "remove", "clear", "set", "send", "move", "archive",
	"auth", "oauth", "login", "token", "tokens", "secret", "secrets", "password", "passwords", "credentials", "key", "keys",
	"env", "screenshot", "screen", "clipboard", "camera",
}

// Harmless returns the name of the tool that best shows whether a server works, among those that need no input and only
// read. It is "" if there is none. isOn is told each tool's name, and whether the server says that it only reads.
func Harmless(listed []json.RawMessage, isOn func(name string, readOnly bool) bool) (best string) {
	bestRank, shared := len(readingVerbs)+1, sharedWords(listed)
	for _, raw := range listed {
		tool := gjson.ParseBytes(raw)
		name, isMarked := tool.Get("name").Str, toolreview.IsReadOnly(raw)
		words := wordsOf(name)
		if len(words) == 0 || needsInput(tool) || mayDoMore(tool, words) || !isOn(name, isMarked) {
			continue
		}
		rank := max(slices.Index(readingVerbs, words[0]), slices.Index(readingVerbs, words[min(shared, len(words)-1)]))
		if rank < 0 && isMarked {
			rank = len(readingVerbs)
		}
		if rank >= 0 && rank < bestRank {
			best, bestRank = name, rank
		}
	}
	return best
}

func wordsOf(name string) []string { return strings.Fields(strings.ToLower(text.Words(name))) }

// sharedWords is 1 if the names of several tools all begin with one word, as a server's own name often does, and else 0.
func sharedWords(listed []json.RawMessage) int {
	firsts := map[string]bool{}
	for _, raw := range listed {
		first, _, _ := strings.Cut(strings.Join(wordsOf(gjson.GetBytes(raw, "name").Str), " "), " ")
		firsts[first] = true
	}
	if len(listed) > 2 && len(firsts) == 1 {
		return 1
	}
	return 0
}

func needsInput(tool gjson.Result) bool {
	input := tool.Get("inputSchema")
	hasForms := input.Get("anyOf").Exists() || input.Get("oneOf").Exists() || input.Get("allOf").Exists()
	return hasForms || len(input.Get("required").Array()) > 0
}

func mayDoMore(tool gjson.Result, words []string) bool {
	saysSo := tool.Get("annotations.readOnlyHint").Type == gjson.False
	isUnsafe := func(word string) bool { return slices.Contains(unsafeWords, word) }
	return saysSo || slices.ContainsFunc(words, isUnsafe)
}
