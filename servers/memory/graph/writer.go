package graph

import (
	"cmp"
	"maps"
	"slices"

	"go.etcd.io/bbolt"
)

// A writer is one change under way. It gathers what it writes: an entity is then encoded once however often it
// is touched, and keys reach bbolt in order, without which a large change takes quadratic time.
type writer struct {
	*Reader
	drafts  map[string]*draft            // by name
	touched []*draft                     // in the order that they were first changed
	pending map[string]map[string][]byte // by bucket and key; nil deletes
	changed bool                         // an entity or a relation has
	err     error                        // the first that bbolt gave
}

// A draft is an entity as the change has left it so far.
type draft struct {
	Entity
	stored          ID // zero if it is new
	exists, touched bool
	known           map[string]bool // its observations, once they have been needed
}

func writeIn(db *bbolt.DB, change func(*writer) error) error {
	return db.Update(func(tx *bbolt.Tx) error {
		r, err := newReader(tx)
		if err != nil {
			return err
		}
		w := &writer{Reader: r, drafts: map[string]*draft{}, pending: map[string]map[string][]byte{}}
		if err := change(w); err != nil {
			return err
		}
		w.settle()
		return w.err
	})
}

func (w *writer) put(bucket string, key, value []byte) {
	if w.pending[bucket] == nil {
		w.pending[bucket] = map[string][]byte{}
	}
	w.pending[bucket][string(key)] = value
}

func (w *writer) get(bucket string, key []byte) []byte {
	if value, ok := w.pending[bucket][string(key)]; ok {
		return value
	}
	return w.bucket(bucket).Get(key)
}

func (w *writer) nextID(bucket string) ID {
	id, err := w.bucket(bucket).NextSequence()
	w.err = cmp.Or(w.err, err)
	return ID(id)
}

// flush hands bbolt what is pending.
func (w *writer) flush() {
	for name, values := range w.pending {
		bucket := w.bucket(name)
		if name != namesBucket && name != endsBucket { // the others grow at their ends
			bucket.FillPercent = 1
		}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if value := values[key]; value == nil {
				w.err = cmp.Or(w.err, bucket.Delete([]byte(key)))
			} else {
				w.err = cmp.Or(w.err, bucket.Put([]byte(key), value))
			}
		}
	}
	clear(w.pending)
}

// settle writes all that has been gathered, after which the Reader sees it too.
func (w *writer) settle() {
	lines := map[ID][]byte{}
	for _, d := range w.touched {
		if d.stored != 0 {
			w.put(entitiesBucket, d.stored.key(), nil)
			w.put(namesBucket, digest(d.Name), nil)
			lines[d.stored] = nil
			w.state.Entities--
		}
		if d.exists {
			id := w.nextID(entitiesBucket)
			w.put(entitiesBucket, id.key(), encode(d.Entity))
			w.put(namesBucket, digest(d.Name), id.key())
			lines[id] = lineOf(d.Entity)
			w.state.Entities++
		}
	}
	w.index(lines)
	if w.changed {
		w.state.Edits++
	}
	w.put(aboutBucket, stateKey, encode(w.state))
	w.flush()
	w.drafts, w.touched, w.changed = map[string]*draft{}, nil, false
}

// draft returns the named entity, which need not exist.
func (w *writer) draft(name string) *draft {
	d := w.drafts[name]
	if d == nil {
		d = &draft{Entity: Entity{Name: name}}
		d.stored, d.exists = w.Find(name)
		if d.exists {
			d.Entity = w.Entity(d.stored)
		}
		w.drafts[name] = d
	}
	return d
}

func (w *writer) touch(d *draft) {
	if !d.touched {
		w.touched = append(w.touched, d)
	}
	d.touched, w.changed = true, true
}

// set gives an entity just this type and these observations, each once.
func (w *writer) set(e Entity) {
	d := w.draft(e.Name)
	d.Type, d.Observations, d.known, d.exists = e.Type, []string{}, nil, true
	w.touch(d)
	w.observe(d, e.Observations)
}

// observe adds those observations that an entity lacks, and returns them.
func (w *writer) observe(d *draft, observations []string) []string {
	if d.known == nil {
		d.known = setOf(d.Observations)
	}
	added := []string{}
	for _, observation := range observations {
		if !d.known[observation] {
			d.known[observation] = true
			added = append(added, observation)
			w.touch(d)
		}
	}
	d.Observations = append(d.Observations, added...)
	return added
}

// drop takes out an entity, and leaves its relations.
func (w *writer) drop(d *draft) {
	d.Entity, d.known, d.exists = Entity{Name: d.Name}, nil, false
	w.touch(d)
}

// link adds a relation, and reports whether it is new.
func (w *writer) link(r Relation) bool {
	if w.get(endsBucket, r.keyAt(r.From)) != nil {
		return false
	}
	id := w.nextID(relationsBucket).key()
	w.put(relationsBucket, id, encode(r))
	w.put(endsBucket, r.keyAt(r.From), id)
	w.put(endsBucket, r.keyAt(r.To), id)
	if !w.has(r.From) && !w.has(r.To) {
		w.put(straysBucket, digest(r.From), append([]byte{}, r.From...))
	}
	w.state.Relations++
	w.changed = true
	return true
}

func (w *writer) has(name string) bool {
	if d := w.drafts[name]; d != nil {
		return d.exists
	}
	_, ok := w.Find(name)
	return ok
}

// unlink takes out those of some relations that there are, and returns them.
func (w *writer) unlink(relations []Relation) (removed []Relation) {
	for _, r := range relations {
		id := w.get(endsBucket, r.keyAt(r.From))
		if id == nil {
			continue
		}
		w.put(relationsBucket, id, nil)
		w.put(endsBucket, r.keyAt(r.From), nil)
		w.put(endsBucket, r.keyAt(r.To), nil)
		w.state.Relations--
		w.changed = true
		removed = append(removed, r)
	}
	return removed
}
