package render

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"

	"mcptray/servers/figma/internal/design"
)

const (
	// MaxPixels is the most in a picture. It is Figma's own limit.
	MaxPixels = 32_000_000
	// maxWorking is the most at one time in the sheets on which its parts are drawn.
	maxWorking = 3 * MaxPixels
)

// A job is what the canvases of one picture share.
type job struct {
	interrupted func() error
	picture     *Picture
	photos      photos
	rasterizer  vector.Rasterizer
	working     int
	err         error
}

// A canvas is a sheet of pixels, and how a Picture's coordinates fall on it.
type canvas struct {
	*job
	sheet *image.RGBA
	view  design.Matrix // it scales and moves, and no more
}

// Pixels draws the picture on a clear ground, with scale pixels to each of the design's.
func (p *Picture) Pixels(ctx context.Context, scale float64, images Images) (*image.RGBA, error) {
	j := p.newJob(ctx, images)
	sheet := j.run(p.root, p.Bounds, scale)
	return sheet, j.err
}

func (p *Picture) newJob(ctx context.Context, images Images) *job {
	return &job{interrupted: ctx.Err, picture: p, photos: photos{source: images}}
}

func (j *job) run(it item, b design.Box, scale float64) *image.RGBA {
	const hair = 0.01 // less than this is an error of rounding, and is no reason for another pixel
	w, h := max(1, math.Ceil(b.Width*scale-hair)), max(1, math.Ceil(b.Height*scale-hair))
	if !(w*h <= MaxPixels) {
		j.err = ErrTooLarge
		return nil
	}
	view := design.Scaling(scale, scale).Times(design.Translation(-b.X, -b.Y))
	c := &canvas{j, image.NewRGBA(image.Rect(0, 0, int(w), int(h))), view}
	it.draw(c)
	return c.sheet
}

func (j *job) stopped() bool {
	j.err = cmp.Or(j.err, j.interrupted())
	return j.err != nil
}

// pixels returns those that a box touches.
func (c *canvas) pixels(b design.Box) image.Rectangle {
	if b.Empty() {
		return image.Rectangle{}
	}
	const limit = 1 << 28
	b = c.view.Bounds(b).Intersect(design.Box{}.Grown(limit))
	if b.Empty() {
		return image.Rectangle{}
	}
	return image.Rect(int(math.Floor(b.X)), int(math.Floor(b.Y)), int(math.Ceil(b.X+b.Width)), int(math.Ceil(b.Y+b.Height)))
}

// visible returns the pixels of the sheet that an item may change.
func (c *canvas) visible(it item) image.Rectangle {
	return c.pixels(it.bounds()).Intersect(c.sheet.Rect)
}

// apart draws an item on a clear sheet of its own, and gives that to use, unless there is nothing to do.
func (c *canvas) apart(it item, r image.Rectangle, use func(*image.RGBA)) {
	size := r.Dx() * r.Dy()
	if c.working+size > maxWorking {
		c.err = cmp.Or(c.err, ErrTooLarge)
	}
	if r.Empty() || c.stopped() {
		return
	}
	c.working += size
	sheet := image.NewRGBA(r)
	it.draw(&canvas{c.job, sheet, c.view})
	use(sheet)
	c.working -= size
}

// lay puts source over the sheet, as much as mask says. A nil mask says wholly.
func (c *canvas) lay(r image.Rectangle, source, mask image.Image) {
	draw.DrawMask(c.sheet, r, source, r.Min, mask, r.Min, draw.Over)
}

func (s *stack) draw(c *canvas) {
	for _, it := range s.items {
		if !c.visible(it).Empty() && !c.stopped() {
			it.draw(c)
		}
	}
}

