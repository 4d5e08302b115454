package memory

import (
	"fmt"
	"strconv"
	"strings"

	"mcptray/internal/base/plainjson"
	"mcptray/internal/base/toolerror"
	"mcptray/servers/kit"
	"mcptray/servers/memory/graph"
)

// room is the bytes of an answer that have been used.
type room int

func (r *room) take(size int) bool {
	fits := int(*r)+size <= kit.Room
	if fits {
		*r += room(size)
	}
	return fits
}

// sizeOf is that of an item in a list.
func sizeOf[T any](item T) int {
	encoded, _ := plainjson.Marshal(item) // it is plain data
	return len(encoded) + 1
}

// continued is the input of a tool whose answer may come in parts.
type continued struct {
	Cursor string `json:"cursor,omitempty" max:"40" about:"where to continue a long answer, as its previous part said"`
}

// A cursor is a place in a long answer: an item, and how many of its observations and relations have been given.
type cursor struct{ item, within int }

func (c cursor) String() string { return fmt.Sprintf("%d-%d", c.item, c.within) }

func (in continued) start() (cursor, error) {
	if in.Cursor == "" {
		return cursor{}, nil
	}
	first, second, _ := strings.Cut(in.Cursor, "-")
	item, itemErr := strconv.ParseUint(first, 10, 31)
	within, withinErr := strconv.ParseUint(second, 10, 31)
	if itemErr != nil || withinErr != nil {
		return cursor{}, kit.Fail(toolerror.InvalidArgument,
			"cursor must be the nextCursor of an earlier answer. Leave it out to start again.")
	}
	return cursor{int(item), int(within)}, nil
}

// An answer is as much of a graph as fits the budget.
type answer struct {
	Entities  []shown          `json:"entities"`
	Relations []graph.Relation `json:"relations"`
	Next      string           `json:"nextCursor,omitempty"`
	Note      string           `json:"note,omitempty"`

	room   room
	listed map[graph.Relation]bool
}

// shown is an entity in an answer. A search leaves out part of a long one.
type shown struct {
	graph.Entity
	MoreObservations int `json:"moreObservations,omitempty"`
	MoreRelations    int `json:"moreRelations,omitempty"`
}

func newAnswer() *answer {
	return &answer{Entities: []shown{}, Relations: []graph.Relation{}, listed: map[graph.Relation]bool{}}
}

func (a *answer) say(format string, args ...any) {
	a.Note = strings.TrimSpace(a.Note + " " + fmt.Sprintf(format, args...))
}

func (a *answer) stopAt(c cursor) {
	a.Next = c.String()
	a.say("There is more: call again with the same arguments and cursor=%q.", a.Next)
}

// addEntity adds an entity's observations and then its relations, from a cursor on. It reports whether all fitted.
// The observations are divided only if an answer of their own is too small for them.
func (a *answer) addEntity(at cursor, e shown, relations []graph.Relation) bool {
	observations := inPieces(e.Observations)
	e.Name, e.Type = shortened(e.Name), shortened(e.Type)
	if a.room > 0 && int(a.room)+sizeOf(e) > kit.Room {
		a.stopAt(at)
		return false
	}
	e.Observations = []string{}
	a.room += room(sizeOf(e))
	for ; at.within < len(observations) && a.room.take(sizeOf(observations[at.within])); at.within++ {
		e.Observations = append(e.Observations, observations[at.within])
	}
	a.Entities = append(a.Entities, e)
	if at.within < len(observations) {
		a.stopAt(at)
		return false
	}
	for ; at.within < len(observations)+len(relations); at.within++ {
		if !a.addRelation(at, relations[at.within-len(observations)]) {
			return false
		}
	}
	return true
}

func (a *answer) addRelation(at cursor, r graph.Relation) bool {
	if a.listed[r] {
		return true
	}
	a.listed[r] = true
	r = graph.Relation{From: shortened(r.From), To: shortened(r.To), Type: shortened(r.Type)}
	if !a.room.take(sizeOf(r)) {
		a.stopAt(at)
		return false
	}
	a.Relations = append(a.Relations, r)
	return true
}

const (
	// longestName is the size of the longest name or type in an answer. No tool takes a longer, but a file may have one.
	longestName = 6_100
	// longestObservation is what an answer has room for beside a name and a type.
	longestObservation = kit.Room - 2*longestName - 200
)

func shortened(name string) string { return startOf(name, longestName) }

// startOf returns a text, or if it takes more than size bytes in an answer, a start of it that does not.
func startOf(text string, size int) string {
	const longestEscape = len(`\u0000`)
	if (len(text)+1)*longestEscape <= size {
		return text
	}
	text = kit.Cut(text, size-3)
	for sizeOf(text) > size {
		text = kit.Cut(text, len(text)*3/4)
	}
	return text
}

// inPieces divides each observation that an answer has no room for.
func inPieces(observations []string) (pieces []string) {
	for _, text := range observations {
		for more := true; more; more = text != "" {
			piece := startOf(text, longestObservation)
			pieces, text = append(pieces, piece), text[len(piece):]
		}
	}
	return pieces
}
