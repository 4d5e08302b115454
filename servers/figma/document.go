package figma

import (
	"sync"

	"mcptray/servers/figma/internal/design"
	"mcptray/servers/internal/outline"
)

// A document is a design, from Figma or from a saved file, with what has been worked out about it.
type document struct {
	*design.File
	holdings sync.Map // the words of holds(), by node
	matches  recent[matches]
	uses     recent[[]string]
}

func (d *document) title() string { return "Figma file " + outline.Quote(d.Name) }

// mark follows a value that is bound to a variable, and is "" for one that is not. Of several
// fields, the first that is bound counts.
func (d *document) mark(bound design.Bindings, fields ...string) string {
	for _, field := range fields {
		switch id := bound[field]; {
		case id == "":
		case d.Variables != nil:
			return outline.Variable(d.Variables.ByID[id].Name)
		default:
			return outline.UnnamedVariable(d.Unnamed.Of(id))
		}
	}
	return ""
}

// marks are those of four sides or corners. all is the field that binds them together, if there is one.
func (d *document) marks(bound design.Bindings, all string, each [4]string) (marks [4]string) {
	for i, field := range each {
		marks[i] = d.mark(bound, field, all)
	}
	return marks
}
