package doctor

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/base/health"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
	"mcptray/internal/testbed"
	"mcptray/internal/testbed/scratch"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// puppet is an entry that starts the puppet with one variable, and further arguments.
func puppet(t *testing.T, variable, value string, args ...string) string {
	t.Helper()
	command := testbed.Puppet(t, args...)
	entry, err := json.Marshal(struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env"`
	}{command[0], command[1:], map[string]string{variable: value}})
	testbed.Must(t, err)
	return `"notes": ` + string(entry)
}

func connectPuppet(t *testing.T, h *scratch.Home) {
	t.Helper()
	testbed.Must(t, h.Add(t.Context(), gallery.Choice{Name: "notes", Command: testbed.Puppet(t)}, nil))
	h.Do(apps.Action{Verb: store.Connect, Client: scratch.Cursor, Server: "notes"})
}

func progressOf(t *testing.T, h *scratch.Home) (last Progress) {
	t.Helper()
	for progress, err := range Check(t.Context(), h.Manager, Options{}) {
		testbed.Must(t, err)
		last = progress
	}
	return last
}

func check(t *testing.T, h *scratch.Home) []Finding {
	t.Helper()
	return progressOf(t, h).Findings
}

func only(t *testing.T, h *scratch.Home, want health.Code) Finding {
	t.Helper()
	findings := check(t, h)
	if len(findings) != 1 || findings[0].Code != want {
		t.Fatalf("got %+v, want only %s", findings, want)
	}
	return findings[0]
}

func TestEveryFixOfARuleHasARemedyAndEveryRemedyARule(t *testing.T) {
	unused := maps.Clone(fixes)
	for _, rule := range health.Rules {
		for _, fix := range rule.Fixes {
			delete(unused, fix)
			if fixes[fix] == nil {
				t.Errorf("%s has the fix %s, which does nothing", rule.Code, fix)
			}
		}
	}
	for fix := range unused {
		t.Errorf("no rule has the fix %s", fix)
	}
}

func TestEveryRemedySaysWhatItWillDoWhateverItsServer(t *testing.T) {
	h := scratch.New(t)
	h.WriteEntries(scratch.Windsurf, puppet(t, "LEVEL", "2"), `"web": {"url": "https://example.com"}`, `"empty": {}`)
	connectPuppet(t, h)
	testbed.Must(t, h.Add(t.Context(), gallery.Choice{Name: "files"}, nil))
	state, err := h.Status.State()
	testbed.Must(t, err)
	c := &checkup{Manager: h.Manager}
	for _, s := range c.subjects(state) {
		for _, rule := range health.Rules {
			r := patient{checkup: c, subject: s, problem: *health.Explain(rule.Code, s.title)}.finding().Remedy
			if r != nil && (r.Label == "" || r.Change == "" || strings.Contains(r.Change, "%!")) {
				t.Errorf("%s in %s has the remedy %+v", rule.Code, s.title, r)
			}
		}
	}
}

func TestAFaultIsOneFindingWhoseRemedyEndsItAndCanBeUndone(t *testing.T) {
	for want, spoil := range map[health.Code]func(*testing.T, *scratch.Home){
		health.ConfigInvalid: func(t *testing.T, h *scratch.Home) { h.WriteEntries(scratch.Cursor, puppet(t, "LEVEL", "2")+",") },
		health.TokenExposed:  func(t *testing.T, h *scratch.Home) { h.WriteEntries(scratch.Cursor, puppet(t, "API_KEY", "swordfish")) },
		health.TokenWhitespace: func(t *testing.T, h *scratch.Home) {
			h.WriteEntries(scratch.Cursor, puppet(t, "API_KEY", "swordfish "))
		},
		health.SchemaRejected:  func(t *testing.T, h *scratch.Home) { h.WriteEntries(scratch.Cursor, puppet(t, "LEVEL", "2", "unruly")) },
		health.PlaceholderLeft: func(t *testing.T, h *scratch.Home) { h.WriteEntries(scratch.Cursor, puppet(t, "TEAM", "<your-team>")) },
		health.ConfigOverwritten: func(t *testing.T, h *scratch.Home) {
			connectPuppet(t, h)
			h.WriteEntries(scratch.Cursor)
		},
		health.ServerMissing: func(t *testing.T, h *scratch.Home) {
			connectPuppet(t, h)
			testbed.Must(t, h.Store.Delete("notes"))
		},
	} {
		t.Run(string(want), func(t *testing.T) {
			h := scratch.New(t)
			spoil(t, h)
			remedy := only(t, h, want).Remedy
			if remedy.Question != nil {
				remedy = remedy.Question.Answered("design")
			}
			testbed.Must(t, Apply(t.Context(), h.Manager, nil, *remedy).Err)
			scratch.Equal(t, len(check(t, h)), 0)
			testbed.Lacks(t, h.Config(scratch.Cursor)+h.Stored(), "swordfish")

			testbed.Must(t, Apply(t.Context(), h.Manager, nil, *remedy.Undo(h.Apps.All())).Err)
			if want != health.ConfigOverwritten { // an entry that the user takes out has not vanished
				only(t, h, want)
			}
		})
	}
}

