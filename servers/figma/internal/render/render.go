// Package render draws a design's layers from their own paths, as pixels or as SVG.
//
// A layer is first made into a tree of a few kinds of item, each of which can do both. Figma stores
// the outlines of strokes, of boolean operations and of glyphs, so all that is ever drawn is a filled area.
package render

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"mcptray/servers/figma/internal/design"
)

// ErrTooLarge says that a layer would take too much memory to draw.
var ErrTooLarge = errors.New("the layer is too large to draw")

// Images gives an uploaded image by its reference.
type Images func(reference string) ([]byte, error)

// A Picture is a layer that is ready to be drawn, by one goroutine.
type Picture struct {
	// Bounds is what the picture covers, from the top left of the layer's box. That is the box, and all that spills over it.
	Bounds design.Box
	// Images are the references of those that it shows.
	Images []string
	// Illegible says that the text has letters for which there is no outline at all.
	Illegible bool

	root  item
	flaws map[flaw]int
}

// A flaw is something that is not drawn as Figma would.
type flaw string

const (
	standInFont   flaw = "text is in a stand-in font"
	noEmoji       flaw = "emoji are left out"
	noPath        flaw = "shapes with no stored path are left out"
	noImage       flaw = "images that are missing or damaged are grey"
	noAdjustments flaw = "images are without their colour adjustments"
	noPattern     flaw = "video, pattern and noise fills are left out"
	noTexture     flaw = "noise, texture and glass effects are left out"
	noBlend       flaw = "hue, saturation, colour and luminosity blends are drawn as normal"
	noProgression flaw = "progressive blurs are as at their sharpest"
	noBackdrop    flaw = "background blurs are left out"
	noRest        flaw = "the insides of some layers are left out, as there are too many"
)

// Flaws lists what is not as Figma would draw it, and in how many places. Drawing can add to them.
func (p *Picture) Flaws() (all []string) {
	for _, f := range slices.Sorted(maps.Keys(p.flaws)) {
		all = append(all, fmt.Sprintf("%s (%d)", f, p.flaws[f]))
	}
	return all
}

// Can reports whether n has come with its paths.
func Can(n *design.Node) bool {
	if n.Type == "CANVAS" {
		return len(n.Children) > 0 && Can(n.Children[0])
	}
	return n.Geometry != nil
}

// New prepares a layer that Can be drawn, turned as it is on its page. It is drawn even if it is hidden.
func New(n *design.Node) (*Picture, error) {
	s := &scene{Picture: &Picture{flaws: map[flaw]int{}}}
	if n.Geometry == nil { // a page
		s.page(n)
		return s.Picture, s.err
	}
	placement := n.Placement()
	box := placement.Bounds(design.Box{Width: n.Size.X, Height: n.Size.Y})
	s.root = s.layer(n, design.Translation(-box.X, -box.Y).Times(placement))
	s.Bounds = design.Box{Width: box.Width, Height: box.Height}.Union(s.root.bounds())
	return s.Picture, s.err
}

// An item is a part of a picture. Its coordinates are the Picture's.
type item interface {
	bounds() design.Box
	draw(*canvas)
	write(*svg)
}

// A stack is drawn back to front.
type stack struct {
	items []item
	box   design.Box
}

func (s *stack) add(items ...item) {
	for _, it := range items {
		if box := it.bounds(); !box.Empty() {
			s.items, s.box = append(s.items, it), s.box.Union(box)
		}
	}
}

// A fill is an area with one paint.
type fill struct {
	area
	paint design.Paint
	frame design.Matrix // from its layer's own pixels
	size  design.Point  // of that layer
}

// A faded item is drawn as one, and then laid on what is below.
type faded struct {
	item
	opacity float64
	blend   string // a key of blends, or ""
}

// A clipped item shows only inside an area, or only outside it.
type clipped struct {
	item
	to      area
	outside bool
}

// A masked item shows as much as another is opaque, or as much as it is light.
type masked struct {
	item
	mask      item
	luminance bool
}

type moved struct {
	item
	by design.Point
}

type blurred struct {
	item
	sigma float64
}

// A frosted area blurs what is behind it.
type frosted struct {
	area
	sigma float64
}

// blurReach is how many standard deviations a blur spreads. It is what Figma allows in an export.
const blurReach = 2

func (s *stack) bounds() design.Box { return s.box }
func (a area) bounds() design.Box   { return a.box }
func (m masked) bounds() design.Box { return m.item.bounds().Intersect(m.mask.bounds()) }
func (m moved) bounds() design.Box  { return m.item.bounds().Moved(m.by) }

func (b blurred) bounds() design.Box {
	box := b.item.bounds()
	if box.Empty() {
		return box
	}
	return box.Grown(blurReach * b.sigma)
}

func (c clipped) bounds() design.Box {
	if c.outside {
		return c.item.bounds()
	}
	return c.item.bounds().Intersect(c.to.box)
}
