package outline

import (
	"slices"
	"strings"
)

const basics = `Layers, back to front: kind #id "name or text" facts. In px; x y are from the parent's top left, 0 if absent.`

// glossary has a sentence for each sign that is not plain from CSS. An answer gets those that it uses.
var glossary = []struct {
	signs    []string
	sentence string
}{
	{[]string{idMark + "=" + idMark}, "#b=#a is a copy of #a but for its position and the facts given, " +
		"with #a's contents unless its own follow."},
	{[]string{"row(", "col(", "grid("}, "row, col and grid place their children."},
	{[]string{" absolute"}, "An absolute layer is out of the flow; in= is its parent."},
	{[]string{"sizing="}, "sizing is width,height."},
	{[]string{" pin="}, "pin is what x,y keep to as the parent resizes."},
	{[]string{" shift"}, "shift moves it by x,y from where the layout puts it."},
	{[]string{"stroke("}, "Strokes are inside unless center or outside."},
	{[]string{"strokes-take-space"}, "With strokes-take-space, its own and its children's strokes add to the spacing."},
	{[]string{",#", ",linear-", ",radial-", ",conic-", ",diamond-", ",image"}, "Fills go top first."},
	{[]string{"(crop "}, "crop is the part of the image that fills the box."},
	{[]string{`$"`}, `$"name" is the variable of the value before it.`},
	{strings.Fields("$1 $2 $3 $4 $5 $6 $7 $8 $9"), "Values with the same $N share a variable."},
	{[]string{"svg(", "vector ", "star ", "polygon "}, "Export svg() and vector layers: the file has their whole look."},
	{[]string{"holds("}, "holds() says what is in a frame, and what asking for it costs."},
	{[]string{" slice", "-slice"}, "A slice is a picture to export."},
	{[]string{"span("}, "span() restyles the text just before it."},
	{[]string{"of(", " {"}, "of() is its component, {} its properties."},
	{[]string{" rotate"}, "rotate is clockwise, and w h x y then bound the turned layer."},
	{[]string{" flip-y"}, "flip-y mirrors it top to bottom, before any rotate."},
	{[]string{" mask"}, "A mask clips the layers after it."},
}

func legend(body string, shared bool) string {
	sentences := []string{basics}
	if shared {
		sentences = append(sentences, "f1 and so on are defined first.")
	}
	for _, entry := range glossary {
		if slices.ContainsFunc(entry.signs, func(sign string) bool { return strings.Contains(body, sign) }) {
			sentences = append(sentences, entry.sentence)
		}
	}
	return strings.Join(sentences, " ")
}
