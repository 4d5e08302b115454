package design

import "slices"

// iconSide is the largest that a mixture of paths and plain shapes is taken to be an icon.
const iconSide = 96

// A tally counts the visible leaves under a node.
type tally struct {
	paths  int // what CSS cannot draw
	plain  int // rectangles, ellipses and lines
	others int // text, photos, links, and anything else that must not be folded away
}

var (
	pathTypes  = []string{"VECTOR", "BOOLEAN_OPERATION", "STAR", "REGULAR_POLYGON"}
	plainTypes = []string{"RECTANGLE", "ELLIPSE", "LINE"}
	foldable   = []string{"FRAME", "GROUP", "INSTANCE", "COMPONENT", "TRANSFORM_GROUP"}
)

// count works out n's tally from its children's.
func (n *Node) count() {
	switch {
	case n.Photo() != nil || n.Unloaded:
		n.shapes.others++
	case n.IsPath():
		n.shapes.paths++
		return
	case slices.Contains(plainTypes, n.Type):
		n.shapes.plain++
	case !n.Folds():
		n.shapes.others++
	}
	for _, child := range n.Children {
		if !Shown(child.Visible) {
			continue
		}
		n.shapes.paths += child.shapes.paths
		n.shapes.plain += child.shapes.plain
		n.shapes.others += child.shapes.others
		// A toolbar of icons is a layout, though a long row of shapes is a pattern.
		isLaidOut := n.Places(child) && (len(n.Children) < 10 || child.IsComponent())
		if isLaidOut || len(child.Interactions) > 0 || child.TransitionTo != "" {
			n.shapes.others++
		}
	}
}

// IsDrawing reports whether n is best rebuilt as one exported picture.
func (n *Node) IsDrawing() bool {
	t := n.shapes
	if t.others > 0 || t.paths == 0 || n.Box == nil {
		return false
	}
	if max(n.Box.Width, n.Box.Height) <= iconSide || n.IsPath() {
		return true
	}
	// An illustration is mostly paths, and is not a sheet of components.
	return t.paths >= t.plain && !slices.ContainsFunc(n.Children, (*Node).IsComponent)
}

// IsPath reports whether n is a shape that CSS cannot draw.
func (n *Node) IsPath() bool { return slices.Contains(pathTypes, n.Type) }

// Folds reports whether n is of a type that can be one drawing with what is inside it.
func (n *Node) Folds() bool { return slices.Contains(foldable, n.Type) }

// IsComponent reports whether n is a component, or an instance of one.
func (n *Node) IsComponent() bool { return n.Type == "COMPONENT" || n.Type == "INSTANCE" }

// DrawsChildren is false for a node whose children are only operands.
func DrawsChildren(n *Node) bool { return n.Type != "BOOLEAN_OPERATION" }
