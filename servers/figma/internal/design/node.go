// Package design is a Figma design as a tree of nodes, in the shape of Figma's REST API. A reply is
// decoded into it, and a saved file is converted to it.
package design

import "github.com/go-json-experiment/json/jsontext"

// A Node has the parts of a layer that the tools use. Figma leaves out a value that is at its
// default, so a field whose default is not zero is a pointer.
type Node struct {
	ID       string  `json:"id"`
	Name     string  `json:"name"`
	Type     string  `json:"type"`
	Visible  *bool   `json:"visible"`
	Children []*Node `json:"children"`

	Box         *Box    `json:"absoluteBoundingBox"`
	Inked       *Box    `json:"absoluteRenderBounds"` // with its strokes and shadows
	Rotation    float64 `json:"rotation"`             // radians, clockwise
	Constraints struct {
		X string `json:"horizontal"`
		Y string `json:"vertical"`
	} `json:"constraints"`
	*Layout

	Fills         []Paint           `json:"fills"`
	Strokes       []Paint           `json:"strokes"`
	StrokeWeight  *float64          `json:"strokeWeight"`
	StrokeWeights *Sides            `json:"individualStrokeWeights"`
	StrokeAlign   string            `json:"strokeAlign"`
	StrokeCap     string            `json:"strokeCap"`
	StrokeDashes  []float64         `json:"strokeDashes"`
	CornerRadius  float64           `json:"cornerRadius"`
	CornerRadii   []float64         `json:"rectangleCornerRadii"`
	Effects       []Effect          `json:"effects"`
	Opacity       *float64          `json:"opacity"`
	BlendMode     string            `json:"blendMode"`
	ClipsContent  bool              `json:"clipsContent"`
	IsMask        bool              `json:"isMask"`
	MaskType      string            `json:"maskType"`
	Arc           *Arc              `json:"arcData"`
	Bound         Bindings          `json:"boundVariables"`
	Background    *Color            `json:"backgroundColor"` // of use only on a page
	Styles        map[string]string `json:"styles"`          // ids, by "fill", "fills", "text" and so on

	*Writing
	*Behaviour
	ScrollBehavior string        `json:"scrollBehavior"`
	Interactions   []Interaction `json:"interactions"`

	// Geometry is nil in a reply for which paths were not asked.
	*Geometry

	Parent *Node `json:"-"`
	// Unloaded says that its children are missing. In a saved file, Rest then gives them.
	Unloaded bool  `json:"-"`
	Rest     *Rest `json:"-"`
	shapes   tally
}

// Rest is what is inside a node, in a file that is too large to hold whole.
type Rest struct {
	Layers, Texts int // about how many
	Load          func() ([]*Node, error)
}

// Arc is the part of an ellipse that is drawn.
type Arc struct {
	From  float64 `json:"startingAngle"`
	To    float64 `json:"endingAngle"`
	Inner float64 `json:"innerRadius"`
}

// The three structs below are rare among a file's nodes, so each is a pointer until Adopt gives it
// a value.

