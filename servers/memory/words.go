package memory

import (
	"strings"

	"mcptray/internal/base/text"
	"mcptray/servers/memory/graph"
)

// To a person, an entity is a topic, an observation a fact, and a relation a connection.

// Topics counts entities.
func Topics(n int) string { return text.Count(n, "1 topic", "%d topics") }

// Facts counts observations.
func Facts(n int) string { return text.Count(n, "1 fact", "%d facts") }

// Connections counts relations.
func Connections(n int) string { return text.Count(n, "1 connection", "%d connections") }

// Plain is a name or a type as a model writes it, such as works_at, with spaces.
func Plain(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Sentence reads a relation aloud.
func Sentence(r graph.Relation) string { return r.From + " → " + Plain(r.Type) + " → " + r.To }

// Document is a memory as plain text for a person.
func Document(g graph.Graph) string {
	var out strings.Builder
	item := func(line string) { out.WriteString("  - " + strings.ReplaceAll(line, "\n", "\n    ") + "\n") }
	for _, e := range g.Entities {
		out.WriteString(text.OneLine(e.Name))
		if e.Type != "" {
			out.WriteString(" (" + text.OneLine(Plain(e.Type)) + ")")
		}
		out.WriteString("\n")
		for _, observation := range e.Observations {
			item(observation)
		}
		out.WriteString("\n")
	}
	if len(g.Relations) > 0 {
		out.WriteString(text.T("Connections") + "\n")
	}
	for _, r := range g.Relations {
		item(Sentence(r))
	}
	return out.String()
}

// Describe says in a line what a change did.
func Describe(c graph.Change) string {
	switch {
	case len(c.Revisions) > 0:
		return describeRevisions(c.Revisions)
	case len(c.Linked) > 0:
		return text.T("Corrected “%s”", Sentence(c.Linked[0]))
	case len(c.Unlinked) == 1:
		return text.T("Forgot “%s”", Sentence(c.Unlinked[0]))
	}
	return text.T("Forgot %s", Connections(len(c.Unlinked)))
}

func describeRevisions(revisions []graph.Revision) string {
	first := revisions[0]
	name, lost, gained := first.Before.Name, first.Lost(), first.Gained()
	switch {
	case len(revisions) > 1 && first.After == nil:
		return text.T("Forgot %s, such as %s", Topics(len(revisions)), name)
	case len(revisions) > 1:
		return text.T("Forgot facts about %s, such as %s", Topics(len(revisions)), name)
	case first.After == nil:
		return text.T("Forgot “%s”", name)
	case first.After.Name != name:
		return text.T("Renamed %s to %s", name, first.After.Name)
	case len(gained) > 0:
		return text.T("Corrected “%s”", gained[0])
	case len(lost) == 1:
		return text.T("Forgot “%s”", lost[0])
	case len(lost) > 1:
		return text.T("Forgot %s about %s", Facts(len(lost)), name)
	}
	return text.T("Corrected “%s”", name)
}
