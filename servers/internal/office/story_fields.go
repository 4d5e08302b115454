package office

import (
	"cmp"
	"strings"

	"mcptray/servers/internal/markup"
)

// A field is text that Word works out, such as a link or the answer to a question of a form.
type field struct {
	code      string
	outerLink string
}

// takeField reports whether e is a part of a field or a form, which it then reads.
func (s *story) takeField(e element) bool {
	last := len(s.fields) - 1
	switch kind := e.attr("fldCharType"); {
	case e.name == "fldSimple":
		s.readLinked(cmp.Or(linkInField(e.attr("instr")), s.outerLink), "")
	case kind == "begin" && len(s.fields) == maxDepth:
		s.d.fail(errDeep)
	case kind == "begin":
		s.fields = append(s.fields, field{outerLink: s.outerLink})
	case e.name == "instrText" && last >= 0:
		if code := s.d.text(); len(s.fields[last].code)+len(code) <= maxFieldCode {
			s.fields[last].code += code
		}
	case kind == "separate" && last >= 0:
		s.outerLink = cmp.Or(linkInField(s.fields[last].code), s.outerLink)
	case kind == "end" && last >= 0:
		s.endField(s.fields[last])
		s.fields = s.fields[:last]
	case e.name == "checkBox":
		s.write(markup.Checkbox(readCheckbox(s.d)))
	case e.name == "ddList":
		s.write(readDropDown(s.d))
	case e.name == "sdtPr":
		for setting := range s.d.inside() {
			if setting.name == "showingPlcHdr" && setting.flag("val", true) {
				s.note("[Not filled in] ")
			}
		}
	default:
		return false
	}
	return true
}

const maxFieldCode = 8 << 10

func (s *story) endField(f field) {
	s.outerLink = f.outerLink
	s.linkTo(s.outerLink)
	switch name, rest, _ := strings.Cut(strings.TrimSpace(f.code), " "); strings.ToUpper(name) {
	case "EQ": // it has no result, only its code
		s.note(markup.Note("Equation field", rest))
	case "MACROBUTTON":
		_, shown, _ := strings.Cut(strings.TrimSpace(rest), " ")
		s.write(shown)
	}
}

// linkInField gives the address in a code such as HYPERLINK "https://example.com". It is "" for a place in the file.
func linkInField(code string) string {
	rest, isLink := strings.CutPrefix(strings.TrimSpace(code), "HYPERLINK ")
	rest = strings.TrimSpace(rest)
	if !isLink || strings.HasPrefix(rest, `\`) {
		return ""
	}
	end := " "
	if quoted, ok := strings.CutPrefix(rest, `"`); ok {
		rest, end = quoted, `"`
	}
	address, _, _ := strings.Cut(rest, end)
	return address
}

func readCheckbox(d *decoder) (ticked bool) {
	answered := false
	for e := range d.inside() {
		if e.name == "checked" || e.name == "default" && !answered {
			ticked, answered = e.flag("val", true), e.name == "checked"
		}
	}
	return ticked
}

// readDropDown gives the entry that was chosen. The choice comes before the entries.
func readDropDown(d *decoder) (entry string) {
	chosen, index := -1, 0
	for e := range d.inside() {
		switch {
		case e.name == "result", e.name == "default" && chosen < 0:
			chosen = e.number("val", 0)
		case e.name == "listEntry":
			if index == max(0, chosen) {
				entry = e.attr("val")
			}
			index++
		}
	}
	return entry
}
