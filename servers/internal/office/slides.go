package office

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"

	"mcptray/servers/internal/markup"
)

func (a *archive) writeSlides(ctx context.Context, w io.Writer) error {
	links, err := a.links(ctx, a.main)
	if err != nil {
		return err
	}
	authors, err := a.people(ctx, links.first("commentAuthors"), links.first("authors"))
	if err != nil {
		return err
	}
	p := a.newProse(ctx, w)
	number := 0
	return a.items(ctx, a.main, func(group string, e element) error {
		if group != "sldIdLst" || e.name != "sldId" {
			return nil
		}
		number++
		err := a.read(ctx, links.follow(e).target, func(d *decoder, slide element) {
			p.writeLine(slideMark(number, !slide.flag("show", true)))
			newStory(p, d, nil).readSlide(authors)
		})
		return cmp.Or(err, p.err)
	})
}

func (s *story) readSlide(authors map[string]string) {
	s.read()
	s.section("Notes", func() { s.include(s.links.first("notesSlide")) })
	for _, l := range s.links.inOrder {
		if l.kind == "comments" {
			s.d.include(l.target, func(d *decoder, _ element) { newStory(s.prose, d, nil).readSlideComments(authors) })
		}
	}
}

// readSlideComments reads the older kind of comment, and the newer kind, whose replies come before its own text.
func (s *story) readSlideComments(authors map[string]string) {
	for e := range s.d.children() {
		var replies []string
		s.writeLine(s.readSlideComment("Comment", e, authors, &replies))
		for _, reply := range replies {
			s.writeLine(reply)
		}
	}
}

func (s *story) readSlideComment(label string, comment element, authors map[string]string, replies *[]string) string {
	text := ""
	for e := range s.d.inside() {
		switch e.name {
		case "text":
			text = s.d.text()
		case "txBody":
			text = s.capture(s.read)
		case "reply":
			reply := s.readSlideComment("Reply", e, authors, replies)
			*replies = append(*replies, reply)
			s.d.keep(stringCost + len(reply))
		}
	}
	if text == "" {
		return ""
	}
	return markup.Comment(label, authors[comment.attr("authorId")], text)
}

// people reads the names of those who commented, by id, from the parts that the file has.
func (a *archive) people(ctx context.Context, parts ...string) (map[string]string, error) {
	names := map[string]string{}
	for _, part := range parts {
		if a.parts[part] == nil {
			continue
		}
		err := a.items(ctx, part, func(_ string, e element) error {
			id, name := e.attr("id"), cmp.Or(e.attr("name"), e.attr("displayName"))
			names[id] = name
			return a.keep(ctx, itemCost+len(id)+len(name))
		})
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}

// A slideList numbers the paragraphs of one shape.
type slideList struct {
	counter counter
	levels  [listLevels]listLevel
}

// slideNumerals are Word's names for PowerPoint's numerals, by the start of a name such as "alphaLcParenR".
var slideNumerals = map[string]string{
	"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
	"circleN": "decimalEnclosedCircle", "ea1ChsP": "chineseCounting", "ea1ChtP": "chineseCounting",
	"ea1JpnC": "chineseCounting",
}

// next gives a paragraph's prefix. A list starts again after a paragraph that is numbered otherwise, or not at all.
func (l *slideList) next(depth int, bullet element) string {
	depth = max(0, min(depth, listLevels-1))
	var level listLevel
	if scheme := bullet.attr("type"); bullet.name == "buAutoNum" {
		level.start, level.numerals = bullet.number("startAt", 1), slideNumerals[scheme[:min(len(scheme), len("alphaLc"))]]
		level.pattern = "%" + strconv.Itoa(depth+1)
		switch {
		case strings.HasSuffix(scheme, "ParenBoth"):
			level.pattern = "(" + level.pattern + ")"
		case strings.HasSuffix(scheme, "ParenR"):
			level.pattern += ")"
		case strings.HasSuffix(scheme, "Period"):
			level.pattern += "."
		}
	} else if bullet.name != "" {
		level.numerals = "bullet"
	}
	if level != l.levels[depth] {
		l.levels[depth] = level
		l.counter.restart(depth, level.start)
	}
	return indentation(depth) + l.counter.next(&l.levels, depth)
}
