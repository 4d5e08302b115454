package render

import (
	"image"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"mcptray/servers/figma/internal/design"
)

// widest is the standard deviation, in pixels, beyond which a blur is done on fewer pixels.
const widest = 6

func (b blurred) draw(c *canvas) {
	sigma := b.sigma * c.view[0][0]
	shrink := max(1, sigma/widest)
	small := &canvas{c.job, nil, design.Scaling(1/shrink, 1/shrink).Times(c.view)}
	r := c.visible(b)
	if r.Empty() {
		return
	}
	shrunk := func(n int) int { return int(math.Floor(float64(n) / shrink)) }
	needed := image.Rect(shrunk(r.Min.X), shrunk(r.Min.Y), shrunk(r.Max.X), shrunk(r.Max.Y)).Inset(-int(3*sigma/shrink) - 2)
	small.apart(b.item, needed, func(sheet *image.RGBA) {
		soften(sheet, sigma/shrink)
		if shrink > 1 {
			sheet = enlarged(sheet, shrink, r)
		}
		c.lay(r, sheet, nil)
	})
}

func enlarged(small *image.RGBA, by float64, r image.Rectangle) *image.RGBA {
	large := image.NewRGBA(r)
	draw.ApproxBiLinear.Transform(large, f64.Aff3{by, 0, 0, 0, by, 0}, small, small.Rect, draw.Src, nil)
	return large
}

func (f frosted) draw(c *canvas) {
	r, sigma := c.visible(f), f.sigma*c.view[0][0]
	if r.Empty() {
		return
	}
	around := c.pixels(f.box.Grown(3 * f.sigma)).Intersect(c.sheet.Rect)
	c.apart(onCopy{&stack{}, c.sheet}, around, func(behind *image.RGBA) {
		soften(behind, sigma)
		mix(c.sheet, behind, c.coverage(f.area, r))
	})
}

// soften is a Gaussian blur, near enough: three box blurs each way. Beyond an edge, the pixels on it go on.
func soften(sheet *image.RGBA, sigma float64) {
	w, h := sheet.Rect.Dx(), sheet.Rect.Dy()
	box := newBoxBlur(min(sigma, float64(max(w, h))))
	a, b := make([]float32, max(w, h)), make([]float32, max(w, h))
	line := func(start, step, count int) {
		for i := range count {
			a[i] = float32(sheet.Pix[start+i*step])
		}
		box.run(b[:count], a[:count])
		box.run(a[:count], b[:count])
		box.run(b[:count], a[:count])
		for i := range count {
			sheet.Pix[start+i*step] = uint8(min(b[i]+0.5, 0xff))
		}
	}
	for channel := range 4 {
		for y := range h {
			line(y*sheet.Stride+channel, 4, w)
		}
		for x := range w {
			line(4*x+channel, sheet.Stride, h)
		}
	}
}

// A boxBlur averages the pixels within a radius, and a part of the next on each side, so that it can be of any width.
type boxBlur struct {
	radius int
	part   float32
}

// newBoxBlur returns the one that has a third of the variance.
func newBoxBlur(sigma float64) boxBlur {
	variance := sigma * sigma / 3
	r := math.Floor(math.Sqrt(12*variance+1)/2 - 0.5)
	part := (2*r + 1) * (r*(r+1) - 3*variance) / (6 * (variance - (r+1)*(r+1)))
	return boxBlur{int(r), float32(part)}
}

func (b boxBlur) run(to, from []float32) {
	at := func(i int) float32 { return from[min(max(i, 0), len(from)-1)] }
	scale := 1 / (float32(2*b.radius+1) + 2*b.part)
	var sum float32
	for i := -b.radius; i <= b.radius; i++ {
		sum += at(i)
	}
	for i := range to {
		next := at(i + b.radius + 1)
		to[i] = (sum + b.part*(at(i-b.radius-1)+next)) * scale
		sum += next - at(i-b.radius)
	}
}
