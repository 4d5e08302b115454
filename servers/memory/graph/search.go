package graph

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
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

// A match is an entity that has some of a query's terms.
type match struct {
	id    ID
	terms termSet
	score float32
}

// A search is one Query under way.
type search struct {
	Query
	needles []needle
	weights []float32   // by term; a rare one weighs more
	pages   map[ID]page // those with a match
}

// Search finds every entity that has all of a query's words, in its name, type or observations. If those are few,
// it adds the best that have some.
func (r *Reader) Search(q Query) Found {
	if q.Empty() {
		all := r.Recent()
		return Found{IDs: all, Full: len(all)}
	}
	s := &search{Query: q, pages: map[ID]page{}}
	full, partial := s.scan(r)
	ranked := s.rank(full)
	if len(full) < fewMatches {
		near := slices.DeleteFunc(s.rank(s.likeliest(partial)), func(m match) bool { return m.score == 0 })
		ranked = append(ranked, near[:min(len(near), fewMatches-len(full))]...)
	}
	found := Found{IDs: make([]ID, len(ranked)), Full: len(full)}
	for i, m := range ranked {
		found.IDs[i] = m.id
	}
	return found
}

// scan goes through every page, and weighs the terms. partial has the newest entities with each set of them.
func (s *search) scan(r *Reader) (full []match, partial map[termSet][]ID) {
	partial = map[termSet][]ID{}
	counts := make([]int, len(s.terms))
	c := r.bucket(textBucket).Cursor()
	s.makeNeedles(c.First())
	var saturated termSet // a set of which partial has enough, to spare the map
	for key, value := c.Last(); key != nil; key, value = c.Prev() {
		var sets [pageSize]termSet
		for i, n := range s.needles {
			counts[i] += page(value).mark(n, 1<<i, &sets)
		}
		s.pages[idOf(key)] = value
		for slot := ID(pageSize); slot > 0; slot-- {
			id, terms := idOf(key)*pageSize+slot-1, sets[slot-1]
			switch {
			case terms == 0 || terms == saturated:
			case s.isFull(terms):
				full = append(full, match{id: id, terms: terms})
			case len(partial[terms]) < shortlist:
				partial[terms] = append(partial[terms], id)
			default:
				saturated = terms
			}
		}
	}
	for _, count := range counts {
		rarity := math.Log(1 + float64(r.state.Entities)/float64(max(count, 1)))
		s.weights = append(s.weights, float32(rarity))
	}
	return full, partial
}

// makeNeedles judges which bytes are rare by one page.
func (s *search) makeNeedles(_, sample []byte) {
	var frequency [256]int
	for _, b := range sample[min(len(sample), pageHeader):] {
		frequency[b]++
	}
	for _, term := range s.terms {
		s.needles = append(s.needles, newNeedle(term, &frequency))
	}
}

// likeliest returns the shortlist of partial matches, by the weight of their terms alone.
func (s *search) likeliest(partial map[termSet][]ID) (matches []match) {
	for terms, ids := range partial {
		var weight float32
		for rest := uint64(terms); rest != 0; rest &= rest - 1 {
			weight += s.weights[bits.TrailingZeros64(rest)]
		}
		for _, id := range ids {
			matches = append(matches, match{id, terms, weight})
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
	return cmp.Compare(b.id, a.id)
}

func (s *search) rank(matches []match) []match {
	for i, m := range matches {
		matches[i].score = s.score(s.pages[m.id/pageSize].line(int(m.id%pageSize)), m.terms) //nolint:gosec // Below pageSize.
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
	for left := uint64(terms); left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left)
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
