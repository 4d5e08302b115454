package office

import (
	"cmp"

	"mcptray/servers/internal/markup"
)

// A format is what a run of text or a style says of its look. What is nil, it leaves to the style beneath it.
type format struct {
	struck, hidden *bool
	position       *markup.Position
	font           string

	style, link string // of a run; these are not inherited
}

func (f format) over(base format) format {
	return format{
		struck: cmp.Or(f.struck, base.struck), hidden: cmp.Or(f.hidden, base.hidden),
		position: cmp.Or(f.position, base.position), font: cmp.Or(f.font, base.font),
	}
}

func (f format) look() markup.Look {
	look := markup.Look{Struck: f.struck != nil && *f.struck, Hidden: f.hidden != nil && *f.hidden}
	if f.position != nil {
		look.Position = *f.position
	}
	return look
}

// positionOf gives the position of text that is so far above the line.
func positionOf(rise int) *markup.Position {
	switch {
	case rise > 0:
		return new(markup.Raised)
	case rise < 0:
		return new(markup.Lowered)
	}
	return new(markup.Level)
}

var verticalAlignments = map[string]int{"superscript": 1, "subscript": -1}

// readFormat reads the properties of a run, or an Excel font. PowerPoint has them as attributes.
func readFormat(d *decoder, properties element, links links) (f format) {
	if strike := properties.attr("strike"); strike != "" {
		f.struck = new(strike != "noStrike")
	}
	if properties.attr("baseline") != "" {
		f.position = positionOf(percentOf(properties.attr("baseline")))
	}
	for e := range d.children() {
		switch e.name {
		case "strike", "dstrike":
			f.struck = new(e.flag("val", true) || f.look().Struck)
		case "vanish":
			f.hidden = new(e.flag("val", true))
		case "vertAlign":
			f.position = positionOf(verticalAlignments[e.attr("val")])
		case "rFonts":
			f.font = e.attr("ascii")
		case "latin", "sym":
			f.font = cmp.Or(f.font, e.attr("typeface"))
			if e.name == "sym" { // it applies only to the private codes
				f.font = privateOnly + e.attr("typeface")
			}
		case "rStyle":
			f.style = e.attr("val")
		case "hlinkClick":
			f.link = links.address(e)
		}
	}
	return f
}
