package office

import (
	"cmp"

	"mcptray/servers/internal/markup"
)

// takeObject reports whether e is a shape, a picture, a chart or the like, which it then reads or marks.
func (s *story) takeObject(e element) bool {
	switch e.name {
	case "sp", "grpSp", "graphicFrame", "drawing", "pict":
		s.readShape(s.read)
	case "docPr", "cNvPr":
		s.description = cmp.Or(e.attr("descr"), e.attr("title"), s.description)
		s.hiddenShape = s.hiddenShape || e.flag("hidden", false)
	case "hlinkClick": // of a whole shape
		if target := s.links.address(e); target != "" {
			s.noteObject("Link", target)
		}
	case "pic":
		s.readShape(func() {
			s.read()
			s.noteObject("Picture", s.description)
		})
	case "shape":
		s.description = e.attr("alt")
	case "imagedata":
		s.noteObject("Picture", s.description)
	case "textpath": // WordArt, or a watermark
		if text := e.attr("string"); text != "" {
			s.noteObject("Lettering", text)
		}
	case "videoFile", "audioFile":
		s.noteObject("Video or sound", "")
	case "contentPart":
		s.noteObject("Handwriting or drawing", "")
	case "altChunk", "subDoc":
		s.writeLine("[Embedded document, not read]")
	case "object", "oleObj":
		program := e.attr("progId")
		for inner := range s.d.inside() {
			program = cmp.Or(program, inner.attr("ProgID"))
		}
		s.noteObject("Embedded object, not read", program)
	case "chart":
		s.writeChart(s.links.follow(e).target)
	case "relIds":
		s.writeLine("[Diagram]")
		s.include(s.links.byID[e.attr("dm")].target)
	default:
		return false
	}
	return true
}

// readShape keeps what a shape says of itself from those after it.
func (s *story) readShape(read func()) {
	hidden, description := s.hiddenShape, s.description
	read()
	s.hiddenShape, s.description = hidden, description
}

func (s *story) noteObject(what, detail string) {
	s.linkTo(s.outerLink)
	s.note(markup.Mark(markup.Note(what, detail), markup.Look{Hidden: s.hiddenShape}))
}
