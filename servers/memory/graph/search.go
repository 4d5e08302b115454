package graph

import (
	"bytes"
	"cmp"
	"math"
	"slices"
)

const (
	// fewMatches is how many results are made up from entities that have only some of the words.
	fewMatches = 10
	// shortlist is how many of those are looked at closely.
	shortlist = 200
)

// Found is the result of a search, best first.
type Found struct {
	IDs  []ID
	Full int // the first so many have every word
}

// scanned is a page, with the terms that each of its lines has been found to have.
type scanned struct {
	page
	first ID
	sets  [pageSize]termSet
}

// A match is an entity that has some of a query's terms.
type match struct {
	in    *scanned
	score float32
	slot  uint8
}

func (m match) id() ID         { return m.in.first + ID(m.slot) }
func (m match) terms() termSet { return m.in.sets[m.slot] }

// A search is one Query under way.
type search struct {
	Query
	entities int
	pages    []*scanned // newest first
	needles  []needle   // by term
	weights  []float32  // of the terms that have been looked for; a rare one weighs more
}

// Search finds every entity that has all of a query's words, in its name, type or observations. If those are few,
// it adds the best that have some.
func (r *Reader) Search(q Query) Found {
	if q.Empty() {
		all := r.Recent()
		return Found{IDs: all, Full: len(all)}
	}
	s := newSearch(r, q)
	s.scan(q.needed)
	var full []match
	for m := range s.each {
		if s.isFull(m.terms()) {
			full = append(full, m)
		}
	}
	ranked := s.rank(full)
	if len(full) < fewMatches {
		s.scan(len(q.terms))
		near := slices.DeleteFunc(s.rank(s.likeliest()), func(m match) bool { return m.score == 0 })
		ranked = append(ranked, near[:min(len(near), fewMatches-len(full))]...)
	}
	found := Found{IDs: make([]ID, len(ranked)), Full: len(full)}
	for i, m := range ranked {
		found.IDs[i] = m.id()
	}
	return found
}

func newSearch(r *Reader, q Query) *search {
	s := &search{Query: q, entities: r.state.Entities}
	c := r.bucket(textBucket).Cursor()
	for key, value := c.Last(); key != nil; key, value = c.Prev() {
		s.pages = append(s.pages, &scanned{page: value, first: idOf(key) * pageSize})
	}
	var frequency [256]int // of each byte, as a few pages have it
	for _, p := range s.pages[:min(len(s.pages), 2)] {
		for _, b := range p.text() {
			frequency[b]++
		}
	}
	for _, term := range q.terms {
		s.needles = append(s.needles, newNeedle(term, &frequency))
	}
	return s
}

// scan looks for more of the terms, until so many have been looked for, and weighs them.
func (s *search) scan(terms int) {
	counts := make([]int, terms)
	for _, p := range s.pages {
		for term := len(s.weights); term < terms; term++ {
			counts[term] += p.mark(s.needles[term], 1<<term, &p.sets)
		}
	}
	for _, count := range counts[len(s.weights):] {
		rarity := math.Log(1 + float64(s.entities)/float64(max(count, 1)))
		s.weights = append(s.weights, float32(rarity))
	}
}

// each yields the entities that have any term, newest first.
func (s *search) each(yield func(match) bool) {
	for _, p := range s.pages {
		for slot := pageSize - 1; slot >= 0; slot-- {
			if p.sets[slot] != 0 && !yield(match{in: p, slot: uint8(slot)}) {
				return
			}
		}
	}
}

// likeliest returns the shortlist of partial matches, by the weight of their terms alone.
func (s *search) likeliest() (matches []match) {
	listed := map[termSet]int{}
	var saturated termSet // a set that needs no more, to spare the map
	for m := range s.each {
		switch terms := m.terms(); {
		case terms == saturated || s.isFull(terms):
		case listed[terms] == shortlist:
			saturated = terms
		default:
			listed[terms]++
			for term := range terms.all {
				m.score += s.weights[term]
			}
			matches = append(matches, m)
		}
	}
	slices.SortFunc(matches, bestFirst)
	return matches[:min(len(matches), shortlist)]
}

// bestFirst puts the more recent of two equals first.
func bestFirst(a, b match) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Compare(b.id(), a.id())
}

func (s *search) rank(matches []match) []match {
	for i, m := range matches {
		matches[i].score = s.score(m.in.line(int(m.slot)), m.terms())
	}
	slices.SortFunc(matches, bestFirst)
	return matches
}

// What a term is worth by its fit, and what multiplies that.
var fitWorth = [...]float32{absent: 0, insideWord: 0.3, startsWord: 0.7, wholeWord: 1}

const (
	inName      = 2
	asPhrase    = 1.5
	isWholeName = 10
)

// score is zero for a partial match that has only the insides of words, as "that" has "a".
func (s *search) score(line []byte, terms termSet) (score float32) {
	name, rest, _ := bytes.Cut(line, []byte{fieldEnd})
	var best fit
	for i := range terms.all {
		ofName, ofRest := fitOf(name, s.needles[i].text), fitOf(rest, s.needles[i].text)
		score += s.weights[i] * max(inName*fitWorth[ofName], fitWorth[ofRest])
		best = max(best, ofName, ofRest)
	}
	switch {
	case best < startsWord && !s.isFull(terms):
		return 0
	case bytes.Equal(name, s.phrase):
		return score * isWholeName
	case len(s.terms) > 1 && bytes.Contains(line, s.phrase):
		return score * asPhrase
	}
	return score
}