func (f fill) draw(c *canvas) {
	r := c.visible(f)
	if r.Empty() {
		return
	}
	mask := c.coverage(f.area, r)
	if opacity := design.OrOne(f.paint.Opacity); opacity < 1 {
		for i, covered := range mask.Pix {
			mask.Pix[i] = level(float64(covered) / 0xff * opacity)
		}
	}
	switch f.paint.Type {
	case "SOLID":
		c.lay(r, image.NewUniform(premultiplied(f.paint.Color)), mask)
	case "IMAGE":
		c.lay(r, c.photo(f, r), mask)
	default:
		c.lay(r, c.gradient(f, r), mask)
	}
}

// level makes a fraction a byte.
func level(fraction float64) uint8 { return uint8(min(max(fraction, 0), 1)*0xff + 0.5) }

func premultiplied(c design.Color) color.RGBA {
	a := min(max(c.A, 0), 1)
	return color.RGBA{R: level(min(c.R, 1) * a), G: level(min(c.G, 1) * a), B: level(min(c.B, 1) * a), A: level(a)}
}

func (f faded) draw(c *canvas) {
	c.apart(f.item, c.visible(f), func(sheet *image.RGBA) {
		if f.blend != "" {
			blendWith(sheet, c.sheet, blends[f.blend])
		}
		if f.opacity < 1 {
			for i, part := range sheet.Pix {
				sheet.Pix[i] = uint8(float64(part)*f.opacity + 0.5)
			}
		}
		c.lay(sheet.Rect, sheet, nil)
	})
}

func (k clipped) draw(c *canvas) {
	r := c.visible(k)
	if r.Empty() {
		return
	}
	mask, isWhole := c.coverage(k.to, r), true
	for i := range mask.Pix {
		if k.outside {
			mask.Pix[i] ^= 0xff
		}
		isWhole = isWhole && mask.Pix[i] == 0xff
	}
	if isWhole { // as for most frames
		part, _ := c.sheet.SubImage(r).(*image.RGBA)
		k.item.draw(&canvas{c.job, part, c.view})
		return
	}
	c.through(k.item, r, mask)
}

// through draws as much of an item as mask says. It does so on a copy of what is below, so that the item can blend with that.
func (c *canvas) through(it item, r image.Rectangle, mask *image.Alpha) {
	c.apart(onCopy{it, c.sheet}, r, func(sheet *image.RGBA) { mix(c.sheet, sheet, mask) })
}

// An onCopy item first copies another sheet.
type onCopy struct {
	item
	of *image.RGBA
}

func (o onCopy) draw(c *canvas) {
	draw.Draw(c.sheet, c.sheet.Rect, o.of, c.sheet.Rect.Min, draw.Src)
	o.item.draw(c)
}

// mix replaces pixels with those of from, as much as mask says. Those two have one rectangle.
func mix(into, from *image.RGBA, mask *image.Alpha) {
	r := mask.Rect
	for y := r.Min.Y; y < r.Max.Y; y++ {
		to, source := into.Pix[into.PixOffset(r.Min.X, y):], from.Pix[from.PixOffset(r.Min.X, y):]
		for x, share := range mask.Pix[mask.PixOffset(r.Min.X, y):][:r.Dx()] {
			for i := 4 * x; i < 4*x+4; i++ {
				to[i] = uint8((int(source[i])*int(share) + int(to[i])*int(0xff-share) + 0x7f) / 0xff) //nolint:gosec // It is a mean of bytes.
			}
		}
	}
}

func (m masked) draw(c *canvas) {
	r := c.visible(m)
	var mask *image.Alpha
	c.apart(m.mask, r, func(sheet *image.RGBA) {
		mask = image.NewAlpha(r)
		for i := range mask.Pix {
			p := sheet.Pix[4*i:]
			mask.Pix[i] = p[3]
			if m.luminance {
				mask.Pix[i] = level((0.2126*float64(p[0]) + 0.7152*float64(p[1]) + 0.0722*float64(p[2])) / 0xff)
			}
		}
	})
	c.through(m.item, r, mask)
}

func (m moved) draw(c *canvas) {
	m.item.draw(&canvas{c.job, c.sheet, c.view.Times(design.Translation(m.by.X, m.by.Y))})
}
