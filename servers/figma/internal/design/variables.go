package design

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Bindings give the id of the variable that a value is bound to, by the value's name in Figma's
// plugin API: color, width, itemSpacing, topLeftRadius, strokeTopWeight, fontSize and so on.
type Bindings map[string]string

// innerNames are those of the values that a reply gives in groups.
var innerNames = map[string]string{
	"x": "width", "y": "height",
	"top": "strokeTopWeight", "right": "strokeRightWeight", "bottom": "strokeBottomWeight", "left": "strokeLeftWeight",
	"BORDER_TOP_WEIGHT": "strokeTopWeight", "BORDER_RIGHT_WEIGHT": "strokeRightWeight",
	"BORDER_BOTTOM_WEIGHT": "strokeBottomWeight", "BORDER_LEFT_WEIGHT": "strokeLeftWeight",
	"RECTANGLE_TOP_LEFT_CORNER_RADIUS": "topLeftRadius", "RECTANGLE_TOP_RIGHT_CORNER_RADIUS": "topRightRadius",
	"RECTANGLE_BOTTOM_RIGHT_CORNER_RADIUS": "bottomRightRadius", "RECTANGLE_BOTTOM_LEFT_CORNER_RADIUS": "bottomLeftRadius",
}

// UnmarshalJSONFrom reads boundVariables, whose members are each an alias, a group of them, or a list.
func (b *Bindings) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	raw, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	*b = Bindings{}
	for key, value := range gjson.ParseBytes(raw).ForEach {
		switch key.Str {
		case "fills", "strokes", "effects", "textRangeFills", "layoutGrids", "componentProperties": // each has its own
		case "size", "individualStrokeWeights", "rectangleCornerRadii":
			for inner, alias := range value.ForEach {
				(*b)[cmp.Or(innerNames[inner.Str], inner.Str)] = alias.Get("id").Str
			}
		default: // a text with several does not say which letters have which
			if aliases := value.Array(); len(aliases) == 1 {
				(*b)[key.Str] = aliases[0].Get("id").Str
			}
		}
	}
	return nil
}

// Variables are a design's own, and those of libraries that it uses.
type Variables struct {
	Collections []*Collection
	ByID        map[string]*Variable
}

// A Collection is a set of variables that change mode together.
type Collection struct {
	Name      string
	Modes     []string // the first is the default; there is one at least
	Variables []*Variable
}

// A Variable is a value with a name.
type Variable struct {
	Name        string // with slashes between its groups, such as Colors/Gray/800
	Description string
	WebName     string // what the designer says it is called in CSS, or ""
	Scopes      []string
	Collection  *Collection
	Values      []Value // for each of the collection's modes
}

// A Value has one member set at most. It has none if it is of a kind that is not understood.
type Value struct {
	Alias  *Variable
	Color  *Color
	Number *float64
	Text   *string
	Flag   *bool
}

// Resolve follows aliases. modes has the mode of each collection that is not in its default one.
func (v *Variable) Resolve(modes map[*Collection]int) Value {
	const longest = 32 // a longer chain is a loop
	for range longest {
		value := v.Values[modes[v.Collection]]
		if value.Alias == nil {
			return value
		}
		v = value.Alias
	}
	return Value{}
}
