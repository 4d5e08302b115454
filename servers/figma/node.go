package figma

// The parts of Figma's replies that the outline uses. Figma leaves out a value that is at its
// default, so a field whose default is not zero is a pointer.

type design struct {
	Document   *node            `json:"document"`
	Components map[string]named `json:"components"`
	Styles     map[string]named `json:"styles"`
}

type named struct {
	Name string `json:"name"`
}

type node struct {
	ID       string  `json:"id"`
	Name     string  `json:"name"`
	Type     string  `json:"type"`
	Visible  *bool   `json:"visible"`
	Children []*node `json:"children"`

	Box      *box    `json:"absoluteBoundingBox"`
	Rotation float64 `json:"rotation"` // radians
	autoLayout

	Fills         []paint     `json:"fills"`
	Strokes       []paint     `json:"strokes"`
	StrokeWeight  float64     `json:"strokeWeight"`
	StrokeWeights *sides      `json:"individualStrokeWeights"`
	StrokeAlign   string      `json:"strokeAlign"`
	StrokeDashes  []float64   `json:"strokeDashes"`
	CornerRadius  float64     `json:"cornerRadius"`
	CornerRadii   *[4]float64 `json:"rectangleCornerRadii"`
	Effects       []effect    `json:"effects"`
	Opacity       *float64    `json:"opacity"`
	BlendMode     string      `json:"blendMode"`
	ClipsContent  bool        `json:"clipsContent"`
	IsMask        bool        `json:"isMask"`

	Characters    string                `json:"characters"`
	Style         *textStyle            `json:"style"`
	StyleOverride []int                 `json:"characterStyleOverrides"`
	StyleTable    map[int]textStyle     `json:"styleOverrideTable"`
	Styles        struct{ Text string } `json:"styles"`

	ComponentID string `json:"componentId"`
}

type autoLayout struct {
	LayoutMode     string  `json:"layoutMode"`
	LayoutWrap     string  `json:"layoutWrap"`
	Positioning    string  `json:"layoutPositioning"`
	SizingX        string  `json:"layoutSizingHorizontal"`
	SizingY        string  `json:"layoutSizingVertical"`
	PrimaryAlign   string  `json:"primaryAxisAlignItems"`
	CounterAlign   string  `json:"counterAxisAlignItems"`
	ItemSpacing    float64 `json:"itemSpacing"`
	CounterSpacing float64 `json:"counterAxisSpacing"`
	PaddingTop     float64 `json:"paddingTop"`
	PaddingRight   float64 `json:"paddingRight"`
	PaddingBottom  float64 `json:"paddingBottom"`
	PaddingLeft    float64 `json:"paddingLeft"`
	PaddingX       float64 `json:"horizontalPadding"` // older files
	PaddingY       float64 `json:"verticalPadding"`
	GridColumns    float64 `json:"gridColumnCount"`
	GridColumnGap  float64 `json:"gridColumnGap"`
	GridRowGap     float64 `json:"gridRowGap"`
	MinWidth       float64 `json:"minWidth"`
	MaxWidth       float64 `json:"maxWidth"`
	MinHeight      float64 `json:"minHeight"`
	MaxHeight      float64 `json:"maxHeight"`
}

type (
	point struct{ X, Y float64 }
	box   struct{ X, Y, Width, Height float64 }
	sides struct{ Top, Right, Bottom, Left float64 }
	color struct{ R, G, B, A float64 }
)

type paint struct {
	Type      string   `json:"type"`
	Visible   *bool    `json:"visible"`
	Opacity   *float64 `json:"opacity"`
	Color     color    `json:"color"`
	ScaleMode string   `json:"scaleMode"`
	Handles   []point  `json:"gradientHandlePositions"`
	Stops     []struct {
		Color    color   `json:"color"`
		Position float64 `json:"position"`
	} `json:"gradientStops"`
}

type effect struct {
	Type    string  `json:"type"`
	Visible *bool   `json:"visible"`
	Color   color   `json:"color"`
	Offset  point   `json:"offset"`
	Radius  float64 `json:"radius"`
	Spread  float64 `json:"spread"`
}

type textStyle struct {
	Family        string  `json:"fontFamily"`
	Weight        float64 `json:"fontWeight"`
	Size          float64 `json:"fontSize"`
	Italic        bool    `json:"italic"`
	LineHeight    float64 `json:"lineHeightPx"`
	LetterSpacing float64 `json:"letterSpacing"`
	Align         string  `json:"textAlignHorizontal"`
	VerticalAlign string  `json:"textAlignVertical"`
	Case          string  `json:"textCase"`
	Decoration    string  `json:"textDecoration"`
	Fills         []paint `json:"fills"`
}

func shown(visible *bool) bool { return visible == nil || *visible }

func opacityOf(opacity *float64) float64 {
	if opacity == nil {
		return 1
	}
	return *opacity
}
