package design

import (
	"cmp"
	"slices"
)

// A Paint is one fill or stroke.
type Paint struct {
	Type      string   `json:"type"`
	Visible   *bool    `json:"visible"`
	Opacity   *float64 `json:"opacity"`
	BlendMode string   `json:"blendMode"`
	Color     Color    `json:"color"`
	Bound     Bindings `json:"boundVariables"`
	*Pattern
}

// Pattern is what a paint has besides a colour.
type Pattern struct {
	Handles []Point `json:"gradientHandlePositions"`
	Stops   []Stop  `json:"gradientStops"`

	ImageRef  string             `json:"imageRef"`
	GifRef    string             `json:"gifRef"`
	ScaleMode string             `json:"scaleMode"`
	Transform [][]float64        `json:"imageTransform"`
	Scale     float64            `json:"scalingFactor"`
	Rotation  float64            `json:"rotation"` // degrees
	Filters   map[string]float64 `json:"filters"`  // exposure, contrast and so on
	Source    string             `json:"sourceNodeId"`
}

// A Stop is a colour of a gradient.
type Stop struct {
	Color    Color    `json:"color"`
	Position float64  `json:"position"`
	Bound    Bindings `json:"boundVariables"`
}

// Picture is the reference to the uploaded file that a paint shows, or "".
func (p Paint) Picture() string {
	if p.Pattern == nil || p.Type != "IMAGE" || !Shown(p.Visible) {
		return ""
	}
	return cmp.Or(p.GifRef, p.ImageRef)
}

// Photo returns the topmost image among n's fills, or nil.
func (n *Node) Photo() *Paint {
	for i, p := range slices.Backward(n.Fills) {
		if p.Type == "IMAGE" && Shown(p.Visible) {
			return &n.Fills[i]
		}
	}
	return nil
}

// An Effect is a shadow, a blur or a texture.
type Effect struct {
	Type        string   `json:"type"`
	Visible     *bool    `json:"visible"`
	Color       Color    `json:"color"`
	Offset      Point    `json:"offset"`
	Radius      float64  `json:"radius"`
	Spread      float64  `json:"spread"`
	StartRadius float64  `json:"startRadius"`
	BlurType    string   `json:"blurType"` // PROGRESSIVE if it grows from StartRadius to Radius
	Behind      bool     `json:"showShadowBehindNode"`
	Bound       Bindings `json:"boundVariables"`
}
