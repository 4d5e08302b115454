package kiwi

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"math/bits"
	"strings"
)

// A cursor reads primitives. After its first error it gives only zeros, which ends every loop.
type cursor struct {
	data  []byte // what is left
	err   error
	depth int
	room  int // how many more bytes Decode may allocate
}

func (c *cursor) fail(err error) {
	if c.err == nil {
		c.err = err
	}
	c.data = nil
}

func (c *cursor) take(n int) []byte {
	if n > len(c.data) {
		c.fail(io.ErrUnexpectedEOF)
		return nil
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) byte() byte {
	if len(c.data) == 0 {
		c.fail(io.ErrUnexpectedEOF)
		return 0
	}
	b := c.data[0]
	c.data = c.data[1:]
	return b
}

// uint reads seven bits a byte, lowest first. A ninth byte gives all eight of its own.
func (c *cursor) uint() (n uint64) {
	for shift := 0; shift < 56; shift += 7 {
		b := c.byte()
		n |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
	return n | uint64(c.byte())<<56
}

func (c *cursor) int() int64 {
	n := c.uint()
	half := int64(n >> 1)
	if n&1 != 0 {
		return ^half
	}
	return half
}

// count reads how many items follow. Each takes a byte at least.
func (c *cursor) count() int {
	n := c.uint()
	if n > math.MaxInt32 || int(n) > len(c.data) {
		c.fail(io.ErrUnexpectedEOF)
		return 0
	}
	return int(n)
}

// float has its exponent first, so that zero takes one byte.
func (c *cursor) float() float64 {
	if len(c.data) > 0 && c.data[0] == 0 {
		c.data = c.data[1:]
		return 0
	}
	four := c.take(4)
	if four == nil {
		return 0
	}
	return float64(math.Float32frombits(bits.RotateLeft32(binary.LittleEndian.Uint32(four), 23)))
}

// number reads any primitive but a string.
func (c *cursor) number(t typeID) float64 {
	switch t {
	case boolType, byteType:
		return float64(c.byte())
	case intType, int64Type:
		return float64(c.int())
	case floatType:
		return c.float()
	default:
		return float64(c.uint())
	}
}

func (c *cursor) text() []byte {
	end := bytes.IndexByte(c.data, 0)
	if end < 0 {
		c.fail(io.ErrUnexpectedEOF)
		return nil
	}
	return c.take(end + 1)[:end]
}

func (c *cursor) string() string { return strings.ToValidUTF8(string(c.text()), "\uFFFD") }

// allocate reports whether there is room for so many more bytes.
func (c *cursor) allocate(size int) bool {
	c.room -= size
	if c.room < 0 {
		c.fail(ErrMalformed)
	}
	return c.err == nil
}
