package render

import (
	"cmp"
	"sync"
	"unicode"
	"unicode/utf16"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"mcptray/servers/figma/internal/design"
)

// Figma's API gives no outlines for text, so it is set in the Go font, which has Latin, Greek and Cyrillic.
var standIns = sync.OnceValue(func() map[bool]*sfnt.Font {
	regular, _ := sfnt.Parse(goregular.TTF) // both are known to be sound
	bold, _ := sfnt.Parse(gobold.TTF)
	return map[bool]*sfnt.Font{false: regular, true: bold}
})

// A typesetter lays a text layer out in the stand-in font.
type typesetter struct {
	node         *design.Node
	buffer       sfnt.Buffer
	lacksLetters bool
}

type glyph struct {
	design.Letter
	character rune
	advance   float64
}

func (t *typesetter) set() (letters []design.Letter) {
	const ascent = 0.35 // from the middle of a line to its baseline, in ems
	style, size := t.node.Style, t.node.Size
	step := cmp.Or(style.LineHeight, 1.2*style.Size)
	lines := t.fit(t.glyphs(), step)
	top := (size.Y - step*float64(len(lines))) * map[string]float64{"CENTER": 0.5, "BOTTOM": 1}[style.VerticalAlign]
	for i, line := range lines {
		squeeze := min(1, size.X/width(line))
		x := (size.X - squeeze*width(line)) * map[string]float64{"CENTER": 0.5, "RIGHT": 1}[style.Align]
		y := top + step*(float64(i)+0.5) + ascent*style.Size
		for _, g := range line {
			g.Transform = design.Matrix{{squeeze, 0, x}, {0, 1, y}}.Times(g.Transform)
			x += squeeze * g.advance
			if g.Outline != nil {
				letters = append(letters, g.Letter)
			}
		}
	}
	return letters
}

// fit breaks lines as late as it takes to stay within the layer's height, as the designer's font does.
func (t *typesetter) fit(glyphs []glyph, step float64) (lines [][]glyph) {
	for _, slack := range []float64{1, 1.1, 1.2, 1.35, 1.6} {
		lines = wrap(glyphs, slack*t.node.Size.X)
		if float64(len(lines)) <= max(1, t.node.Size.Y/step+0.5) {
			break
		}
	}
	return lines
}

func width(line []glyph) (total float64) {
	for _, g := range line {
		total += g.advance
	}
	return total
}

func wrap(glyphs []glyph, limit float64) (lines [][]glyph) {
	start, space, used := 0, -1, 0.0
	for i, g := range glyphs {
		used += g.advance
		switch {
		case g.character == '\n' || g.character == '\u2028':
			lines, start, used = append(lines, glyphs[start:i]), i+1, 0
		case g.character == ' ':
			space = i
		case used > limit && space > start:
			lines, start, used = append(lines, glyphs[start:space]), space+1, width(glyphs[space+1:i+1])
		}
	}
	return append(lines, glyphs[start:])
}

func (t *typesetter) glyphs() (glyphs []glyph) {
	const longest = 20_000
	styles, unit := map[int]*design.TextStyle{}, 0
	for _, r := range t.node.Characters {
		span := 0
		if unit < len(t.node.StyleOverride) {
			span = t.node.StyleOverride[unit]
		}
		if styles[span] == nil {
			styles[span] = new(t.node.Span(span))
		}
		g := t.glyph(r, styles[span])
		g.Span = span
		glyphs, unit = append(glyphs, g), unit+utf16.RuneLen(r)
		if unit > longest {
			break
		}
	}
	return glyphs
}

var commands = map[sfnt.SegmentOp]byte{
	sfnt.SegmentOpMoveTo: 'M', sfnt.SegmentOpLineTo: 'L', sfnt.SegmentOpQuadTo: 'Q', sfnt.SegmentOpCubeTo: 'C',
}

func (t *typesetter) glyph(r rune, style *design.TextStyle) glyph {
	const em = fixed.Int26_6(1 << 14)
	if style.Case == "UPPER" {
		r = unicode.ToUpper(r)
	}
	face, scale := standIns()[style.Weight >= 600], style.Size/float64(em)
	g := glyph{character: r, Letter: design.Letter{Transform: design.Scaling(scale, scale)}}
	if style.Italic {
		g.Transform[0][1] = -0.2 * scale
	}
	index, _ := face.GlyphIndex(&t.buffer, r) // a character that it lacks is glyph 0, a box
	t.lacksLetters = t.lacksLetters || index == 0 && unicode.IsLetter(r)
	if index == 0 && !unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) {
		return g
	}
	advance, _ := face.GlyphAdvance(&t.buffer, index, em, font.HintingNone)
	g.advance = float64(advance)*scale + style.LetterSpacing
	segments, _ := face.LoadGlyph(&t.buffer, index, em, nil)
	for _, s := range segments {
		segment := design.Segment{Command: commands[s.Op]}
		for i, p := range s.Args {
			segment.Points[i] = design.Point{X: float64(p.X), Y: float64(p.Y)}
		}
		g.Outline = append(g.Outline, segment)
	}
	return g
}
