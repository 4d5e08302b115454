package design

import (
	"errors"
	"strconv"
	"strings"
)

// Geometry is what it takes to draw a node. Paths are in the node's own pixels.
type Geometry struct {
	Size      Point  `json:"size"`              // before it is turned
	Transform Matrix `json:"relativeTransform"` // into its parent, which may be a group
	FillPaths []Path `json:"fillGeometry"`
	// StrokePaths are the stroke's outline, to be filled. Unless the stroke is centred, they are twice as wide as it.
	StrokePaths []Path          `json:"strokeGeometry"`
	Regions     map[int]*Region `json:"fillOverrideTable"`

	// Letters gives a text's outlines, and is nil in a reply.
	Letters func() ([]Letter, error) `json:"-"`
}

// A Region is a part of a vector that has fills of its own, unless they are nil.
type Region struct {
	Fills []Paint `json:"fills"`
}

// A Path is an area.
type Path struct {
	Data   string                  `json:"path"` // as in SVG; a saved file has Load in its place
	Load   func() (Outline, error) `json:"-"`
	Rule   string                  `json:"windingRule"`
	Region int                     `json:"overrideID"`
}

// A Letter is a glyph, or the line under some. Its Outline is nil if it is a picture, as an emoji is.
type Letter struct {
	Outline   Outline
	Transform Matrix
	Span      int // its id in StyleOverride
}

// An Outline is the edge of an area.
type Outline []Segment

// A Segment is one of SVG's commands M, L, Q, C and Z.
type Segment struct {
	Command byte
	Points  [3]Point
}

// Used returns the points that the command takes, of which the last is where it ends.
func (s *Segment) Used() []Point {
	switch s.Command {
	case 'M', 'L':
		return s.Points[:1]
	case 'Q':
		return s.Points[:2]
	case 'C':
		return s.Points[:]
	}
	return nil
}

// ErrPath says that a path is not in the form that Figma writes.
var ErrPath = errors.New("a path is not understood")

// Outline reads the path. Figma writes absolute commands, each with its letter.
func (p Path) Outline() (outline Outline, _ error) {
	if p.Load != nil {
		return p.Load()
	}
	const commands = "MLQCZ"
	for rest := strings.TrimSpace(p.Data); rest != ""; {
		end := strings.IndexAny(rest[1:], commands) + 1
		if end == 0 {
			end = len(rest)
		}
		segment := Segment{Command: rest[0]}
		numbers := strings.FieldsFunc(rest[1:end], func(r rune) bool { return r <= ' ' || r == ',' })
		if !strings.Contains(commands, rest[:1]) || len(numbers) != 2*len(segment.Used()) {
			return nil, ErrPath
		}
		for i := range segment.Used() {
			x, errX := strconv.ParseFloat(numbers[2*i], 64)
			y, errY := strconv.ParseFloat(numbers[2*i+1], 64)
			if errX != nil || errY != nil {
				return nil, ErrPath
			}
			segment.Points[i] = Point{x, y}
		}
		outline, rest = append(outline, segment), rest[end:]
	}
	return outline, nil
}

// Placement is the transform from n's own pixels to those of the outermost ancestor that is known.
func (n *Node) Placement() Matrix {
	placement := Identity
	for ; n != Nothing; n = n.Parent {
		if n.Geometry != nil {
			placement = n.Transform.Times(placement)
		}
	}
	return placement
}

// Radii are those of n's corners, clockwise from the top left.
func (n *Node) Radii() [4]float64 {
	if len(n.CornerRadii) == 4 {
		return [4]float64(n.CornerRadii)
	}
	return [4]float64{n.CornerRadius, n.CornerRadius, n.CornerRadius, n.CornerRadius}
}

// StrokeSides are the widths of n's stroke.
func (n *Node) StrokeSides() Sides {
	if n.StrokeWeights != nil {
		return *n.StrokeWeights
	}
	weight := OrOne(n.StrokeWeight)
	return Sides{weight, weight, weight, weight}
}

// Rectangle returns the outline of a box with round corners, whose radii go clockwise from the top left.
func Rectangle(b Box, radii [4]float64) Outline {
	const pull = 0.5523 // how far along its tangents a quarter circle's control points are
	corners := [4]Point{b.start(), {b.end().X, b.Y}, b.end(), {b.X, b.end().Y}}
	onwards := [4]Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	along := func(from, direction Point, by float64) Point {
		return Point{from.X + by*direction.X, from.Y + by*direction.Y}
	}
	var outline Outline
	for i, corner := range corners {
		r := max(0, min(radii[i], b.Width/2, b.Height/2))
		in, out := onwards[(i+3)%4], onwards[i]
		start, end := along(corner, in, -r), along(corner, out, r)
		outline = append(outline, Segment{'L', [3]Point{start}})
		if r > 0 {
			outline = append(outline, Segment{'C', [3]Point{along(start, in, pull*r), along(end, out, -pull*r), end}})
		}
	}
	outline[0].Command = 'M'
	return append(outline, Segment{Command: 'Z'})
}
