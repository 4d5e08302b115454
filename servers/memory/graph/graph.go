// Package graph keeps what Memory remembers, in a folder that many processes use at once. A change is on the disk,
// whole, before its call returns. Nothing is held open or in memory between calls.
package graph

import "slices"

// An Entity is a person or a thing, with the facts that are known of it.
type Entity struct {
	Name         string   `json:"name"`
	Type         string   `json:"entityType"`
	Observations []string `json:"observations"`
}

// A Relation leads from one name to another. Neither need be that of an Entity.
type Relation struct {
	From string `json:"from"`
	To   string `json:"to"`
	Type string `json:"relationType"`
}

// A Graph is some entities and relations.
type Graph struct {
	Entities  []Entity   `json:"entities"`
	Relations []Relation `json:"relations"`
}

// Counts says how much there is.
type Counts struct{ Entities, Relations int }

// Counts counts once what the graph has twice.
func (g Graph) Counts() Counts {
	names, relations := map[string]bool{}, map[Relation]bool{}
	for _, e := range g.Entities {
		names[e.Name] = true
	}
	for _, r := range g.Relations {
		relations[r] = true
	}
	return Counts{len(names), len(relations)}
}

// renamed returns the relation with another name at each end that has the old one.
func (r Relation) renamed(old, now string) Relation {
	if r.From == old {
		r.From = now
	}
	if r.To == old {
		r.To = now
	}
	return r
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// without returns a copy of texts that lacks the unwanted ones.
func without(texts, unwanted []string) []string {
	set := setOf(unwanted)
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return set[text] })
}
