package office

import (
	"strconv"
	"strings"
)

// A symbol font draws other signs in the places of letters. Documents store them as those letters, or as the private
// codes from U+F020 on.
const (
	firstPrivate, lastPrivate = 0xF020, 0xF0FF
	// privateOnly comes before the name of a font that ordinary letters are not in.
	privateOnly = "private:"
)

// symbolFont has the Symbol font's signs from code 0x20, and symbolFontUpper those from 0xA0.
const (
	symbolFont = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_" +
		"‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	symbolFontUpper = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
)

// dingbats are the signs of the Wingdings fonts that carry a meaning, such as an answer.
var dingbats = map[string]map[rune]string{
	"wingdings": {
		0x28: "☎", 0x2A: "✉", 0x4A: "☺", 0x4C: "☹", 0x6C: "●", 0x6E: "■", 0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐",
		0x78: "☒", 0x9F: "•", 0xA1: "○", 0xA7: "▪", 0xA8: "☐", 0xAB: "★", 0xD8: "➢", 0xDF: "←", 0xE0: "→", 0xE1: "↑",
		0xE2: "↓", 0xE7: "←", 0xE8: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑",
	},
	"wingdings 2": {0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
}

func isSymbolFont(font string) bool {
	font = strings.ToLower(font)
	return font == "symbol" || font == "webdings" || strings.HasPrefix(font, "wingdings")
}

// inFont gives text as its font shows it.
func inFont(text, font string) string {
	font, onlyPrivate := strings.CutPrefix(font, privateOnly)
	if !isSymbolFont(font) {
		return text
	}
	var shown strings.Builder
	for _, char := range text {
		if firstPrivate <= char && char <= lastPrivate || !onlyPrivate && ' ' < char && char <= 0xFF {
			shown.WriteString(symbol(font, char))
		} else {
			shown.WriteRune(char)
		}
	}
	return shown.String()
}

// symbol gives the sign that a font has for a code, or a mark if that is not known.
func symbol(font string, code rune) string {
	if firstPrivate <= code && code <= lastPrivate {
		code &= 0xFF
	} else if !isSymbolFont(font) {
		return string(code)
	}
	font = strings.ToLower(font)
	if sign := dingbats[font][code]; sign != "" {
		return sign
	}
	signs, index := symbolFont, code-' '
	if code >= 0xA0 {
		signs, index = symbolFontUpper, code-0xA0
	}
	for _, sign := range signs {
		if index == 0 && (font == "symbol" || sign == ' ') {
			return string(sign)
		}
		index--
	}
	return "[Symbol]"
}

func hexRune(digits string) rune {
	code, _ := strconv.ParseInt(digits, 16, 32)
	return rune(code)
}

// percentOf reads the whole part of a number such as "30000", "-25%" or "33.5% 58%".
func percentOf(text string) int {
	if end := strings.IndexAny(text, "%. "); end >= 0 {
		text = text[:end]
	}
	n, _ := strconv.Atoi(text)
	return n
}
