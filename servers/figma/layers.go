package figma

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mcptray/servers/outline"
)

var kinds = map[string]string{
	"CANVAS": "page", "RECTANGLE": "rect", "REGULAR_POLYGON": "polygon", "BOOLEAN_OPERATION": "vector",
}

// word turns one of Figma's constants into a word of the outline, or "" if it is one of usual.
func word(constant string, usual ...string) string {
	if slices.Contains(usual, constant) {
		return ""
	}
	return strings.ReplaceAll(strings.ToLower(constant), "_", "-")
}

// layers returns the design's top layers: the pages of a file, or the one node that was asked for.
func (d *design) layers() []*outline.Layer {
	top := d.layer(d.Document, &node{})
	if d.Document.Type == "DOCUMENT" {
		return top.Children
	}
	return []*outline.Layer{top}
}

func (d *design) layer(n, parent *node) *outline.Layer {
	l := &outline.Layer{ID: n.ID, Kind: cmp.Or(kinds[n.Type], word(n.Type)), Name: n.Name, Text: n.Characters}
	n.describePlace(&l.Facts, parent)
	n.describeLayout(&l.Facts)
	n.describeLook(&l.Facts)
	if n.Style != nil {
		n.describeText(&l.Facts)
	}
	if name := d.Styles[n.Styles.Text].Name; name != "" {
		l.Facts.Add("style", outline.Quote(name))
	}
	if name := d.Components[n.ComponentID].Name; name != "" && name != n.Name {
		l.Facts.Add("of", outline.Quote(name))
	}
	if n.Type == "BOOLEAN_OPERATION" { // its children are operands, and not drawn
		return l
	}
	for _, child := range n.Children {
		if child != nil && shown(child.Visible) {
			l.Children = append(l.Children, d.layer(child, n))
		}
	}
	return l
}

func (n *node) describePlace(f *outline.Facts, parent *node) {
	if n.Box == nil {
		return
	}
	f.Flag(outline.Number(n.Box.Width)+"x"+outline.Number(n.Box.Height), true)
	flows := (parent.LayoutMode == "HORIZONTAL" || parent.LayoutMode == "VERTICAL") && n.Positioning != "ABSOLUTE"
	if parent.Box != nil && !flows {
		f.Add("at", outline.Number(n.Box.X-parent.Box.X)+","+outline.Number(n.Box.Y-parent.Box.Y))
	}
	f.Add("w", word(n.SizingX, "FIXED"))
	f.Add("h", word(n.SizingY, "FIXED"))
	f.AddNumber("min-w", n.MinWidth)
	f.AddNumber("max-w", n.MaxWidth)
	f.AddNumber("min-h", n.MinHeight)
	f.AddNumber("max-h", n.MaxHeight)
	f.AddNumber("rotate", n.Rotation*180/math.Pi)
}

func (n *node) describeLayout(f *outline.Facts) {
	switch n.LayoutMode {
	case "HORIZONTAL", "VERTICAL":
		f.Flag("row", n.LayoutMode == "HORIZONTAL")
		f.Flag("col", n.LayoutMode == "VERTICAL")
		if n.PrimaryAlign != "SPACE_BETWEEN" {
			f.AddNumber("gap", n.ItemSpacing)
		}
		if n.LayoutWrap == "WRAP" {
			f.Flag("wrap", true)
			f.AddNumber("row-gap", n.CounterSpacing)
		}
		f.Add("justify", alignment(n.PrimaryAlign))
		f.Add("align", alignment(n.CounterAlign))
	case "GRID":
		f.Flag("grid", true)
		f.AddNumber("columns", n.GridColumns)
		f.AddNumber("column-gap", n.GridColumnGap)
		f.AddNumber("row-gap", n.GridRowGap)
	default:
		return
	}
	f.Add("pad", outline.Sides(cmp.Or(n.PaddingTop, n.PaddingY), cmp.Or(n.PaddingRight, n.PaddingX),
		cmp.Or(n.PaddingBottom, n.PaddingY), cmp.Or(n.PaddingLeft, n.PaddingX)))
}

func alignment(constant string) string {
	if constant == "MAX" {
		return "end"
	}
	return word(constant, "MIN")
}

func (n *node) describeLook(f *outline.Facts) {
	f.Add("fill", paints(n.Fills, n.Box))
	if stroke := paints(n.Strokes, n.Box); stroke != "" {
		f.Add("stroke", stroke)
		if w := n.StrokeWeights; w != nil {
			f.Add("stroke-width", outline.Sides(w.Top, w.Right, w.Bottom, w.Left))
		} else {
			f.Add("stroke-width", outline.Number(n.StrokeWeight))
		}
		f.Add("stroke-align", word(n.StrokeAlign, "INSIDE"))
		f.Flag("dashed", len(n.StrokeDashes) > 0)
	}
	if r := n.CornerRadii; r != nil {
		f.Add("radius", outline.Sides(r[0], r[1], r[2], r[3]))
	} else {
		f.AddNumber("radius", n.CornerRadius)
	}
	for _, e := range n.Effects {
		if shown(e.Visible) {
			f.Add(word(e.Type), e.value())
		}
	}
	if opacity := opacityOf(n.Opacity); opacity < 1 {
		f.Add("opacity", outline.Number(opacity))
	}
	f.Add("blend", word(n.BlendMode, "NORMAL", "PASS_THROUGH"))
	f.Flag("clip", n.ClipsContent)
	f.Flag("mask", n.IsMask)
	f.Flag("hidden", !shown(n.Visible)) // only a layer that was asked for by its id
}