func TestAFailedStartIsNamedFromItsLastWords(t *testing.T) {
	for words, want := range map[string]health.Code{
		"Error: NOTES_KEY is required": health.TokenMissing, "ModuleNotFoundError: notes": health.ModuleMissing,
		"oops": health.PartRefused,
	} {
		h := scratch.New(t)
		connectPuppet(t, h)
		testbed.Must(t, h.Set(t.Context(), "notes", definition.Settings{"PUPPET_FAILS": {words}}))
		testbed.Holds(t, only(t, h, want).Details, words)
	}
}

func TestAFindingSaysWhatChangedAndShowsOnTheServersPage(t *testing.T) {
	h := scratch.New(t)
	connectPuppet(t, h)
	scratch.Equal(t, len(check(t, h)), 0)
	testbed.Must(t, h.Set(t.Context(), "notes", definition.Settings{"PUPPET_FAILS": {"oops"}}))
	testbed.Holds(t, only(t, h, health.PartRefused).Changed, "its settings")
	server, err := h.Status.Server("notes")
	testbed.Must(t, err)
	scratch.Equal(t, server.Troubled(), true)
}

func TestADamagedCopyOfTheProgramIsMendedUnasked(t *testing.T) {
	h := scratch.New(t)
	connectPuppet(t, h)
	testbed.Must(t, os.Truncate(h.Store.Program(), 3))
	scratch.Equal(t, len(check(t, h)), 0)
	testbed.Must(t, h.Store.VerifyProgram())
}

func TestMendingGoesOnToWhatAFaultHidAndOffersEachRemedyOnce(t *testing.T) {
	h := scratch.New(t)
	h.WriteEntries(scratch.Cursor, puppet(t, "API_KEY", "swordfish")+",")
	var offered []health.Code
	left, err := Mender{
		Agree: func(f Finding) *Remedy {
			offered = append(offered, f.Code)
			if f.Code == health.TokenExposed {
				return nil
			}
			return f.Remedy
		},
		Apply: func(remedies []Remedy) error { return Apply(t.Context(), h.Manager, nil, remedies...).Err },
		Check: func() (Progress, error) { return progressOf(t, h), nil },
		Apps:  h.Apps.All, Tell: func(Review) {},
	}.Mend(progressOf(t, h))
	testbed.Must(t, err)
	scratch.Equal(t, offered, []health.Code{health.ConfigInvalid, health.TokenExposed})
	scratch.Equal(t, len(left.Findings), 1)
}

func TestAReportHasNoTokenNoHomeAndNoDocument(t *testing.T) {
	h := scratch.New(t)
	connectPuppet(t, h)
	h.ReplaceToken("notes", "KEY", "swordfish")
	testbed.Must(t, h.Store.Logs("notes").Appender("run").Append(store.LogLine{Source: store.Stdout, Text: "my diary"}))
	server := h.Server("notes").Server
	server.Settings = definition.Settings{"PUPPET_FAILS": {"cannot use " + definition.Mark("KEY") + " in " + filepath.Join(h.Dir, "notes")}}
	testbed.Must(t, h.Store.Save(server))
	report, err := Report(h.Manager, check(t, h))
	testbed.Must(t, err)
	testbed.Holds(t, report, "cannot use [hidden] in ~")
	testbed.Lacks(t, report+h.Stored(), "swordfish")
	testbed.Lacks(t, report, "hôme", "my diary")
}
