package render

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"image/png"
	"math"
	"strconv"
	"strings"

	"mcptray/servers/figma/internal/design"
)

// maxSVG is the largest file that is written.
const maxSVG = 100 << 20

// An svg is a file that is being written. Nothing that a designer typed goes into it.
type svg struct {
	*job
	out bytes.Buffer
	ids int
}

// idMark stands for what makes a file's ids its own, so that several files can be put in one page.
const idMark = "\x00"

// SVG writes the picture as a file of the size of its Bounds.
func (p *Picture) SVG(ctx context.Context, images Images) ([]byte, error) {
	s := &svg{job: p.newJob(ctx, images)}
	b := p.Bounds
	s.line(`<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="%s">`,
		numbers(b.Width), numbers(b.Height), numbers(b.X, b.Y, b.Width, b.Height))
	p.root.write(s)
	s.line("</svg>")
	own := fmt.Appendf(nil, "-%x", crc32.ChecksumIEEE(s.out.Bytes()))
	return bytes.ReplaceAll(s.out.Bytes(), []byte(idMark), own), s.err
}

func (s *svg) line(format string, args ...any) {
	if s.out.Len() > maxSVG {
		s.err = cmp.Or(s.err, ErrTooLarge)
		return
	}
	fmt.Fprintf(&s.out, format+"\n", args...)
}

func (s *svg) newID(kind string) string {
	s.ids++
	return kind + strconv.Itoa(s.ids) + idMark
}

// group writes an item inside an element with some attributes.
func (s *svg) group(it item, format string, args ...any) {
	s.line("<g "+format+">", args...)
	it.write(s)
	s.line("</g>")
}

func numbers(all ...float64) string {
	words := make([]string, len(all))
	for i, n := range all {
		words[i] = strconv.FormatFloat(math.Round(n*1000)/1000+0, 'f', -1, 64)
	}
	return strings.Join(words, " ")
}

func region(b design.Box) string {
	return fmt.Sprintf(`x="%s" y="%s" width="%s" height="%s"`, numbers(b.X), numbers(b.Y), numbers(b.Width), numbers(b.Height))
}

// colorAttributes writes a colour, and its opacity unless that is 1.
func colorAttributes(colorName, opacityName string, c design.Color, opacity float64) string {
	attributes := fmt.Sprintf(`%s="#%02x%02x%02x"`, colorName, level(c.R), level(c.G), level(c.B))
	if opacity *= c.A; opacity < 1 {
		attributes += fmt.Sprintf(` %s="%s"`, opacityName, numbers(opacity))
	}
	return attributes
}

// paths writes an element for each shape. rule is the attribute that says how it is filled.
func (s *svg) paths(a area, rule, attributes string) {
	for _, shape := range a.shapes {
		var data strings.Builder
		for _, segment := range shape.outline {
			var coordinates []float64
			for _, p := range segment.Used() {
				p = shape.transform.Apply(p)
				coordinates = append(coordinates, p.X, p.Y)
			}
			data.WriteString(string(segment.Command) + numbers(coordinates...))
		}
		own := attributes
		if shape.evenOdd {
			own += " " + rule + `="evenodd"`
		}
		s.line(`<path d="%s" %s/>`, data.String(), strings.TrimSpace(own))
	}
}

func (k *stack) write(s *svg) {
	for _, it := range k.items {
		if !s.stopped() {
			it.write(s)
		}
	}
}

func (f fill) write(s *svg) {
	switch f.paint.Type {
	case "SOLID":
		s.paths(f.area, "fill-rule", colorAttributes("fill", "fill-opacity", f.paint.Color, design.OrOne(f.paint.Opacity)))
	case "GRADIENT_LINEAR":
		f.writeGradient(s, "linearGradient", `x1="0" y1="0" x2="1" y2="0"`)
	case "GRADIENT_RADIAL":
		f.writeGradient(s, "radialGradient", `cx="0" cy="0" r="1"`)
	default:
		f.writePixels(s)
	}
}

func (f fill) writeGradient(s *svg, element, geometry string) {
	id, m := s.newID("paint"), f.gradientFrame()
	s.line(`<%s id="%s" %s gradientUnits="userSpaceOnUse" gradientTransform="matrix(%s)">`,
		element, id, geometry, numbers(m[0][0], m[1][0], m[0][1], m[1][1], m[0][2], m[1][2]))
	for _, stop := range f.stops() {
		s.line(`<stop offset="%s" %s/>`,
			numbers(stop.Position), colorAttributes("stop-color", "stop-opacity", stop.Color, design.OrOne(f.paint.Opacity)))
	}
	s.line("</%s>", element)
	s.paths(f.area, "fill-rule", `fill="url(#`+id+`)"`)
}

