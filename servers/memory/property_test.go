package memory_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testbed"
	"mcptray/servers/memory/graph"
)

// A model is the memory as two lists.
type model struct{ graph.Graph }

func (m *model) find(name string) *graph.Entity {
	if i := slices.IndexFunc(m.Entities, func(e graph.Entity) bool { return e.Name == name }); i >= 0 {
		return &m.Entities[i]
	}
	return nil
}

func addNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func takeOut[T comparable](list []T, items ...T) []T {
	return slices.DeleteFunc(list, func(item T) bool { return slices.Contains(items, item) })
}

func touches(names []string) func(graph.Relation) bool {
	return func(r graph.Relation) bool { return slices.Contains(names, r.From) || slices.Contains(names, r.To) }
}

// matching lists the entities that have every word.
func (m *model) matching(words []string) (names []string) {
	for _, e := range m.Entities {
		all := strings.ToLower(e.Name + "\n" + e.Type + "\n" + strings.Join(e.Observations, "\n"))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, strings.ToLower(word)) }) {
			names = append(names, e.Name)
		}
	}
	return slices.Sorted(slices.Values(names))
}

func sorted(g graph.Graph) graph.Graph {
	byName := func(a, b graph.Entity) int { return strings.Compare(a.Name, b.Name) }
	byWords := func(a, b graph.Relation) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
	return graph.Graph{
		Entities:  slices.SortedFunc(slices.Values(g.Entities), byName),
		Relations: slices.SortedFunc(slices.Values(g.Relations), byWords),
	}
}

type chance struct{ *rand.Rand }

func (c chance) word() string {
	words := strings.Fields("tea Steam green Teal ea 品牌 颜色 猫 Ωmega bike")
	return words[c.IntN(len(words))]
}

func (c chance) name() string { return fmt.Sprint(c.word(), c.IntN(4)) }

func (c chance) fact() string { return c.word() + " " + c.word() }

func (c chance) relation() graph.Relation {
	return graph.Relation{From: c.name(), To: c.name(), Type: "likes"}
}

func some[T any](c chance, one func() T) []T {
	items := make([]T, c.IntN(5))
	for i := range items {
		items[i] = one()
	}
	return items
}

// change makes a random call, and the same change to the model.
func (m *model) change(c client, random chance) {
	name, facts, relations := random.name(), some(random, random.fact), some(random, random.relation)
	switch random.IntN(8) {
	case 0, 1, 2:
		entities := some(random, func() graph.Entity { return entity(random.name(), some(random, random.fact)...) })
		c.Call("create_entities", argument("entities", entities))
		for _, e := range entities {
			if m.find(e.Name) == nil {
				m.Entities = append(m.Entities, entity(e.Name))
			}
			m.find(e.Name).Observations = addNew(m.find(e.Name).Observations, e.Observations...)
		}
	case 3:
		second := random.name()
		_, failed := c.Try("add_observations", fmt.Sprintf(`{"observations":[{"entityName":%q,%s,{"entityName":%q,"contents":[]}]}`,
			name, argument("contents", facts)[1:], second))
		same(c.t, "it fails", failed, m.find(name) == nil || m.find(second) == nil)
		if !failed {
			m.find(name).Observations = addNew(m.find(name).Observations, facts...)
		}
	case 4:
		c.Call("create_relations", argument("relations", relations))
		m.Relations = addNew(m.Relations, relations...)
	case 5:
		names := some(random, random.name)
		c.Call("delete_entities", argument("entityNames", names))
		m.Entities = slices.DeleteFunc(m.Entities, func(e graph.Entity) bool { return slices.Contains(names, e.Name) })
		m.Relations = slices.DeleteFunc(m.Relations, touches(names))
	case 6:
		if e := m.find(name); e != nil {
			facts = append(facts, e.Observations[:len(e.Observations)/2]...)
			e.Observations = takeOut(e.Observations, facts...)
		}
		c.Call("delete_observations", fmt.Sprintf(`{"deletions":[{"entityName":%q,%s]}`, name, argument("observations", facts)[1:]))
	case 7:
		relations = append(relations, m.Relations[:len(m.Relations)/4]...)
		c.Call("delete_relations", argument("relations", relations))
		m.Relations = takeOut(m.Relations, relations...)
	}
}

// editAndUndo makes one of the window's changes, and takes it back.
func editAndUndo(c client, random chance) {
	ctx, name := c.t.Context(), random.name()
	edits := []func() (graph.Change, error){
		func() (graph.Change, error) { return c.store.Forget(ctx, some(random, random.name)) },
		func() (graph.Change, error) { return c.store.Rename(ctx, name, random.name(), random.word()) },
		func() (graph.Change, error) { return c.store.Correct(ctx, name, random.fact(), random.fact()) },
		func() (graph.Change, error) { return c.store.CorrectRelation(ctx, random.relation(), "knows") },
	}
	if change, err := edits[random.IntN(len(edits))](); err == nil && change.ID != 0 {
		testbed.Must(c.t, c.store.Undo(ctx, change))
	}
}

func TestTwoCopiesAgreeWithASimpleModel(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, dir := chance{rand.New(rand.NewPCG(seed, 21))}, testbed.TempDir(t)
			copies := []client{serve(t, dir), serve(t, dir)}
			var m model
			for step := range 120 {
				m.change(copies[random.IntN(2)], random)
				c := copies[random.IntN(2)]
				editAndUndo(c, random)
				if step%50 == 49 {
					testbed.Must(t, c.store.EraseHistory(t.Context()))
				}
				same(t, fmt.Sprint("the graph at step ", step), sorted(c.read("read_graph", `{}`)), sorted(m.Graph))

				words := []string{random.word(), random.word()}
				want, found := m.matching(words), c.search(strings.Join(words, " "))
				same(t, fmt.Sprint("the first for ", words), slices.Sorted(slices.Values(found[:min(len(found), len(want))])), want)
				same(t, "the rest are few", len(found) <= max(len(want), 10), true)

				if name := random.name(); m.find(name) != nil {
					unrelated := func(r graph.Relation) bool { return !touches([]string{name})(r) }
					want := graph.Graph{Entities: []graph.Entity{*m.find(name)}, Relations: slices.DeleteFunc(slices.Clone(m.Relations), unrelated)}
					same(t, name, sorted(c.read("open_nodes", argument("names", []string{name}))), sorted(want))
				}
			}
		})
	}
}
