package doctor

import (
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/runtimes"
)

// causeOf is equal for the findings that have one cause, and is empty for one that can share it with no other.
// isTwin says that another subject starts the same thing.
func causeOf(f Finding, s subject, isTwin bool) string {
	label := ""
	if f.Remedy != nil {
		label = f.Remedy.Label
	}
	switch {
	case f.Runtime != "":
		return f.Runtime
	case f.Code == health.StartSlow:
		return ""
	case health.Many(f.Code, 2) != "":
		return string(f.Code)
	case f.Code == health.ProgramMissing && f.Link != "": // such as Docker
		return f.Link + label
	case isTwin && f.Code != health.TokenExposed:
		return strings.Join([]string{string(f.Code), s.startKey(), f.Setting, f.Quote, label}, "\x00")
	}
	return ""
}

// byCause makes one finding of all that have one cause. Until it is known which those are, it leaves them out.
func byCause(findings []Finding, allKnown bool) (merged []Finding) {
	for i, f := range findings {
		shares := func(other Finding) bool { return other.cause == f.cause }
		switch {
		case f.cause == "":
			merged = append(merged, f)
		case allKnown && slices.IndexFunc(findings, shares) == i:
			merged = append(merged, together(slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !shares(f) })))
		}
	}
	return merged
}

func together(group []Finding) Finding {
	all := group[0]
	if len(group) == 1 {
		return all
	}
	var titles, names []string
	all.Affects = nil
	for _, f := range group {
		all.Affects = append(all.Affects, f.Affects...)
		names = append(names, Verdict{Place: f.Affects[0], Title: f.title}.Name())
		if !slices.Contains(titles, f.title) {
			titles = append(titles, f.title)
		}
	}
	all.Stops, all.Changed, all.Managed = text.T("It stops %s.", text.List(names)), "", false
	switch count := len(titles); {
	case count == 1:
	case all.Runtime != "":
		all.Message = text.T("%d servers need %s.", count, runtimes.Kind(all.Runtime).Name())
	case health.Many(all.Code, count) != "":
		all.Message = health.Many(all.Code, count)
	}
	if at := slices.IndexFunc(group, func(f Finding) bool { return f.Remedy != nil }); at >= 0 {
		all.Remedy, all.Next, all.Fix = remedyForAll(group[at:]), group[at].Next, group[at].Fix
	}
	if all.Runtime != "" {
		all.Remedy.Change = all.Next + "\n" +
			text.T("These then start through MCP Tray, with any token in your keychain: %s.", text.List(titles))
	}
	return all
}

// remedyForAll joins the remedies of some findings, of which the first has one. Its question is asked once.
func remedyForAll(group []Finding) *Remedy {
	first := group[0].Remedy
	var remedies []Remedy
	for _, f := range group {
		if f.Remedy != nil && (f.Remedy.Question == nil) == (first.Question == nil) {
			remedies = append(remedies, *f.Remedy)
		}
	}
	all := join(first.Label, remedies)
	if first.Question == nil {
		return all
	}
	all.Question = new(*first.Question)
	all.Question.Answered = func(answer string) *Remedy {
		var answered []Remedy
		for _, r := range remedies {
			answered = append(answered, *r.Question.Answered(answer))
		}
		return join(first.Label, answered)
	}
	return all
}

// join makes one remedy of several, which says each thing once.
func join(label string, remedies []Remedy) *Remedy {
	all := &Remedy{Label: label, OnlyLooks: true}
	var changes []string
	for _, r := range remedies {
		all.Asks, all.Downloads = all.Asks || r.Asks, all.Downloads || r.Downloads
		all.OnlyLooks = all.OnlyLooks && r.OnlyLooks
		all.parts = append(all.parts, r)
		if !slices.Contains(changes, r.Change) {
			changes = append(changes, r.Change)
		}
	}
	all.Change = strings.Join(changes, "\n")
	return all
}

// FixAll returns the findings whose remedies need only one consent, and the remedy that applies them all.
func FixAll(findings []Finding) (covered []Finding, _ Remedy) {
	var remedies []Remedy
	for _, f := range findings {
		if f.Remedy != nil && f.Remedy.Question == nil && !f.Remedy.Asks {
			covered, remedies = append(covered, f), append(remedies, *f.Remedy)
		}
	}
	return covered, *join(text.T("Fix all"), remedies)
}
