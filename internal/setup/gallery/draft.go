// Package gallery makes a server's definition out of what the user chose or pasted, and says what it would run.
// Nothing here runs or stores anything.
package gallery

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/bundle"
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// A Draft is someone else's server before it is added.
type Draft struct {
	Title  string // what its instructions call it
	Blanks []snippet.Blank

	template definition.Invocation // with a mark for each blank
	outline  *definition.Server    // set if it is a bundle's
}

// DraftOf takes the secrets and the placeholders out of an entry. typed is as for snippet.Template.
func DraftOf(e snippet.Entry, typed bool) Draft {
	template, blanks := snippet.Template(e.Invocation, typed)
	e.Invocation = template
	return Draft{Title: e.Title(), Blanks: blanks, template: template}
}

// Read returns the servers in what the user copied: at least one.
func Read(pasted string) (drafts []Draft, _ error) {
	if link := strings.TrimSpace(pasted); bundle.IsLink(link) {
		return nil, health.Invalid(text.T("That is a link to a bundle, not a server's address."),
			text.T("Open it in your browser, then drop the file that it downloads on MCP Tray."))
	}
	entries, err := snippet.Parse(pasted)
	for _, e := range entries {
		drafts = append(drafts, DraftOf(e, false))
	}
	return drafts, err
}

// Listed is a server in the catalogue as a Draft.
func Listed(l *catalogue.Listing) Draft {
	return Draft{Title: string(l.Title), template: l.Invocation()}
}

// ByHand describes a server whose instructions have nothing to copy.
type ByHand struct {
	Start     string // a command line, or a web address
	TokenName string // the variable or the header that takes its token, if any
	Settings  string // lines of NAME=VALUE: variables, or headers
}

// Draft checks what was typed.
func (b ByHand) Draft() (Draft, error) {
	e, err := snippet.ParseStart(b.Start)
	if err != nil {
		return Draft{}, err
	}
	values := map[string]string{}
	for line := range strings.Lines(b.Settings) {
		if name, value, ok := snippet.Pair(line); ok {
			values[name] = value
		} else if strings.TrimSpace(line) != "" {
			return Draft{}, health.Invalid(text.T("A line of the settings is not of the form NAME=VALUE."),
				text.T("Put each on its own line, with an equals sign."))
		}
	}
	switch name := strings.TrimSpace(b.TokenName); {
	case name == "":
	case e.URL != "" && strings.EqualFold(name, definition.Authorization):
		values[name] = definition.Bearer + "<token>"
	default:
		values[name] = "<token>"
	}
	if e.URL != "" {
		e.Headers = values
	} else {
		maps.Copy(values, e.Env)
		e.Env = values
	}
	return DraftOf(e, false), nil
}

// NameFor makes a server's name out of a title.
func NameFor(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name := strings.Join(words, "-")
	name = strings.TrimRight(name[:min(len(name), store.MaxName-len("-99"))], "-")
	if !store.ValidName(name) {
		return "server"
	}
	return name
}

// Name is the Title as a server's name.
func (d Draft) Name() string { return NameFor(d.Title) }

// Start is its command or its address, on one line.
func (d Draft) Start() string { return cmp.Or(d.template.URL, d.template.Lines()[0]) }

// Needs reports whether a blank must be filled in now. A secret can come later, and a variable can be left out.
func (d Draft) Needs(b snippet.Blank) bool {
	_, isVariable := d.template.Env[b.Variable]
	return !b.Secret && !isVariable
}

// WithHarmless returns the draft with a value in plain text in the place of a blank that was only presumed
// to be a secret.
func (d Draft) WithHarmless(b snippet.Blank, value string) Draft {
	d.Blanks = slices.DeleteFunc(slices.Clone(d.Blanks), func(other snippet.Blank) bool { return other.Variable == b.Variable })
	d.template = d.template.FillVerbatim(map[string]string{b.Variable: value})
	return d
}

// filled returns the template with the answers that are not secret.
func (d Draft) filled(answers map[string]string) definition.Invocation {
	plain := map[string]string{}
	for _, blank := range d.Blanks {
		answer := strings.TrimSpace(answers[blank.Variable])
		if !blank.Secret && answer != "" && !redact.HoldsSecret(answer) {
			plain[blank.Variable] = blank.Meant(answer)
		}
	}
	return d.template.Map(func(_, value string) string { return definition.Fill(value, plain) })
}

// Define returns the server that the draft describes, and the tokens that are known, by variable.
func (d Draft) Define(name string, answers map[string]string) (_ definition.Server, tokens map[string]string, _ error) {
	server, tokens := definition.Server{Name: name}, map[string]string{}
	for _, blank := range d.Blanks {
		found := strings.TrimSpace(blank.Value)
		answer := cmp.Or(strings.TrimSpace(answers[blank.Variable]), found)
		switch {
		case answer != "" && blank.IsStillSample(answer):
			return server, nil, snippet.StillSample(blank.Variable)
		case blank.Secret || redact.HoldsSecret(answer):
			server.SetSecret(blank.Variable, definition.Secret{
				Verbatim: found != "" && answer == found,
				Presumed: blank.Presumed,
				Inline:   blank.Presumed && !d.template.IsVariable(blank.Variable), // or --path would set PATH
			})
			if answer != "" {
				tokens[blank.Variable] = answer
			}
		case answer == "" && d.Needs(blank):
			return server, nil, health.Invalid(text.T("%s needs a value in the place of %s.", name, blank.Sample),
				text.T("Fill it in. In a terminal, add: --set %s=VALUE", blank.Variable))
		}
	}
	in := d.filled(answers)
	for variable, value := range in.Env {
		if err := credential.CheckVariable(variable); err != nil {
			return server, nil, err
		}
		if value == "" {
			delete(in.Env, variable)
		}
	}
	server.Source = definition.SourceOf(in)
	server.Redefine(in.WithoutMarkedVariables())
	return server, tokens, source.Validate(server)
}

// A Plan is what adding a Draft will do, for the user to agree to.
type Plan struct {
	Summary string
	Lines   []string // the command or the address, and then all else that it is given
}

// Plan says what the draft will run, with the answers so far in the place of its placeholders. It searches the disk.
func (d Draft) Plan(finder programs.Finder, answers map[string]string) Plan {
	shown := map[string]string{}
	for _, blank := range d.Blanks {
		if blank.Shown != "" {
			shown[blank.Variable] = blank.Shown
		}
	}
	in := d.filled(answers).FillVerbatim(shown)
	if in.URL != "" {
		return Plan{text.T("Nothing is installed. What your AI apps ask of it goes to this address."), in.Lines()}
	}
	summary := text.T("This is someone else's program. It can do all that you can on this computer.")
	if p, args, ok := source.PackageOf(in); ok && p.Python != nil {
		summary = text.T("%s It is installed once from %s, and kept at that version.", summary, cmp.Or(p.Registry, "PyPI"))
	} else if ok {
		summary = text.T("%s It is installed once from %s, and kept at that version.", summary, cmp.Or(p.Registry, "npm"))
		script := strings.TrimSuffix(p.Name+"@"+cmp.Or(p.Version, "latest")+"/"+p.Bin, "/")
		in.Command = slices.Concat([]string{"node", script}, args)
	} else {
		in.Command, _ = finder.Locate(in.Command)
	}
	return Plan{summary, in.Lines()}
}
