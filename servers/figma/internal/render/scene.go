package render

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"mcptray/servers/figma/internal/design"
)

// maxSegments bounds the memory and the time that one picture takes.
const maxSegments = 3_000_000

// A scene makes layers into items.
type scene struct {
	*Picture
	segments int
	opaque   bool // while it makes a mask that goes by outlines alone
	err      error
}

func (s *scene) spend(segments int) {
	s.segments += segments
	if s.segments > maxSegments {
		s.err = cmp.Or(s.err, ErrTooLarge)
	}
}

func solid(a area, color design.Color) fill {
	return fill{area: a, paint: design.Paint{Type: "SOLID", Color: color}}
}

func (s *scene) page(n *design.Node) {
	layers, all := s.children(n, design.Identity), &stack{}
	if n.Background != nil {
		all.add(solid(boxArea(layers.bounds()), *n.Background))
	}
	all.add(layers)
	s.root, s.Bounds = all, all.box
}

// A body is a layer, with where it is and the areas that it paints.
type body struct {
	*design.Node
	frame   design.Matrix // from its own pixels
	inside  area
	painted stack // its fills
}

// layer makes the item for a layer. frame is the transform from its own pixels.
func (s *scene) layer(n *design.Node, frame design.Matrix) item {
	before := s.segments
	b := &body{Node: n, frame: frame}
	if n.Type == "TEXT" {
		s.letter(b)
	} else {
		s.shape(b)
	}
	content := &stack{}
	content.add(&b.painted)
	content.add(s.innerShadows(b)...)
	if design.DrawsChildren(n) {
		var children item = s.children(n, frame)
		if n.ClipsContent {
			children = clipped{item: children, to: b.inside}
		}
		content.add(children)
	}
	content.add(s.strokes(b))
	return s.fade(s.withEffects(b, content, s.segments-before), design.OrOne(n.Opacity), n.BlendMode)
}

// children has each mask apply to the layers after it, up to the next mask.
func (s *scene) children(n *design.Node, frame design.Matrix) *stack {
	if n.Unloaded {
		s.flaws[noRest]++
	}
	all := &stack{}
	into, finish := all, func() {}
	for _, child := range n.Children {
		if !design.Shown(child.Visible) || child.Geometry == nil || child.Type == "SLICE" || s.err != nil {
			continue
		}
		if !child.IsMask {
			into.add(s.layer(child, frame.Times(child.Transform)))
			continue
		}
		finish()
		was := s.opaque
		s.opaque = child.MaskType == "VECTOR"
		mask := s.layer(child, frame.Times(child.Transform))
		s.opaque, into = was, &stack{}
		group := masked{into, mask, child.MaskType == "LUMINANCE"}
		finish = func() { all.add(group) }
	}
	finish()
	return all
}

func (s *scene) fade(it item, opacity float64, blend string) item {
	if blends[blend] == nil {
		if blend != "" && blend != "NORMAL" && blend != "PASS_THROUGH" {
			s.flaws[noBlend]++
		}
		blend = ""
	}
	if s.opaque || opacity >= 1 && blend == "" {
		return it
	}
	return faded{it, max(0, min(opacity, 1)), blend}
}

var boxTypes = []string{"FRAME", "RECTANGLE", "COMPONENT", "COMPONENT_SET", "INSTANCE", "SLOT", "SECTION", "WIDGET"}

// plain returns the area of a box or a whole ellipse, grown by some margins. It reports false for any other shape.
func (b *body) plain(by design.Sides) (_ area, ok bool) {
	box := design.Box{X: -by.Left, Y: -by.Top, Width: b.Size.X + by.Left + by.Right, Height: b.Size.Y + by.Top + by.Bottom}
	const fullTurn = 6.28
	isWhole := b.Arc == nil || b.Arc.Inner == 0 && b.Arc.To-b.Arc.From > fullTurn
	switch {
	case !slices.Contains(boxTypes, b.Type) && (b.Type != "ELLIPSE" || !isWhole):
		return area{}, false
	case box.Empty():
		return area{}, true
	case b.Type == "ELLIPSE":
		circle := design.Rectangle(design.Box{Width: 1, Height: 1}, [4]float64{1, 1, 1, 1})
		return areaOf(circle, b.frame.Times(design.Matrix{{box.Width, 0, box.X}, {0, box.Height, box.Y}})), true
	}
	radii := b.Radii()
	for i := range radii {
		if radii[i] > 0 {
			radii[i] += (by.Top + by.Left) / 2
		}
	}
	return areaOf(design.Rectangle(box, radii), b.frame), true
}

