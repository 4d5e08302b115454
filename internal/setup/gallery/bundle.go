package gallery

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/redact"
	"mcptray/internal/setup/bundle"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// A Bundle is one that has been opened, and is not yet added.
type Bundle struct {
	bundle.Manifest
	Picture []byte // its icon, if it has one

	// Replaces is the server that it is to update, if any.
	Replaces *definition.Server
}

// OpenBundle reads a bundle's file.
func OpenBundle(file string, c computer.Computer) (Bundle, error) {
	file, err := filepath.Abs(definition.ExpandHome(file))
	if err != nil {
		return Bundle{}, err
	}
	archive, err := bundle.Open(file, c)
	if err != nil {
		return Bundle{}, err
	}
	archive.Close()
	return Bundle{Manifest: archive.Manifest, Picture: archive.Picture}, nil
}

// ServerName is a name for its server: mapbox for @mapbox/mcp-server.
func (b Bundle) ServerName() string {
	words := strings.FieldsFunc(strings.ToLower(b.Name), func(r rune) bool { return strings.ContainsRune("@/-_. ", r) })
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"mcp", "mcpb", "dxt", "server", "extension"}, word)
	})
	return NameFor(strings.Join(slices.Compact(words), " "))
}

// Updates reports whether a server came from a bundle of the same name.
func (b Bundle) Updates(server definition.Server) bool {
	edition := source.FactsOf(server).Bundle
	return edition != nil && edition.Name == b.Name
}

func (b Bundle) old() (old definition.Bundle) {
	if b.Replaces != nil {
		old, _ = b.Replaces.Source.(definition.Bundle)
	}
	return old
}

// unanswered is its server before anything is asked. In an update that has all the old answers that still fit,
// and moved has those among them that must now go to the keychain.
func (b Bundle) unanswered() (server definition.Server, moved map[string]string) {
	var before definition.Server
	if b.Replaces != nil {
		before = *b.Replaces
	}
	server, moved = before, map[string]string{}
	server.Source, server.Settings, server.Secrets = b.Bundle, definition.Settings{}, maps.Clone(before.Secrets)
	maps.DeleteFunc(server.Secrets, func(key string, secret definition.Secret) bool {
		return b.old().Field(key) != nil && (b.Field(key) == nil || secret.Saved.IsZero())
	})
	for _, field := range b.Fields {
		answers := before.Settings[field.Key]
		if _, isSecret := server.Secrets[field.Key]; isSecret || field.Sensitive {
			if field.NeedsAnswer() { // a launcher that knows nothing of bundles waits for each that is listed
				server.SetSecret(field.Key, server.Secrets[field.Key])
			}
			if len(answers) > 0 {
				moved[field.Key] = strings.Join(answers, ",")
			}
			continue
		}
		if field.Multiple && b.old().Field(field.Key) == nil {
			answers = firstAnswers(field)
		}
		if _, err := b.Form(nil).Clean(definition.Settings{field.Key: answers}); err == nil && len(answers) > 0 {
			server.Settings[field.Key] = answers
		}
	}
	return server, moved
}

// firstAnswers are a list's default, without the folders and files that this computer lacks.
func firstAnswers(field definition.Field) []string {
	return slices.DeleteFunc(slices.Clone(field.Default), func(value string) bool {
		return field.IsPath() && !definition.Exists(value)
	})
}

// Questions returns the form to fill in, and what its settings hold at first. An update asks only about what is new,
// or has lost its answer.
func (b Bundle) Questions() (definition.Form, definition.Settings) {
	server, moved := b.unanswered()
	form := b.Form(server.Secrets)
	isNew := func(key string) bool { return b.old().Field(key) == nil }
	form.Tokens = slices.DeleteFunc(form.Tokens, func(t *definition.Token) bool {
		isAnswered := !server.Secrets[t.Variable].Saved.IsZero() || moved[t.Variable] != ""
		return isAnswered || t.Optional && !isNew(t.Variable)
	})
	first := definition.Settings{}
	form.Settings = slices.DeleteFunc(form.Settings, func(s definition.Setting) bool {
		if isNew(s.Key) {
			return false
		}
		wasAnswered := len(b.Replaces.Settings[s.Key]) > 0
		return len(server.Settings[s.Key]) > 0 || s.Missing == "" && !wasAnswered
	})
	for _, s := range form.Settings {
		if values := server.Settings[s.Key]; len(values) > 0 {
			first[s.Key] = values
		}
	}
	return form, first
}

// Draft shows what the bundle would run with some settings. Its file's name stands for its folder.
func (b Bundle) Draft(settings definition.Settings) Draft {
	server, _ := b.unanswered()
	b.Folder = filepath.Base(b.File)
	server.Source = b.Bundle
	for key, values := range settings {
		cleaned, _ := b.Form(nil).Clean(definition.Settings{key: values}) // one that is wrong is not shown
		delete(server.Settings, key)
		if !slices.ContainsFunc(values, redact.HoldsSecret) {
			maps.Copy(server.Settings, cleaned)
		}
	}
	for _, token := range b.Form(server.Secrets).Tokens { // so that it shows where each would go
		server.SetSecret(token.Variable, definition.Secret{Saved: time.Now()})
	}
	return Draft{Title: b.Title, template: server.Invocation(), outline: &server}
}

// Define returns the bundle's server, and the tokens that are new, by variable. An answer that holds a secret
// goes to the keychain, whatever the manifest says of its field.
func (b Bundle) Define(
	name string, settings definition.Settings, answers map[string]string,
) (_ definition.Server, tokens map[string]string, _ error) {
	server, tokens := b.unanswered()
	if b.Replaces == nil {
		server.Name = name
		if name == b.ServerName() {
			server.Title = b.Title
		}
	}
	for key, answer := range answers {
		if b.Field(key) != nil && strings.TrimSpace(answer) != "" {
			tokens[key] = answer
			server.SetSecret(key, definition.Secret{})
			delete(server.Settings, key)
		}
	}
	if err := source.Configure(&server, settings); err != nil {
		return server, nil, err
	}
	for key, secret := range server.Secrets { // a new address is the bundle's own, or was given with it in view
		if b.Replaces != nil && b.Replaces.HasToken(key) {
			secret.For = server.Hosts()
			server.Secrets[key] = secret
		}
	}
	return server, tokens, nil
}

// SecretsAmong takes out of some settings the typed values that hold a secret, such as an address with a password.
// It returns them as answers for Define.
func (b Bundle) SecretsAmong(settings definition.Settings) (answers map[string]string) {
	answers = map[string]string{}
	for key, values := range settings {
		field := b.Field(key)
		if field != nil && field.Type == definition.TextField && slices.ContainsFunc(values, redact.HoldsSecret) {
			answers[key] = strings.Join(values, ",")
			delete(settings, key)
		}
	}
	return answers
}
