package render

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"mcptray/servers/figma/internal/design"
)

// gradientFrame is the transform from a gradient's own space, in which it starts at the origin and is 1 long.
func (f fill) gradientFrame() design.Matrix {
	h := f.paint.Handles
	toUnit := design.Matrix{{h[1].X - h[0].X, h[2].X - h[0].X, h[0].X}, {h[1].Y - h[0].Y, h[2].Y - h[0].Y, h[0].Y}}
	size := design.Scaling(cmp.Or(f.size.X, 1), cmp.Or(f.size.Y, 1)) // a line has no height
	return f.frame.Times(size).Times(toUnit)
}

func (f fill) stops() []design.Stop {
	byPosition := func(a, b design.Stop) int { return cmp.Compare(a.Position, b.Position) }
	return slices.SortedStableFunc(slices.Values(f.paint.Stops), byPosition)
}

// progress says how far along a kind of gradient a point in its own space is.
func progress(kind string, p design.Point) float64 {
	switch kind {
	case "GRADIENT_RADIAL":
		return math.Sqrt(p.X*p.X + p.Y*p.Y)
	case "GRADIENT_DIAMOND":
		return math.Abs(p.X) + math.Abs(p.Y)
	case "GRADIENT_ANGULAR":
		return math.Mod(math.Atan2(p.Y, p.X)/(2*math.Pi)+1, 1)
	}
	return p.X
}

func (c *canvas) gradient(f fill, r image.Rectangle) *image.RGBA {
	stops := f.stops()
	if f.paint.Type == "GRADIENT_ANGULAR" { // it goes round, from the last colour to the first
		first, last := stops[0], stops[len(stops)-1]
		first.Position, last.Position = first.Position+1, last.Position-1
		stops = slices.Concat([]design.Stop{last}, stops, []design.Stop{first})
	}
	var ramp [256]color.RGBA
	for i := range ramp {
		ramp[i] = premultiplied(colorAt(stops, float64(i)/0xff))
	}
	toOwn, _ := c.view.Times(f.gradientFrame()).Inverse()
	sheet := image.NewRGBA(r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			own := toOwn.Apply(design.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5})
			sheet.SetRGBA(x, y, ramp[level(progress(f.paint.Type, own))])
		}
	}
	return sheet
}

func colorAt(stops []design.Stop, at float64) design.Color {
	next := slices.IndexFunc(stops, func(s design.Stop) bool { return s.Position > at })
	switch next {
	case 0:
		return stops[0].Color
	case -1:
		return stops[len(stops)-1].Color
	}
	from, to := stops[next-1], stops[next]
	t := (at - from.Position) / (to.Position - from.Position)
	part := func(a, b float64) float64 { return a + t*(b-a) }
	a, b := from.Color, to.Color
	return design.Color{R: part(a.R, b.R), G: part(a.G, b.G), B: part(a.B, b.B), A: part(a.A, b.A)}
}
