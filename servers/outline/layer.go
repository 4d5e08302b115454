// Package outline writes a design's layers as short indented text for a model to rebuild from.
// It knows nothing of any one design tool.
package outline

import (
	"math"
	"strconv"
	"strings"
)

// Layer is one layer and what is inside it.
type Layer struct {
	ID       string
	Kind     string // frame, text, image and so on
	Name     string
	Facts    Facts
	Text     string
	Children []*Layer
}

// Facts are the words on a layer's line, in order.
type Facts []string

// Add appends "key=value", unless value is empty.
func (f *Facts) Add(key, value string) {
	if value != "" {
		*f = append(*f, key+"="+value)
	}
}

// AddNumber appends "key=n", unless n is zero.
func (f *Facts) AddNumber(key string, n float64) {
	if s := Number(n); s != "0" {
		f.Add(key, s)
	}
}

// Flag appends word if on is true.
func (f *Facts) Flag(word string, on bool) {
	if on {
		*f = append(*f, word)
	}
}

// Number writes n to two decimals at most.
func Number(n float64) string {
	rounded := math.Round(n*100) / 100
	if rounded == 0 {
		return "0" // not "-0"
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Sides writes four values in CSS order, as short as CSS allows, or "" if all are zero.
func Sides(top, right, bottom, left float64) string {
	sides := []string{Number(top), Number(right), Number(bottom), Number(left)}
	switch {
	case sides[1] != sides[3]:
	case sides[0] != sides[2]:
		sides = sides[:3]
	case sides[0] != sides[1]:
		sides = sides[:2]
	case sides[0] != "0":
		sides = sides[:1]
	default:
		return ""
	}
	return strings.Join(sides, ",")
}

// Quote writes the designer's own text so that it cannot be taken for notation.
func Quote(s string) string { return strconv.QuoteToGraphic(s) }
