package convert

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"

	"mcptray/servers/figma/internal/design"
)

type paint struct {
	Type, BlendMode string
	Color           design.Color
	ColorVar        *variableData
	Opacity         *float64
	Visible         *bool

	Transform       *matrix // from the layer's unit square to the gradient's, or the image's
	Stops, StopsVar []stop

	Image, AnimatedImage *image
	ImageScaleMode       string
	Scale, Rotation      float64
	PaintFilter          *struct{ Exposure, Contrast, Vibrance, Temperature, Tint, Highlights, Shadows float64 }
	SourceNodeID         *guid
}

type stop struct {
	Color    design.Color
	ColorVar *variableData
	Position float64
}

type image struct {
	Hash     []byte
	DataBlob *int
}

type effect struct {
	Type                 string
	Visible              *bool
	Color                design.Color
	ColorVar             *variableData
	Offset               design.Point
	Radius, Spread       float64
	StartRadius          float64
	BlurOpType           string
	ShowShadowBehindNode *bool
}

// lookWords are those for which the API has others.
var lookWords = map[string]string{
	"FOREGROUND_BLUR": "LAYER_BLUR", "GRAIN": "TEXTURE", "OUTLINE": "VECTOR",
	"ARROW_LINES": "LINE_ARROW", "ARROW_EQUILATERAL": "TRIANGLE_ARROW",
}

func lookWord(saved string) string { return cmp.Or(lookWords[saved], saved) }

var clippers = []string{"FRAME", "COMPONENT", "COMPONENT_SET", "INSTANCE", "SLOT"}

// dress gives n its paints, corners and effects.
func (f *File) dress(n *design.Node, r *record, in modes) {
	n.Opacity, n.BlendMode, n.Styles = r.Opacity, r.BlendMode, f.styleIDs(r.styles)
	n.ClipsContent = !r.FrameMaskDisabled && slices.Contains(clippers, n.Type)
	n.IsMask, n.MaskType = r.Mask, lookWord(r.MaskType)
	if r.MaskIsOutline {
		n.MaskType = "VECTOR"
	}
	if n.Type != "GROUP" { // it may have been a frame, and kept that's paints
		n.Fills, n.Strokes = f.paints(r.FillPaints, in), f.paints(r.StrokePaints, in)
	}
	n.StrokeWeight, n.StrokeAlign = r.StrokeWeight, cmp.Or(r.StrokeAlign, "CENTER")
	n.StrokeCap, n.StrokeDashes = lookWord(r.StrokeCap), r.DashPattern
	if r.BorderStrokeWeightsIndependent {
		n.StrokeWeights = &design.Sides{
			Top: r.BorderTopWeight, Right: r.BorderRightWeight, Bottom: r.BorderBottomWeight, Left: r.BorderLeftWeight,
		}
	}
	n.CornerRadius = r.CornerRadius
	if radii := r.radii(); r.RectangleCornerRadiiIndependent {
		n.CornerRadii = radii[:]
	}
	if a := r.ArcData; a != nil && n.Type == "ELLIPSE" {
		n.Arc = &design.Arc{From: a.StartingAngle, To: a.EndingAngle, Inner: a.InnerRadius}
	}
	for _, e := range r.Effects {
		color, bound := f.color(e.Color, e.ColorVar, in)
		n.Effects = append(n.Effects, design.Effect{
			Type: lookWord(e.Type), Visible: e.Visible, Color: color, Bound: bound,
			Offset: e.Offset, Radius: e.Radius, Spread: e.Spread, Behind: design.Shown(e.ShowShadowBehindNode),
			BlurType: e.BlurOpType, StartRadius: e.StartRadius,
		})
	}
}

// radii go clockwise from the top left.
func (l *look) radii() [4]float64 {
	if !l.RectangleCornerRadiiIndependent {
		return [4]float64{l.CornerRadius, l.CornerRadius, l.CornerRadius, l.CornerRadius}
	}
	return [4]float64{
		l.RectangleTopLeftCornerRadius, l.RectangleTopRightCornerRadius,
		l.RectangleBottomRightCornerRadius, l.RectangleBottomLeftCornerRadius,
	}
}

// paints is nil only if saved is.
func (f *File) paints(saved []paint, in modes) []design.Paint {
	if saved == nil {
		return nil
	}
	paints := make([]design.Paint, len(saved))
	for i, p := range saved {
		out := design.Paint{Type: cmp.Or(p.Type, "SOLID"), Visible: p.Visible, Opacity: p.Opacity, BlendMode: p.BlendMode}
		switch {
		case out.Type == "SOLID":
			out.Color, out.Bound = f.color(p.Color, p.ColorVar, in)
			if out.Bound != nil && out.Color.A < 1 { // the paint's opacity is then a copy of the variable's
				out.Opacity = nil
			}
		case len(p.Stops) > 0 && p.Image == nil:
			out.Pattern = f.gradient(p, in)
		default:
			out.Pattern = f.picture(p)
		}
		paints[i] = out
	}
	return paints
}

func (f *File) gradient(p paint, in modes) *design.Pattern {
	g := &design.Pattern{}
	handles := []design.Point{{X: 0.5, Y: 0.5}, {X: 1, Y: 0.5}, {X: 0.5, Y: 1}}
	if p.Type == "GRADIENT_LINEAR" {
		handles[0].X, handles[2].X = 0, 0
	}
	toLayer, _ := p.Transform.orIdentity().Inverse()
	for _, handle := range handles {
		g.Handles = append(g.Handles, toLayer.Apply(handle))
	}
	for i, s := range p.Stops {
		if len(p.StopsVar) == len(p.Stops) {
			s.ColorVar = p.StopsVar[i].ColorVar
		}
		color, bound := f.color(s.Color, s.ColorVar, in)
		g.Stops = append(g.Stops, design.Stop{Color: color, Position: s.Position, Bound: bound})
	}
	return g
}

func (f *File) picture(p paint) *design.Pattern {
	m := p.Transform.orIdentity()
	out := &design.Pattern{
		ImageRef: f.imageReference(p.Image), GifRef: f.imageReference(p.AnimatedImage), Source: destination(p.SourceNodeID),
		ScaleMode: cmp.Or(p.ImageScaleMode, "STRETCH"), Transform: [][]float64{m[0][:], m[1][:]},
		Scale: p.Scale, Rotation: p.Rotation,
	}
	if a := p.PaintFilter; a != nil {
		out.Filters = map[string]float64{
			"exposure": a.Exposure, "contrast": a.Contrast, "saturation": a.Vibrance, "temperature": a.Temperature,
			"tint": a.Tint, "highlights": a.Highlights, "shadows": a.Shadows,
		}
	}
	return out
}

func (f *File) imageReference(i *image) string {
	if i == nil {
		return ""
	}
	reference := hex.EncodeToString(i.Hash)
	if _, beside := slices.BinarySearch(f.source.Images, reference); i.DataBlob != nil && !beside {
		reference = cmp.Or(reference, strconv.Itoa(*i.DataBlob))
		f.imageBlobs.Store(reference, *i.DataBlob)
	}
	return reference
}
