package gallery_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"mcptray/internal/setup/gallery"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
	"mcptray/internal/testbed/scratch"
)

// openBundle gives one whose program is its own, and is given the fields a, b and c.
func openBundle(t *testing.T, h *scratch.Home, fields string) gallery.Bundle {
	t.Helper()
	b, err := h.OpenBundle(testbed.Bundle(t, map[string]string{"notes": "", "notes.exe": "", "manifest.json": `{
		"name": "@acme/notes-mcp", "display_name": "Notes", "user_config": {` + fields + `}, "server": {"mcp_config": {
			"command": "notes", "args": ["--a=${user_config.a}", "${user_config.b}"], "env": {"C": "${user_config.c}"}}}}`,
	}), "acme-notes")
	testbed.Must(t, err)
	return b
}

func addBundle(t *testing.T, h *scratch.Home, fields string, settings definition.Settings, tokens map[string]string) {
	t.Helper()
	b := openBundle(t, h, fields)
	choice := gallery.Choice{Name: b.ServerName(), Bundle: &b, Settings: settings, Answers: b.SecretsAmong(settings)}
	maps.Copy(choice.Answers, tokens)
	testbed.Must(t, h.Add(t.Context(), choice, nil))
}

func started(t *testing.T, h *scratch.Home) string {
	t.Helper()
	c, err := h.Host.Command(t.Context(), h.Server("acme-notes").Server, source.Caller{})
	testbed.Must(t, err)
	return strings.Join(append(c.Args, c.Env...), " ")
}

func TestAnAnswerThatHoldsAPasswordGoesToTheKeychainThoughItsFieldIsPlain(t *testing.T) {
	const address = "postgres://ann:" + "swordfish@db/shop"
	h := scratch.New(t)
	plan := openBundle(t, h, `"a": {}`).Draft(definition.Settings{"a": {address}}).Plan(h.Host.Finder(), nil)
	addBundle(t, h, `"a": {}`, definition.Settings{"a": {address}}, nil)
	testbed.Lacks(t, h.Stored()+fmt.Sprint(plan), "swordfish")
	testbed.Holds(t, started(t, h), "--a="+address)
	testbed.Lacks(t, started(t, h), " a=")
	scratch.Equal(t, h.Server("acme-notes").Title(), "Notes")
}

func TestABundlesTokenIsNotGivenToAnotherAddress(t *testing.T) {
	h := scratch.New(t)
	addBundle(t, h, `"c": {"sensitive": true}`, definition.Settings{"a": {"https://one.invalid"}}, map[string]string{"c": "swordfish"})
	testbed.Holds(t, started(t, h), "C=swordfish")
	testbed.Must(t, h.Set(t.Context(), "acme-notes", definition.Settings{"a": {"https://two.invalid"}}))
	testbed.Lacks(t, started(t, h), "swordfish", "{{")
}

func TestAnUpdateAsksOnlyAboutWhatIsNewOrNoLongerFits(t *testing.T) {
	h := scratch.New(t)
	addBundle(t, h, `"d": {}, "gone": {"sensitive": true}, "kept": {"sensitive": true}`,
		definition.Settings{"a": {"500"}, "b": {"same"}, "c": {"now hidden"}}, map[string]string{"gone": "one", "kept": "two"})
	b := openBundle(t, h, `"a": {"type": "number", "max": 100}, "c": {"sensitive": true, "required": true},
		"d": {"required": true}, "e": {}, "kept": {"sensitive": true}, "fresh": {"sensitive": true}`)
	form, _ := b.Questions()
	scratch.Equal(t, []string{form.Keys(), form.Tokens[0].Variable, fmt.Sprint(len(form.Tokens))}, []string{"a, d, e", "fresh", "1"})

	server, tokens, err := b.Define("acme-notes", definition.Settings{"d": {"https://new.invalid"}}, nil)
	testbed.Must(t, err)
	scratch.Equal(t, server.Settings, definition.Settings{"b": {"same"}, "d": {"https://new.invalid"}})
	scratch.Equal(t, tokens, map[string]string{"c": "now hidden"})
	scratch.Equal(t, []bool{server.HasToken("kept"), server.HasToken("gone")}, []bool{true, false})
}

func TestACorrectedArgumentOfABundleIsACorrectedAnswer(t *testing.T) {
	h := scratch.New(t)
	addBundle(t, h, `"b": {"multiple": true}`, definition.Settings{"a": {"old"}, "b": {"x", "old"}, "c": {"other"}}, nil)
	testbed.Must(t, h.CorrectArgument(t.Context(), "acme-notes", "old", "new"))
	scratch.Equal(t, h.Server("acme-notes").Settings, definition.Settings{"a": {"new"}, "b": {"x", "new"}, "c": {"other"}})

	stored, err := json.Marshal(h.Server("acme-notes").Server)
	testbed.Must(t, err)
	testbed.Holds(t, string(stored), `"format":1`, `"--a=new","x","new"]`, `"settings":{"C":["other"]}`)
}

func TestABundleThatHasChangedSinceItWasShownIsNotAdded(t *testing.T) {
	h := scratch.New(t)
	shown := openBundle(t, h, "")
	testbed.WriteFile(t, shown.File, testbed.ReadFile(t, openBundle(t, h, `"d": {}`).File))
	testbed.Holds(t, fmt.Sprint(h.Add(t.Context(), gallery.Choice{Name: "notes", Bundle: &shown}, nil)), "has changed since")
	scratch.Equal(t, h.Store.HasData("notes"), false)
}
