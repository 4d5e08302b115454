package figma

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mcptray/servers/outline"
)

func (c color) hex(opacity float64) string {
	level := func(v float64) int { return int(math.Round(v * 255)) }
	rgb := fmt.Sprintf("#%02X%02X%02X", level(c.R), level(c.G), level(c.B))
	if alpha := level(c.A * opacity); alpha < 255 {
		return fmt.Sprintf("%s%02X", rgb, alpha)
	}
	return rgb
}

// paints writes the visible paints top first, as CSS does. Figma lists them bottom first.
func paints(all []paint, b *box) string {
	var values []string
	for _, p := range slices.Backward(all) {
		if shown(p.Visible) {
			values = append(values, p.value(b))
		}
	}
	return strings.Join(values, ",")
}

func (p paint) value(b *box) string {
	shape, isGradient := strings.CutPrefix(p.Type, "GRADIENT_")
	switch {
	case p.Type == "SOLID":
		return p.Color.hex(opacityOf(p.Opacity))
	case p.Type == "IMAGE":
		return "image(" + word(p.ScaleMode) + ")"
	case !isGradient:
		return word(p.Type)
	}
	var parts []string
	start, length := 0.0, 1.0
	if len(p.Handles) == 3 && b != nil {
		if shape == "LINEAR" {
			var degrees float64
			degrees, start, length = cssLine(p.Handles, *b)
			parts = append(parts, outline.Number(degrees)+"deg")
		} else {
			parts = append(parts, "at "+percent(p.Handles[0].X)+" "+percent(p.Handles[0].Y))
		}
	}
	for _, stop := range p.Stops {
		parts = append(parts, stop.Color.hex(opacityOf(p.Opacity))+" "+percent(start+stop.Position*length))
	}
	return word(shape) + "-gradient(" + strings.Join(parts, ",") + ")"
}

func percent(fraction float64) string { return outline.Number(fraction*100) + "%" }

// cssLine converts a linear gradient's handles to a CSS angle, and says which stretch of CSS's
// gradient line, which spans the whole box, the handles cover. Colour is constant along the
// line from the first handle to the third.
func cssLine(handles []point, b box) (degrees, start, length float64) {
	at := func(p point) point { return point{(p.X - 0.5) * b.Width, (p.Y - 0.5) * b.Height} }
	from, to, across := at(handles[0]), at(handles[1]), at(handles[2])
	direction := point{across.Y - from.Y, from.X - across.X}
	along := func(p point) float64 { return p.X*direction.X + p.Y*direction.Y }
	if along(to) < along(from) {
		direction = point{-direction.X, -direction.Y}
	}
	span := math.Abs(direction.X*b.Width) + math.Abs(direction.Y*b.Height)
	if span == 0 {
		return 180, 0, 1
	}
	degrees = math.Mod(math.Atan2(direction.X, -direction.Y)*180/math.Pi+360, 360)
	return degrees, along(from)/span + 0.5, (along(to) - along(from)) / span
}

// value writes a blur as its radius, and a shadow as CSS does.
func (e effect) value() string {
	if !strings.HasSuffix(e.Type, "_SHADOW") {
		return outline.Number(e.Radius)
	}
	n := outline.Number
	return "(" + strings.Join([]string{n(e.Offset.X), n(e.Offset.Y), n(e.Radius), n(e.Spread), e.Color.hex(1)}, " ") + ")"
}
