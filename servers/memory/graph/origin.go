package graph

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"
)

// follow is how long an origin's file is watched. The server that it belongs to runs on until its AI app restarts,
// and what it is told meanwhile must not be lost.
const follow = 30 * 24 * time.Hour

// An origin is a place that the official server keeps a memory in, and that has been brought across.
type origin struct {
	Since time.Time `json:"since"`
	Stamp stamp     `json:"stamp"`
	// Edited is the state's Edits when the place last had all of them.
	Edited int `json:"edited"`
}

// A stamp changes when a file does. It is zero if there is none.
type stamp struct {
	Size    int64 `json:"size"`
	Written int64 `json:"written"`
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func (o origin) hasNews(place string) bool {
	if time.Since(o.Since) > follow {
		return false
	}
	now := stampOf(place)
	return now != o.Stamp && now != stamp{}
}

// Import adds all that a graph has and the memory lacks.
func (s Store) Import(ctx context.Context, g Graph) error {
	return s.update(ctx, func(w *writer) error {
		w.merge(g)
		return nil
	})
}

// A Place is where the official server keeps a memory.
type Place interface {
	// String is the same at each call. For a file on this computer it is the full path.
	String() string
	// Read gives an empty File if there is none yet.
	Read(context.Context) (File, error)
	Write(context.Context, Graph) error
}

// Bring adds what is new at a place since it was last brought, so that nothing comes back that has been forgotten
// here. Later additions to a file follow by themselves. It returns all that the place has.
func (s Store) Bring(ctx context.Context, place Place) (File, error) {
	name := place.String()
	before := stampOf(name)
	file, err := place.Read(ctx)
	if err != nil {
		return file, err
	}
	return file, s.update(ctx, func(w *writer) error {
		o := w.state.Origins[name]
		o.Since, o.Stamp = time.Now(), before
		w.setOrigin(name, o)
		w.bring(name, file.Graph)
		return nil
	})
}

// Return gives a place the whole memory, with whatever is new there, and stops following it. It is left as it is
// if the memory has only what origins gave it, or has not changed since the place was last given it.
func (s Store) Return(ctx context.Context, place Place) error {
	if !s.exists() {
		return nil
	}
	return s.update(ctx, func(w *writer) error {
		name := place.String()
		o, known := w.state.Origins[name]
		w.setOrigin(name, origin{Edited: w.state.Edits})
		if known && o.Edited == w.state.Edits {
			return nil
		}
		file, err := place.Read(ctx)
		if err != nil {
			return err
		}
		w.bring(name, file.Graph)
		w.settle()
		all := w.All()
		w.sift(name, all)
		return place.Write(ctx, all)
	})
}

func (w *writer) setOrigin(place string, o origin) {
	if w.state.Origins == nil {
		w.state.Origins = map[string]origin{}
	}
	w.state.Origins[place] = o
}

func (r *Reader) isBehind() bool {
	for place, o := range r.state.Origins {
		if o.hasNews(place) {
			return true
		}
	}
	return false
}

func (w *writer) catchUp() error {
	for place, o := range w.state.Origins {
		if !o.hasNews(place) {
			continue
		}
		o.Stamp = stampOf(place) // before the reading, so that a write in between is news again
		file, err := os.Open(place)
		if err != nil {
			continue
		}
		read, _ := ReadFile(file) // one that is spoilt has nothing new
		_ = file.Close()
		w.setOrigin(place, o)
		w.bring(place, read.Graph)
	}
	return nil
}

func (w *writer) bring(place string, g Graph) {
	w.merge(w.sift(place, g))
	w.changed = false // the place has all this already
}

// seenSize is how much of a digest is kept of each thing that an origin has had.
const seenSize = 8

// sift returns what a place has not had before, and notes that it now has.
func (w *writer) sift(place string, g Graph) (fresh Graph) {
	stored := slices.Clone(w.get(seenBucket, digest(place)))
	seen := make(map[ID]bool, len(stored)/seenSize)
	for key := range slices.Chunk(stored, seenSize) {
		seen[idOf(key)] = true
	}
	isNew := func(texts ...string) bool {
		key := digest(texts...)[:seenSize]
		if seen[idOf(key)] {
			return false
		}
		seen[idOf(key)], stored = true, append(stored, key...)
		return true
	}
	for _, e := range g.Entities {
		var observations []string
		for _, observation := range e.Observations {
			if isNew("observation", e.Name, observation) {
				observations = append(observations, observation)
			}
		}
		isNewEntity := isNew("entity", e.Name, e.Type)
		if !isNewEntity && w.has(e.Name) {
			e.Type = w.draft(e.Name).Type // it may have been corrected
		}
		if isNewEntity || len(observations) > 0 {
			fresh.Entities = append(fresh.Entities, Entity{e.Name, e.Type, observations})
		}
	}
	for _, r := range g.Relations {
		if isNew("relation", r.From, r.To, r.Type) {
			fresh.Relations = append(fresh.Relations, r)
		}
	}
	w.put(seenBucket, digest(place), stored)
	return fresh
}

// merge joins entities of one name, which the official server can store twice. A second type becomes an observation.
func (w *writer) merge(g Graph) {
	for _, e := range g.Entities {
		d := w.draft(e.Name)
		if !d.exists {
			w.set(e)
			continue
		}
		w.observe(d, e.Observations)
		if e.Type != "" && !strings.EqualFold(e.Type, d.Type) {
			w.observe(d, []string{"Also: " + e.Type})
		}
	}
	for _, r := range g.Relations {
		w.link(r)
	}
}
