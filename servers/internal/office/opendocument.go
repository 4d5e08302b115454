package office

import (
	"cmp"
	"context"
	"io"
	"path"
	"strings"
	"unicode"

	"mcptray/servers/internal/markup"
)

// The parts of an OpenDocument file.
const (
	openManifest = "meta-inf/manifest.xml"
	openContent  = "content.xml"
	openStyles   = "styles.xml"
)

// maxSpaces bounds a run of spaces, which is stored as a number.
const maxSpaces = 100

func (a *archive) identifyOpenDocument(ctx context.Context) error {
	a.kind = openDocumentFile
	return a.items(ctx, openManifest, func(_ string, e element) error {
		if e.attr("full-path") == "/" && strings.Contains(e.attr("media-type"), "spreadsheet") {
			a.kind = openSheetsFile
		}
		if e.name == "encryption-data" {
			return ErrPassword
		}
		return nil
	})
}

// An openStory reads the content of an OpenDocument file, or of a chart or an equation in one.
type openStory struct {
	*prose
	*openStyleSheet
	d *decoder

	format    format
	outerLink string
	list      openList
	item      string // the label of a list's item, until its first paragraph
	slides    int
	controls  map[string]string         // the answers of a form, by id
	comment   func(author, text string) // if set, it takes comments in the place of the text
}

func (a *archive) writeOpenDocument(ctx context.Context, w io.Writer) error {
	p := a.newProse(ctx, w)
	err := a.read(ctx, openContent, func(d *decoder, _ element) {
		s := newOpenStory(p, d)
		s.read()
		for _, margin := range s.margins {
			p.section(margin[0], func() { p.mark(margin[1]) })
		}
		p.endLine()
	})
	return cmp.Or(err, p.err)
}

// newOpenStory starts on the content that d is at the root of, with the styles that lie beside it.
func newOpenStory(p *prose, d *decoder) *openStory {
	s := &openStory{prose: p, openStyleSheet: newOpenStyleSheet(), d: d, controls: map[string]string{}}
	d.include(path.Join(path.Dir(d.part), openStyles), func(d *decoder, _ element) {
		styles := *s
		styles.d = d
		styles.readStylesPart()
	})
	return s
}

// read reads the inside of an element that holds paragraphs.
func (s *openStory) read() {
	for e := range s.d.inside() {
		s.take(e)
	}
	s.d.fail(s.err)
}

// readText reads the inside of a paragraph, or of a piece of one.
func (s *openStory) readText() {
	write := func(text []byte) { s.write(s.collapse(string(text))) }
	for e := range s.d.mixed(write) {
		s.take(e)
	}
	s.d.fail(s.err)
}

// collapse makes one space of any white space in the XML, as the format has it.
func (s *openStory) collapse(text string) string {
	var out strings.Builder
	last := s.line.Last()
	for _, char := range text {
		if char == ' ' || char == '\t' || char == '\n' || char == '\r' {
			char = ' '
		}
		if char != ' ' || last != 0 && !unicode.IsSpace(last) {
			out.WriteRune(char)
		}
		last = char
	}
	return out.String()
}

func (s *openStory) write(text string) {
	if text != "" {
		s.linkTo(s.outerLink)
		s.add(inFont(text, s.format.font), s.format.look())
	}
}

// styled runs read with a format over the present one.
func (s *openStory) styled(f format, read func()) {
	outer := s.format
	s.format = f.over(outer)
	read()
	s.format = outer
}

// apart is capture for text that has nothing to do with the look and the list round it.
func (s *openStory) apart(read func()) string {
	outerFormat, link, list, item := s.format, s.outerLink, s.list, s.item
	s.format, s.outerLink, s.list, s.item = format{}, "", openList{}, ""
	text := s.capture(read)
	s.format, s.outerLink, s.list, s.item = outerFormat, link, list, item
	return strings.TrimSpace(text)
}

func (s *openStory) take(e element) {
	switch {
	case s.takeStyle(s.d, e), s.takeText(e), s.takeList(e), s.takeObject(e):
	}
	s.d.fail(s.err)
}

func (s *openStory) takeText(e element) bool {
	switch e.name {
	case "tracked-changes", "ruby-text", "number", "scripts", "binary-data", "index-title-template", "page-number":
		s.d.skip()
	case "p", "h":
		s.paragraph(func() {
			s.prefix = s.paragraphPrefix(e)
			s.styled(s.style("paragraph", e.attr("style-name")).format, s.readText)
		})
	case "span":
		s.styled(s.style("text", e.attr("style-name")).format, s.readText)
	case "section":
		if e.attr("display") == "none" {
			s.styled(format{hidden: new(true)}, s.read)
		}
	case "hidden-text":
		s.add(e.attr("string-value"), markup.Look{Hidden: e.flag("is-hidden", false)})
		s.d.skip()
	case "a":
		outer := s.outerLink
		if target := e.attr("href"); !strings.HasPrefix(target, "#") {
			s.outerLink = target
		}
		s.readText()
		s.outerLink = outer
		s.linkTo(outer)
	case "s":
		s.write(strings.Repeat(" ", max(0, min(e.number("c", 1), maxSpaces))))
	case "tab":
		s.write("\t")
	case "line-break":
		s.endLine()
	case "note":
		s.readNote()
	case "annotation":
		s.readComment()
	case "table-row":
		line := s.row(s.readRow)
		for i := 0; line != "" && s.err == nil && i < e.number("number-rows-repeated", 1); i++ {
			s.writeLine(line)
		}
	default:
		return false
	}
	return true
}

