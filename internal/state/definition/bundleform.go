package definition

import (
	"cmp"
	"path/filepath"
	"strings"

	"mcptray/internal/base/text"
)

// Form is what a bundle asks for. secrets are its server's: a field that is among them is a token, as a sensitive
// one is.
func (b Bundle) Form(secrets map[string]Secret) Form {
	form := Form{Title: text.Phrase(b.Title), Summary: text.Phrase(b.Summary), TakesAnyToken: true}
	if b.Icon != "" && b.Folder != "" {
		form.Icon = filepath.Join(b.Folder, b.Icon)
	}
	for _, field := range b.Fields {
		if _, isSecret := secrets[field.Key]; isSecret || field.Sensitive {
			form.Tokens = append(form.Tokens, field.token())
		} else {
			form.Settings = append(form.Settings, field.setting())
		}
	}
	return form
}

// NeedsAnswer reports whether the server cannot start until the field has one.
func (f Field) NeedsAnswer() bool {
	hasDefault := strings.Join(f.Default, "") != "" && !f.Multiple
	return f.Required && !hasDefault && f.Type != SwitchField
}

// IsPath reports whether its values are folders or files.
func (f Field) IsPath() bool { return f.Type == FolderField || f.Type == FileField }

func (f Field) token() *Token {
	return &Token{
		Variable: f.Key, Name: text.Phrase(f.Label), Steps: text.Phrase(f.Help),
		Optional: !f.NeedsAnswer(), OfBundle: true,
	}
}

// settingTypes has the Type of a field with one value, and of one with several.
var settingTypes = map[FieldType][2]Type{
	TextField: {Line, Lines}, NumberField: {Line, Lines}, SwitchField: {Switch, Switch},
	FolderField: {Folder, Folders}, FileField: {File, Files},
}

func (f Field) setting() Setting {
	s := Setting{Key: f.Key, Type: settingTypes[f.Type][1], Label: text.Phrase(f.Label), Help: text.Phrase(f.Help)}
	if !f.Multiple {
		s.Type, s.Default = settingTypes[f.Type][0], strings.Join(f.Default, "")
	}
	if f.Type == NumberField {
		s.Number = &f.Bounds
	}
	if f.NeedsAnswer() {
		s.Missing = text.Phrase(text.T("Fill in “%s”.", f.Label))
	}
	return s
}

// Byline gives the version and the author.
func (e Edition) Byline() string {
	switch {
	case e.Author == "":
		return text.T("Version %s", cmp.Or(e.Version, "?"))
	case e.Version == "":
		return text.T("by %s", e.Author)
	}
	return text.T("Version %s, by %s", e.Version, e.Author)
}
