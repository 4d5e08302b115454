package office

import (
	"strconv"
	"strings"
)

// wordLists are a document's numberings, and how far each has counted.
type wordLists struct {
	definitions map[string]*listDefinition // by abstractNumId
	lists       map[string]*wordList       // by numId
}

// A listDefinition may be shared by several lists, which then count on from each other.
type listDefinition struct {
	levels  [listLevels]listLevel
	style   string // a list style, whose definition this one stands for
	counter counter
}

type wordList struct {
	definition string
	levels     map[int]listLevel // in the place of the definition's
	restarts   map[int]int       // the number that a level starts at, until it has
}

// label counts a paragraph, and gives its indentation and its number or dash. Both are "" if it is in no list.
func (w *wordStyles) label(d *decoder, s style, styleID string) (indent, label string) {
	if s.list == "" || s.list == "0" {
		return "", ""
	}
	if w.lists == nil {
		w.lists = &wordLists{definitions: map[string]*listDefinition{}, lists: map[string]*wordList{}}
		d.include(w.listsPart, w.lists.read)
	}
	list, definition := w.lists.find(s.list)
	if definition != nil && definition.style != "" {
		_, definition = w.lists.find(w.style(d, definition.style).list)
	}
	if definition == nil {
		return "", "- "
	}
	levels := definition.levels
	depth, _ := strconv.Atoi(s.level)
	for i := range levels {
		if own, ok := list.levels[i]; ok {
			levels[i] = own
		}
		if s.level == "" && styleID != "" && levels[i].style == styleID {
			depth = i
		}
	}
	depth = max(0, min(depth, listLevels-1))
	if start, ok := list.restarts[depth]; ok {
		definition.counter.restart(depth, start)
		delete(list.restarts, depth)
	}
	return indentation(depth), definition.counter.next(&levels, depth)
}

func (l *wordLists) find(id string) (*wordList, *listDefinition) {
	list := l.lists[id]
	if list == nil {
		return nil, nil
	}
	return list, l.definitions[list.definition]
}

func (l *wordLists) read(d *decoder, _ element) {
	for e := range d.children() {
		switch e.name {
		case "abstractNum":
			l.definitions[e.attr("abstractNumId")] = readListDefinition(d)
			d.keep(2*listLevels*itemCost + len(e.attr("abstractNumId")))
		case "num":
			l.lists[e.attr("numId")] = readWordList(d)
			d.keep(4*itemCost + len(e.attr("numId")))
		}
	}
}

func readListDefinition(d *decoder) *listDefinition {
	definition := &listDefinition{}
	for e := range d.children() {
		switch depth := e.number("ilvl", 0); {
		case e.name == "numStyleLink":
			definition.style = e.attr("val")
			d.keep(len(definition.style))
		case e.name == "lvl" && 0 <= depth && depth < listLevels:
			definition.levels[depth] = readListLevel(d)
		}
	}
	return definition
}

func readWordList(d *decoder) *wordList {
	list := &wordList{levels: map[int]listLevel{}, restarts: map[int]int{}}
	depth := 0
	for e := range d.inside() {
		switch e.name {
		case "abstractNumId":
			list.definition = e.attr("val")
		case "lvlOverride":
			depth = e.number("ilvl", 0)
		case "startOverride":
			list.restarts[depth] = e.number("val", 1)
		case "lvl":
			list.levels[depth] = readListLevel(d)
		}
		d.keep(itemCost + len(list.definition))
	}
	return list
}

func readListLevel(d *decoder) (level listLevel) {
	for e := range d.inside() {
		switch value := e.attr("val"); e.name {
		case "start":
			level.start = e.number("val", 0)
		case "numFmt":
			level.numerals = value
		case "lvlText":
			level.pattern = strings.TrimSpace(value)
		case "pStyle":
			level.style = value
		case "isLgl":
			level.legal = e.flag("val", true)
		case "lvlRestart":
			level.continues = value == "0"
		}
	}
	d.keep(len(level.numerals) + len(level.pattern) + len(level.style))
	return level
}
