package figma

import (
	"strings"

	"mcptray/servers/outline"
)

func (n *node) describeText(f *outline.Facts) {
	n.Style.describe(f)
	f.Add("text-align", word(n.Style.Align, "LEFT"))
	f.Add("vertical-align", word(n.Style.VerticalAlign, "TOP"))

	// Each stretch of text in a style of its own becomes span("text" facts).
	text := []rune(n.Characters)
	ids := n.StyleOverride[:min(len(n.StyleOverride), len(text))]
	for from, to := 0, 0; from < len(ids); from = to {
		for to < len(ids) && ids[to] == ids[from] {
			to++
		}
		style := n.StyleTable[ids[from]]
		span := outline.Facts{outline.Quote(string(text[from:to]))}
		style.describe(&span)
		span.Add("fill", paints(style.Fills, n.Box))
		f.Flag("span("+strings.Join(span, " ")+")", len(span) > 1)
	}
}

func (s textStyle) describe(f *outline.Facts) {
	if s.Family != "" {
		f.Add("font", outline.Quote(s.Family))
	}
	f.AddNumber("size", s.Size)
	f.AddNumber("weight", s.Weight)
	f.Flag("italic", s.Italic)
	f.AddNumber("line", s.LineHeight)
	f.AddNumber("spacing", s.LetterSpacing)
	f.Add("case", word(s.Case, "ORIGINAL"))
	f.Add("decoration", word(s.Decoration, "NONE"))
}