// Layout is how a node places its children, and is placed by its parent.
type Layout struct {
	LayoutMode       string  `json:"layoutMode"`
	LayoutWrap       string  `json:"layoutWrap"`
	Positioning      string  `json:"layoutPositioning"`
	SizingX          string  `json:"layoutSizingHorizontal"`
	SizingY          string  `json:"layoutSizingVertical"`
	PrimaryAlign     string  `json:"primaryAxisAlignItems"`
	CounterAlign     string  `json:"counterAxisAlignItems"`
	AlignContent     string  `json:"counterAxisAlignContent"`
	ItemSpacing      float64 `json:"itemSpacing"`
	CounterSpacing   float64 `json:"counterAxisSpacing"`
	ReverseZ         bool    `json:"itemReverseZIndex"`
	StrokesTakeSpace bool    `json:"strokesIncludedInLayout"`
	PaddingTop       float64 `json:"paddingTop"`
	PaddingRight     float64 `json:"paddingRight"`
	PaddingBottom    float64 `json:"paddingBottom"`
	PaddingLeft      float64 `json:"paddingLeft"`
	MinWidth         float64 `json:"minWidth"`
	MaxWidth         float64 `json:"maxWidth"`
	MinHeight        float64 `json:"minHeight"`
	MaxHeight        float64 `json:"maxHeight"`
	Overflow         string  `json:"overflowDirection"`

	GridColumns    float64 `json:"gridColumnCount"`
	GridRows       float64 `json:"gridRowCount"`
	GridColumnGap  float64 `json:"gridColumnGap"`
	GridRowGap     float64 `json:"gridRowGap"`
	ColumnSizes    string  `json:"gridColumnsSizing"`
	RowSizes       string  `json:"gridRowsSizing"`
	GridColumn     float64 `json:"gridColumnAnchorIndex"`
	GridRow        float64 `json:"gridRowAnchorIndex"`
	GridColumnSpan float64 `json:"gridColumnSpan"`
	GridRowSpan    float64 `json:"gridRowSpan"`
	GridAlignX     string  `json:"gridChildHorizontalAlign"`
	GridAlignY     string  `json:"gridChildVerticalAlign"`

	// Older files have these in the place of sizing and padding.
	PrimarySizing string  `json:"primaryAxisSizingMode"`
	CounterSizing string  `json:"counterAxisSizingMode"`
	LayoutAlign   string  `json:"layoutAlign"`
	LayoutGrow    float64 `json:"layoutGrow"`
	PaddingX      float64 `json:"horizontalPadding"`
	PaddingY      float64 `json:"verticalPadding"`
}

// Writing is a node's text.
type Writing struct {
	Characters    string                 `json:"characters"`
	Style         *TextStyle             `json:"style"`
	StyleOverride []int                  `json:"characterStyleOverrides"`
	StyleTable    map[int]jsontext.Value `json:"styleOverrideTable"` // each has only what differs from Style
	Spans         map[int]TextStyle      `json:"-"`                  // a saved file has these in its place, each whole
	LineTypes     []string               `json:"lineTypes"`
	LineIndents   []float64              `json:"lineIndentations"`
}

// Behaviour is what a node is besides its looks.
type Behaviour struct {
	ComponentID string              `json:"componentId"`
	Properties  map[string]Property `json:"componentProperties"`
	Definitions map[string]Property `json:"componentPropertyDefinitions"`
	References  map[string]string   `json:"componentPropertyReferences"`

	TransitionTo string `json:"transitionNodeID"` // older files have only this for a link
	IsFixed      bool   `json:"isFixed"`
	DevStatus    struct {
		Type string `json:"type"`
	} `json:"devStatus"`
	Annotations []Annotation `json:"annotations"`

	Modes []string `json:"-"` // those that it picks for what is inside it, each as Collection=Mode

	ShapeType      string   `json:"shapeType"`
	ConnectorStart Endpoint `json:"connectorStart"`
	ConnectorEnd   Endpoint `json:"connectorEnd"`
}

// An Annotation is a designer's note for developers.
type Annotation struct {
	Label string `json:"label"`
}

// An Endpoint is where a connector ends.
type Endpoint struct {
	Node string `json:"endpointNodeId"`
}

// A Property is a component's property, or an instance's value for it.
type Property struct {
	Type    string         `json:"type"`
	Value   jsontext.Value `json:"value"`
	Default jsontext.Value `json:"defaultValue"`
	Options []string       `json:"variantOptions"`
}

// An Interaction is a prototype's link.
type Interaction struct {
	Trigger struct {
		Type string `json:"type"`
	} `json:"trigger"`
	Actions []Action `json:"actions"`
}

// An Action is one thing that an Interaction does.
type Action struct {
	Type        string `json:"type"`
	URL         string `json:"url"`
	Destination string `json:"destinationId"`
	Navigation  string `json:"navigation"`
}

// Sides are the widths of a stroke.
type Sides struct {
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
	Left   float64 `json:"left"`
}

// Color has each part from 0 to 1.
type Color struct {
	R float64 `json:"r"`
	G float64 `json:"g"`
	B float64 `json:"b"`
	A float64 `json:"a"`
}

// Shown reads the Visible of a node, a paint or an effect.
func Shown(visible *bool) bool { return visible == nil || *visible }

// OrOne is an opacity or a stroke's weight.
func OrOne(n *float64) float64 {
	if n == nil {
		return 1
	}
	return *n
}
