package clientconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Entry is one server in an app's file. The zero Entry is none.
type Entry struct {
	// Raw is its text as the file has it. It is empty for one that is written in a way that cannot be edited.
	Raw string

	json  string // in the common words
	spelt string // in its app's own, if that has some
}

// startKeys are the members that say what an entry starts. All others, such as autoApprove, cwd and
// envFile, are the app's own business, and stay as they are.
var startKeys = []string{
	"type", "transport", "command", "args", "env", "url", "serverUrl", "httpUrl", "headers", "http_headers",
}

// Exists reports whether e is an entry.
func (e Entry) Exists() bool { return e.json != "" }

// Enabled reports whether the entry has no mark that turns it off.
func (e Entry) Enabled() bool {
	return !e.get("disabled").Bool() && e.get("enabled").Type != gjson.False && e.get("active").Type != gjson.False
}

// TokenVariables are the computer's variables that the entry names for its app to send to an address.
func (e Entry) TokenVariables() (names []string) {
	for _, key := range []string{"bearer_token_env_var", "bearerTokenEnvVar"} {
		if name := e.get(key).Str; name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Offers reports whether the entry lets its app use a tool.
func (e Entry) Offers(tool string) bool {
	for _, key := range []string{"disabledTools", "disabled_tools", "excludeTools"} {
		if lists(e.get(key), tool) {
			return false
		}
	}
	for _, key := range []string{"enabled_tools", "includeTools", "available_tools", "tools"} {
		if only := e.get(key); only.IsArray() && len(only.Array()) > 0 && !lists(only, tool) && !lists(only, "*") {
			return false
		}
	}
	return true
}

func (e Entry) get(path string) gjson.Result { return gjson.Get(e.json, path) }

// has reports whether e has any of the members.
func (e Entry) has(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return e.get(path).Exists() })
}

// Command returns the program and its arguments, in any of the shapes that apps take.
func (e Entry) Command() []string { return Reader{}.Read(gjson.Parse(e.json)).Command }

// start is the object that has the command or the address, and its path.
func (e Entry) start() (object gjson.Result, path string) { return Reader{}.start(gjson.Parse(e.json)) }

// hasOtherSpelling reports whether e is spelt for an app that MCP Tray does not know. Its own app ignores that
// part. Nor can an edit replace it: the digests that are stored depend on startKeys.
func (e Entry) hasOtherSpelling() bool {
	start, _ := e.start()
	url := Reader{}.Read(start).URL
	atBaseURL := url != "" && url == start.Get("baseUrl").Str
	return atBaseURL || start.Get("command").IsArray() || start.Get("environment").IsObject()
}

// members returns either the members that say what e starts, or the others, each in compact JSON.
func (e Entry) members(starting bool) map[string]string {
	members := map[string]string{}
	for key, value := range gjson.Parse(e.json).Map() {
		if slices.Contains(startKeys, key) == starting {
			members[key] = encode(value.Value())
		}
	}
	return members
}

// Starts is equal for entries that start the same thing, however they are laid out.
func (e Entry) Starts() string {
	if !e.Exists() {
		return ""
	}
	members := e.members(true)
	delete(members, "type")
	if members["env"] == "{}" { // as an app adds when it saves its file
		delete(members, "env")
	}
	return encode(members)
}

// Running returns an entry that starts command in the place of old, which may be none. Of old's
// variables, those that keep accepts stay, and those in add join them.
func (c Client) Running(command []string, old Entry, keep func(variable string) bool, add map[string]string) Entry {
	var members, env []string
	if c.typed || old.get("type").Exists() {
		members = append(members, pair("type", `"stdio"`))
	}
	members = append(members, pair("command", encode(command[0])), pair("args", list(command[1:])))
	start, _ := old.start()
	for variable, value := range start.Get("env").ForEach {
		if keep(variable.Str) {
			env = append(env, pair(variable.Str, value.Raw))
		}
	}
	for _, variable := range slices.Sorted(maps.Keys(add)) {
		env = append(env, pair(variable, encode(add[variable])))
	}
	if len(env) > 0 {
		members = append(members, pair("env", inline(env)))
	}
	return Entry{json: inline(members)}
}

// Replacing returns an entry that starts what e does, with one text in the place of another: in the values
// that are just that text, or if there are none, wherever it comes.
func (e Entry) Replacing(was, now string) Entry {
	whole := strings.Contains(encode(gjson.Parse(e.json).Value()), encode(was))
	var replace func(value gjson.Result) string
	replace = func(value gjson.Result) string {
		var parts []string
		switch {
		case value.IsObject():
			for key, inner := range value.ForEach {
				parts = append(parts, pair(key.Str, replace(inner)))
			}
			return inline(parts)
		case value.IsArray():
			for _, inner := range value.ForEach {
				parts = append(parts, replace(inner))
			}
			return "[" + strings.Join(parts, ", ") + "]"
		case value.Type == gjson.String && (value.Str == was || !whole):
			return encode(strings.ReplaceAll(value.Str, was, now))
		}
		return value.Raw
	}
	return Entry{json: replace(gjson.Parse(e.json))}
}

// IsBuiltIn reports whether an entry is a part of the app, and not a server that someone has added.
func (c Client) IsBuiltIn(e Entry) bool {
	return slices.ContainsFunc(c.builtIn, func(m mark) bool { return e.get(m.key).String() == m.value })
}

// EntryName is the name for a new entry that runs a server.
func (c Client) EntryName(server string) string {
	if slices.Contains(c.reserved, server) {
		return "mcptray-" + server
	}
	return server
}

// Entry reads an entry's Raw again. It gives none for other text.
func (c Client) Entry(raw string) Entry {
	switch {
	case c.syntax.has(inYAML):
		raw = c.key + ":\n" + raw
	case c.syntax.isJSON() && raw != "":
		raw = "{" + pair(c.key, "{"+pair("", raw)+"}") + "}"
	}
	if doc, err := c.parse([]byte(raw)); err == nil {
		for _, entry := range doc.entries() {
			return entry
		}
	}
	return Entry{}
}
