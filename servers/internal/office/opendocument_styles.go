package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// An openStyleSheet has the styles of an OpenDocument file, and how far its lists have counted.
type openStyleSheet struct {
	styles   map[[2]string]style               // by family and name
	lists    map[string]*[listLevels]listLevel // by name
	counters map[string]*counter               // by a list's style, and by its id
	margins  [][2]string                       // the title and text of each header and footer

	outline  [listLevels]listLevel
	headings counter
}

func newOpenStyleSheet() *openStyleSheet {
	return &openStyleSheet{
		styles: map[[2]string]style{}, lists: map[string]*[listLevels]listLevel{}, counters: map[string]*counter{},
	}
}

// style gives a style, with all that it inherits.
func (s *openStyleSheet) style(family, name string) (whole style) {
	for i := 0; i < maxBases && name != ""; i++ {
		base := s.styles[[2]string{family, name}]
		whole, name = whole.over(base), base.basedOn
	}
	return whole
}

var marginTitles = map[string]string{"header": "Header", "footer": "Footer"}

// readStylesPart reads the styles that have names, and the headers and footers, which are kept with them.
func (s *openStory) readStylesPart() {
	for e := range s.d.inside() {
		kind, side, _ := strings.Cut(e.name, "-")
		isMargin := marginTitles[kind] != "" && (side == "" || side == "left" || side == "first")
		if s.takeStyle(s.d, e) || !isMargin || !e.flag("display", true) {
			continue
		}
		margin := [2]string{marginTitles[kind], s.apart(s.read)}
		if len(s.margins) < maxMargins && !slices.Contains(s.margins, margin) {
			s.margins = append(s.margins, margin)
			s.d.keep(len(margin[1]))
		}
	}
}

const maxMargins = 1000

// takeStyle reports whether e is a style, which it then reads.
func (s *openStyleSheet) takeStyle(d *decoder, e element) bool {
	name := e.attr("name")
	switch e.name {
	case "style":
		own := style{format: readOpenFormat(d), basedOn: e.attr("parent-style-name"), list: e.attr("list-style-name")}
		s.styles[[2]string{e.attr("family"), name}] = own
		d.keep(4*itemCost + len(e.attr("family")) + len(name) + len(own.basedOn) + len(own.list) + len(own.font))
	case "list-style":
		s.lists[name] = new(readOpenLevels(d))
		d.keep(2*listLevels*itemCost + len(name))
	case "outline-style":
		s.outline = readOpenLevels(d)
	default:
		return false
	}
	return true
}

var openPositions = map[string]int{"super": 1, "sub": -1}

func readOpenFormat(d *decoder) (f format) {
	for e := range d.children() {
		if line := e.attr("text-line-through-style"); line != "" {
			f.struck = new(line != "none")
		}
		if rise, _, _ := strings.Cut(e.attr("text-position"), " "); rise != "" {
			f.position = positionOf(cmp.Or(openPositions[rise], percentOf(rise)))
		}
		if shown := cmp.Or(e.attr("display"), e.attr("visibility")); shown != "" {
			f.hidden = new(shown == "none" || shown == "false" || shown == "hidden")
		}
		f.font = cmp.Or(e.attr("font-name"), f.font)
	}
	return f
}

// openNumerals are Word's names for OpenDocument's numerals.
var openNumerals = map[string]string{
	"": "none", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman",
	"一": "chineseCounting", "甲": "ideographTraditional", "①": "decimalEnclosedCircle", "01": "decimalZero",
}

func readOpenLevels(d *decoder) (levels [listLevels]listLevel) {
	for e := range d.children() {
		depth := e.number("level", 1) - 1
		if depth < 0 || depth >= listLevels {
			continue
		}
		first, _, _ := strings.Cut(e.attr("num-format"), ",")
		level := listLevel{start: e.number("start-value", 1), numerals: openNumerals[first]}
		var numbers []string
		for i := max(0, depth+1-e.number("display-levels", 1)); i <= depth; i++ {
			if i == depth || levels[i].numerals != "none" {
				numbers = append(numbers, "%"+strconv.Itoa(i+1))
			}
		}
		level.pattern = strings.TrimSpace(e.attr("num-prefix") + strings.Join(numbers, ".") + e.attr("num-suffix"))
		if e.name == "list-level-style-bullet" || e.name == "list-level-style-image" {
			level.numerals = "bullet"
		}
		levels[depth] = level
		d.keep(len(level.pattern))
	}
	return levels
}

// An openList is the list that is being read. Its zero value is none.
type openList struct {
	levels  *[listLevels]listLevel
	counter *counter
	depth   int // 1 at its top
}

// takeList reports whether e is a list or one of its items, which it then reads.
func (s *openStory) takeList(e element) bool {
	switch {
	case e.name == "list":
		outer := s.list
		s.list.depth++
		s.list.levels = cmp.Or(s.lists[e.attr("style-name")], outer.levels)
		if outer.counter == nil {
			s.list.counter = s.counterFor(e)
		}
		s.read()
		s.list = outer
	case e.name == "list-item" && s.list.counter != nil:
		s.readItem(e)
	default:
		return false
	}
	return true
}

// counterFor gives the counter of the list that e continues, or a new one.
func (s *openStory) counterFor(e element) *counter {
	byStyle, byID := "style "+e.attr("style-name"), "id "+e.attr("id")
	c := &counter{}
	if earlier := e.attr("continue-list"); earlier != "" {
		c = cmp.Or(s.counters["id "+earlier], c)
	} else if e.flag("continue-numbering", false) {
		c = cmp.Or(s.counters[byStyle], c)
	}
	for _, key := range []string{byStyle, byID} {
		if s.counters[key] == nil {
			s.d.keep(3*itemCost + len(key))
		}
		s.counters[key] = c
	}
	return c
}

// readItem counts an item, unless it is there only to hold a deeper list.
func (s *openStory) readItem(item element) {
	depth := min(s.list.depth, listLevels) - 1
	if start := item.number("start-value", -1); start >= 0 {
		s.list.counter.restart(depth, start)
	}
	counted := false
	for e := range s.d.inside() {
		if !counted && (e.name == "p" || e.name == "h") {
			counted, s.item = true, "- "
			ofParagraph := s.lists[s.style("paragraph", e.attr("style-name")).list]
			if levels := cmp.Or(s.list.levels, ofParagraph); levels != nil {
				s.item = s.list.counter.next(levels, depth)
			}
		}
		s.take(e)
	}
}

// paragraphPrefix gives a heading's mark and number, or an item's indentation and label.
func (s *openStory) paragraphPrefix(e element) string {
	label := s.item
	s.item = ""
	if e.name == "p" {
		return indentation(max(0, min(s.list.depth, listLevels)-1)) + label
	}
	level := max(1, min(e.number("outline-level", 1), listLevels))
	if s.list.depth == 0 && !e.flag("is-list-header", false) {
		label = s.headings.next(&s.outline, level-1)
	}
	return headingMark(level) + label
}
