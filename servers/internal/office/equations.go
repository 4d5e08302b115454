package office

import (
	"cmp"
	"strings"

	"mcptray/servers/internal/markup"
)

// Equations are written on one line, as in (a+b)/2, x^2 and √(x+1).

func fraction(above, below string) string { return markup.Group(above) + "/" + markup.Group(below) }

// scripts writes what is below and above a base. Either may be empty.
func scripts(below, above string) (text string) {
	if below != "" {
		text = "_" + markup.Group(below)
	}
	if above != "" {
		text += "^" + markup.Group(above)
	}
	return text
}

func root(degree, term string) string {
	if degree != "" {
		return markup.Group(term) + "^(1/" + markup.Group(degree) + ")"
	}
	return "√" + markup.Group(term)
}

// terms are those of an equation that stand side by side.
type terms struct {
	text strings.Builder
	open bool // the last one would seem to go on into a letter or a digit after it
}

// add appends a term. One that is built of others, such as a fraction, is kept apart from its neighbours.
func (t *terms) add(term string, built bool) {
	if term == "" {
		return
	}
	const operators = " +-−×⋅·=<>≤≥≠±,;()[]{}"
	before := t.text.String()
	joins := before != "" && strings.TrimRight(before, operators) == before && strings.TrimLeft(term, operators) == term
	if joins && (built || t.open) {
		t.text.WriteByte(' ')
	}
	t.text.WriteString(term)
	t.open = built
}

// readEquation reads the inside of an element of Office's equations.
func readEquation(d *decoder) string {
	var all terms
	for e := range d.inside() {
		switch e.name {
		case "t":
			all.add(d.text(), false)
		case "del", "rPr", "ctrlPr":
			d.skip()
		case "f", "sSup", "sSub", "sSubSup", "sPre", "rad", "nary", "func", "limLow", "limUpp", "acc", "bar":
			all.add(readStructure(d).write(e.name), true)
		case "d", "m", "mr", "eqArr":
			all.add(readStructure(d).write(e.name), false)
		}
		d.hold(all.text.Len())
	}
	return all.text.String()
}

// A structure is a fraction, a root, a matrix or the like.
type structure struct {
	terms    []string          // its main ones, or its rows
	named    map[string]string // the others, such as "sup"
	settings map[string]string
}

func readStructure(d *decoder) structure {
	s := structure{named: map[string]string{}, settings: map[string]string{}}
	size := 0
	for e := range d.inside() {
		term := ""
		switch e.name {
		case "e":
			term = readEquation(d)
			s.terms = append(s.terms, term)
		case "mr":
			term = readStructure(d).write(e.name)
			s.terms = append(s.terms, term)
		case "num", "den", "sub", "sup", "deg", "lim", "fName":
			term = readEquation(d)
			s.named[e.name] = term
		case "chr", "begChr", "endChr", "sepChr", "type":
			s.settings[e.name] = e.attr("val")
		}
		size += stringCost + len(term)
		d.hold(size)
	}
	return s
}

// sign is a setting that is one character, or none.
func (s structure) sign(name, usual string) string {
	if sign, set := s.settings[name]; set && len(sign) <= 4 {
		return sign
	}
	return usual
}

func (s structure) write(kind string) string {
	base, scripted := strings.Join(s.terms, ""), scripts(s.named["sub"], s.named["sup"])
	switch kind {
	case "f":
		if s.settings["type"] == "noBar" {
			return s.named["num"] + " over " + s.named["den"]
		}
		return fraction(s.named["num"], s.named["den"])
	case "sPre":
		return scripted + " " + base
	case "rad":
		return root(s.named["deg"], base)
	case "nary":
		return cmp.Or(s.sign("chr", ""), "∫") + scripted + " " + base
	case "func":
		return s.named["fName"] + " " + markup.Group(base)
	case "limLow":
		return base + scripts(s.named["lim"], "")
	case "limUpp":
		return base + scripts("", s.named["lim"])
	case "acc":
		return markup.Group(base) + s.sign("chr", "\u0302")
	case "bar":
		return markup.Group(base) + "\u0305"
	case "d":
		return s.sign("begChr", "(") + strings.Join(s.terms, s.sign("sepChr", "|")) + s.sign("endChr", ")")
	case "m":
		return "[" + strings.Join(s.terms, "; ") + "]"
	case "mr":
		return strings.Join(s.terms, ", ")
	case "eqArr":
		return strings.Join(s.terms, "; ")
	}
	return markup.Group(base) + scripted
}

// readMathML reads the inside of an element of OpenDocument's equations.
func readMathML(d *decoder, parent string) string {
	var all terms
	var parts []string
	for e := range d.children() {
		var part string
		switch e.name {
		case "annotation", "annotation-xml":
			continue
		case "mi", "mn", "mo", "mtext", "ms":
			part = strings.TrimSpace(d.text())
		default:
			part = readMathML(d, e.name)
		}
		parts = append(parts, part)
		all.add(part, e.name != "mi" && e.name != "mn" && e.name != "mo")
		d.hold(all.text.Len() + stringCost*len(parts))
	}
	switch parent {
	case "mtable":
		return strings.Join(parts, "; ")
	case "mtr":
		return strings.Join(parts, ", ")
	}
	parts = append(parts, "", "", "")
	switch parent {
	case "mfrac":
		return fraction(parts[0], parts[1])
	case "msup", "mover":
		return markup.Group(parts[0]) + scripts("", parts[1])
	case "msub", "munder", "msubsup", "munderover":
		return markup.Group(parts[0]) + scripts(parts[1], parts[2])
	case "mroot":
		return root(parts[1], parts[0])
	case "msqrt":
		return root("", all.text.String())
	case "mfenced":
		return "(" + all.text.String() + ")"
	}
	return all.text.String()
}
