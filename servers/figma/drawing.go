package figma

import (
	"slices"
	"strings"

	"mcptray/servers/figma/internal/design"
)

// artOf names the paths in a drawing. Inside an instance, an id ends with that of the component's layer.
func artOf(n *design.Node) string {
	var sources strings.Builder
	for m := range n.Showing(design.DrawsChildren) {
		if !m.Folds() {
			sources.WriteString(m.ID[strings.LastIndexByte(m.ID, ';')+1:] + " ")
		}
	}
	return sources.String()
}

// colours lists the paints inside a drawing, so that its variants can be told apart.
func (d *document) colours(n *design.Node) string {
	const most = 4
	var found []string
	for inside := range n.Showing(design.DrawsChildren) {
		for _, p := range slices.Concat(inside.Fills, inside.Strokes) {
			colour := "gradient"
			if p.Type == "SOLID" {
				colour = d.paint(p, nil)
			}
			if inside != n && !inside.IsMask && design.Shown(p.Visible) && !slices.Contains(found, colour) {
				if len(found) == most {
					return strings.Join(found, ",") + ",etc"
				}
				found = append(found, colour)
			}
		}
	}
	return strings.Join(found, ",")
}
