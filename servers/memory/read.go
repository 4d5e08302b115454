package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mcptray/servers/kit"
	"mcptray/servers/memory/graph"
)

// readGraph's items are the entities and then the relations.
func readGraph(ctx context.Context, store graph.Store, in continued) (*answer, error) {
	at, err := in.start()
	if err != nil {
		return nil, err
	}
	a := newAnswer()
	return a, store.View(ctx, func(r *graph.Reader) error {
		a.addGraph(r, at)
		if all := r.Counts(); a.Next != "" {
			a.say("The memory has %d entities and %d relations; search_nodes is quicker.", all.Entities, all.Relations)
		}
		return nil
	})
}

func (a *answer) addGraph(r *graph.Reader, at cursor) {
	ids := r.Recent()
	for ; at.item < len(ids); at = (cursor{item: at.item + 1}) {
		if !a.addEntity(at, shown{Entity: r.Entity(ids[at.item])}, nil) {
			return
		}
	}
	for relation := range r.Relations(at.item - len(ids)) {
		if !a.addRelation(at, relation) {
			return
		}
		at.item++
	}
}

type openInput struct {
	Names []string `json:"names" max:"10000" about:"their exact names" example:"[\"Our brand\"]"`
	continued
}

func openNodes(ctx context.Context, store graph.Store, in openInput) (*answer, error) {
	at, err := in.start()
	if err != nil {
		return nil, err
	}
	a := newAnswer()
	var unknown []string
	err = store.View(ctx, func(r *graph.Reader) error {
		for ; at.item < len(in.Names); at = (cursor{item: at.item + 1}) {
			name := in.Names[at.item]
			id, ok := r.Find(name)
			switch {
			case !ok:
				unknown = append(unknown, name)
			case slices.Index(in.Names, name) < at.item:
			case !a.addEntity(at, shown{Entity: r.Entity(id)}, r.RelationsOf(name)):
				return nil
			}
		}
		return nil
	})
	if len(unknown) > 0 {
		a.say("No entity has exactly the name %s; search_nodes finds similar ones.", startOf(strings.Join(unknown, ", "), 500))
	}
	return a, err
}

type searchInput struct {
	Query string `json:"query" max:"1000" about:"words to look for in names, types and facts" example:"brand colour"`
	continued
}

func searchNodes(ctx context.Context, store graph.Store, in searchInput) (*answer, error) {
	at, err := in.start()
	if err != nil {
		return nil, err
	}
	a, query := newAnswer(), graph.ParseQuery(in.Query)
	var found graph.Found
	err = store.View(ctx, func(r *graph.Reader) error {
		found = r.Search(query)
		for ; at.item < len(found.IDs); at = (cursor{item: at.item + 1}) {
			e := r.Entity(found.IDs[at.item])
			brief, relations := abridged(e, r.RelationsOf(e.Name), query)
			if !a.addEntity(at, brief, relations) {
				break
			}
		}
		return nil
	})
	switch {
	case len(found.IDs) == 0:
		a.say("Nothing matches. Try other words, or read_graph.")
	case found.Full < len(found.IDs):
		a.say("Entities with every word: %d. Those after them have only some.", found.Full)
	case a.Next != "":
		a.say("%d entities match, and the best come first.", found.Full)
	}
	if slices.ContainsFunc(a.Entities, func(e shown) bool { return e.MoreObservations+e.MoreRelations > 0 }) {
		a.say("Long entities are cut to what matches best; open_nodes gives them whole.")
	}
	return a, err
}

// share is how much of a search's answer one entity's observations may take, and as much again its relations.
const share = kit.Room / 4

// abridged keeps one long entity from crowding out the other results.
func abridged(e graph.Entity, relations []graph.Relation, q graph.Query) (shown, []graph.Relation) {
	observations := mostRelevant(inPieces(e.Observations), q.Relevance)
	brief := shown{Entity: e, MoreObservations: max(0, len(e.Observations)-len(observations))}
	brief.Observations = observations
	kept := mostRelevant(relations, func(r graph.Relation) int { return q.Relevance(r.From + " " + r.Type + " " + r.To) })
	brief.MoreRelations = len(relations) - len(kept)
	return brief, kept
}

// mostRelevant returns, in their order, the items that fit a share: the most relevant, and then the latest.
func mostRelevant[T any](items []T, relevance func(T) int) (kept []T) {
	if sizeOf(items) <= share {
		return items
	}
	order, worth := make([]int, len(items)), make([]int, len(items))
	for i, item := range items {
		order[i], worth[i] = i, relevance(item)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(worth[b]-worth[a], b-a) })
	count, size := 0, 0
	for ; count < len(order) && size < share; count++ {
		size += sizeOf(items[order[count]])
	}
	for _, i := range slices.Sorted(slices.Values(order[:count])) {
		kept = append(kept, items[i])
	}
	return kept
}
