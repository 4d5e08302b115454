package office

import (
	"cmp"

	"mcptray/servers/internal/markup"
)

// A story reads one part of an Office file that has text: a document, a header, a slide, or the drawings on a sheet.
// Word and PowerPoint give paragraphs, runs and tables the same names.
type story struct {
	*prose
	d     *decoder
	links links
	word  *wordStyles // nil outside Word

	paragraphFormat, runFormat format
	hiddenShape                bool
	description                string // of the latest shape or picture
	outerLink, runLink         string
	fields                     []field // those that have begun and not ended
	slideList                  slideList
}

// notOnThePage holds what a tracked change removed, a second copy for older programs, pronunciation guides, earlier
// formatting, and the settings of things.
var notOnThePage = map[string]bool{
	"del": true, "moveFrom": true, "Fallback": true, "rt": true, "tabs": true, "tabLst": true, "pPrChange": true,
	"rPrChange": true, "tcPrChange": true, "trPrChange": true, "endParaRPr": true, "lstStyle": true, "extLst": true,
	"sdtEndPr": true, "timing": true, "bg": true, "spPr": true,
}

// newStory starts on the part that d is at the root of.
func newStory(p *prose, d *decoder, word *wordStyles) *story {
	links, err := d.archive.links(d.ctx, d.part)
	d.fail(err)
	return &story{prose: p, d: d, links: links, word: word}
}

// include reads all of another part.
func (s *story) include(part string) {
	s.d.include(part, func(d *decoder, _ element) { newStory(s.prose, d, s.word).read() })
}

// read reads the inside of the current element.
func (s *story) read() {
	for e := range s.d.inside() {
		s.take(e)
	}
	s.d.fail(s.err)
}

func (s *story) take(e element) {
	switch {
	case notOnThePage[e.name]:
		s.d.skip()
	case s.takeText(e), s.takeObject(e), s.takeField(e):
	}
	s.d.fail(s.err)
}

func (s *story) look() markup.Look {
	look := s.runFormat.look()
	look.Hidden = look.Hidden || s.hiddenShape
	return look
}

func (s *story) write(text string) {
	s.linkTo(cmp.Or(s.runLink, s.outerLink))
	s.add(text, s.look())
}

// takeText reports whether e is a piece of running text, which it then reads.
func (s *story) takeText(e element) bool {
	switch e.name {
	case "p":
		outer, outerRun := s.paragraphFormat, s.runFormat
		s.paragraphFormat, s.runFormat = format{}, format{}
		s.paragraph(s.read)
		s.paragraphFormat, s.runFormat = outer, outerRun
	case "pPr":
		s.readParagraphProperties(e)
	case "txBody":
		s.slideList = slideList{}
	case "fld":
		if e.attr("type") == "slidenum" { // its text is a placeholder
			s.d.skip()
			break
		}
		fallthrough
	case "r":
		s.runFormat, s.runLink = s.paragraphFormat, ""
	case "rPr":
		own := readFormat(s.d, e, s.links)
		s.runFormat = own.over(s.word.style(s.d, own.style).format.over(s.paragraphFormat))
		s.runLink = own.link
	case "t":
		s.write(inFont(s.d.text(), s.runFormat.font))
	case "sym":
		s.write(symbol(e.attr("font"), hexRune(e.attr("char"))))
	case "symEx":
		s.write(string(hexRune(e.attr("char"))))
	case "tab", "ptab":
		s.write("\t")
	case "noBreakHyphen":
		s.write("-")
	case "br", "cr":
		s.endLine()
	case "hyperlink":
		s.readLinked(s.links.address(e), e.attr("anchor"))
	case "footnoteReference":
		s.mark("[^" + e.attr("id") + "]")
	case "endnoteReference":
		s.mark("[^e" + e.attr("id") + "]")
	case "commentReference":
		s.note("[Comment " + e.attr("id") + "]")
	case "oMath":
		s.equation(readEquation(s.d), markup.Look{Hidden: s.hiddenShape})
	case "oMathPara":
		s.paragraph(s.readEquations)
	case "tr":
		s.writeLine(s.row(s.readRow))
	default:
		return false
	}
	return true
}

func (s *story) readEquations() {
	for e := range s.d.inside() {
		s.take(e)
		if e.name == "oMath" {
			s.endLine()
		}
	}
}

func (s *story) readLinked(target, anchor string) {
	if target != "" && anchor != "" {
		target += "#" + anchor
	}
	outer := s.outerLink
	s.outerLink = target
	s.read()
	s.outerLink = outer
	s.linkTo(outer)
}

func (s *story) readParagraphProperties(properties element) {
	own := readParagraphStyle(s.d)
	if s.word == nil {
		s.prefix = s.slideList.next(properties.number("lvl", 0), own.bullet)
		return
	}
	style := own.over(s.word.style(s.d, own.basedOn))
	s.paragraphFormat, s.runFormat = style.format, style.format
	s.prefix = headingMark(style.heading)
	if own.deleted {
		return
	}
	indent, label := s.word.label(s.d, style, own.basedOn)
	s.prefix = cmp.Or(s.prefix, indent) + label
}

func (s *story) readRow(row *tableRow) {
	var after int
	var deleted bool
	for e := range s.d.inside() {
		switch e.name {
		case "trPrChange":
			s.d.skip()
		case "del":
			deleted = true
		case "gridBefore":
			row.add("", e.number("val", 0))
		case "gridAfter":
			after = e.number("val", 0)
		case "tc":
			s.readCell(e, row)
		}
		s.d.fail(s.err)
	}
	row.add("", after)
	if deleted {
		row.cells = nil
	}
}

// readCell adds a cell for each column that it spans. Word leaves out the cells that it covers; PowerPoint has them.
func (s *story) readCell(cell element, row *tableRow) {
	span, cover := 1, ""
	if cell.flag("hMerge", false) {
		cover = fromLeft
	} else if cell.flag("vMerge", false) {
		cover = fromAbove
	}
	text := row.read(func() {
		for e := range s.d.inside() {
			continues := e.attr("val") != "restart"
			switch {
			case e.name == "gridSpan":
				span = e.number("val", 1)
			case e.name == "hMerge" && continues:
				cover = fromLeft
			case e.name == "vMerge" && continues:
				cover = fromAbove
			default:
				s.take(e)
			}
		}
	})
	row.add(cmp.Or(text, cover), 1)
	row.add(fromLeft, span-1)
}
