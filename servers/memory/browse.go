package memory

import (
	"cmp"
	"context"
	"slices"

	"mcptray/servers/memory/graph"
)

// A Topic is a name with all that is remembered of it.
type Topic struct {
	graph.Entity
	Relations []graph.Relation
	// IsEntity is false for a name that only relations have.
	IsEntity bool
}

// Empty reports whether nothing is remembered of the name.
func (t Topic) Empty() bool { return !t.IsEntity && len(t.Relations) == 0 }

// A Heading stands for a Topic in a list.
type Heading struct {
	Name, Type string
	Facts      int
	Glimpse    string // the fact that matches best, or else a connection
}

// A Listing is the start of what a search found, or of everything.
type Listing struct {
	Headings []Heading
	Found    int // how many there are in all
	Full     int // those that have every word
}

// Browse lists the first topics that match what was typed. With nothing typed, it lists the latest.
func Browse(ctx context.Context, store graph.Store, typed string, most int) (l Listing, _ error) {
	query := graph.ParseQuery(typed)
	err := store.View(ctx, func(r *graph.Reader) error {
		found := r.Search(query)
		for _, id := range found.IDs[:min(most, len(found.IDs))] {
			l.Headings = append(l.Headings, headingOf(r, r.Entity(id), query))
		}
		strays := slices.DeleteFunc(r.Strays(), func(name string) bool { return !query.Empty() && query.Relevance(name) == 0 })
		for _, name := range strays[:min(most-len(l.Headings), len(strays))] {
			l.Headings = append(l.Headings, headingOf(r, graph.Entity{Name: name}, query))
		}
		l.Found, l.Full = len(found.IDs)+len(strays), found.Full+len(strays)
		return nil
	})
	return l, err
}

func headingOf(r *graph.Reader, e graph.Entity, query graph.Query) Heading {
	h := Heading{Name: e.Name, Type: e.Type, Facts: len(e.Observations)}
	if len(e.Observations) > 0 {
		h.Glimpse = matchingFirst(e.Observations, query)[0]
	} else if relations := r.RelationsOf(e.Name); len(relations) > 0 {
		h.Glimpse = Sentence(relations[0])
	}
	return h
}

// Open reads one topic. The facts that match what was typed come first.
func Open(ctx context.Context, store graph.Store, name, typed string) (Topic, error) {
	t := Topic{Entity: graph.Entity{Name: name}}
	err := store.View(ctx, func(r *graph.Reader) error {
		if id, ok := r.Find(name); ok {
			t.Entity, t.IsEntity = r.Entity(id), true
		}
		t.Relations = r.RelationsOf(name)
		return nil
	})
	t.Observations = matchingFirst(t.Observations, graph.ParseQuery(typed))
	return t, err
}

func matchingFirst(facts []string, query graph.Query) []string {
	if query.Empty() {
		return facts
	}
	worth := make(map[string]int, len(facts))
	for _, fact := range facts {
		worth[fact] = query.Relevance(fact)
	}
	return slices.SortedStableFunc(slices.Values(facts), func(a, b string) int { return cmp.Compare(worth[b], worth[a]) })
}
