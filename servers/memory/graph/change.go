package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Facts are some observations of one entity.
type Facts struct {
	Name         string
	Observations []string
}

// UnknownError names an entity that is not there.
type UnknownError struct{ Name string }

func (e UnknownError) Error() string { return fmt.Sprintf("there is no entity %q", e.Name) }

// ErrNameTaken is the error of giving an entity the name of another.
var ErrNameTaken = errors.New("another entity has that name")

// Create adds entities, and returns the new ones. One that is there already keeps its type and gains the
// observations, so that neither of two apps that create it loses what it said; extended has those that it lacked.
func (s Store) Create(ctx context.Context, entities []Entity) (created []Entity, extended []Facts, _ error) {
	err := s.update(ctx, func(w *writer) error {
		for _, e := range entities {
			d := w.draft(e.Name)
			if d.exists {
				extended = append(extended, Facts{e.Name, w.observe(d, e.Observations)})
				continue
			}
			w.set(e)
			created = append(created, d.Entity)
		}
		return nil
	})
	return created, extended, err
}

// Observe adds observations, and returns the new ones. It adds none if an entity is unknown.
func (s Store) Observe(ctx context.Context, facts []Facts) (added []Facts, _ error) {
	err := s.update(ctx, func(w *writer) error {
		for _, f := range facts {
			d := w.draft(f.Name)
			if !d.exists {
				return UnknownError{f.Name}
			}
			added = append(added, Facts{f.Name, w.observe(d, f.Observations)})
		}
		return nil
	})
	return added, err
}

// Relate adds relations, and returns the new ones.
func (s Store) Relate(ctx context.Context, relations []Relation) (added []Relation, _ error) {
	err := s.update(ctx, func(w *writer) error {
		for _, r := range relations {
			if w.link(r) {
				added = append(added, r)
			}
		}
		return nil
	})
	return added, err
}

// Forget takes out entities, with their relations.
func (s Store) Forget(ctx context.Context, names []string) (Change, error) {
	return s.record(ctx, func(w *writer, c *Change) error {
		for _, name := range names {
			if d := w.draft(name); d.exists {
				c.Revisions = append(c.Revisions, Revision{Before: d.Entity})
				w.drop(d)
			}
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			c.Unlinked = append(c.Unlinked, w.unlink(w.RelationsOf(name))...)
		}
		return nil
	})
}

// ForgetFacts takes out observations.
func (s Store) ForgetFacts(ctx context.Context, facts []Facts) (Change, error) {
	unwanted := map[string][]string{}
	for _, f := range facts {
		unwanted[f.Name] = append(unwanted[f.Name], f.Observations...)
	}
	return s.record(ctx, func(w *writer, c *Change) error {
		for _, f := range facts {
			if observations, isFirst := unwanted[f.Name]; isFirst {
				delete(unwanted, f.Name)
				after := w.draft(f.Name).Entity
				after.Observations = without(after.Observations, observations)
				w.revise(c, f.Name, after)
			}
		}
		return nil
	})
}

// ForgetRelations takes out relations.
func (s Store) ForgetRelations(ctx context.Context, relations []Relation) (Change, error) {
	return s.record(ctx, func(w *writer, c *Change) error {
		c.Unlinked = w.unlink(relations)
		return nil
	})
}

// Correct puts an observation in the place of another, or at the end if that one has gone meanwhile.
func (s Store) Correct(ctx context.Context, name, was, now string) (Change, error) {
	return s.record(ctx, func(w *writer, c *Change) error {
		d := w.draft(name)
		if !d.exists {
			return UnknownError{name}
		}
		after := d.Entity
		after.Observations = slices.Clone(d.Observations)
		if i := slices.Index(after.Observations, was); i >= 0 {
			after.Observations[i] = now
		} else {
			after.Observations = append(after.Observations, now)
		}
		w.revise(c, name, after)
		return nil
	})
}

// CorrectRelation gives a relation another type.
func (s Store) CorrectRelation(ctx context.Context, was Relation, relationType string) (Change, error) {
	now := Relation{From: was.From, To: was.To, Type: relationType}
	return s.record(ctx, func(w *writer, c *Change) error {
		if now == was {
			return nil
		}
		c.Unlinked = w.unlink([]Relation{was})
		if w.link(now) {
			c.Linked = []Relation{now}
		}
		return nil
	})
}

// Rename gives an entity another name or type. Its relations follow it.
func (s Store) Rename(ctx context.Context, was, name, entityType string) (Change, error) {
	return s.record(ctx, func(w *writer, c *Change) error {
		d := w.draft(was)
		switch {
		case !d.exists:
			return UnknownError{was}
		case name != was && w.has(name):
			return ErrNameTaken
		}
		w.revise(c, was, Entity{Name: name, Type: entityType, Observations: d.Observations})
		return nil
	})
}

// revise replaces the named entity, and notes that in c unless it changes nothing.
func (w *writer) revise(c *Change, name string, after Entity) {
	d := w.draft(name)
	before := d.Entity
	if after.Name == name && after.Type == before.Type && slices.Equal(after.Observations, before.Observations) {
		return
	}
	w.set(after)
	revision := Revision{Before: before, After: new(w.draft(after.Name).Entity)}
	if after.Name != name {
		w.drop(d)
		revision.Found = w.RelationsOf(after.Name)
		revision.Moved = w.unlink(w.RelationsOf(name))
		for _, r := range revision.Moved {
			w.link(r.renamed(name, after.Name))
		}
	}
	c.Revisions = append(c.Revisions, revision)
}
