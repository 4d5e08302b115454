package convert

import (
	"cmp"
	"encoding/binary"
	"math"
	"reflect"

	"mcptray/servers/figma/internal/design"
)

// node builds one layer without its children, and returns the setting for those.
func (b *builder) node(place int32, in setting) (*design.Node, setting, error) {
	r, err := b.resolve(place, in.instance)
	if err != nil {
		return nil, in, err
	}
	n := &design.Node{ID: r.GUID.String(), Name: r.Name, Type: r.kind(), Visible: r.Visible, Behaviour: r.behaviour()}
	if in.instance != nil {
		n.ID = in.instance.prefix + n.ID
	}
	inside := in
	inside.source, inside.grid, inside.depth = place, r.grid(), in.depth+1
	inside.modes, n.Modes = b.pickModes(r, in.modes)
	n.References = r.namedReferences(in.names)

	if r.Type == "CANVAS" {
		n.Background = r.BackgroundColor
	} else if r.Type != "DOCUMENT" {
		n.Geometry = b.geometry(r, inside.modes)
		inside.placement = in.placement.Times(n.Transform)
		n.Box = new(inside.placement.Bounds(design.Box{Width: r.Size.X, Height: r.Size.Y}))
		n.Rotation = math.Atan2(n.Transform[1][0], n.Transform[0][0])
	}
	r.place(n, in.grid, inside.grid)
	r.link(n)
	b.dress(n, r, inside.modes)
	b.bind(n, r, inside.modes)
	err = b.addInsides(n, r, &inside)
	if reflect.ValueOf(n.Behaviour).Elem().IsZero() { // as for most, so they share one
		n.Behaviour = nil
	}
	return n, inside, err
}

// addInsides adds what only some kinds of layer have, and says where their children come from.
func (b *builder) addInsides(n *design.Node, r *record, inside *setting) (err error) {
	switch n.Type {
	case "TEXT":
		return b.write(n, r, inside.modes)
	case "COMPONENT", "COMPONENT_SET":
		inside.names, err = b.define(n, r, inside.source)
	case "INSTANCE":
		n.ComponentID = r.symbol().String()
		inside.source, inside.names = -1, nil
		inside.instance, err = b.enter(r, n.ID, inside.instance)
		if err == nil && inside.instance != nil {
			inside.source = inside.instance.symbol
			n.Properties, err = b.assign(inside.instance, r, inside.modes)
		}
	case "SLOT":
		if r.slotContent == nil {
			break
		}
		if content, ok := b.byGUID[*r.slotContent]; ok && !b.is(content, "DOCUMENT") {
			inside.source, inside.instance = content, nil
		}
	}
	return err
}

// kind is the layer's type in the API.
func (r *record) kind() string {
	switch {
	case r.Type == "SYMBOL":
		return "COMPONENT"
	case r.Type == "ROUNDED_RECTANGLE":
		return "RECTANGLE"
	case r.Type != "FRAME":
		return r.Type
	case r.IsStateGroup:
		return "COMPONENT_SET"
	case r.IsSlot:
		return "SLOT"
	case r.ResizeToFit && (r.StackMode == "" || r.StackMode == "NONE"):
		return "GROUP"
	}
	return "FRAME"
}

var statuses = map[string]string{"BUILD": "READY_FOR_DEV", "COMPLETED": "COMPLETED"}

func (r *record) behaviour() *design.Behaviour {
	b := &design.Behaviour{}
	b.DevStatus.Type = statuses[r.SectionStatusInfo.Status]
	for _, a := range r.Annotations {
		b.Annotations = append(b.Annotations, design.Annotation{Label: cmp.Or(a.Label, a.LabelV2)})
	}
	b.TransitionTo = destination(r.TransitionNodeID)
	return b
}

// destination is "" for no layer, which is written as the largest id.
func destination(g *guid) string {
	if g == nil || g.LocalID == math.MaxUint32 {
		return ""
	}
	return g.String()
}

// linkWords are those of prototypes for which the API has others.
var linkWords = map[string]string{
	"DRAG": "ON_DRAG", "MOUSE_IN": "MOUSE_ENTER", "MOUSE_OUT": "MOUSE_LEAVE", "INTERNAL_NODE": "NODE", "SWAP_STATE": "CHANGE_TO",
	"FIXED_WHEN_CHILD_OF_SCROLLING_FRAME": "FIXED",
}

func linkWord(saved string) string { return cmp.Or(linkWords[saved], saved) }

func (r *record) link(n *design.Node) {
	n.ScrollBehavior = linkWord(r.ScrollBehavior)
	for _, saved := range r.PrototypeInteractions {
		var link design.Interaction
		link.Trigger.Type = linkWord(cmp.Or(saved.Event.InteractionType, "ON_CLICK"))
		for _, a := range saved.Actions {
			action := design.Action{Type: linkWord(a.ConnectionType), URL: a.ConnectionURL}
			if action.Type == "NODE" {
				action.Destination = destination(a.TransitionNodeID)
				action.Navigation = linkWord(cmp.Or(a.NavigationType, "NAVIGATE"))
			}
			if action.Type != "" && action.Type != "NONE" {
				link.Actions = append(link.Actions, action)
			}
		}
		if !saved.IsDeleted && link.Actions != nil {
			n.Interactions = append(n.Interactions, link)
		}
	}
}

func (f *File) geometry(r *record, in modes) *design.Geometry {
	g := &design.Geometry{
		Size: r.Size, Transform: r.Transform.orIdentity(),
		FillPaths: f.paths(r.FillGeometry), StrokePaths: f.paths(r.StrokeGeometry),
	}
	for _, region := range r.VectorData.StyleOverrideTable {
		if region.FillPaints == nil {
			continue
		}
		if g.Regions == nil {
			g.Regions = map[int]*design.Region{}
		}
		g.Regions[region.StyleID] = &design.Region{Fills: f.paints(region.FillPaints, in)}
	}
	return g
}

func (f *File) paths(saved []path) []design.Path {
	paths := make([]design.Path, len(saved))
	for i, p := range saved {
		paths[i] = design.Path{Region: p.StyleID, Load: func() (design.Outline, error) { return f.outline(p.CommandsBlob) }}
		if p.WindingRule == "ODD" {
			paths[i].Rule = "EVENODD"
		}
	}
	return paths
}

// outline reads a blob of commands, each a byte and then its points as float32s.
func (f *File) outline(blob int) (outline design.Outline, _ error) {
	const commands, pointSize = "ZMLQC", 8
	data, err := f.source.Blob(blob)
	number := func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }
	for err == nil && len(data) > 0 {
		if int(data[0]) >= len(commands) {
			return nil, design.ErrPath
		}
		segment := design.Segment{Command: commands[data[0]]}
		data = data[1:]
		if len(data) < pointSize*len(segment.Used()) {
			return nil, design.ErrPath
		}
		for i := range segment.Used() {
			segment.Points[i], data = design.Point{X: number(data), Y: number(data[4:])}, data[pointSize:]
		}
		if segment.Command == 'M' || outline != nil { // a glyph may start with Z, which SVG refuses
			outline = append(outline, segment)
		}
	}
	return outline, err
}
