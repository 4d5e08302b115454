package graph

import (
	"bytes"
	"iter"
	"slices"

	"go.etcd.io/bbolt"
)

// A Reader sees the memory at one moment. It is of no use once its View has returned.
type Reader struct {
	tx    *bbolt.Tx
	state state
}

func newReader(tx *bbolt.Tx) (*Reader, error) {
	r := &Reader{tx: tx}
	r.state = decode[state](r.bucket(aboutBucket).Get(stateKey))
	if r.state.Format > format {
		return nil, ErrTooNew
	}
	return r, nil
}

func (r *Reader) bucket(name string) *bbolt.Bucket { return r.tx.Bucket([]byte(name)) }

// Counts says how much is remembered.
func (r *Reader) Counts() Counts { return r.state.Counts }

// Find returns the id of the entity that has exactly this name.
func (r *Reader) Find(name string) (_ ID, ok bool) {
	key := r.bucket(namesBucket).Get(digest(name))
	if key == nil {
		return 0, false
	}
	return idOf(key), true
}

// Entity returns the entity of an id that this Reader gave.
func (r *Reader) Entity(id ID) Entity { return decode[Entity](r.bucket(entitiesBucket).Get(id.key())) }

// Recent lists all entities, with the last to be changed first.
func (r *Reader) Recent() []ID {
	ids := make([]ID, 0, r.state.Entities)
	c := r.bucket(entitiesBucket).Cursor()
	for key, _ := c.First(); key != nil; key, _ = c.Next() {
		ids = append(ids, idOf(key))
	}
	slices.Reverse(ids)
	return ids
}

// Relations yields all relations but the first few, oldest first.
func (r *Reader) Relations(skip int) iter.Seq[Relation] {
	return func(yield func(Relation) bool) {
		c, passed := r.bucket(relationsBucket).Cursor(), 0
		for key, record := c.First(); key != nil; key, record = c.Next() {
			passed++
			if passed > skip && !yield(decode[Relation](record)) {
				return
			}
		}
	}
}

// RelationsOf lists the relations that have a name at either end, oldest first.
func (r *Reader) RelationsOf(name string) (relations []Relation) {
	var ids []ID
	c, prefix := r.bucket(endsBucket).Cursor(), digest(name)
	for key, id := c.Seek(prefix); bytes.HasPrefix(key, prefix); key, id = c.Next() {
		ids = append(ids, idOf(id))
	}
	slices.Sort(ids)
	records := r.bucket(relationsBucket)
	for _, id := range ids {
		relations = append(relations, decode[Relation](records.Get(id.key())))
	}
	return relations
}

// Strays lists the names that lead to the relations which no entity leads to.
func (r *Reader) Strays() (names []string) {
	c := r.bucket(straysBucket).Cursor()
	for key, name := c.First(); key != nil; key, name = c.Next() {
		if _, isEntity := r.Find(string(name)); !isEntity && len(r.RelationsOf(string(name))) > 0 {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return names
}

// All returns the whole memory, oldest first.
func (r *Reader) All() (g Graph) {
	for _, id := range slices.Backward(r.Recent()) {
		g.Entities = append(g.Entities, r.Entity(id))
	}
	g.Relations = slices.Collect(r.Relations(0))
	return g
}
