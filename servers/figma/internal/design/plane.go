package design

import "math"

// A Point is also a size, or an offset. y grows downwards.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Box is an upright rectangle.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Around returns the smallest box that holds some points, of which there is one at least.
func Around(points ...Point) Box {
	low, high := points[0], points[0]
	for _, p := range points[1:] {
		low = Point{min(low.X, p.X), min(low.Y, p.Y)}
		high = Point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	return Box{low.X, low.Y, high.X - low.X, high.Y - low.Y}
}

func (b Box) start() Point { return Point{b.X, b.Y} }
func (b Box) end() Point   { return Point{b.X + b.Width, b.Y + b.Height} }

// Empty reports whether b has no area.
func (b Box) Empty() bool { return !(b.Width > 0 && b.Height > 0) }

// Union returns the box around both, of which an empty one does not count.
func (b Box) Union(other Box) Box {
	switch {
	case b.Empty():
		return other
	case other.Empty():
		return b
	}
	return Around(b.start(), b.end(), other.start(), other.end())
}

// Intersect returns what is in both, which may be Empty.
func (b Box) Intersect(other Box) Box {
	x, y := max(b.X, other.X), max(b.Y, other.Y)
	return Box{x, y, min(b.end().X, other.end().X) - x, min(b.end().Y, other.end().Y) - y}
}

// Grown returns b with a margin on every side.
func (b Box) Grown(by float64) Box { return Box{b.X - by, b.Y - by, b.Width + 2*by, b.Height + 2*by} }

// Moved returns b at another place.
func (b Box) Moved(by Point) Box { return Box{b.X + by.X, b.Y + by.Y, b.Width, b.Height} }

// A Matrix is the top two rows of an affine transform.
type Matrix [2][3]float64

// Identity changes nothing.
var Identity = Scaling(1, 1)

// Scaling stretches from the origin.
func Scaling(x, y float64) Matrix { return Matrix{{x, 0, 0}, {0, y, 0}} }

// Translation moves.
func Translation(x, y float64) Matrix { return Matrix{{1, 0, x}, {0, 1, y}} }

// Rotation turns clockwise about the origin.
func Rotation(radians float64) Matrix {
	sin, cos := math.Sincos(radians)
	return Matrix{{cos, -sin, 0}, {sin, cos, 0}}
}

// Times returns the transform that does first, and then m.
func (m Matrix) Times(first Matrix) (product Matrix) {
	for row := range 2 {
		for column := range 3 {
			product[row][column] = m[row][0]*first[0][column] + m[row][1]*first[1][column]
		}
		product[row][2] += m[row][2]
	}
	return product
}

// Apply transforms a point.
func (m Matrix) Apply(p Point) Point {
	return Point{m[0][0]*p.X + m[0][1]*p.Y + m[0][2], m[1][0]*p.X + m[1][1]*p.Y + m[1][2]}
}

// Bounds returns the box around a transformed box.
func (m Matrix) Bounds(b Box) Box {
	start, end := b.start(), b.end()
	return Around(m.Apply(start), m.Apply(end), m.Apply(Point{start.X, end.Y}), m.Apply(Point{end.X, start.Y}))
}

// Determinant is by how much areas grow. It is negative for a mirror.
func (m Matrix) Determinant() float64 { return m[0][0]*m[1][1] - m[0][1]*m[1][0] }

// Inverse undoes m. It reports false if m flattens things, and cannot be undone.
func (m Matrix) Inverse() (Matrix, bool) {
	d := m.Determinant()
	if !(math.Abs(d) > 1e-18) || math.IsInf(d, 0) {
		return Identity, false
	}
	linear := Matrix{{m[1][1] / d, -m[0][1] / d}, {-m[1][0] / d, m[0][0] / d}}
	return linear.Times(Translation(-m[0][2], -m[1][2])), true
}
