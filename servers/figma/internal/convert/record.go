package convert

import (
	"strconv"
	"strings"

	"mcptray/servers/figma/internal/design"
	"mcptray/servers/figma/internal/kiwi"
)

// The types here have the names of the fields in Figma's schema, by which they are decoded.

// A record is one layer, style or variable. An override is a record with only some of its fields.
type record struct {
	GUID        guid
	OverrideKey *guid
	Type, Name  string
	Visible     *bool
	Size        design.Point
	Transform   *matrix

	placing
	look
	font
	TextData, DerivedTextData kiwi.Value // large, and mostly of use only for drawing
	FillGeometry              []path
	StrokeGeometry            []path
	VectorData                struct{ StyleOverrideTable []region }
	ArcData                   *struct{ StartingAngle, EndingAngle, InnerRadius float64 }
	BackgroundColor           *design.Color

	ResizeToFit, IsStateGroup, IsSlot bool
	Mask, MaskIsOutline               bool
	MaskType                          string

	SymbolData struct {
		SymbolID        guid
		SymbolOverrides []kiwi.Value
	}
	OverriddenSymbolID            *guid
	DerivedSymbolData             []kiwi.Value
	ComponentPropAssignments      []assignment
	ComponentPropDefs             []propertyDefinition
	ComponentPropRefs             []propertyReference
	StateGroupPropertyValueOrders []struct {
		Property string
		Values   []string
	}

	VariableModeBySetMap struct {
		Entries []struct {
			VariableSetID  reference
			VariableModeID guid
		}
	}
	PrototypeInteractions []interaction
	TransitionNodeID      *guid
	ScrollBehavior        string
	Annotations           []struct{ Label, LabelV2 string }
	SectionStatusInfo     struct{ Status string }

	slotContent *guid // the frame whose children a slot shows, in the place of its own
}

// placing is how a layer sits in its parent.
type placing struct {
	HorizontalConstraint, VerticalConstraint string
	StackPositioning, StackChildAlignSelf    string
	StackChildPrimaryGrow                    float64
	MinSize, MaxSize                         struct{ Value design.Point }

	GridRowAnchor, GridColumnAnchor                  guid
	GridRowSpan, GridColumnSpan                      float64
	GridChildHorizontalAlign, GridChildVerticalAlign string
}

// look is what an instance takes from its component.
type look struct {
	FillPaints, StrokePaints []paint
	Effects                  []effect
	Opacity                  *float64
	BlendMode                string
	FrameMaskDisabled        bool
	styles

	StrokeWeight                         *float64
	StrokeAlign, StrokeCap               string
	DashPattern                          []float64
	BorderStrokeWeightsIndependent       bool
	BorderTopWeight, BorderRightWeight   float64
	BorderBottomWeight, BorderLeftWeight float64

	CornerRadius                                                      float64
	RectangleCornerRadiiIndependent                                   bool
	RectangleTopLeftCornerRadius, RectangleTopRightCornerRadius       float64
	RectangleBottomRightCornerRadius, RectangleBottomLeftCornerRadius float64

	StackMode, StackWrap, ScrollDirection          string
	StackPrimarySizing, StackCounterSizing         string
	StackPrimaryAlignItems, StackCounterAlignItems string
	StackCounterAlignContent                       string
	StackSpacing                                   float64
	StackCounterSpacing                            *float64
	StackHorizontalPadding, StackVerticalPadding   float64 // left and top
	StackPaddingRight, StackPaddingBottom          float64
	StackReverseZIndex, BordersTakeSpace           bool

	GridRows, GridColumns             tracks
	GridRowsSizing, GridColumnsSizing trackSizes
	GridRowGap, GridColumnGap         float64

	VariableConsumptionMap, ParameterConsumptionMap struct{ Entries []consumption }
}

// styles name the styles that a layer uses. Old files have only the second four.
type styles struct {
	StyleIDForFill, StyleIDForStrokeFill, StyleIDForEffect, StyleIDForText *reference

	InheritFillStyleID, InheritFillStyleIDForStroke, InheritEffectStyleID, InheritTextStyleID *guid
}

type guid struct{ SessionID, LocalID uint32 }

// String gives the id that the layer has in links.
func (g guid) String() string {
	return strconv.FormatUint(uint64(g.SessionID), 10) + ":" + strconv.FormatUint(uint64(g.LocalID), 10)
}

func parseGUID(id string) (_ guid, ok bool) {
	first, second, _ := strings.Cut(id, ":")
	session, errSession := strconv.ParseUint(first, 10, 32)
	local, errLocal := strconv.ParseUint(second, 10, 32)
	return guid{uint32(session), uint32(local)}, errSession == nil && errLocal == nil
}

// A reference names a style, a variable or a collection: the file's own by GUID, and a library's by key.
type reference struct {
	GUID     *guid
	AssetRef asset
}

type asset struct{ Key, Version string }

type matrix struct{ M00, M01, M02, M10, M11, M12 float64 }

func (m *matrix) orIdentity() design.Matrix {
	if m == nil {
		return design.Identity
	}
	return design.Matrix{{m.M00, m.M01, m.M02}, {m.M10, m.M11, m.M12}}
}

type path struct {
	WindingRule           string
	CommandsBlob, StyleID int
}

type region struct {
	StyleID    int
	FillPaints []paint
}

type interaction struct {
	IsDeleted bool
	Event     struct{ InteractionType string }
	Actions   []struct {
		ConnectionType, NavigationType, ConnectionURL string
		TransitionNodeID                              *guid
	}
}