// writePixels is for images, and for the gradients that SVG does not have.
func (f fill) writePixels(s *svg) {
	const sharp, most = 4, 4_000_000
	scale := min(sharp, math.Sqrt(most/(f.box.Width*f.box.Height)))
	sheet := s.run(f, f.box, scale)
	if s.err != nil {
		return
	}
	var file bytes.Buffer
	s.err = png.Encode(&file, sheet)
	covered := f.box
	covered.Width, covered.Height = float64(sheet.Rect.Dx())/scale, float64(sheet.Rect.Dy())/scale
	s.line(`<image %s href="data:image/png;base64,%s"/>`, region(covered), base64.StdEncoding.EncodeToString(file.Bytes()))
}

// cssBlends are those whose names in CSS do not follow from Figma's.
var cssBlends = map[string]string{"LINEAR_DODGE": "plus-lighter", "LINEAR_BURN": "plus-darker"}

func (f faded) write(s *svg) {
	if f.blend == "" {
		s.group(f.item, `opacity="%s"`, numbers(f.opacity))
		return
	}
	mode := cmp.Or(cssBlends[f.blend], strings.ReplaceAll(strings.ToLower(f.blend), "_", "-"))
	s.group(f.item, `opacity="%s" style="mix-blend-mode:%s"`, numbers(f.opacity), mode)
}

func (c clipped) write(s *svg) {
	switch {
	case c.outside:
		id, around := s.newID("mask"), region(c.bounds().Grown(1))
		s.line(`<mask id="%s" maskUnits="userSpaceOnUse" %s>`, id, around)
		s.line(`<rect %s fill="#fff"/>`, around)
		s.paths(c.to, "fill-rule", `fill="#000"`)
		s.line("</mask>")
		s.group(c.item, `mask="url(#%s)"`, id)
	case c.cutsNothing():
		c.item.write(s)
	default:
		id := s.newID("clip")
		s.line(`<clipPath id="%s">`, id)
		s.paths(c.to, "clip-rule", "")
		s.line("</clipPath>")
		s.group(c.item, `clip-path="url(#%s)"`, id)
	}
}

// cutsNothing reports whether the item is within an upright rectangle, as an icon is in its frame.
func (c clipped) cutsNothing() bool {
	const hair = 0.001
	box, own := c.to.box.Grown(hair), c.item.bounds()
	spills := own.X < box.X || own.Y < box.Y || own.X+own.Width > box.X+box.Width || own.Y+own.Height > box.Y+box.Height
	if len(c.to.shapes) != 1 || spills {
		return false
	}
	twiceArea := 0.0
	c.to.shapes[0].flatten(design.Identity, func(polygon []design.Point) {
		for i, p := range polygon {
			next := polygon[(i+1)%len(polygon)]
			twiceArea += p.X*next.Y - next.X*p.Y
		}
	})
	return math.Abs(math.Abs(twiceArea)/2-c.to.box.Width*c.to.box.Height) < hair
}

func (m masked) write(s *svg) {
	id, kind := s.newID("mask"), "alpha"
	if m.luminance {
		kind = "luminance"
	}
	s.line(`<mask id="%s" style="mask-type:%s" maskUnits="userSpaceOnUse" %s>`, id, kind, region(m.bounds().Grown(1)))
	m.mask.write(s)
	s.line("</mask>")
	s.group(m.item, `mask="url(#%s)"`, id)
}

func (m moved) write(s *svg) { s.group(m.item, `transform="translate(%s)"`, numbers(m.by.X, m.by.Y)) }

func (b blurred) write(s *svg) {
	id := s.newID("blur")
	s.line(`<filter id="%s" filterUnits="userSpaceOnUse" %s color-interpolation-filters="sRGB">`, id, region(b.bounds()))
	s.line(`<feGaussianBlur stdDeviation="%s"/>`, numbers(b.sigma))
	s.line("</filter>")
	s.group(b.item, `filter="url(#%s)"`, id)
}

func (frosted) write(s *svg) { s.picture.flaws[noBackdrop]++ }
