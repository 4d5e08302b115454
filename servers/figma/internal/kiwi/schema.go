// Package kiwi reads the Kiwi encoding, in which Figma saves files. A file brings its own schema,
// so fields and enum values are matched by name, and their numbers may change freely.
//
// No input is trusted: time and memory are bounded by the number of bytes that it really has.
package kiwi

import (
	"errors"
	"maps"
	"slices"
	"sync"
)

// ErrMalformed says that bytes do not follow their schema, or that the schema is unsound.
var ErrMalformed = errors.New("the data does not follow its schema")

// A typeID is one of the primitives below, or else the index of a definition.
type typeID int

const (
	boolType typeID = -1 - iota
	byteType
	intType
	uintType
	floatType
	stringType
	int64Type
	uint64Type
)

// The kinds of definition.
const (
	enumKind    = iota
	structKind  // has all its fields, in order
	messageKind // has any of its fields, each after its number
)

// maxNumber is far above the numbers that Figma gives to fields, which are under a thousand.
const maxNumber = 1 << 14

type definition struct {
	name     string
	kind     byte
	fields   []field
	byNumber map[uint64]int // places in fields
}

// A field is also one value of an enum.
type field struct {
	name    string
	of      typeID
	isArray bool
}

// A Schema says how to read a file's values. It is safe for concurrent use.
type Schema struct {
	definitions []definition

	mu         sync.Mutex
	plans      map[planKey]*plan
	mismatches map[string]bool
}

// ParseSchema reads a schema in its binary form.
func ParseSchema(data []byte) (*Schema, error) {
	c := &cursor{data: data}
	s := &Schema{plans: map[planKey]*plan{}, mismatches: map[string]bool{}}
	count := c.count()
	if count > maxNumber {
		return nil, ErrMalformed
	}
	for range count {
		s.definitions = append(s.definitions, parseDefinition(c, count))
	}
	if c.err != nil {
		return nil, ErrMalformed
	}
	return s, nil
}

func parseDefinition(c *cursor, definitions int) definition {
	d := definition{name: c.string(), kind: c.byte(), byNumber: map[uint64]int{}}
	count := c.count()
	if d.kind > messageKind || count > maxNumber {
		c.fail(ErrMalformed)
	}
	for i := 0; i < count && c.err == nil; i++ {
		f := field{name: c.string(), of: typeID(c.int()), isArray: c.byte()&1 != 0}
		if d.kind != enumKind && (f.of < uint64Type || int(f.of) >= definitions) {
			c.fail(ErrMalformed)
		}
		d.byNumber[c.uint()] = i
		d.fields = append(d.fields, f)
	}
	return d
}

// Mismatches names the fields that Decode has left out so far, because the schema gives them a
// type that does not fit the Go field of the same name.
func (s *Schema) Mismatches() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.mismatches))
}

// eachField calls read for each field of a struct or a message, with the cursor at its value.
func (d *definition) eachField(c *cursor, read func(place int)) {
	const maxDepth = 64 // Figma's values are about ten deep
	c.depth++
	switch {
	case c.depth > maxDepth:
		c.fail(ErrMalformed)
	case d.kind == structKind && len(d.fields) == 0: // it takes no bytes, so nothing would bound how many there are
		c.fail(ErrMalformed)
	case d.kind == structKind:
		for place := 0; place < len(d.fields) && c.err == nil; place++ {
			read(place)
		}
	default:
		for number := c.uint(); number != 0; number = c.uint() {
			place, known := d.byNumber[number]
			if !known { // values carry no length, so it cannot be passed over
				c.fail(ErrMalformed)
				break
			}
			read(place)
		}
	}
	c.depth--
}

func (s *Schema) skipField(c *cursor, f field) {
	switch {
	case !f.isArray:
		s.skip(c, f.of)
	case f.of == byteType:
		c.take(c.count())
	default:
		for left := c.count(); left > 0 && c.err == nil; left-- {
			s.skip(c, f.of)
		}
	}
}

func (s *Schema) skip(c *cursor, t typeID) {
	switch {
	case t == stringType:
		c.text()
	case t < 0:
		c.number(t)
	case s.definitions[t].kind == enumKind:
		c.uint()
	default:
		d := &s.definitions[t]
		d.eachField(c, func(place int) { s.skipField(c, d.fields[place]) })
	}
}
