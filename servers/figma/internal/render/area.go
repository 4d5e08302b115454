package render

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"

	"mcptray/servers/figma/internal/design"
)

// An area is all that is inside any of its shapes.
type area struct {
	shapes []shape
	box    design.Box
}

type shape struct {
	outline   design.Outline
	transform design.Matrix
	evenOdd   bool
	box       design.Box
}

// farthest is well beyond Figma's canvas. A shape that reaches past it, or is not made of numbers, is dropped.
const farthest = 1e7

func (a *area) add(outline design.Outline, transform design.Matrix, evenOdd bool) {
	s := shape{outline: outline, transform: transform, evenOdd: evenOdd}
	var points []design.Point
	s.flatten(design.Identity, func(polygon []design.Point) { points = append(points, polygon...) })
	if points == nil {
		return
	}
	s.box = design.Around(points...)
	if !s.box.Empty() && math.Abs(s.box.X)+math.Abs(s.box.Y)+s.box.Width+s.box.Height < farthest {
		a.shapes, a.box = append(a.shapes, s), a.box.Union(s.box)
	}
}

func areaOf(outline design.Outline, transform design.Matrix) (a area) {
	a.add(outline, transform, false)
	return a
}

func boxArea(b design.Box) area { return areaOf(design.Rectangle(b, [4]float64{}), design.Identity) }

// flatten gives each of the shape's loops as a polygon, which lasts only for the call.
func (s shape) flatten(view design.Matrix, each func([]design.Point)) {
	transform := view.Times(s.transform)
	var polygon []design.Point
	for _, segment := range s.outline {
		points := segment.Used()
		for i, p := range points {
			points[i] = transform.Apply(p)
		}
		switch {
		case len(points) == 0:
		case segment.Command == 'M' || len(polygon) == 0:
			each(polygon)
			polygon = append(polygon[:0], points[len(points)-1])
		default:
			polygon = appendCurve(polygon, points)
		}
	}
	each(polygon)
}

// appendCurve continues a polygon along a Bézier curve of any degree, to within a small part of a pixel.
func appendCurve(polygon, controls []design.Point) []design.Point {
	const maxSteps = 64
	curve := [4]design.Point{polygon[len(polygon)-1]}
	degree := copy(curve[1:], controls)
	bend := 0.0
	for p := curve[:degree+1]; len(p) >= 3; p = p[1:] {
		bend = max(bend, math.Hypot(p[0].X-2*p[1].X+p[2].X, p[0].Y-2*p[1].Y+p[2].Y))
	}
	steps := min(maxSteps, math.Ceil(4*math.Sqrt(bend)))
	for step := 1.0; step < steps; step++ {
		p := curve
		for n := degree; n > 0; n-- {
			for i := range n {
				p[i] = between(p[i], p[i+1], step/steps)
			}
		}
		polygon = append(polygon, p[0])
	}
	return append(polygon, curve[degree])
}

func between(a, b design.Point, t float64) design.Point {
	return design.Point{X: a.X + t*(b.X-a.X), Y: a.Y + t*(b.Y-a.Y)}
}

// coverage says how much of each pixel in a rectangle is in the area.
func (c *canvas) coverage(a area, within image.Rectangle) *image.Alpha {
	total := image.NewAlpha(within)
	for _, s := range a.shapes {
		r := c.pixels(s.box).Intersect(within)
		if r.Empty() || c.stopped() {
			continue
		}
		view := design.Translation(float64(-r.Min.X), float64(-r.Min.Y)).Times(c.view)
		if !s.evenOdd {
			addCoverage(total, r, c.rasterize(s, view, r.Size(), 0), 0)
			continue
		}
		// The rasterizer gives the size of the winding number, up to 1. With k more turns round the
		// whole, what it leaves empty is where the number is -k. So the odd k give the even-odd rule.
		const mostTurns = 15
		for _, sign := range []int{1, -1} {
			for k, found := 1, true; found && k <= mostTurns; k += 2 {
				found = addCoverage(total, r, c.rasterize(s, view, r.Size(), sign*k), 0xff)
			}
		}
	}
	return total
}

// addCoverage adds levels, each flipped by invert, and reports whether there was any to speak of.
func addCoverage(total *image.Alpha, r image.Rectangle, levels []uint8, invert uint8) (found bool) {
	const noise = 2
	for y := range r.Dy() {
		row := total.Pix[total.PixOffset(r.Min.X, r.Min.Y+y):]
		for x, level := range levels[y*r.Dx():][:r.Dx()] {
			level ^= invert
			if level > noise {
				row[x], found = row[x]+min(level, 0xff-row[x]), true
			}
		}
	}
	return found
}

func (c *canvas) rasterize(s shape, view design.Matrix, size image.Point, turns int) []uint8 {
	z, w, h := &c.rasterizer, float64(size.X), float64(size.Y)
	z.Reset(size.X, size.Y)
	z.DrawOp = draw.Src
	s.flatten(view, func(polygon []design.Point) { trace(z, polygon, w, h) })
	whole := []design.Point{{}, {X: w}, {X: w, Y: h}, {Y: h}}
	if turns < 0 {
		slices.Reverse(whole)
	}
	for range max(turns, -turns) {
		trace(z, whole, w, h)
	}
	levels := image.NewAlpha(image.Rectangle{Max: size})
	z.Draw(levels, levels.Rect, image.Opaque, image.Point{})
	return levels.Pix
}

// trace gives the rasterizer a polygon. What is outside its rectangle is pressed flat against the
// edge, which changes nothing inside, and keeps the time and the arithmetic within bounds.
func trace(z *vector.Rasterizer, polygon []design.Point, w, h float64) {
	if len(polygon) < 3 {
		return
	}
	pressed := func(p design.Point) (x, y float32) { return float32(min(max(p.X, 0), w)), float32(min(max(p.Y, 0), h)) }
	from := polygon[len(polygon)-1]
	z.MoveTo(pressed(from))
	for _, to := range polygon {
		dx, dy := to.X-from.X, to.Y-from.Y
		crossings := [4]float64{-from.X / dx, (w - from.X) / dx, -from.Y / dy, (h - from.Y) / dy}
		slices.Sort(crossings[:])
		for _, t := range crossings {
			if 0 < t && t < 1 {
				z.LineTo(pressed(between(from, to, t)))
			}
		}
		z.LineTo(pressed(to))
		from = to
	}
}
