package kiwi

import (
	"errors"
	"io"
	"slices"
)

// MaxItem is the most bytes that Scan holds for one item.
const MaxItem = 64 << 20

// ErrTooLarge says that an item is over MaxItem.
var ErrTooLarge = errors.New("one value is too large")

// An Item is one element of a list that is a field of the message being scanned.
type Item struct {
	Value         // its bytes last only until the next item
	List   string // the field's name
	Offset int64  // where it starts
}

// Scan reads a message of the named type, however long, and visits the structs and messages in
// each of its lists. It holds one of them at a time.
func (s *Schema) Scan(r io.Reader, message string, visit func(Item) error) error {
	root := slices.IndexFunc(s.definitions, func(d definition) bool { return d.name == message && d.kind == messageKind })
	if root < 0 {
		return ErrMalformed
	}
	d, w := &s.definitions[root], &window{source: r}
	for {
		var number uint64
		if err := w.read(func(c *cursor) { number = c.uint() }); err != nil || number == 0 {
			return err
		}
		place, known := d.byNumber[number]
		if !known {
			return ErrMalformed
		}
		if err := s.scanField(w, d.fields[place], visit); err != nil {
			return err
		}
	}
}

func (s *Schema) scanField(w *window, f field, visit func(Item) error) error {
	if !f.isArray || f.of < 0 || s.definitions[f.of].kind == enumKind {
		return w.read(func(c *cursor) { s.skipField(c, f) })
	}
	var left uint64
	err := w.read(func(c *cursor) { left = c.uint() })
	for ; left > 0 && err == nil; left-- {
		item := Item{List: f.name, Offset: w.offset}
		err = w.read(func(c *cursor) { item.Value = s.value(c, f.of) })
		if err == nil {
			err = visit(item)
		}
	}
	return err
}

// A window is the part of a stream that is in memory.
type window struct {
	source io.Reader
	buffer []byte
	unread []byte // the end of buffer
	offset int64  // of unread, in the stream
}

// read runs parse, and runs it again with more bytes for as long as it runs out of them.
func (w *window) read(parse func(*cursor)) error {
	for {
		c := cursor{data: w.unread}
		parse(&c)
		if c.err == nil {
			w.offset += int64(len(w.unread) - len(c.data))
			w.unread = c.data
			return nil
		}
		if !errors.Is(c.err, io.ErrUnexpectedEOF) {
			return c.err
		}
		if err := w.refill(); err != nil {
			return err
		}
	}
}

func (w *window) refill() error {
	const least = 256 << 10
	kept := len(w.unread)
	if kept >= MaxItem {
		return ErrTooLarge
	}
	if size := min(MaxItem, max(least, 2*kept)); size > len(w.buffer) {
		w.buffer = make([]byte, size)
	}
	copy(w.buffer, w.unread)
	n, err := io.ReadFull(w.source, w.buffer[kept:])
	w.unread = w.buffer[:kept+n]
	switch {
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	case errors.Is(err, io.ErrUnexpectedEOF) && n > 0: // these were the last
		return nil
	}
	return err
}
