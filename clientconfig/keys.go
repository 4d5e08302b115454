package clientconfig

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"mcptray/internal/base/text"
)

// commonKeys are those that say what an entry starts, in every app.
var commonKeys = []string{"command", "args", "env", "url"}

// ownKeys are some app's own business. None is a slip for another key, however like it.
var ownKeys = []string{
	"type", "transport", "headers", "cwd", "dev", "auth", "oauth", "timeout", "trust", "tools", "enabled", "disabled",
	"envFile", "env_vars", "env_http_headers",
}

// synonyms are other apps' words, and people's, for the keys that matter.
var synonyms = map[string][]string{
	"command":      {"cmd", "program", "executable", "exec"},
	"args":         {"arguments", "argv", "params", "parameters"},
	"env":          {"environment", "envvars", "variables"},
	"url":          {"serverurl", "httpurl", "baseurl", "endpoint", "address"},
	"headers":      {"http_headers"},
	"http_headers": {"headers"},
}

// serverKeys are the members in which apps keep their servers.
var serverKeys = []string{usualKey, "servers", "context_servers", "mcp_servers"}

const misspeltKey text.Phrase = "the key of these servers is misspelt, so this app does not see them"

// startKeysOf returns the keys from which the app learns what an entry starts.
func (c Client) startKeysOf() []string {
	headers := "headers"
	if c.syntax.has(inTOML) {
		headers = "http_headers"
	}
	return slices.Concat(commonKeys, []string{headers}, c.moreKeys)
}

// rightKey returns the key that the app would have understood in the place of one in an entry, or "".
func (c Client) rightKey(e Entry, key string) string {
	accepted := c.startKeysOf()
	if slices.Contains(accepted, key) {
		return ""
	}
	for _, right := range append(accepted, "type", "cwd") {
		isSynonym := slices.Contains(synonyms[right], strings.ToLower(strings.TrimSpace(key)))
		isSlip := !slices.Contains(ownKeys, key) && isSlipFor(key, right)
		isLacking := !e.has(right) && (right != "url" || !e.has("command") && !e.has(c.moreKeys...))
		if isLacking && (isSynonym || isSlip) {
			return right
		}
	}
	return ""
}

// isSlipFor reports whether a word differs from the right one only by blanks, capitals or a slip of the fingers.
func isSlipFor(word, right string) bool {
	word, right = strings.ToLower(strings.TrimSpace(word)), strings.ToLower(right)
	sameLetters := slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(right))))
	switch distance := levenshtein.ComputeDistance(word, right); {
	case distance <= 1:
		return true
	case distance == 2:
		return sameLetters || len(right) > 7
	}
	return false
}

// noteStrays finds the servers in a file that are not under the app's key.
func (d *jsonDocument) noteStrays() (notes []note) {
	isFree := d.servers == nil
	for _, m := range members(&d.root) {
		n := note{at: m.Name.StartOffset, hides: true}
		switch key := nameOf(m); {
		case key != d.key && d.isListOfServers(m) && len(members(&m.Value)) == 0:
			n.cause = "these servers are in square brackets, and belong in curly ones, each after its name"
			notes = append(notes, n)
			continue
		case key == d.key || len(members(&m.Value)) == 0:
			continue
		case slices.Contains(serverKeys, key):
			n.cause = "these servers are under another app's key, so this app does not see them"
			n.hides = slices.ContainsFunc(members(&m.Value), func(stray hujson.ObjectMember) bool {
				return member(d.servers, nameOf(stray)) == nil
			})
		case isSlipFor(key, d.key) || isSlipFor(key, usualKey):
			n.cause = misspeltKey
		case member(&m.Value, "command") != nil && member(&m.Value, "args") != nil:
			n.cause = "this server is outside the list of servers, so this app does not see it"
			notes = append(notes, n)
			continue
		case slices.ContainsFunc(members(&m.Value), d.isListOfServers):
			n.cause = "these servers are inside another setting, so this app does not see them"
			notes = append(notes, n)
			continue
		default:
			continue
		}
		if isFree && !strings.Contains(d.raw(&m.Value), "${") { // another app's variables would mean nothing here
			n.edits, isFree = []edit{replace(&m.Name, encode(d.key))}, false
		}
		notes = append(notes, n)
	}
	return notes
}

func (d *jsonDocument) isListOfServers(m hujson.ObjectMember) bool {
	return slices.Contains(serverKeys, nameOf(m)) && holdsServers(gjson.Parse(d.raw(&m.Value)))
}

// holdsServers reports whether any member of an object or a list starts something.
func holdsServers(object gjson.Result) bool {
	for _, inner := range object.ForEach {
		if inner.Get("command").Exists() || inner.Get("url").Exists() {
			return true
		}
	}
	return false
}

// noteStrays finds the tables of servers whose names are misspelt, or another app's.
func (d *tomlDocument) noteStrays() (notes []note) {
	header := regexp.MustCompile(`(?mi)^[ \t]*\[(mcp[._-]?servers?|servers)\.([^.\]]+)`)
	for _, at := range header.FindAllSubmatchIndex(d.text, maxAdvice) {
		key, name := string(d.text[at[2]:at[3]]), string(d.text[at[4]:at[5]])
		if key != d.key && !d.named(strings.Trim(name, `"'`)).Exists() {
			notes = append(notes, note{at: at[2], cause: misspeltKey, edits: []edit{{at[2], at[3], d.key}}, hides: true})
		}
	}
	return notes
}
