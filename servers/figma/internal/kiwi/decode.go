package kiwi

import (
	"math"
	"reflect"
	"strings"
)

// A Value is a struct or a message that has yet to be decoded. The zero Value is an empty one.
type Value struct {
	schema *Schema
	of     typeID
	data   []byte
}

// Size is how many bytes it takes.
func (v Value) Size() int { return len(v.data) }

// With returns the value of the same type that is encoded in data.
func (v Value) With(data []byte) Value { return Value{v.schema, v.of, data} }

// Decode sets the fields of into that v has, matching their names in any letter case. Each is
// replaced whole and the others stay, so a partial value can be laid over a copy of another.
//
// An enum goes into a string, and any number into any numeric type; one that is not finite counts
// as absent. A field of the type Value is left for later. Bytes are shared with v.
func Decode[T any](v Value, into *T) error {
	if v.data == nil {
		return nil
	}
	target := reflect.ValueOf(into).Elem()
	v.schema.mu.Lock()
	p := v.schema.planFor(v.of, target.Type())
	v.schema.mu.Unlock()

	const maxGrowth, maxRoom = 64, 256 << 20
	c := &cursor{data: v.data, room: min(maxRoom, 1<<20+maxGrowth*len(v.data))}
	p.read(c, target)
	if c.err != nil {
		return ErrMalformed
	}
	return nil
}

// A reader reads one value into a Go value that is zero.
type reader func(*cursor, reflect.Value)

// A plan reads one definition into one Go struct.
type plan struct {
	schema     *Schema
	definition *definition
	steps      []step // for each of its fields
}

type step struct {
	index []int
	read  reader // nil for a field that is skipped
}

type planKey struct {
	of   typeID
	into reflect.Type
}

func (p *plan) read(c *cursor, into reflect.Value) {
	p.definition.eachField(c, func(place int) {
		step := p.steps[place]
		if step.read == nil {
			p.schema.skipField(c, p.definition.fields[place])
			return
		}
		target := into.FieldByIndex(step.index)
		target.SetZero()
		step.read(c, target)
	})
}

// planFor needs s.mu.
func (s *Schema) planFor(of typeID, into reflect.Type) *plan {
	key := planKey{of, into}
	if p := s.plans[key]; p != nil {
		return p
	}
	d := &s.definitions[of]
	p := &plan{schema: s, definition: d, steps: make([]step, len(d.fields))}
	s.plans[key] = p // before its steps, which may lead back to it

	byName := map[string]reflect.StructField{}
	for _, f := range reflect.VisibleFields(into) {
		if f.IsExported() && !f.Anonymous {
			byName[strings.ToLower(f.Name)] = f
		}
	}
	for place, f := range d.fields {
		target, wanted := byName[strings.ToLower(f.name)]
		if !wanted {
			continue
		}
		p.steps[place] = step{target.Index, s.fieldReader(f, target.Type)}
		if p.steps[place].read == nil {
			s.mismatches[f.name] = true
		}
	}
	return p
}

// fieldReader returns nil if the types do not fit, as do the functions below.
func (s *Schema) fieldReader(f field, into reflect.Type) reader {
	switch {
	case !f.isArray:
		return s.reader(f.of, into)
	case into.Kind() != reflect.Slice:
		return nil
	case f.of == byteType && into.Elem().Kind() == reflect.Uint8:
		return func(c *cursor, v reflect.Value) { v.SetBytes(c.take(c.count())) }
	}
	readItem, itemSize := s.reader(f.of, into.Elem()), int(into.Elem().Size())
	if readItem == nil {
		return nil
	}
	return func(c *cursor, v reflect.Value) {
		count := c.count()
		if !c.allocate(count * itemSize) {
			return
		}
		v.Set(reflect.MakeSlice(into, count, count))
		for i := 0; i < count && c.err == nil; i++ {
			readItem(c, v.Index(i))
		}
	}
}

func (s *Schema) reader(of typeID, into reflect.Type) reader {
	switch {
	case into.Kind() == reflect.Pointer:
		return s.pointerReader(of, into.Elem())
	case of == stringType && into.Kind() == reflect.String:
		return func(c *cursor, v reflect.Value) { v.SetString(c.string()) }
	case of == stringType:
		return nil
	case of < 0:
		return numberReader(of, into)
	case s.definitions[of].kind == enumKind:
		return s.definitions[of].enumReader(into)
	case into == reflect.TypeFor[Value]():
		return func(c *cursor, v reflect.Value) {
			later, _ := reflect.TypeAssert[*Value](v.Addr())
			*later = s.value(c, of)
		}
	case into.Kind() == reflect.Struct:
		return s.planFor(of, into).read
	}
	return nil
}

// value passes over a value, and returns it.
func (s *Schema) value(c *cursor, of typeID) Value {
	start := c.data
	s.skip(c, of)
	return Value{s, of, start[:len(start)-len(c.data)]}
}

func (s *Schema) pointerReader(of typeID, to reflect.Type) reader {
	read := s.reader(of, to)
	if read == nil {
		return nil
	}
	return func(c *cursor, v reflect.Value) {
		ahead := *c
		if of == floatType && !isFinite(ahead.float()) {
			c.float()
		} else if c.allocate(int(to.Size())) {
			v.Set(reflect.New(to))
			read(c, v.Elem())
		}
	}
}

func (d *definition) enumReader(into reflect.Type) reader {
	if into.Kind() != reflect.String {
		return nil
	}
	return func(c *cursor, v reflect.Value) {
		if place, known := d.byNumber[c.uint()]; known {
			v.SetString(d.fields[place].name)
		}
	}
}

func isFinite(n float64) bool { return !math.IsNaN(n) && !math.IsInf(n, 0) }

func numberReader(of typeID, into reflect.Type) reader {
	var set func(reflect.Value, float64)
	switch zero := reflect.Zero(into); {
	case into.Kind() == reflect.Bool:
		set = func(v reflect.Value, n float64) { v.SetBool(n != 0) }
	case zero.CanFloat():
		set = reflect.Value.SetFloat
	case zero.CanInt():
		set = func(v reflect.Value, n float64) { v.SetInt(int64(n)) }
	case zero.CanUint():
		set = func(v reflect.Value, n float64) { v.SetUint(uint64(n)) }
	default:
		return nil
	}
	return func(c *cursor, v reflect.Value) {
		if n := c.number(of); isFinite(n) {
			set(v, n)
		}
	}
}
