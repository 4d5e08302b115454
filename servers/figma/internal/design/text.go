package design

import (
	"cmp"
	"maps"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
)

// A TextStyle is how text is set.
type TextStyle struct {
	Family           string             `json:"fontFamily"`
	Face             string             `json:"fontStyle"`
	PostScript       string             `json:"fontPostScriptName"`
	Weight           float64            `json:"fontWeight"`
	Size             float64            `json:"fontSize"`
	Italic           bool               `json:"italic"`
	LineHeight       float64            `json:"lineHeightPx"`
	LetterSpacing    float64            `json:"letterSpacing"`
	Align            string             `json:"textAlignHorizontal"`
	VerticalAlign    string             `json:"textAlignVertical"`
	Case             string             `json:"textCase"`
	Decoration       string             `json:"textDecoration"`
	Position         string             `json:"fontVariantPosition"`
	ParagraphSpacing float64            `json:"paragraphSpacing"`
	ParagraphIndent  float64            `json:"paragraphIndent"`
	ListSpacing      float64            `json:"listSpacing"`
	AutoResize       string             `json:"textAutoResize"`
	Truncation       string             `json:"textTruncation"`
	MaxLines         float64            `json:"maxLines"`
	Features         map[string]float64 `json:"opentypeFlags"`
	Fills            []Paint            `json:"fills"`
	Link             struct {
		URL  string `json:"url"`
		Node string `json:"nodeID"`
	} `json:"hyperlink"`
}

// HugsHeight reports whether the layer is as high as its text.
func (s *TextStyle) HugsHeight() bool {
	return s.AutoResize == "HEIGHT" || s.AutoResize == "WIDTH_AND_HEIGHT"
}

// A Run is a stretch of text, with all of its style.
type Run struct {
	Text  string
	Style TextStyle
}

// Runs cuts n's text where its style changes. Figma counts in UTF-16, and leaves off the zeros at the end.
func (n *Node) Runs() (runs []Run) {
	if len(n.StyleOverride) == 0 {
		return []Run{{n.Characters, n.Span(0)}}
	}
	add := func(text string, id int) { runs = append(runs, Run{text, n.Span(id)}) }
	from, current, unit := 0, 0, 0
	for i, r := range n.Characters {
		id := 0
		if unit < len(n.StyleOverride) {
			id = n.StyleOverride[unit]
		}
		if id != current && i > 0 {
			add(n.Characters[from:i], current)
			from = i
		}
		current = id
		unit += utf16.RuneLen(r)
	}
	add(n.Characters[from:], current)
	return runs
}

// Span returns the whole style of the letters that have an id in StyleOverride.
func (n *Node) Span(id int) TextStyle {
	style := *cmp.Or(n.Style, &TextStyle{})
	style.Fills = nil
	if whole, saved := n.Spans[id]; saved {
		style = whole
	} else if override := n.StyleTable[id]; override != nil {
		style.Features = maps.Clone(style.Features)
		_ = json.Unmarshal(override, &style, Tolerant) // what it does not set stays
	}
	if style.Fills == nil {
		style.Fills = n.Fills
	}
	return style
}

// LineHeight is the height that Figma gives a line in one of n's styles, which is not quite the one
// that the designer set: it is whole pixels, by a rule that has changed over the years. So the
// layer's own height decides, where that follows from its lines.
func (n *Node) LineHeight(s *TextStyle) float64 {
	set := s.LineHeight
	if set == math.Round(set) || !n.Style.HugsHeight() || n.Box == nil || set != n.Style.LineHeight {
		return math.Round(set)
	}
	height := n.Box.Height - s.ParagraphSpacing*float64(strings.Count(n.Characters, "\n"))
	for _, whole := range []float64{math.Round(set), math.Ceil(set)} {
		if math.Abs(math.Remainder(height, whole)) < 0.01 {
			return whole
		}
	}
	if lines := math.Round(height / set); lines > 0 && math.Abs(height-lines*set) <= 1 {
		return height / lines
	}
	return math.Round(set)
}

// weights are the words in the name of a font's face that say how heavy it is, the longer ones first.
var weights = []struct {
	word   string
	weight float64
}{
	{"extralight", 200}, {"ultralight", 200}, {"semibold", 600}, {"demibold", 600}, {"extrabold", 800}, {"ultrabold", 800},
	{"thin", 100}, {"light", 300}, {"regular", 400}, {"normal", 400}, {"book", 400}, {"roman", 400}, {"medium", 500},
	{"bold", 700}, {"black", 900}, {"heavy", 900},
}

var spaceless = strings.NewReplacer(" ", "", "-", "")

// ReadFace says what the name of a face, such as "Bold Italic", means in CSS, and whether it says more.
func ReadFace(face string) (weight float64, italic, more bool) {
	name := spaceless.Replace(strings.ToLower(face))
	before, after, italic := strings.Cut(name, "italic")
	name = before + after
	for _, w := range weights {
		if strings.Contains(name, w.word) {
			return w.weight, italic, name != w.word
		}
	}
	return 400, italic, name != ""
}
