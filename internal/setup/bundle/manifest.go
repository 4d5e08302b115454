// Package bundle reads an MCP bundle: a zip archive named .mcpb or .dxt, whose manifest.json says what the server
// in it is, what it asks its user for, and how it starts. It runs nothing.
package bundle

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/charset"
	"mcptray/internal/base/computer"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// These are far above what any real manifest has.
const (
	maxManifest = 1 << 20
	maxFields   = 200
	maxValues   = 500 // arguments and variables
)

// The longest texts that are shown, in characters.
const (
	longestName = 60
	longestHelp = 600
)

// A Manifest is what a bundle says of itself, as it applies to one computer.
type Manifest struct {
	definition.Bundle
	Tools []Tool
	// EntryPoint is the file in it where the server starts, if it names one.
	EntryPoint string
}

// A Tool is one that a manifest promises.
type Tool struct{ Name, Description string }

// ReadManifest takes any version of the format. It ignores what it does not know, and forgives what people leave
// out or misspell, as long as the command is clear.
func ReadManifest(content []byte, c computer.Computer) (Manifest, error) {
	root, err := parse(content)
	if err != nil {
		return Manifest{}, err
	}
	var m Manifest
	m.Digest = store.Digest(string(content))
	m.Name, m.Version = line(root.Get("name"), longestName), line(root.Get("version"), longestName)
	m.Title = cmp.Or(line(root.Get("display_name"), longestName), m.Name)
	m.Author = cmp.Or(line(root.Get("author.name"), longestName), line(root.Get("author"), longestName))
	m.Summary = line(root.Get("description"), longestHelp)
	m.Icon = inside(cmp.Or(root.Get("icon").Str, root.Get("icons.0.src").Str))
	m.EntryPoint = inside(root.Get("server.entry_point").Str)
	m.LeastNode = programs.LeastOf(root.Get("compatibility.runtimes.node").String())
	m.LeastPython = programs.LeastOf(root.Get("compatibility.runtimes.python").String())
	for _, tool := range root.Get("tools").Array() {
		if name := cmp.Or(line(tool.Get("name"), longestName), line(tool, longestName)); name != "" {
			m.Tools = append(m.Tools, Tool{name, line(tool.Get("description"), longestHelp)})
		}
	}
	if m.Name == "" || !root.Get("server").IsObject() {
		return Manifest{}, faulty(text.T("Its manifest does not describe a server."))
	}
	if err := checkPlatform(m.Title, root.Get("compatibility.platforms"), c.OS); err != nil {
		return Manifest{}, err
	}
	form := newForm(c)
	form.read(root.Get("user_config"))
	in, err := form.start(root.Get("server"), m.EntryPoint)
	m.Runs, m.Variables, m.Fields = definition.Command{Words: in.Command}, in.Env, form.fields
	if err == nil && len(m.Fields) > maxFields {
		err = faulty(text.T("It asks for over %d settings.", maxFields))
	}
	return m, err
}

func parse(content []byte) (gjson.Result, error) {
	if len(content) > maxManifest {
		return gjson.Result{}, faulty(text.T("Its manifest is over 1 MB."))
	}
	decoded, _ := charset.Decode(content, charset.Charset{})
	if err := json.Unmarshal(decoded, new(json.RawMessage)); err != nil { // which gjson takes on trust
		p := faulty(text.T("Its manifest has a typing mistake in it."))
		p.Details = err.Error()
		return gjson.Result{}, p
	}
	return gjson.ParseBytes(decoded), nil
}

// faulty is the problem of a bundle that its author must mend.
func faulty(cause string) *health.Problem {
	return health.Invalid(text.T("MCP Tray cannot use that bundle."),
		text.T("%s %s", cause, text.T("Look for a newer one, or tell its author.")))
}

// line gives a text or a number as one line, in which nothing is invisible.
func line(value gjson.Result, longest int) string {
	if value.Type != gjson.String && value.Type != gjson.Number {
		return ""
	}
	visible := []rune(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, text.OneLine(value.String())))
	if len(visible) > longest {
		return string(visible[:longest-1]) + "…"
	}
	return string(visible)
}
