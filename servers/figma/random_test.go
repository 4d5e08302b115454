package figma_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"mcptray/servers/figma/figmatest"
)

// A sketcher makes nodes from few values, so that they are often alike, and never quite.
type sketcher struct {
	*rand.Rand
	nextID, left int
}

// awkward texts look like notation.
var awkward = []string{"Label", "Label", "f1", `a" w5 "b`, "#3=#1", "x) {a=b, c}", "…2", "line\n\nbreak\u2028", "设计😀稿", " + ", "\x01\x02"}

func (s *sketcher) pick(options ...string) string { return options[s.IntN(len(options))] }

func (s *sketcher) text() string {
	quoted, _ := json.Marshal(s.pick(awkward...))
	return string(quoted)
}

// maybe gives a member one time in n.
func (s *sketcher) maybe(n int, name string, values ...string) string {
	if s.IntN(n) > 0 {
		return ""
	}
	return fmt.Sprintf(",%q:%s", name, s.pick(values...))
}

const (
	grey, glass = `{"r":0.5,"g":0.5,"b":0.5,"a":1}`, `{"r":1,"g":0,"b":0.2,"a":0.5}`
	solid       = `{"type":"SOLID","color":` + grey + `}`
)

var somePaints = []string{
	`[` + solid + `]`, `[` + solid + `]`, `[` + solid + `,{"type":"SOLID","opacity":0.3,"color":` + glass + `}]`, `[{"type":"SOLID","visible":false,"color":` + grey + `}]`,
	`[{"type":"GRADIENT_RADIAL","gradientStops":[{"position":0,"color":` + grey + `},{"position":0.7,"color":` + glass + `}]}]`,
}

func (s *sketcher) node(depth int) string {
	s.nextID, s.left = s.nextID+1, s.left-1
	kind := s.pick("FRAME", "FRAME", "INSTANCE", "TEXT", "TEXT", "RECTANGLE", "VECTOR")
	node := fmt.Sprintf(`{"id":"1:%d","type":%q,"name":%s,"absoluteBoundingBox":{"x":%s,"y":%s,"width":%s,"height":24}`,
		s.nextID, kind, s.text(), s.pick("0", "10", "-3.456"), s.pick("0", "10"), s.pick("24", "120.5")) +
		s.maybe(2, "fills", somePaints...) + s.maybe(5, "strokes", somePaints...) + s.maybe(5, "strokeWeight", "0", "2.5") + s.maybe(9, "strokeAlign", `"OUTSIDE"`) +
		s.maybe(5, "cornerRadius", "4", "8") + s.maybe(9, "rectangleCornerRadii", "[1,2,1,0]", "[4,0,4,0]") + s.maybe(9, "opacity", "0", "0.4") +
		s.maybe(12, "visible", "false") + s.maybe(12, "isMask", "true") + s.maybe(12, "rotation", "0.5", "-3") + s.maybe(12, "minWidth", "20") +
		s.maybe(9, "layoutPositioning", `"ABSOLUTE"`) + s.maybe(4, "layoutSizingHorizontal", `"FILL","layoutSizingVertical":"HUG"`) +
		s.maybe(9, "effects", `[{"type":"LAYER_BLUR","radius":3},{"type":"INNER_SHADOW","radius":4,"spread":-1,"offset":{"x":0,"y":2},"color":`+glass+`}]`)
	switch kind {
	case "TEXT":
		node += `,"characters":` + s.text() + `,"style":{"fontFamily":` + s.pick(`"Inter"`, `"A) \"B"`) + `,"fontSize":14,"fontWeight":` + s.pick("400", "700") + s.maybe(4, "italic", "true") + "}" +
			s.maybe(3, "characterStyleOverrides", "[1,1,0,0,2]", "[2,2,2,2,2,2,2,2,2,2,2,2,2,2]") +
			`,"styleOverrideTable":{"1":{"fontWeight":400,"italic":false,"fontFamily":"Lora"},"2":{"textDecoration":"UNDERLINE","fills":` + somePaints[2] + `}}`
	case "FRAME", "INSTANCE":
		node += s.maybe(2, "layoutMode", `"HORIZONTAL"`, `"VERTICAL"`) + s.maybe(2, "itemSpacing", "8", "-2") + s.maybe(3, "paddingLeft", "16") + s.maybe(3, "clipsContent", "true") +
			s.maybe(4, "primaryAxisAlignItems", `"MAX"`, `"SPACE_BETWEEN"`) + s.maybe(3, "componentProperties", `{"Size":{"type":"VARIANT","value":"S"},"a=b#1:1":{"type":"TEXT","value":`+s.text()+`}}`) +
			`,"children":[` + s.children(depth+1, s.IntN(5)) + "]"
	}
	return node + "}"
}

// children often repeats one, as lists do.
func (s *sketcher) children(depth, count int) string {
	var nodes []string
	for len(nodes) < count && depth < 6 && s.left > 0 {
		if len(nodes) == 0 || s.IntN(3) > 0 {
			nodes = append(nodes, s.node(depth))
			continue
		}
		s.nextID++
		again := strings.ReplaceAll(nodes[len(nodes)-1], `"id":"`, fmt.Sprintf(`"id":"I2:%d;`, s.nextID))
		if i := strings.LastIndex(again, "120.5"); i > 0 && s.IntN(2) == 0 {
			again = again[:i] + "99" + again[i+len("120.5"):]
		}
		nodes = append(nodes, again)
	}
	return strings.Join(nodes, ",")
}

// randomDesign has a little over so many layers.
func randomDesign(seed uint64, layers int) figmatest.Sample {
	s := &sketcher{Rand: rand.New(rand.NewPCG(seed, 0)), left: layers}
	page := `{"id":"0:1","type":"CANVAS","children":[` + s.children(0, layers) + `]}`
	return figmatest.Sample{Key: fmt.Sprint("Random", seed), Reply: `{"version":"1","document":{"id":"0:0","type":"DOCUMENT","children":[` + page + `]}}`}
}
