package manager_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"mcptray/internal/base/health"
	"mcptray/internal/relay/trial"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
	"mcptray/internal/testbed"
	"mcptray/internal/testbed/scratch"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const pasted = `{"command": "notes", "args": ["serve", "--odd", "lime"], "env": {"NOTES_TOKEN": "swordfish", "FLAVOUR": "mint"}}`

// withPuppet returns a home whose server "notes" is the puppet, with a token.
func withPuppet(t *testing.T) *scratch.Home {
	t.Helper()
	h := scratch.New(t)
	testbed.Must(t, h.Add(t.Context(), gallery.Choice{Name: "notes", Command: testbed.Puppet(t)}, nil))
	h.ReplaceToken("notes", "KEY", "swordfish")
	return h
}

func TestAnAddThatFailsLeavesNothing(t *testing.T) {
	h := scratch.New(t)
	drafts, err := gallery.Read(pasted)
	testbed.Must(t, err)
	h.Keychain.Locked = true
	scratch.Fails(t, h.Add(t.Context(), gallery.Choice{Name: "notes", Draft: &drafts[0]}, nil), health.KeychainLocked)
	h.Keychain.Locked = false
	withBadToken := gallery.Choice{Name: "notes", Draft: &drafts[0], Token: credential.Pasted{Text: "<token>"}}
	scratch.Fails(t, h.Add(t.Context(), withBadToken, nil), health.BadInput)
	testbed.Must(t, h.Store.CheckFree("notes"))
	scratch.Equal(t, h.Keychain.Items(), 0)
}

func TestWhatIsRefusedReplacesNothing(t *testing.T) {
	h := scratch.New(t)
	h.Paste("notes", pasted)
	before := h.Stored()
	_, badToken := h.SetToken(t.Context(), "notes", "NOTES_TOKEN", credential.Pasted{Text: " "})
	for _, err := range []error{
		badToken,
		h.Add(t.Context(), gallery.Choice{Name: "notes", Kind: "files"}, nil),
		h.Set(t.Context(), "notes", definition.Settings{"LEVEL": {"2"}, "NOTES_TOKEN": {"another"}}),
		h.Set(t.Context(), "notes", definition.Settings{"FLAVOUR": {"lemon"}}),
		h.Set(t.Context(), "typo", definition.Settings{"LEVEL": {"2"}}),
		h.MarkHarmless(t.Context(), "notes", "NOTES_TOKEN"),
	} {
		scratch.Equal(t, err != nil, true)
	}
	scratch.Equal(t, h.Stored(), before)
	scratch.Equal(t, h.Token("notes", "NOTES_TOKEN"), "swordfish")
}

func TestAHarmlessValueLeavesTheKeychainForItsPlace(t *testing.T) {
	h := scratch.New(t)
	h.Paste("notes", pasted)
	testbed.Lacks(t, h.Stored(), "swordfish", "mint", "lime")
	testbed.Must(t, h.MarkHarmless(t.Context(), "notes", "FLAVOUR"))
	testbed.Must(t, h.MarkHarmless(t.Context(), "notes", "ODD"))
	testbed.Holds(t, fmt.Sprint(h.Server("notes").Invocation().Lines()), "serve --odd lime FLAVOUR=mint")
	scratch.Equal(t, h.Keychain.Items(), 1)
	scratch.Equal(t, h.Server("notes").HasToken("NOTES_TOKEN"), true)
}

func TestACorrectionChangesWholeValuesAndKeepsThePackage(t *testing.T) {
	h := scratch.New(t)
	p := definition.Package{Name: "notes", Start: []string{"node", "notes.js"}, Args: []string{"/old", "--in=/old", "/very/old"}}
	testbed.Must(t, h.Store.Save(definition.Server{Name: "notes", Source: p}))
	testbed.Must(t, h.CorrectArgument(t.Context(), "notes", "/old", "/new"))
	p.Args = []string{"/new", "--in=/new", "/very/old"}
	scratch.Equal(t, source.FactsOf(h.Server("notes").Server).Package, &p)
}

func TestAServerIsStartedWithItsTokenAndSettingsAsTheyAreNow(t *testing.T) {
	h := withPuppet(t)
	testbed.Must(t, h.Set(t.Context(), "notes", definition.Settings{"LEVEL": {"2"}}))
	h.ReplaceToken("notes", "", "swordfish-new")
	answer, err := h.Call(t.Context(), "notes", trial.Call{Tool: "env", Arguments: map[string][]string{"text": {"*"}}})
	testbed.Must(t, err)
	testbed.Holds(t, fmt.Sprint(answer), "LEVEL=2", "KEY=swordfish-new")
	testbed.Lacks(t, h.Stored(), "swordfish")
}

func TestAToolThatIsOffIsHiddenAndRefused(t *testing.T) {
	h := withPuppet(t)
	scratch.Fails(t, h.SwitchTools(t.Context(), "notes", nil, []string{"typo"}), health.BadInput)
	testbed.Must(t, h.SwitchTools(t.Context(), "notes", nil, []string{"crash", "echo"}))
	testbed.Must(t, h.SwitchTools(t.Context(), "notes", []string{"echo"}, nil))
	tools, err := h.Tools(t.Context(), "notes")
	testbed.Must(t, err)
	for name, want := range map[string]bool{"echo": true, "crash": false} {
		scratch.Equal(t, slices.ContainsFunc(tools, func(tool trial.Tool) bool { return tool.Name == name }), want)
	}
	_, err = h.Call(t.Context(), "notes", trial.Call{Tool: "crash"})
	testbed.Holds(t, fmt.Sprint(err), "turned off")
}

func TestARestartWithNoCopyRunningIsATrial(t *testing.T) {
	h := withPuppet(t)
	restarted, err := h.Restart(t.Context(), "notes")
	testbed.Must(t, err)
	testbed.Holds(t, restarted.String(), "A trial start worked")
}

func TestTheProgramIsCopiedOnlyOnceAnAppNeedsIt(t *testing.T) {
	h := withPuppet(t)
	testbed.Must(t, h.Refresh())
	scratch.Equal(t, definition.Exists(h.Store.Program()), false)
	h.Do(apps.Action{Verb: store.Connect, Client: scratch.Cursor, Server: "notes"})
	testbed.Must(t, os.Remove(h.Store.Program()))
	testbed.Must(t, h.Refresh())
	testbed.Must(t, h.Store.VerifyProgram())
}
