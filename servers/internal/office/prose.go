package office

import (
	"context"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcptray/servers/internal/markup"
)

// What stands in the places that a merged cell covers.
const (
	fromLeft  = "←"
	fromAbove = "↑"
)

// prose writes a line for each paragraph, and for each row of a table, with " | " between its cells.
type prose struct {
	out  io.Writer
	hold func(bytes int) error
	err  error // the first; nothing is written after it

	title  string // goes before the next line, if there is one
	prefix string // goes before this paragraph's text, if it has any: a heading's mark, or an item's number
	link   string // that the latest text leads to
	plain  bool   // leave out looks, links and notes

	line     markup.Line
	noted    bool // the line ends with a note
	outer    int  // the size of the lines that wait for a capture
	captures int
	rows     int // how many it is inside
}

func (a *archive) newProse(ctx context.Context, w io.Writer) *prose {
	return &prose{out: w, hold: func(bytes int) error { return a.hold(ctx, bytes) }}
}

func (p *prose) add(text string, look markup.Look) {
	if p.err != nil {
		return
	}
	if p.plain {
		look = markup.Look{}
	}
	if p.prefix != "" && strings.TrimSpace(text) != "" {
		p.line.Add(p.prefix, markup.Look{})
		p.prefix = ""
	}
	if first, _ := utf8.DecodeRuneInString(text); p.noted && (unicode.IsLetter(first) || unicode.IsDigit(first)) {
		p.line.Add(" ", markup.Look{})
	}
	p.noted = false
	p.line.Add(text, look)
	p.err = p.hold(p.outer + p.line.Len())
}

// mark adds text of our own.
func (p *prose) mark(text string) { p.add(text, markup.Look{}) }

// note marks something that is not text, apart from the words round it.
func (p *prose) note(text string) {
	if !p.plain {
		p.space()
		p.mark(text)
		p.noted = p.line.Last() == ']'
	}
}

func (p *prose) space() {
	if last := p.line.Last(); last != 0 && !unicode.IsSpace(last) {
		p.mark(" ")
	}
}

// equation adds one, so that 1 and then 1/2 do not read as 11/2.
func (p *prose) equation(text string, look markup.Look) {
	if unicode.IsDigit(p.line.Last()) {
		p.space()
	}
	p.add(text, look)
}

// linkTo says where the text that follows leads, if anywhere.
func (p *prose) linkTo(target string) {
	if target != p.link && !p.plain {
		p.line.EndLink(p.link)
		p.link = target
	}
}

// endLine ends a line, or inside a cell or a note only a word.
func (p *prose) endLine() {
	p.linkTo("")
	if p.captures > 0 {
		p.space()
		return
	}
	line := p.line.Take()
	p.noted = false
	if strings.TrimSpace(line) != "" && p.err == nil {
		_, p.err = io.WriteString(p.out, p.title+line+"\n")
		p.title = ""
	}
}

// writeLine writes text on a line of its own.
func (p *prose) writeLine(text string) {
	p.paragraph(func() { p.mark(text) })
}

// paragraph runs read for one. It may begin in the middle of another, as that of a text box does.
func (p *prose) paragraph(read func()) {
	p.endLine()
	outer := p.prefix
	p.prefix = ""
	read()
	p.endLine()
	p.prefix = outer
}

// section runs read, and writes title first if that gives any text.
func (p *prose) section(title string, read func()) {
	p.endLine()
	p.title = "[" + title + "]\n"
	read()
	p.endLine()
	p.title = ""
}

// capture returns what read adds, as one line, in the place of writing it.
func (p *prose) capture(read func()) string {
	line, prefix, link := p.line, p.prefix, p.link
	p.line, p.prefix, p.link, p.noted = markup.Line{}, "", "", false
	p.outer += line.Len()
	p.captures++
	read()
	p.linkTo("")
	text := p.line.Take()
	p.captures--
	p.outer -= line.Len()
	p.line, p.prefix, p.link, p.noted = line, prefix, link, false
	return text
}

// A tableRow collects the cells of a row.
type tableRow struct {
	prose *prose
	cells []string
	size  int
}

// read gives the text of a cell.
func (r *tableRow) read(read func()) string {
	return strings.ReplaceAll(strings.TrimSpace(r.prose.capture(read)), "|", `\|`)
}

// add appends a cell, so many times.
func (r *tableRow) add(text string, times int) {
	p := r.prose
	for range min(times, maxColumns) {
		if p.err != nil {
			return
		}
		r.cells = append(r.cells, text)
		r.size += stringCost + len(text)
		p.outer += stringCost + len(text)
		p.err = p.hold(p.outer)
	}
}

// row runs read for a row of a table, and returns its line. It is empty if all the cells are.
func (p *prose) row(read func(*tableRow)) string {
	r := &tableRow{prose: p}
	p.rows++
	read(r)
	p.rows--
	p.outer -= r.size
	switch {
	case strings.Join(r.cells, "") == "":
		return ""
	case p.rows > 0: // a table in a cell must not seem to add columns to the one round it
		return "(" + strings.Join(r.cells, "; ") + ")"
	}
	return strings.Join(r.cells, " | ")
}

func headingMark(level int) string {
	if level < 1 || level > 9 {
		return ""
	}
	return strings.Repeat("#", level) + " "
}

func slideMark(number int, hidden bool) string {
	if hidden {
		return fmt.Sprintf("[Slide %d, hidden]", number)
	}
	return fmt.Sprintf("[Slide %d]", number)
}
