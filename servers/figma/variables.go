package figma

import (
	"fmt"
	"strconv"
	"strings"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/figma/internal/design"
	"mcptray/servers/figma/internal/tokens"
	"mcptray/servers/internal/outline"
	"mcptray/servers/kit"
)

// variableLines lists each collection and its variables. An alias is followed by what it comes to.
func (d *document) variableLines() (lines []string) {
	if d.Variables == nil {
		return nil
	}
	for _, c := range d.Variables.Collections {
		if len(c.Variables) == 0 {
			continue
		}
		modes := make([]string, len(c.Modes))
		for i, mode := range c.Modes {
			modes[i] = outline.Quote(mode)
		}
		lines = append(lines, "Variables of "+outline.Quote(c.Name)+", in the modes "+strings.Join(modes, " | "))
		for _, v := range c.Variables {
			values := make([]string, len(c.Modes))
			for mode, value := range v.Values {
				values[mode] = valueWord(v.Resolve(map[*design.Collection]int{c: mode}))
				if value.Alias != nil {
					values[mode] += outline.Variable(value.Alias.Name)
				}
			}
			lines = append(lines, " "+outline.Quote(v.Name)+": "+strings.Join(values, " | "))
		}
	}
	return lines
}

func valueWord(v design.Value) string {
	switch {
	case v.Color != nil:
		return outline.Color(*v.Color).Hex(1)
	case v.Number != nil:
		return outline.Number(*v.Number)
	case v.Text != nil:
		return outline.Quote(*v.Text)
	case v.Flag != nil:
		return strconv.FormatBool(*v.Flag)
	}
	return "unknown"
}

// variables gives as many as fit, from the offset on, as a file that stands by itself.
func (v *visit) variables(d *document, in stylesInput) (string, error) {
	if d.Variables == nil {
		return "", kit.Fail(toolerror.InvalidArgument,
			"Figma gives the names of variables only on Enterprise plans, but a saved copy has them. "+
				"Ask the user for one: %s", howToSave)
	}
	set := tokens.NewSet(d.Variables)
	switch {
	case set.Len() == 0:
		return "", kit.Fail(toolerror.NotFound, "%s", v.heading("The design has no variables. Leave format out for the styles in use."))
	case in.Offset >= set.Len():
		return "", kit.Fail(toolerror.InvalidArgument,
			"offset is past the end: there are %d variables. Leave it out to start again.", set.Len())
	}
	write, form := set.CSS, "CSS"
	if in.Format == "tokens" {
		write, form = set.JSON, "W3C design tokens, with other modes under $extensions"
	}
	end := set.Len()
	file := write(in.Offset, end)
	for len(file) > kit.Room && end > in.Offset+1 {
		end = in.Offset + max(1, (end-in.Offset)*kit.Room/len(file)*19/20)
		file = write(in.Offset, end)
	}
	if end < set.Len() {
		file += fmt.Sprintf("\n[%d more. Call again with offset=%d, and merge the parts.]", set.Len()-end, end)
	}
	return v.heading(d.title()+": its variables as "+form+".") + "\n" + file, nil
}
