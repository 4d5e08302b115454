package doctor

import (
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/status"
)

// A Place is one of our servers, or someone else's entry in one AI app.
type Place struct {
	Server string `json:"server"`
	Client string `json:"client,omitempty"` // empty for one of ours
}

// A State is how a server's check-up ended.
type State string

// The states. A server is Working only if it has been seen to list its tools.
const (
	Working    State = "working"
	Broken     State = "broken"
	NotChecked State = "not-checked"
)

// A Verdict is given on every server and every entry.
type Verdict struct {
	Place
	State  State  `json:"state"`
	Reason string `json:"reason,omitempty"` // unless it is Working
	Tool   string `json:"tool,omitempty"`   // the one for a trial request, if it has one

	Title   string `json:"-"`
	finding *Finding
}

// Name is its title, with the AI app if it is an entry in one.
func (v Verdict) Name() string {
	if v.Client == "" {
		return v.Title
	}
	return text.T("%s in %s", v.Title, apps.NameOf(v.Client))
}

// harmless are the findings on a server that works.
var harmless = []health.Code{health.TokenExposed, health.TokenExpiring, health.Orphans}

func verdictOn(s subject, r result) Verdict {
	v := Verdict{Place: s.place(), Title: s.title, State: Working, Tool: r.harmless}
	switch {
	case !r.final:
		v.State, v.Reason = NotChecked, text.T("It has not answered yet.")
	case r.finding != nil && !slices.Contains(harmless, r.finding.Code):
		v.State, v.Reason, v.finding = Broken, r.finding.Message, r.finding
	case r.unchecked != "":
		v.State, v.Reason = NotChecked, r.unchecked
	}
	return v
}

// passedOver gives the verdicts on the servers and entries that are no subjects.
func passedOver(state status.State) (all []Verdict) {
	for _, server := range state.Servers {
		if server.Paused {
			all = append(all, Verdict{
				Place: Place{Server: server.Name}, Title: server.Title, State: NotChecked, Reason: text.T("It is paused."),
			})
		}
	}
	for _, app := range state.Apps {
		for _, e := range app.Entries {
			v := Verdict{Place: Place{e.Name, app.ID}, Title: e.Name, State: NotChecked}
			switch {
			case e.Server != "":
				continue
			case !app.Usable():
				v.Reason = text.T("%s cannot read its settings file.", app.Name)
			case !app.Raw(e.Name).Enabled():
				v.Reason = text.T("It is switched off.")
			default:
				continue
			}
			all = append(all, v)
		}
	}
	return all
}

// In returns the verdicts of one state.
func (p Progress) In(state State) []Verdict {
	return slices.DeleteFunc(slices.Clone(p.Verdicts), func(v Verdict) bool { return v.State != state })
}

// Askable returns the verdicts of the servers of which a trial request could say more.
func (p Progress) Askable() []Verdict {
	return slices.DeleteFunc(slices.Clone(p.Verdicts), func(v Verdict) bool { return v.Tool == "" })
}

// AllClear sums up a check-up that has no findings, and claims no more than it has seen.
func (p Progress) AllClear() string {
	switch working := len(p.In(Working)); {
	case len(p.Verdicts) == 0:
		return text.T("There are no servers to check")
	case working == len(p.Verdicts):
		return text.T("Everything works")
	case working == 0:
		return text.T("No server could be checked")
	}
	return text.T("Those that could be checked work")
}
