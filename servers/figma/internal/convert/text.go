package convert

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"mcptray/servers/figma/internal/design"
	"mcptray/servers/figma/internal/kiwi"
)

// font is how a text layer is set, or some of its letters.
type font struct {
	typeface
	TextAlignHorizontal, TextAlignVertical string
	TextAutoResize, TextTruncation         string
	MaxLines                               float64
	Hyperlink                              struct {
		URL  string
		GUID *guid
	}
}

// typeface is what a text style decides.
type typeface struct {
	FontName                                       fontName
	FontSize                                       float64
	LineHeight, LetterSpacing                      measure
	TextCase, TextDecoration, FontVariantPosition  string
	ParagraphSpacing, ParagraphIndent, ListSpacing float64
	ToggledOnOTFeatures, ToggledOffOTFeatures      []string
}

type fontName struct{ Family, Style string }

type measure struct {
	Value float64
	Units string
}

type textData struct {
	Characters         string
	CharacterStyleIDs  []int // for each code point; zeros at the end are left off
	StyleOverrideTable []kiwi.Value
	Lines              []struct {
		LineType         string
		IndentationLevel float64
	}
	FontMetaData []fontFacts
}

type fontFacts struct {
	Key                        fontName
	FontLineHeight, FontWeight float64
	FontStyle                  string
}

// A span is an entry of a StyleOverrideTable, laid over its layer's font.
type span struct {
	StyleID    int
	FillPaints []paint
	font
	styles
}

// write gives a text layer its words and their styles.
func (b *builder) write(n *design.Node, r *record, in modes) error {
	var text, derived textData
	if err := cmp.Or(kiwi.Decode(r.TextData, &text), kiwi.Decode(r.DerivedTextData, &derived)); err != nil {
		return err
	}
	fonts := slices.Concat(derived.FontMetaData, text.FontMetaData)
	w := &design.Writing{Characters: text.Characters, Style: new(r.style(fonts))}
	for _, line := range text.Lines {
		w.LineTypes = append(w.LineTypes, strings.TrimSuffix(line.LineType, "_LIST"))
		w.LineIndents = append(w.LineIndents, line.IndentationLevel)
	}
	if len(text.CharacterStyleIDs) > 0 {
		w.StyleOverride, w.Spans = inUTF16(text), map[int]design.TextStyle{}
		for _, value := range text.StyleOverrideTable {
			s := span{font: r.font}
			err := kiwi.Decode(value, &s)
			if err == nil {
				err = b.withStyle(s.fill(), func(style *record) { s.FillPaints = style.FillPaints })
			}
			if err != nil {
				return err
			}
			style := s.style(fonts)
			style.Fills = b.paints(s.FillPaints, in)
			w.Spans[s.StyleID] = style
		}
	}
	n.Writing = w

	laidOut, file, spans := r.DerivedTextData, b.File, text.CharacterStyleIDs
	if laidOut.Size() == 0 { // as in old files
		laidOut = r.TextData
	}
	n.Letters = func() ([]design.Letter, error) { return file.letters(laidOut, spans) }
	return nil
}

// inUTF16 gives the id of a span for each unit, as the API does.
func inUTF16(text textData) (ids []int) {
	left := text.CharacterStyleIDs
	for _, r := range text.Characters {
		if len(left) == 0 {
			break
		}
		for range utf16.RuneLen(r) {
			ids = append(ids, left[0])
		}
		left = left[1:]
	}
	return ids
}

func (f font) style(fonts []fontFacts) design.TextStyle {
	s := design.TextStyle{
		Family: f.FontName.Family, Face: f.FontName.Style, Size: f.FontSize,
		Align: f.TextAlignHorizontal, VerticalAlign: f.TextAlignVertical,
		Case: f.TextCase, Decoration: f.TextDecoration, Position: f.FontVariantPosition,
		ParagraphSpacing: f.ParagraphSpacing, ParagraphIndent: f.ParagraphIndent, ListSpacing: f.ListSpacing,
		AutoResize: f.TextAutoResize, Truncation: f.TextTruncation, MaxLines: f.MaxLines,
		LetterSpacing: f.LetterSpacing.Value, LineHeight: f.LineHeight.Value,
	}
	s.Link.URL, s.Link.Node = f.Hyperlink.URL, destination(f.Hyperlink.GUID)

	var facts fontFacts
	if i := slices.IndexFunc(fonts, func(known fontFacts) bool { return known.Key == f.FontName }); i >= 0 {
		facts = fonts[i]
	}
	weight, italic, _ := design.ReadFace(s.Face)
	s.Weight, s.Italic = cmp.Or(facts.FontWeight, weight), italic || facts.FontStyle == "ITALIC"

	const usualLine = 1.2
	switch f.LineHeight.Units {
	case "PIXELS":
	case "RAW":
		s.LineHeight *= s.Size
	default: // a percentage of the font's own, so 100 is "auto"
		s.LineHeight = cmp.Or(s.LineHeight, 100) / 100 * s.Size * cmp.Or(facts.FontLineHeight, usualLine)
	}
	if f.LetterSpacing.Units == "PERCENT" {
		s.LetterSpacing *= s.Size / 100
	}
	if len(f.ToggledOnOTFeatures)+len(f.ToggledOffOTFeatures) > 0 {
		s.Features = map[string]float64{}
		for _, name := range f.ToggledOnOTFeatures {
			s.Features[name] = 1
		}
		for _, name := range f.ToggledOffOTFeatures {
			s.Features[name] = 0
		}
	}
	return s
}

// A layout is where Figma put a text's glyphs.
type layout struct {
	Glyphs []struct {
		CommandsBlob       *int
		Position           design.Point
		FontSize, Rotation float64
		FirstCharacter     *int // a bullet or an ellipsis has none
		EmojiCodePoints    []int
	}
	Decorations []struct {
		Rects   []struct{ X, Y, W, H float64 }
		StyleID int
	}
	TruncationStartIndex int
}

// letters reads a layout. spans has the id of each character's style.
func (f *File) letters(value kiwi.Value, spans []int) (letters []design.Letter, err error) {
	l := layout{TruncationStartIndex: -1}
	if err := kiwi.Decode(value, &l); err != nil {
		return nil, err
	}
	outlines := map[int]design.Outline{}
	for _, g := range l.Glyphs {
		character := *cmp.Or(g.FirstCharacter, new(-1))
		if l.TruncationStartIndex >= 0 && character >= l.TruncationStartIndex {
			continue
		}
		// An outline is in ems, with y upwards.
		at := design.Translation(g.Position.X, g.Position.Y).Times(design.Rotation(-g.Rotation))
		letter := design.Letter{Transform: at.Times(design.Scaling(g.FontSize, -g.FontSize))}
		if 0 <= character && character < len(spans) {
			letter.Span = spans[character]
		}
		if len(g.EmojiCodePoints) > 0 {
			letters = append(letters, letter)
			continue
		}
		if g.CommandsBlob == nil {
			continue
		}
		if _, known := outlines[*g.CommandsBlob]; !known {
			outlines[*g.CommandsBlob], err = f.outline(*g.CommandsBlob)
			if err != nil {
				return nil, err
			}
		}
		letter.Outline = outlines[*g.CommandsBlob]
		if letter.Outline != nil {
			letters = append(letters, letter)
		}
	}
	for _, line := range l.Decorations {
		for _, r := range line.Rects {
			outline := design.Rectangle(design.Box{X: r.X, Y: r.Y, Width: r.W, Height: r.H}, [4]float64{})
			letters = append(letters, design.Letter{Outline: outline, Transform: design.Identity, Span: line.StyleID})
		}
	}
	return letters, nil
}
