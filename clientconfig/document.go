package clientconfig

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	serversKey = "mcpServers"
	blanks     = " \t\r\n"
)

// Entry is how an app starts a server.
type Entry struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// Equal reports whether both entries start the same command.
func (e Entry) Equal(other Entry) bool {
	return e.Command == other.Command && slices.Equal(e.Args, other.Args)
}

// A document is the text of a config file, and where its parts are. Its edits splice the text.
type document struct {
	text    []byte
	root    hujson.Value
	servers *hujson.Value // an object or null; nil if absent
}

// parse reads a config file. A blank one is an empty object. Its errors are Faults.
func parse(text []byte) (document, error) {
	if len(bytes.Trim(text, blanks)) == 0 {
		text = []byte("{}" + newlineOf(text))
	}
	if err := checkSyntax(text); err != nil {
		return document{}, err
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return document{}, faultAt(text, 0, "this is not valid JSON")
	}
	if root.Value.Kind() != '{' {
		return document{}, faultAt(text, root.StartOffset, "the settings must be inside curly brackets")
	}
	d := document{text: text, root: root, servers: member(&root, serversKey)}
	if d.servers != nil && d.servers.Value.Kind() != '{' && d.servers.Value.Kind() != 'n' {
		return document{}, faultAt(text, d.servers.StartOffset, "the servers must be inside curly brackets")
	}
	return d, nil
}

func members(v *hujson.Value) []hujson.ObjectMember {
	if v != nil {
		if object, ok := v.Value.(*hujson.Object); ok {
			return object.Members
		}
	}
	return nil
}

func nameOf(m hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal) // a name is always a string
	return name.String()
}

// indexOf finds the last member called name, which is the one that the apps use, or gives -1.
func indexOf(object *hujson.Value, name string) int {
	for i, m := range slices.Backward(members(object)) {
		if nameOf(m) == name {
			return i
		}
	}
	return -1
}

func member(object *hujson.Value, name string) *hujson.Value {
	if i := indexOf(object, name); i >= 0 {
		return &members(object)[i].Value
	}
	return nil
}

// entries returns the servers by name. One of another shape is an empty Entry.
func (d document) entries() map[string]Entry {
	entries := map[string]Entry{}
	for _, m := range members(d.servers) {
		var entry Entry
		if json.Unmarshal(d.text[m.Value.StartOffset:m.Value.EndOffset], &entry) != nil {
			entry = Entry{}
		}
		entries[nameOf(m)] = entry
	}
	return entries
}

// with returns the text with the named entry added. If it exists, it must be an object with a
// command and arguments: those are replaced, and the app's other keys in it stay.
func (d document) with(name string, entry Entry) []byte {
	existing := member(d.servers, name)
	command, args := member(existing, "command"), member(existing, "args")
	switch {
	case command != nil && args != nil:
		return d.splice(replace(command, quote(entry.Command)), replace(args, list(entry.Args)))
	case d.servers == nil:
		return d.splice(d.insert(&d.root, pair(serversKey, object(entryText(name, entry)))))
	default:
		return d.splice(d.insert(d.servers, entryText(name, entry)))
	}
}

// insert adds a last member to parent, which is an object or null.
func (d document) insert(parent *hujson.Value, pair string) edit {
	all, style := members(parent), styleOf(d)
	if len(all) == 0 {
		return replace(parent, style.place(object(pair), d.indentAt(parent.StartOffset)))
	}
	last := all[len(all)-1]
	gap := string(last.Name.BeforeExtra)
	if !strings.Contains(gap, "\n") { // the members share a line
		style.newline, style.indent = "", ""
	} else {
		gap = style.newline + d.indentAt(last.Name.StartOffset)
	}
	end := last.Value.EndOffset
	return edit{end, end, "," + gap + style.place(pair, strings.TrimLeft(gap, "\r\n"))}
}

// without returns the text with the named entry, which must exist, taken out.
func (d document) without(name string) []byte {
	all, i := members(d.servers), indexOf(d.servers, name)
	switch {
	case len(all) == 1:
		return d.splice(replace(d.servers, "{}"))
	case i == 0:
		return d.splice(edit{all[0].Name.StartOffset, all[1].Name.StartOffset, ""})
	default:
		return d.splice(edit{all[i-1].Value.EndOffset, all[i].Value.EndOffset, ""})
	}
}

// indentAt returns the blanks that start the line holding offset.
func (d document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

type edit struct {
	from, to int
	text     string
}

func replace(v *hujson.Value, text string) edit { return edit{v.StartOffset, v.EndOffset, text} }

func (d document) splice(edits ...edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return b.from - a.from })
	text := d.text
	for _, e := range edits {
		text = slices.Concat(text[:e.from], []byte(e.text), text[e.to:])
	}
	return text
}
