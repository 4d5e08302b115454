package pdf

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mcptray/servers/internal/markup"
)

// The starts of the lines that a caller may look for in the text.
const (
	PageMark = "[Page "
	ScanMark = "[This page is a scan"
)

const (
	// lineEndHyphen is what PDFium gives for a hyphen that ends a line, with the line break.
	lineEndHyphen = '\x02'
	// maxStamp is the most text that a scanner adds to the picture of a page.
	maxStamp = 100
)

// A box is a part of a page, in points from its bottom left.
type box struct{ left, bottom, right, top float32 }

func (b box) width() float32  { return b.right - b.left }
func (b box) height() float32 { return b.top - b.bottom }

func (b box) middle() (x, y float32) { return (b.left + b.right) / 2, (b.bottom + b.top) / 2 }

func (b box) touches(other box) bool {
	slack := 0.1 * max(b.width(), b.height())
	return max(b.left-other.right, other.left-b.right, b.bottom-other.top, other.bottom-b.top) < slack
}

// A glyph is a character on a page. A space has no box.
type glyph struct {
	char rune
	box
	baseline float32
	size     float32 // of its font, before any scaling
	turned   bool    // it starts a line, and is not upright
	guessed  bool    // its font does not say which character it is
	look     markup.Look
}

func (g glyph) isSpace() bool { return unicode.IsSpace(g.char) }

func (g glyph) isIn(area box) bool {
	x, y := g.middle()
	return !g.isSpace() && area.left <= x && x <= area.right && area.bottom <= y && y <= area.top
}

// content is what is on a page. A PDF knows only where each letter and line is, so meaning is told from that.
type content struct {
	number   int
	glyphs   []glyph          // in reading order
	marks    map[int][]string // by the index of the glyph that they come before
	loose    []string         // marks that have no text beside them
	drawn    bool             // it is not blank
	pictures int
	covered  bool // by one picture
}

// findPositions finds powers and indexes: smaller glyphs that follow another closely, off its baseline.
func (c *content) findPositions() {
	var base, previous glyph
	after := 0 // the index after previous
	for i, g := range c.glyphs {
		if g.isSpace() {
			continue
		}
		unit := base.height()
		gap, rise := g.left-previous.right, g.baseline-base.baseline
		smaller := g.size < 0.9*base.size || g.size == base.size && g.height() < 0.8*unit
		follows := smaller && -0.2*unit < gap && gap < 0.3*unit
		switch {
		case follows && 0.15*unit < rise && rise < 0.7*unit:
			c.glyphs[i].look.Position = markup.Raised
		case follows && -0.4*unit < rise && rise < -0.06*unit:
			c.glyphs[i].look.Position = markup.Lowered
		default:
			base = g
		}
		g = c.glyphs[i]
		resumes := previous.look.Position != markup.Level && max(rise, -rise) < 0.05*unit && -unit < gap && gap < unit
		if g.look.Position != markup.Level || resumes || g.turned && g.touches(previous.box) {
			c.joinLines(after, i, resumes && gap > 0.15*unit)
		}
		previous, after = g, i+1
	}
}

// joinLines takes out a line break between two glyphs. PDFium sees one round a power, and within turned words.
func (c *content) joinLines(from, to int, withSpace bool) {
	for i := from; i < to; i++ {
		switch {
		case c.glyphs[i].char == '\n' && withSpace && to-from <= len("\r\n"):
			c.glyphs[i].char = ' '
		case c.glyphs[i].char == '\n':
			c.glyphs[i].char = '\r' // which is left out
		}
	}
}

// strikeIfThrough strikes out the text that a drawn line runs through. A rule, or a chart's grid, is longer than it.
func (c *content) strikeIfThrough(line box) {
	if line.height() > 3 || line.width() < 3 {
		return
	}
	_, y := line.middle()
	var crossed []int
	var covered float32
	for i, g := range c.glyphs {
		x, _ := g.middle()
		rise := y - g.baseline
		if !g.isSpace() && line.left <= x && x <= line.right && 0.15*g.height() < rise && rise < 0.42*g.height() {
			crossed = append(crossed, i)
			covered += g.width()
		}
	}
	if covered < 0.6*line.width() {
		return
	}
	for _, i := range crossed {
		c.glyphs[i].look.Struck = true
	}
}

