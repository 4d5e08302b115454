package render

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	_ "image/gif"  // for image.Decode
	_ "image/jpeg" // for image.Decode
	_ "image/png"  // for image.Decode
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // for image.Decode

	"mcptray/servers/figma/internal/design"
)

// photos are the uploaded images of one picture. Those that were last used are kept decoded.
type photos struct {
	source  Images
	decoded map[string]image.Image // nil for one that cannot be had
	pixels  int
}

func (p *photos) get(reference string) image.Image {
	const maxKept = 20_000_000
	if photo, tried := p.decoded[reference]; tried {
		return photo
	}
	if p.decoded == nil || p.pixels > maxKept {
		p.decoded, p.pixels = map[string]image.Image{}, 0
	}
	p.decoded[reference] = nil
	data, err := p.source(reference)
	if err != nil {
		return nil
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || size.Width == 0 || size.Height == 0 || size.Width > MaxPixels/size.Height {
		return nil
	}
	photo, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	p.decoded[reference], p.pixels = photo, p.pixels+size.Width*size.Height
	return photo
}

// photoFrame is the transform from an image's pixels to its layer's.
func (f fill) photoFrame(size image.Point) design.Matrix {
	p, w, h := f.paint, float64(size.X), float64(size.Y)
	if p.ScaleMode == "STRETCH" {
		crop := design.Identity
		if t := p.Transform; len(t) == 2 && len(t[0]) == 3 && len(t[1]) == 3 {
			crop, _ = design.Matrix{[3]float64(t[0]), [3]float64(t[1])}.Inverse()
		}
		return design.Scaling(f.size.X, f.size.Y).Times(crop).Times(design.Scaling(1/w, 1/h))
	}
	turn := design.Rotation(p.Rotation * math.Pi / 180)
	turned := turn.Bounds(design.Box{Width: w, Height: h})
	upright := design.Translation(-turned.X, -turned.Y).Times(turn)
	scale := max(f.size.X/turned.Width, f.size.Y/turned.Height)
	switch p.ScaleMode {
	case "TILE":
		return design.Scaling(cmp.Or(p.Scale, 1), cmp.Or(p.Scale, 1)).Times(upright)
	case "FIT":
		scale = min(f.size.X/turned.Width, f.size.Y/turned.Height)
	}
	centred := design.Matrix{{scale, 0, (f.size.X - scale*turned.Width) / 2}, {0, scale, (f.size.Y - scale*turned.Height) / 2}}
	return centred.Times(upright)
}

// photo draws a fill's image, over all of a rectangle that it reaches.
func (c *canvas) photo(f fill, r image.Rectangle) image.Image {
	photo := c.photos.get(f.paint.ImageRef)
	if photo == nil {
		c.picture.flaws[noImage]++
		return image.NewUniform(color.Gray{Y: 0xcc})
	}
	m := c.view.Times(f.frame).Times(f.photoFrame(photo.Bounds().Size()))
	sheet := image.NewRGBA(r)
	if _, ok := m.Inverse(); !ok {
		return sheet
	}
	// Each step is a half at most, so that every pixel counts.
	for size := photo.Bounds().Size(); math.Abs(m.Determinant()) < 0.25 && min(size.X, size.Y) > 1; size = size.Div(2) {
		half := image.NewRGBA(image.Rectangle{Max: size.Div(2)})
		draw.ApproxBiLinear.Scale(half, half.Rect, photo, photo.Bounds(), draw.Src, nil)
		photo, m = half, m.Times(design.Scaling(float64(size.X)/float64(size.X/2), float64(size.Y)/float64(size.Y/2)))
	}
	if f.paint.ScaleMode == "TILE" {
		photo = tiled{photo}
	}
	transform := f64.Aff3{m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2]}
	draw.ApproxBiLinear.Transform(sheet, transform, photo, photo.Bounds(), draw.Src, nil)
	return sheet
}

// A tiled image repeats without end.
type tiled struct{ tile image.Image }

func (t tiled) ColorModel() color.Model { return t.tile.ColorModel() }
func (tiled) Bounds() image.Rectangle   { return image.Rectangle{}.Inset(-1 << 24) }

func (t tiled) At(x, y int) color.Color {
	p := image.Pt(x, y).Mod(t.tile.Bounds())
	return t.tile.At(p.X, p.Y)
}
