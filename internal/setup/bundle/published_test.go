package bundle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mcptray/internal/setup/bundle"
	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
)

// publishedManifests are other people's, and so no part of this project.
func publishedManifests(t *testing.T) []string {
	t.Helper()
	files, _ := filepath.Glob("../../../../shared/data/bundles/*.json")
	if len(files) == 0 {
		t.Skip("there are no manifests in ../shared/data/bundles")
	}
	return files
}

// The format's rules are written a second time here, as plainly as can be, for a user who answers every question.
func TestPublishedManifestsGiveTheirFormAndCommand(t *testing.T) {
	systems := map[string]string{"darwin": "darwin", "win32": "windows", "linux": "linux"}
	for _, file := range publishedManifests(t) {
		for platform, system := range systems {
			t.Run(filepath.Base(file)+" on "+system, func(t *testing.T) {
				content, err := os.ReadFile(file)
				testbed.Must(t, err)
				root, listed := gjson.ParseBytes(content), gjson.GetBytes(content, "compatibility.platforms")
				m, err := bundle.ReadManifest(content, on(system))
				if listed.Exists() && !strings.Contains(listed.Raw, platform) {
					testbed.Holds(t, fmt.Sprint(err), "is made for")
					return
				}
				testbed.Must(t, err)
				equal(t, []any{m.Author, len(m.Tools)}, []any{root.Get("author.name").Str, len(root.Get("tools").Array())})
				m.Folder = "/b"
				testbed.Lacks(t, starts(m, nil), "${")
				server, tokens, replacer := answered(t, m, root.Get("user_config"))
				got := server.Filled(tokens, nil).Map(func(_, value string) string { return filepath.ToSlash(value) })
				equal(t, got.Lines(), wantedStart(root.Get("server"), platform, replacer).Lines())
			})
		}
	}
}

// answered checks that the form has each field as it is described, and answers it.
func answered(t *testing.T, m bundle.Manifest, config gjson.Result) (definition.Server, map[string]string, *strings.Replacer) {
	t.Helper()
	server, tokens, form := definition.Server{Source: m.Bundle, Settings: definition.Settings{}}, map[string]string{}, m.Form(nil)
	pairs := []string{"${__dirname}", "/b", "${HOME}", "/home/ann", "${DOCUMENTS}", "/home/ann/Documents"}
	types := map[string]definition.Type{
		"string": definition.Line, "number": definition.Line, "boolean": definition.Switch, "file": definition.File,
		"directory": definition.Folder, "directorytrue": definition.Folders,
	}
	equal(t, len(form.Settings)+len(form.Tokens), len(config.Map()))
	for key, field := range config.Map() {
		answer, title := "my-"+key, field.Get("title").Str
		isNeeded := field.Get("required").Bool() && slices.Contains([]string{"", "[]"}, field.Get("default").String())
		pairs = append(pairs, "${user_config."+key+"}", answer)
		if field.Get("sensitive").Bool() {
			equal(t, []any{string(form.Token(key).Name), form.Token(key).Optional}, []any{title, !isNeeded})
			server.SetSecret(key, definition.Secret{Saved: time.Now(), Inline: true})
			tokens[key] = answer
			continue
		}
		s, kind := form.Setting(key), field.Get("type").Str
		equal(t, []any{string(s.Label), s.Type, s.Missing != "", s.Number != nil},
			[]any{title, types[kind+field.Get("multiple").String()], isNeeded, kind == "number"})
		if given := field.Get("default"); given.Exists() && !given.IsArray() {
			equal(t, filepath.ToSlash(s.Default), strings.ReplaceAll(given.String(), "${HOME}", "/home/ann"))
		}
		if field.Get("min").Exists() {
			equal(t, []float64{*s.Number.Min, *s.Number.Max}, []float64{field.Get("min").Num, field.Get("max").Num})
		}
		server.Settings[key] = []string{answer}
	}
	return server, tokens, strings.NewReplacer(pairs...)
}

func wantedStart(server gjson.Result, platform string, replacer *strings.Replacer) definition.Invocation {
	if !server.Get("mcp_config").Exists() {
		return definition.Invocation{Command: []string{"uv", "run", "--directory", "/b", "/b/" + server.Get("entry_point").Str}}
	}
	config := server.Get("mcp_config").Map()
	for name, override := range config["platform_overrides"].Get(platform).ForEach {
		config[name.Str] = override
	}
	in := definition.Invocation{Command: []string{replacer.Replace(config["command"].Str)}, Env: map[string]string{}}
	for _, arg := range config["args"].Array() {
		in.Command = append(in.Command, replacer.Replace(arg.Str))
	}
	for variable, value := range config["env"].Map() {
		in.Env[variable] = replacer.Replace(value.Str)
	}
	return in
}