func (c *content) strike(area box) {
	for i, g := range c.glyphs {
		if g.isIn(area) {
			c.glyphs[i].look.Struck = true
		}
	}
}

// link puts a link's target after its text.
func (c *content) link(area box, target string) {
	var text strings.Builder
	last := -1
	for i, g := range c.glyphs {
		if g.isIn(area) {
			text.WriteRune(g.char)
			last = i
		}
	}
	switch {
	case target == "":
	case last < 0:
		c.place(area, markup.Note("Link", target))
	default:
		c.insert(last+1, markup.Link(text.String(), target))
	}
}

// place puts a mark after the text that it covers, or else beside the nearest text of its line.
func (c *content) place(area box, mark string) {
	if mark == "" {
		return
	}
	nearest, distance := -1, float32(0)
	for i, g := range c.glyphs {
		_, y := g.middle()
		away := max(0, area.left-g.right, g.left-area.right)
		if !g.isSpace() && area.bottom <= y && y <= area.top && (nearest < 0 || away <= distance) {
			nearest, distance = i, away
		}
	}
	switch {
	case nearest < 0:
		c.loose = append(c.loose, mark)
	case c.glyphs[nearest].left >= area.right:
		c.insert(nearest, mark+" ")
	default:
		for nearest < len(c.glyphs) && !c.glyphs[nearest].isSpace() {
			nearest++
		}
		c.insert(nearest, " "+mark)
	}
}

func (c *content) insert(before int, mark string) {
	if c.marks == nil {
		c.marks = map[int][]string{}
	}
	c.marks[before] = append(c.marks[before], mark)
}

// String gives the page's text, and then marks for what that leaves out.
func (c *content) String() string {
	var out strings.Builder
	for line := range strings.Lines(c.text()) {
		if line = strings.TrimSpace(line); line != "" {
			out.WriteString(line + "\n")
		}
	}
	for _, mark := range append(c.loose, c.leftOut()...) {
		out.WriteString(mark + "\n")
	}
	return out.String()
}

func (c *content) text() string {
	var line markup.Line
	for i := 0; ; i++ {
		for _, mark := range c.marks[i] {
			line.Add(mark, markup.Look{})
		}
		if i == len(c.glyphs) {
			return line.Take()
		}
		var next glyph
		if i+1 < len(c.glyphs) {
			next = c.glyphs[i+1]
		}
		g := c.glyphs[i]
		if g.isSpace() && g.char != '\n' && i > 0 && c.glyphs[i-1].look == next.look {
			g.look = next.look
		}
		line.Add(spell(g.char, next.char), g.look)
	}
}

// spell gives a character as someone would type it, so that a search finds it.
func spell(char, next rune) string {
	isLigature := 0xFB00 <= char && char <= 0xFDFF || 0xFE70 <= char && char <= 0xFEFC
	isRadical := 0x2F00 <= char && char <= 0x2FDF // many Chinese fonts map a common character to its radical
	switch {
	case char == '\r', char == 0, char == lineEndHyphen && unicode.IsLower(next):
		return ""
	case char == lineEndHyphen, char == '\u00ad':
		return "-"
	case isLigature, isRadical:
		return norm.NFKC.String(string(char))
	case unicode.IsControl(char) && !unicode.IsSpace(char):
		return "\uFFFD"
	}
	return string(char)
}

func (c *content) leftOut() (marks []string) {
	var letters, guessed int
	for _, g := range c.glyphs {
		if !g.isSpace() {
			letters++
		}
		if g.guessed {
			guessed++
		}
	}
	look := fmt.Sprintf("To see it, call read_media_file with page=%d.]", c.number)
	switch {
	case letters == 0 && c.drawn:
		marks = append(marks, ScanMark+" or a drawing, with no text that can be read. "+look)
	case letters <= maxStamp && c.covered:
		marks = append(marks, ScanMark+" or a picture, and any words in that are not read. "+look)
	case c.pictures > 0:
		marks = append(marks, fmt.Sprintf("[Pictures on this page: %d]", c.pictures))
	}
	if guessed > letters/4 {
		marks = append(marks, "[This page's fonts do not say which letters they draw, so its text may be wrong. "+look)
	}
	return marks
}
