package memory_test

import (
	"testing"

	"mcptray/internal/testbed"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

func TestAConnectionBetweenUnknownNamesCanBeSeenAndForgotten(t *testing.T) {
	c := with(t, entity("Ada", "rows", "likes tea"))
	c.Call("create_relations", `{"relations":[{"from":"Bo","to":"Acme","relationType":"works_at"}]}`)
	browse := func(typed string) []memory.Heading {
		listing, err := memory.Browse(t.Context(), c.store, typed, 10)
		testbed.Must(t, err)
		return listing.Headings
	}
	ada := memory.Heading{Name: "Ada", Type: "thing", Facts: 2, Glimpse: "rows"}
	same(t, "all", browse(""), []memory.Heading{ada, {Name: "Bo", Glimpse: "Bo → works at → Acme"}})
	same(t, "the glimpse of a match", browse("tea")[0].Glimpse, "likes tea")

	change, err := c.store.Forget(t.Context(), []string{"Bo"})
	testbed.Must(t, err)
	same(t, "its words", memory.Describe(change), "Forgot “Bo → works at → Acme”")
	same(t, "what is left", browse(""), []memory.Heading{ada})
}

func TestADocumentHasEveryFactAndConnection(t *testing.T) {
	g := graph.Graph{
		Entities:  []graph.Entity{entity("Ada", "likes tea", "two\nlines")},
		Relations: []graph.Relation{{From: "Ada", To: "Acme", Type: "works_at"}},
	}
	same(t, "it", memory.Document(g), "Ada (thing)\n  - likes tea\n  - two\n    lines\n\nConnections\n  - Ada → works at → Acme\n")
}
