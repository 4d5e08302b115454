package convert

import (
	"maps"
	"math"
	"slices"

	"mcptray/servers/figma/internal/design"
	"mcptray/servers/figma/internal/kiwi"
)

// variableData is a value, or an alias for one.
type variableData struct {
	Value struct {
		Alias          *reference
		ColorValue     *design.Color
		FloatValue     *float64
		TextValue      *string
		BoolValue      *bool
		FontStyleValue *struct{ AsString, AsFloat *variableData }

		// These are for a component's properties.
		TextDataValue                     kiwi.Value
		SymbolIDValue, SlotContentIDValue struct{ GUID *guid }
		PropRefValue                      *struct{ DefID guid }
	}
}

// A consumption binds one of a layer's fields.
type consumption struct {
	VariableField string
	VariableData  variableData
}

// modes are those that a layer's ancestors have picked, as design.Variable.Resolve takes them.
type modes = map[*design.Collection]int

// variable returns the one that data is an alias for, or nil.
func (f *File) variable(data *variableData) (id string, _ *design.Variable) {
	if data == nil {
		return "", nil
	}
	if style := data.Value.FontStyleValue; style != nil {
		if style.AsFloat != nil {
			return f.variable(style.AsFloat)
		}
		return f.variable(style.AsString)
	}
	place, ok := f.find(data.Value.Alias)
	if !ok {
		return "", nil
	}
	id = f.entries[place].guid.String()
	return id, f.variables.ByID[id]
}

// pickModes returns the modes inside a layer, and the names of those that it picks itself.
func (f *File) pickModes(r *record, outer modes) (inner modes, names []string) {
	if len(r.VariableModeBySetMap.Entries) == 0 {
		return outer, nil
	}
	inner = modes{}
	maps.Copy(inner, outer)
	for _, e := range r.VariableModeBySetMap.Entries {
		c := f.collection(&e.VariableSetID)
		if c == nil || len(c.modes) == 1 {
			continue
		}
		if m := slices.Index(c.modes, e.VariableModeID); m >= 0 {
			inner[c.Collection] = m
			names = append(names, c.Name+"="+c.Modes[m])
		}
	}
	return inner, names
}

// color returns a colour as its variable has it, if it is bound to one: the stored one is for any mode.
func (f *File) color(stored design.Color, data *variableData, in modes) (design.Color, design.Bindings) {
	id, v := f.variable(data)
	if v == nil {
		return stored, nil
	}
	if resolved := v.Resolve(in).Color; resolved != nil {
		stored = *resolved
	}
	return stored, design.Bindings{"color": id}
}

// A bindable is a field that can be bound: its name in design.Bindings, and its value if that is a number.
type bindable struct {
	name   string
	number func(*record) float64
}

func bindableOf(field string) bindable {
	switch field {
	case "WIDTH":
		return bindable{"width", func(r *record) float64 { return r.Size.X }}
	case "HEIGHT":
		return bindable{"height", func(r *record) float64 { return r.Size.Y }}
	case "STACK_SPACING":
		return bindable{"itemSpacing", func(r *record) float64 { return r.StackSpacing }}
	case "STACK_PADDING_TOP":
		return bindable{"paddingTop", func(r *record) float64 { return r.StackVerticalPadding }}
	case "STACK_PADDING_RIGHT":
		return bindable{"paddingRight", func(r *record) float64 { return r.StackPaddingRight }}
	case "STACK_PADDING_BOTTOM":
		return bindable{"paddingBottom", func(r *record) float64 { return r.StackPaddingBottom }}
	case "STACK_PADDING_LEFT":
		return bindable{"paddingLeft", func(r *record) float64 { return r.StackHorizontalPadding }}
	case "RECTANGLE_TOP_LEFT_CORNER_RADIUS":
		return bindable{"topLeftRadius", func(r *record) float64 { return r.radii()[0] }}
	case "RECTANGLE_TOP_RIGHT_CORNER_RADIUS":
		return bindable{"topRightRadius", func(r *record) float64 { return r.radii()[1] }}
	case "RECTANGLE_BOTTOM_RIGHT_CORNER_RADIUS":
		return bindable{"bottomRightRadius", func(r *record) float64 { return r.radii()[2] }}
	case "RECTANGLE_BOTTOM_LEFT_CORNER_RADIUS":
		return bindable{"bottomLeftRadius", func(r *record) float64 { return r.radii()[3] }}
	case "FONT_SIZE":
		return bindable{"fontSize", func(r *record) float64 { return r.FontSize }}
	}
	return bindable{name: otherBindables[field]}
}

var otherBindables = map[string]string{
	"MIN_WIDTH": "minWidth", "MAX_WIDTH": "maxWidth", "MIN_HEIGHT": "minHeight", "MAX_HEIGHT": "maxHeight",
	"STACK_COUNTER_SPACING": "counterAxisSpacing", "GRID_ROW_GAP": "gridRowGap", "GRID_COLUMN_GAP": "gridColumnGap",
	"CORNER_RADIUS": "cornerRadius", "OPACITY": "opacity", "STROKE_WEIGHT": "strokeWeight",
	"BORDER_TOP_WEIGHT": "strokeTopWeight", "BORDER_RIGHT_WEIGHT": "strokeRightWeight",
	"BORDER_BOTTOM_WEIGHT": "strokeBottomWeight", "BORDER_LEFT_WEIGHT": "strokeLeftWeight",
	"FONT_FAMILY": "fontFamily", "FONT_STYLE": "fontWeight", "LINE_HEIGHT": "lineHeight", "LETTER_SPACING": "letterSpacing",
	"PARAGRAPH_SPACING": "paragraphSpacing", "PARAGRAPH_INDENT": "paragraphIndent",
	"TEXT_DATA": "characters", "VISIBLE": "visible",
}

// consumptions has the later of two for a field last. Recent files have each binding in both maps.
func (l *look) consumptions() []consumption {
	return slices.Concat(l.VariableConsumptionMap.Entries, l.ParameterConsumptionMap.Entries)
}

// bind names the variables of n's fields. A number is as Figma laid it out, so one that is not its
// variable's, as in an instance that was resized or scaled, does not count as bound.
func (f *File) bind(n *design.Node, r *record, in modes) {
	for _, c := range r.consumptions() {
		field := bindableOf(c.VariableField)
		delete(n.Bound, field.name)
		id, v := f.variable(&c.VariableData)
		if v == nil || field.name == "" {
			continue
		}
		value := v.Resolve(in)
		if field.number != nil && value.Number != nil && math.Abs(field.number(r)-*value.Number) > 0.01 {
			continue
		}
		if field.name == "visible" && value.Flag != nil {
			n.Visible = value.Flag
		}
		if n.Bound == nil {
			n.Bound = design.Bindings{}
		}
		n.Bound[field.name] = id
	}
}
