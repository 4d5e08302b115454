package office

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"mcptray/servers/internal/markup"
)

func (s *excelSheet) layout(ctx context.Context) (l layout, err error) {
	var links links
	if s.asText {
		if links, err = s.archive.links(ctx, s.part); err != nil {
			return l, err
		}
	}
	err = s.skim(ctx, func(e element) error {
		first, last, _ := strings.Cut(e.attr("ref"), ":")
		top, left := cellAt(first)
		bottom, right := cellAt(last)
		text := ""
		switch {
		case e.name == "mergeCell" && top > 0 && left > 0 && bottom > 0:
			l.merges = append(l.merges, Merge{top, left, bottom, right})
		case e.name == "col" && e.flag("hidden", false):
			l.hiddenColumns = append(l.hiddenColumns, [2]int{e.number("min", 1), e.number("max", 1)})
		case e.name == "hyperlink" && links.address(e) != "":
			text = markup.Note("Link on "+first, links.address(e))
			l.notes = append(l.notes, note{top, text})
		}
		return s.archive.keep(ctx, itemCost+len(text))
	})
	if err != nil {
		return l, err
	}
	l.drawings = links.first("drawing")
	comments, err := s.comments(ctx, links)
	l.notes = append(l.notes, comments...)
	return l, err
}

// skim gives visit the tags of the sheet's layout. Most are stored after all its rows, so it decodes no others,
// which is many times faster.
func (s *excelSheet) skim(ctx context.Context, visit func(element) error) error {
	part, err := s.archive.openPart(ctx, s.part)
	if err != nil {
		return err
	}
	defer part.Close()
	tags := bufio.NewReaderSize(part, 16<<10)
	for {
		tag, err := tags.ReadSlice('<')
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull): // that is only a long text
			return err
		case !isLayoutTag(tag):
			continue
		}
		token, _ := xml.NewDecoder(strings.NewReader("<" + string(tag))).RawToken()
		start, _ := token.(xml.StartElement)
		if err := visit(element{start.Name.Local, start.Attr}); err != nil {
			return err
		}
	}
}

func isLayoutTag(tag []byte) bool {
	start := 0
	for i, char := range tag {
		switch {
		case char == ':':
			start = i + 1
		case char == '>':
			return false
		case char <= ' ':
			name := tag[start:i]
			return string(name) == "mergeCell" || string(name) == "hyperlink" ||
				string(name) == "col" && bytes.Contains(tag, []byte("hidden"))
		}
	}
	return false
}

// comments reads the threads, and then the older notes. Excel keeps a copy of each thread as one of those.
func (s *excelSheet) comments(ctx context.Context, links links) (notes []note, err error) {
	var authors []string
	threaded := map[string]bool{}
	read := func(d *decoder, _ element) {
		var comment element
		for e := range d.inside() {
			switch cell := comment.attr("ref"); {
			case e.name == "author":
				authors = append(authors, d.text())
				d.keep(stringCost + len(authors[len(authors)-1]))
			case e.name == "comment", e.name == "threadedComment":
				comment = e
			case e.name != "text":
			case comment.name == "threadedComment":
				threaded[cell] = true
				notes = append(notes, commentAt(d, cell, s.people[comment.attr("personId")], d.text()))
			case !threaded[cell]:
				notes = append(notes, commentAt(d, cell, at(authors, comment.number("authorId", 0)), s.readRichText(d)))
			}
		}
	}
	for _, kind := range []string{"threadedComment", "comments"} {
		if part := links.first(kind); err == nil && s.archive.parts[part] != nil {
			err = s.archive.read(ctx, part, read)
		}
	}
	return notes, err
}

func commentAt(d *decoder, cell, author, text string) note {
	row, column := cellAt(cell)
	n := cellComment(row, column, author, strings.TrimPrefix(text, author+":"))
	d.keep(itemCost + len(cell) + len(n.text))
	return n
}