func (s *openStory) readNote() {
	label := "Note"
	for e := range s.d.children() {
		switch e.name {
		case "note-citation":
			label = "Note " + s.d.text()
		case "note-body":
			s.note(markup.Note(label, s.apart(s.read)))
		}
	}
}

func (s *openStory) readComment() {
	author := ""
	text := s.apart(func() {
		for e := range s.d.inside() {
			if e.name == "creator" {
				author = s.d.text()
			} else {
				s.take(e)
			}
		}
	})
	if s.comment != nil {
		s.comment(author, text)
	} else {
		s.note(markup.Comment("Comment", author, text))
	}
}

func (s *openStory) readRow(row *tableRow) {
	covered := 0 // by the latest cell, to its right
	for e := range s.d.children() {
		times := e.number("number-columns-repeated", 1)
		text := row.read(s.read)
		switch e.name {
		case "table-cell":
			row.add(text, times)
			covered = e.number("number-columns-spanned", 1) - 1
		case "covered-table-cell":
			beside := max(0, min(times, covered))
			row.add(cmp.Or(text, fromLeft), beside)
			row.add(cmp.Or(text, fromAbove), times-beside)
			covered -= beside
		}
		s.d.fail(s.err)
	}
}

func (s *openStory) takeObject(e element) bool {
	switch e.name {
	case "page":
		s.slides++
		s.writeLine(slideMark(s.slides, s.style("drawing-page", e.attr("style-name")).look().Hidden))
	case "notes":
		s.section("Notes", s.read)
	case "frame":
		s.readFrame()
	case "forms":
		s.readForms()
	case "control":
		s.note(s.controls[e.attr("control")])
	case "math":
		s.equation(readMathML(s.d, e.name), s.format.look())
	case "custom-shape", "g": // the text between their elements is only the XML's layout
		s.read()
	default:
		return false
	}
	return true
}

// readFrame reads a text box, a table, a picture or an object. Any of these may have a picture of itself after it.
func (s *openStory) readFrame() {
	var what, description string
	isRead := false
	for e := range s.d.children() {
		switch e.name {
		case "title", "desc":
			description = cmp.Or(s.d.text(), description)
		case "image":
			what = cmp.Or(what, "Picture")
		case "plugin":
			what = cmp.Or(what, "Video or sound")
		case "object", "object-ole":
			what = "Embedded object, not read"
			isRead = s.readObject(e.attr("href"))
		case "text-box", "table":
			outer := s.list
			s.list, isRead = openList{}, true
			s.read()
			s.list = outer
		}
	}
	if what != "" && !isRead {
		s.linkTo(s.outerLink)
		s.note(markup.Note(what, description))
	}
}

// readObject reads an equation, or a chart with its table of data, if the file holds it in a form of its own.
func (s *openStory) readObject(folder string) (isRead bool) {
	if s.plain || folder == "" {
		return false
	}
	s.d.include(s.d.archive.resolve(path.Dir(s.d.part), folder+"/"+openContent), func(d *decoder, root element) {
		isRead = true
		object := newOpenStory(s.prose, d)
		if root.name == "math" {
			object.take(root)
			return
		}
		for e := range d.inside() {
			if e.name == "chart" && e.attr("class") != "" {
				s.writeLine("[Chart]")
			}
			object.take(e)
		}
	})
	return isRead
}

// readForms notes the answer in each control, for where the text places it.
func (s *openStory) readForms() {
	var id, label string // of the latest control
	for e := range s.d.inside() {
		answer := cmp.Or(e.attr("current-value"), e.attr("value"), "empty")
		switch {
		case e.name == "option" && e.flag("current-selected", false):
			answer = e.attr("label")
		case e.attr("id") == "":
			continue
		case e.name == "fixed-text", e.name == "frame", e.name == "button": // these take no answer
			s.controls[e.attr("id")] = e.attr("label")
			s.d.keep(itemCost + len(e.attr("id")) + len(e.attr("label")))
			continue
		default:
			id, label = e.attr("id"), "Field "+cmp.Or(e.attr("label"), e.attr("name"))
		}
		if e.name == "checkbox" || e.name == "radio" {
			answer = markup.Checkbox(e.attr("current-state") == "checked" || e.flag("current-selected", false))
		}
		s.controls[id] = markup.Note(label, answer)
		s.d.keep(itemCost + len(id) + len(s.controls[id]))
	}
}
