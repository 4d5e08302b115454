package graph

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// pageSize is how many entities' text is kept together. A search runs through such pages at the speed of the
// computer's memory and matches any part of a word, as an index of words could not. A change rewrites one or two.
const pageSize = 128

// fieldEnd follows the name, the type and each observation in a line. No term has it, so none spans two of them.
const fieldEnd = '\n'

// lineOf is the text that a search sees of an entity.
func lineOf(e Entity) []byte {
	var line []byte
	for _, field := range append([]string{e.Name, e.Type}, e.Observations...) {
		line = append(line, strings.ReplaceAll(fold(field), string(fieldEnd), " ")...)
		line = append(line, fieldEnd)
	}
	return line
}

// A page is where each of pageSize lines ends, and then the lines. That of an id with no entity is empty.
type page []byte

const pageHeader = 4 * pageSize

func (p page) text() []byte { return p[pageHeader:] }

func (p page) end(slot int) int { return int(binary.BigEndian.Uint32(p[4*slot:])) }

func (p page) line(slot int) []byte {
	if slot == 0 {
		return p.text()[:p.end(0)]
	}
	return p.text()[p.end(slot-1):p.end(slot)]
}

// index gives some ids other lines.
func (w *writer) index(lines map[ID][]byte) {
	numbers := map[ID]bool{}
	for id := range lines {
		numbers[id/pageSize] = true
	}
	for number := range numbers {
		old, fresh := page(w.get(textBucket, number.key())), make(page, pageHeader)
		for slot := range ID(pageSize) {
			line, changed := lines[number*pageSize+slot]
			if !changed && old != nil {
				line = old.line(int(slot))
			}
			fresh = append(fresh, line...)
			binary.BigEndian.PutUint32(fresh[4*slot:], uint32(len(fresh.text()))) //nolint:gosec // bbolt refuses 2 GB.
		}
		if len(fresh.text()) == 0 {
			fresh = nil
		}
		w.put(textBucket, number.key(), fresh)
	}
}

// A needle finds a term by the byte of it that is rarest in the text. bytes.Index goes by the first, which for
// Chinese, or for a word that starts with e, stops it at every few bytes.
type needle struct {
	text   []byte
	rarest int
}

func newNeedle(term string, frequency *[256]int) needle {
	n := needle{text: []byte(term)}
	for i, b := range n.text {
		if frequency[b] < frequency[n.text[n.rarest]] {
			n.rarest = i
		}
	}
	return n
}

// next returns where the term next starts in text, at or after from, or -1.
func (n needle) next(text []byte, from int) int {
	for ; from+len(n.text) <= len(text); from++ {
		skipped := bytes.IndexByte(text[from+n.rarest:], n.text[n.rarest])
		if skipped < 0 {
			break
		}
		from += skipped
		if bytes.HasPrefix(text[from:], n.text) {
			return from
		}
	}
	return -1
}

// mark adds term to the set of each line that has the needle, and counts those lines.
func (p page) mark(n needle, term termSet, sets *[pageSize]termSet) (lines int) {
	text, slot := p.text(), 0
	for at := n.next(text, 0); at >= 0; at = n.next(text, p.end(slot)) {
		for p.end(slot) <= at {
			slot++
		}
		sets[slot] |= term
		lines++
	}
	return lines
}
