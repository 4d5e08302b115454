package graph

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.etcd.io/bbolt"
)

const (
	// keepChanges is how long a change can be undone.
	keepChanges = 7 * 24 * time.Hour
	// eraseEvery spaces out the erasing of older ones, since that rewrites the file.
	eraseEvery = 24 * time.Hour
)

// A Change is something that was forgotten or corrected, and what it takes to undo that.
type Change struct {
	ID        ID         `json:"-"` // zero if nothing changed
	Time      time.Time  `json:"time"`
	Revisions []Revision `json:"revisions,omitempty"`
	Unlinked  []Relation `json:"unlinked,omitempty"`
	Linked    []Relation `json:"linked,omitempty"`
}

// A Revision is an entity before and after a Change.
type Revision struct {
	Before Entity  `json:"before"`
	After  *Entity `json:"after,omitempty"` // nil if it was forgotten

	// A new name takes over the relations that are Moved, and may have had some already.
	Moved []Relation `json:"moved,omitempty"`
	Found []Relation `json:"found,omitempty"`
}

// Lost lists the observations that went.
func (r Revision) Lost() []string {
	if r.After == nil {
		return r.Before.Observations
	}
	return without(r.Before.Observations, r.After.Observations)
}

// Gained lists the observations that came.
func (r Revision) Gained() []string {
	if r.After == nil {
		return nil
	}
	return without(r.After.Observations, r.Before.Observations)
}

// ErrNotKept is the error of undoing a change that has been undone or erased.
var ErrNotKept = errors.New("the change is no longer kept")

func (c Change) expired() bool { return time.Since(c.Time) > keepChanges }

// historyKey begins with the time, so that a change's age is known without reading it.
func (c Change) historyKey() []byte {
	return append(ID(c.Time.Unix()).key(), c.ID.key()...) //nolint:gosec // No change is from before 1970.
}

// stubAt returns the ID and the Time of the change at a key.
func stubAt(key []byte) Change {
	return Change{ID: idOf(key[8:]), Time: time.Unix(int64(idOf(key)), 0)} //nolint:gosec // See historyKey.
}

// record makes a change that can be undone.
func (s Store) record(ctx context.Context, change func(*writer, *Change) error) (c Change, _ error) {
	err := s.update(ctx, func(w *writer) error {
		if err := change(w, &c); err != nil || !w.changed {
			return err
		}
		c.ID, c.Time = w.nextID(historyBucket), time.Now()
		w.put(historyBucket, c.historyKey(), encode(c))
		return nil
	})
	return c, err
}

// History lists the latest changes that can be undone, newest first.
func (r *Reader) History(most int) (changes []Change) {
	c := r.bucket(historyBucket).Cursor()
	for key, record := c.Last(); key != nil && len(changes) < most && !stubAt(key).expired(); key, record = c.Prev() {
		change := decode[Change](record)
		change.ID = stubAt(key).ID
		changes = append(changes, change)
	}
	return changes
}

// Undo takes back one change, and keeps all that has happened since.
func (s Store) Undo(ctx context.Context, c Change) error {
	return s.update(ctx, func(w *writer) error {
		if w.get(historyBucket, c.historyKey()) == nil {
			return ErrNotKept
		}
		w.put(historyBucket, c.historyKey(), nil)
		for _, revision := range slices.Backward(c.Revisions) {
			w.restore(revision)
		}
		w.unlink(c.Linked)
		for _, r := range c.Unlinked {
			w.link(r)
		}
		return nil
	})
}

func (w *writer) restore(r Revision) {
	restored := r.Before
	if r.After != nil {
		now := w.draft(r.After.Name)
		lostSince := without(r.After.Observations, now.Observations)
		gainedSince := without(now.Observations, r.After.Observations)
		restored.Observations = append(without(restored.Observations, lostSince), gainedSince...)
		if now.exists && now.Type != r.After.Type {
			restored.Type = now.Type
		}
		w.drop(now)
		if now.Name != restored.Name {
			w.moveBack(r)
		}
	}
	namesake := w.draft(restored.Name) // one may have been created since
	restored.Observations = slices.Concat(restored.Observations, namesake.Observations)
	w.set(restored)
}

// moveBack gives an entity's old name the relations that it had, and those that it has gained under the new one.
func (w *writer) moveBack(r Revision) {
	old, now := r.Before.Name, r.After.Name
	originals := map[Relation][]Relation{}
	for _, original := range r.Moved {
		moved := original.renamed(old, now)
		originals[moved] = append(originals[moved], original)
	}
	for _, found := range r.Found {
		originals[found] = append(originals[found], found)
	}
	for _, relation := range w.unlink(w.RelationsOf(now)) {
		back := originals[relation]
		if back == nil {
			back = []Relation{relation.renamed(now, old)}
		}
		for _, original := range back {
			w.link(original)
		}
	}
}

func (r *Reader) hasExpired() bool {
	oldest, _ := r.bucket(historyBucket).Cursor().First()
	return oldest != nil && time.Since(stubAt(oldest).Time) > keepChanges+eraseEvery
}

// EraseHistory leaves nothing in the file of what was forgotten or corrected.
func (s Store) EraseHistory(ctx context.Context) error {
	if !s.exists() {
		return nil
	}
	return s.locked(ctx, func() error { return s.erase(func(Change) bool { return true }) })
}

// erase drops some changes from a copy of the file, which has none of the freed pages that still hold their words.
func (s Store) erase(unwanted func(Change) bool) error {
	return s.replace(func(fresh *bbolt.DB) error {
		return s.view(func(r *Reader) error {
			return fresh.Update(func(tx *bbolt.Tx) error {
				return r.tx.ForEach(func(name []byte, from *bbolt.Bucket) error {
					return copyBucket(tx, name, from, func(key []byte) bool {
						switch string(name) {
						case historyBucket:
							return !unwanted(stubAt(key))
						case straysBucket:
							return len(r.RelationsOf(string(from.Get(key)))) > 0
						}
						return true
					})
				})
			})
		})
	})
}

func copyBucket(tx *bbolt.Tx, name []byte, from *bbolt.Bucket, keep func(key []byte) bool) error {
	to, err := tx.CreateBucket(name)
	if err != nil {
		return err
	}
	to.FillPercent = 1
	if err := to.SetSequence(from.Sequence()); err != nil {
		return err
	}
	return from.ForEach(func(key, value []byte) error {
		if !keep(key) {
			return nil
		}
		return to.Put(key, value)
	})
}
