package outline

import (
	"fmt"
	"strings"
)

const legend = `Each line is a layer; indented lines are inside it, back to front: kind #id "name" WIDTHxHEIGHT facts. ` +
	`Sizes are px. at=x,y is from the parent's top left, given where no layout places the layer. ` +
	`row, col and grid are auto-layouts; w= and h= say fill or hug. pad, radius and stroke-width list sides in CSS order. ` +
	`Several fills are listed top first. rotate is degrees clockwise, and that layer's box is the upright one around it. Hidden layers are left out.`

// bytesPerToken is on the safe side for this notation, which is dense with digits.
const bytesPerToken = 2

// Render writes layers under a title, in about maxTokens at most. What does not fit is left out
// from the deepest level up, and each cut is marked with what to ask for.
func Render(title string, layers []*Layer, maxTokens int) string {
	root := &Layer{Children: layers}
	lines := choose(root, maxTokens*bytesPerToken-len(title)-len(legend)-len(cutNote))

	var body strings.Builder
	cut := write(&body, root, lines, 0)
	head := title + "\n" + legend + "\n"
	if cut {
		head += cutNote
	}
	return head + "\n" + body.String()
}

const cutNote = "This is not the whole design. \"… N more\" stands for layers left out: " +
	"ask again with node-id set to the id of the layer that holds them, or with a larger max_tokens.\n"

// choose takes layers level by level while they fit in budget, and returns their lines.
func choose(root *Layer, budget int) map[*Layer]string {
	const cutMark = len("… 1000 more\n")
	lines := map[*Layer]string{}
	for depth, level := 0, []*Layer{root}; len(level) > 0; depth++ {
		var next []*Layer
		for _, parent := range level {
			for _, layer := range parent.Children {
				line := layer.line()
				budget -= depth + len(line) + 1
				if len(layer.Children) > 0 {
					budget -= depth + 1 + cutMark
				}
				if budget < 0 && len(lines) > 0 {
					return lines
				}
				lines[layer] = line
				next = append(next, layer)
			}
			if len(parent.Children) > 0 {
				budget += depth + cutMark // all of them fit, so no mark is needed
			}
		}
		level = next
	}
	return lines
}

func write(out *strings.Builder, parent *Layer, lines map[*Layer]string, depth int) (cut bool) {
	indent := strings.Repeat(" ", depth)
	for i, layer := range parent.Children {
		line, ok := lines[layer]
		if !ok {
			fmt.Fprintf(out, "%s… %d more\n", indent, len(parent.Children)-i)
			return true
		}
		out.WriteString(indent + line + "\n")
		cut = write(out, layer, lines, depth+1) || cut
	}
	return cut
}

func (l *Layer) line() string {
	words := Facts{l.Kind, "#" + l.ID}
	words.Flag(Quote(l.Name), l.Name != "" && l.Name != l.Text)
	words = append(words, l.Facts...)
	if l.Text != "" {
		words.Add("text", Quote(l.Text))
	}
	return strings.Join(words, " ")
}
