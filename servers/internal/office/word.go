package office

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"

	"mcptray/servers/internal/markup"
)

// wordAsides are the kinds of part that are shown after a document's text.
var wordAsides = []struct{ kind, title string }{
	{"header", "Header"}, {"footer", "Footer"},
	{"footnotes", "Footnotes"}, {"endnotes", "Endnotes"}, {"comments", "Comments"},
}

func (a *archive) writeWord(ctx context.Context, w io.Writer) error {
	p := a.newProse(ctx, w)
	err := a.read(ctx, a.main, func(d *decoder, _ element) {
		body := newStory(p, d, nil)
		body.word = &wordStyles{stylesPart: body.links.first("styles"), listsPart: body.links.first("numbering")}
		body.read()
		for _, aside := range wordAsides {
			for _, l := range body.links.inOrder {
				if l.kind != aside.kind {
					continue
				}
				d.include(l.target, func(d *decoder, _ element) {
					p.section(aside.title, newStory(p, d, body.word).readAside)
				})
			}
		}
		p.endLine()
	})
	return cmp.Or(err, p.err)
}

// readAside reads a header or a footer, or gives a line for each note or comment.
func (s *story) readAside() {
	for e := range s.d.inside() {
		if e.name != "footnote" && e.name != "endnote" && e.name != "comment" {
			s.take(e)
			continue
		}
		switch text := strings.TrimSpace(s.capture(s.read)); {
		case text == "":
		case e.name == "comment":
			s.writeLine(markup.Comment("Comment "+e.attr("id"), e.attr("author"), text))
		case e.name == "endnote":
			s.writeLine("[^e" + e.attr("id") + "] " + text)
		default:
			s.writeLine("[^" + e.attr("id") + "] " + text)
		}
	}
}

// A style is what a paragraph, or one of Word's styles, says of itself.
type style struct {
	format
	basedOn string
	heading int    // its level, or 0 if it does not say
	list    string // the id of its numbering; "0" is none
	level   string // in that list
	deleted bool   // by a tracked change
	bullet  element
}

func (s style) over(base style) style {
	s.format = s.format.over(base.format)
	s.heading, s.list, s.level = cmp.Or(s.heading, base.heading), cmp.Or(s.list, base.list), cmp.Or(s.level, base.level)
	return s
}

// readParagraphStyle reads the properties of a paragraph, in Word or PowerPoint.
func readParagraphStyle(d *decoder) (s style) {
	for e := range d.inside() {
		switch e.name {
		case "pStyle":
			s.basedOn = e.attr("val")
		case "outlineLvl":
			s.heading = e.number("val", 0) + 1
		case "numId":
			s.list = e.attr("val")
		case "ilvl":
			s.level = e.attr("val")
		case "del", "moveFrom":
			s.deleted = true
		case "buAutoNum", "buChar", "buBlip":
			s.bullet = e
		case "pPrChange", "sectPr":
			d.skip()
		}
	}
	return s
}

// wordStyles are a document's styles and lists. Each part is read when it is first needed.
type wordStyles struct {
	stylesPart, listsPart string

	styles map[string]style // by id
	lists  *wordLists
}

// maxBases bounds a chain of styles, which may be a ring.
const maxBases = 16

// style gives a style, with all that it inherits.
func (w *wordStyles) style(d *decoder, id string) (whole style) {
	if w == nil || id == "" {
		return whole
	}
	if w.styles == nil {
		w.styles = map[string]style{}
		d.include(w.stylesPart, w.readStyles)
	}
	if _, defined := w.styles[id]; !defined {
		whole.heading = headingLevel(id)
	}
	for range maxBases {
		base, defined := w.styles[id]
		if !defined {
			break
		}
		whole, id = whole.over(base), base.basedOn
	}
	return whole
}

func (w *wordStyles) readStyles(d *decoder, _ element) {
	for definition := range d.children() {
		if definition.name != "style" {
			continue
		}
		var s style
		for e := range d.children() {
			switch e.name {
			case "name":
				s.heading = headingLevel(e.attr("val"))
			case "basedOn":
				s.basedOn = e.attr("val")
			case "pPr":
				s = s.over(readParagraphStyle(d))
			case "rPr":
				s.format = readFormat(d, e, links{})
			}
		}
		id := definition.attr("styleId")
		w.styles[id] = s
		d.keep(4*itemCost + len(id) + len(s.basedOn) + len(s.font) + len(s.style) + len(s.list) + len(s.level))
	}
}

// headingLevel reads a name such as "heading 2", which a file has in English whatever Word's language.
func headingLevel(name string) int {
	digits, isHeading := strings.CutPrefix(strings.ToLower(name), "heading")
	level, _ := strconv.Atoi(strings.TrimSpace(digits))
	if !isHeading {
		return 0
	}
	return level
}