func all(by float64) design.Sides { return design.Sides{Top: by, Right: by, Bottom: by, Left: by} }

func (s *scene) addPath(to *area, p design.Path, frame design.Matrix) {
	outline, err := p.Outline()
	if errors.Is(err, design.ErrPath) {
		s.flaws[noPath]++
		return
	}
	s.err = cmp.Or(s.err, err)
	s.spend(len(outline))
	to.add(outline, frame, p.Rule == "EVENODD")
}

func (a *area) join(other area) {
	a.shapes, a.box = append(a.shapes, other.shapes...), a.box.Union(other.box)
}

// shape fills any layer but a text. A box with no fill has no stored path, and still clips.
func (s *scene) shape(b *body) {
	s.spend(10)
	if len(b.FillPaths) == 0 {
		var isPlain bool
		b.inside, isPlain = b.plain(all(0))
		if !isPlain && len(b.StrokePaths) == 0 && shows(b.Fills) && b.Size.X*b.Size.Y > 0 {
			s.flaws[noPath]++
		}
		b.painted.add(s.paint(b, b.inside, b.Fills))
	}
	var region area // the paths in a row that have the same fills
	for i, p := range b.FillPaths {
		s.addPath(&region, p, b.frame)
		if i+1 < len(b.FillPaths) && b.FillPaths[i+1].Region == p.Region {
			continue
		}
		paints := b.Fills
		if own := b.Regions[p.Region]; own != nil && own.Fills != nil {
			paints = own.Fills
		}
		b.inside.join(region)
		b.painted.add(s.paint(b, region, paints))
		region = area{}
	}
}

func shows(paints []design.Paint) bool {
	return slices.ContainsFunc(paints, func(p design.Paint) bool { return design.Shown(p.Visible) })
}

func (s *scene) strokes(b *body) item {
	if !shows(b.Strokes) || b.StrokeSides() == (design.Sides{}) {
		return &stack{}
	}
	if len(b.StrokePaths) == 0 {
		return s.border(b)
	}
	var outline area
	for _, p := range b.StrokePaths {
		s.addPath(&outline, p, b.frame)
	}
	stroke := s.paint(b, outline, b.Strokes)
	isOpen := b.inside.box.Empty()
	if isOpen || b.StrokeAlign != "INSIDE" && b.StrokeAlign != "OUTSIDE" {
		return stroke
	}
	return clipped{stroke, b.inside, b.StrokeAlign == "OUTSIDE"}
}

// border is the stroke of a box for which no path is stored.
func (s *scene) border(b *body) item {
	outwards := map[string]float64{"CENTER": 0.5, "OUTSIDE": 1}[b.StrokeAlign]
	w := b.StrokeSides()
	part := func(of float64) design.Sides {
		return design.Sides{Top: w.Top * of, Right: w.Right * of, Bottom: w.Bottom * of, Left: w.Left * of}
	}
	outer, isPlain := b.plain(part(outwards))
	inner, _ := b.plain(part(outwards - 1))
	if !isPlain && b.Size != (design.Point{}) {
		s.flaws[noPath]++
	}
	return clipped{s.paint(b, outer, b.Strokes), inner, true}
}

// paint fills an area with each paint that shows.
func (s *scene) paint(b *body, a area, paints []design.Paint) item {
	filled := &stack{}
	for _, p := range paints {
		switch {
		case !design.Shown(p.Visible) || a.box.Empty():
			continue
		case s.opaque:
			return solid(a, design.Color{A: 1})
		case p.Type == "SOLID":
		case p.Pattern != nil && strings.HasPrefix(p.Type, "GRADIENT_") && len(p.Handles) == 3 && len(p.Stops) > 0:
		case p.Pattern != nil && p.Type == "IMAGE":
			s.noteImage(p)
		default:
			s.flaws[noPattern]++
			continue
		}
		if len(filled.items) > 0 {
			s.spend(a.segments())
		}
		filled.add(s.fade(fill{a, p, b.frame, b.Size}, 1, p.BlendMode))
	}
	return filled
}

func (a area) segments() (count int) {
	for _, s := range a.shapes {
		count += len(s.outline)
	}
	return count
}

func (s *scene) noteImage(p design.Paint) {
	if !slices.Contains(s.Images, p.ImageRef) {
		s.Images = append(s.Images, p.ImageRef)
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(p.Filters)), func(by float64) bool { return by != 0 }) {
		s.flaws[noAdjustments]++
	}
}
