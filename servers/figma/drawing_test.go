package figma_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"

	"mcptray/internal/testbed"
	"mcptray/servers/figma/figmatest"
)

func (s studio) screenshot(arguments string) (text string, pictures []image.Image) {
	s.t.Helper()
	result, err := s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: "get_screenshot", Arguments: json.RawMessage(arguments)})
	testbed.Must(s.t, err)
	for _, content := range result.Content {
		switch part := content.(type) {
		case *mcp.TextContent:
			text += part.Text
		case *mcp.ImageContent:
			picture, _, err := image.Decode(bytes.NewReader(part.Data))
			testbed.Must(s.t, err)
			pictures = append(pictures, picture)
		}
	}
	if result.IsError {
		s.t.Fatal(text)
	}
	return text, pictures
}

// apart is the most by which two colours differ in any channel, out of 255.
func apart(a, b color.Color) (most int) {
	r, g, bl, al := a.RGBA()
	r2, g2, bl2, al2 := b.RGBA()
	for _, d := range []int{int(r) - int(r2), int(g) - int(g2), int(bl) - int(bl2), int(al) - int(al2)} {
		most = max(most, d/257, -d/257)
	}
	return most
}

// wantPixels compares some places, in the design's pixels, with colours such as "ff000080".
func wantPixels(t *testing.T, picture image.Image, want map[image.Point]string) {
	t.Helper()
	const scale = 2 // of a small screenshot
	for at, hex := range want {
		var c color.NRGBA
		_, err := fmt.Sscanf(hex, "%02x%02x%02x%02x", &c.R, &c.G, &c.B, &c.A)
		testbed.Must(t, err)
		if got := picture.At(at.X*scale, at.Y*scale); apart(got, c) > 12 {
			t.Errorf("at %v it is %02x, want %s", at, color.NRGBAModel.Convert(got), hex)
		}
	}
}

func readPNG(t *testing.T, path string) image.Image {
	t.Helper()
	picture, err := png.Decode(strings.NewReader(testbed.ReadFile(t, path)))
	testbed.Must(t, err)
	return picture
}

func TestDrawnPicturesMatchFigmasOwn(t *testing.T) {
	folder := figmatest.RealSaved(t)
	s := withDesigns(t, folder)
	for _, c := range []struct {
		file, id, reference string
		margin              image.Point // a clear strip that the reference has outside the frame
	}{
		{file: "basic-shapes", id: "1:8", reference: "basic_shapes"},
		{file: "clip-test", id: "1:2", reference: "clip_on"},
		{file: "clip-test", id: "1:5", reference: "clip_off"},
		{file: "medium-complex", id: "3:225", reference: "great_seal_page-greatseal"},
		{file: "medium-complex", id: "1:74", reference: "page_2-how-to"},
		{file: "medium-complex", id: "1:273", reference: "page_2-lady", margin: image.Pt(21, 0)},
		{file: "medium-complex", id: "1:775", reference: "page_3-bike_lady"},
		{file: "medium-complex", id: "1:290", reference: "page_3-user_bio"},
	} {
		answer := s.Call("export_assets", fmt.Sprintf(`{"url":%q,"nodes":[%q],"format":"png","scale":1}`, c.file, c.id))
		ours := readPNG(t, s.exported(regexp.MustCompile(`\S+\.png`).FindString(answer)))
		figmas := readPNG(t, filepath.Join(folder, c.file, c.reference+".png"))
		reference := image.NewRGBA(ours.Bounds())
		draw.BiLinear.Scale(reference, reference.Rect, figmas, image.Rectangle{c.margin, figmas.Bounds().Max}, draw.Src, nil)
		near, all := 0, reference.Rect.Dx()*reference.Rect.Dy()
		for i := range all {
			if x, y := i%reference.Rect.Dx(), i/reference.Rect.Dx(); apart(ours.At(x, y), reference.At(x, y)) <= 32 {
				near++
			}
		}
		t.Logf("%s: %.2f%% of pixels are within 32", c.reference, 100*float64(near)/float64(all))
		if near*100 < all*95 {
			t.Errorf("%s is too far from Figma's", c.reference)
		}
	}
}

// shape is a node of a reply that has paths.
func shape(id, kind string, x, y, w, h float64, more string, children ...string) string {
	return node(id, kind, x, y, w, h, fmt.Sprintf(`,"size":{"x":%g,"y":%g},"relativeTransform":[[1,0,%g],[0,1,%g]]`, w, h, x, y)+more, children...)
}

func solidFill(r, g, b int) string {
	return fmt.Sprintf(`,"fills":[{"type":"SOLID","color":{"r":%d,"g":%d,"b":%d,"a":1}}]`, r, g, b)
}

func geometry(kind, rule, path string) string {
	return fmt.Sprintf(`,"%sGeometry":[{"path":%q,"windingRule":%q}]`, kind, path, rule)
}

func TestEachKindOfPaintAndEffectIsDrawn(t *testing.T) {
	const white, red, blue = "ffffffff", "ff0000ff", "0000ffff"
	const square, star = "M0 0L20 0L20 20L0 20Z", "M20 0L32 40L0 14L40 14L8 40Z"
	box := func(more string) string { return shape("1:2", "RECTANGLE", 10, 10, 20, 20, more) }
	ring := func(align string) string {
		return shape("1:2", "VECTOR", 10, 10, 20, 20, geometry("fill", "NONZERO", square)+`,"strokeWeight":4,"strokeAlign":"`+align+`","strokes":`+black+
			geometry("stroke", "NONZERO", "M-4 -4L24 -4L24 24L-4 24ZM4 4L4 16L16 16L16 4Z"))
	}
	gradient := func(kind, handles string) string {
		return shape("1:2", "RECTANGLE", 0, 0, 40, 40, `,"fills":[{"type":"GRADIENT_`+kind+`","gradientHandlePositions":`+handles+
			`,"gradientStops":[{"position":0,"color":{"r":1,"a":1}},{"position":1,"color":{"b":1,"a":1}}]}]`)
	}
	const fromCentre = `[{"x":0.5,"y":0.5},{"x":1,"y":0.5},{"x":0.5,"y":1}]`
	effect := func(members string) string { return `,"effects":[{"color":{"b":1,"a":1},` + members + `}]` }
	left := shape("1:3", "RECTANGLE", 0, 0, 20, 40, solidFill(1, 0, 0))
	type pixels = map[image.Point]string
	for _, c := range []struct {
		name, layers string
		want         pixels
	}{
		{"round corners", box(solidFill(1, 0, 0) + `,"cornerRadius":10`), pixels{{11, 11}: white, {20, 20}: red}},
		{"non-zero", shape("1:2", "VECTOR", 0, 0, 40, 40, solidFill(1, 0, 0)+geometry("fill", "NONZERO", star)), pixels{{20, 21}: red}},
		{"even-odd", shape("1:2", "VECTOR", 0, 0, 40, 40, solidFill(1, 0, 0)+geometry("fill", "EVENODD", star)), pixels{{20, 21}: white, {20, 9}: red}},
		{
			"regions in their order", shape("1:2", "VECTOR", 0, 0, 40, 40, solidFill(1, 0, 0)+`,"fillOverrideTable":{"1":{"fills":`+black+`},"2":null},`+
				`"fillGeometry":[{"path":"M0 0L40 0L40 40L0 40Z","overrideID":1},{"path":"`+square+`"}]`),
			pixels{{10, 10}: red, {30, 30}: "000000ff"},
		},
		{"far outside", shape("1:2", "VECTOR", 0, 0, 40, 40, solidFill(1, 0, 0)+geometry("fill", "NONZERO", "M-1e6 -1e6L1e6 1e6L-1e6 1e6Z")), pixels{{5, 30}: red, {30, 5}: white}},
		{"an inside stroke", ring("INSIDE"), pixels{{8, 20}: white, {12, 20}: "000000ff", {20, 20}: white}},
		{"an outside stroke", ring("OUTSIDE"), pixels{{8, 20}: "000000ff", {12, 20}: white}},
		{"a border with no path", box(stroked + `,"strokeAlign":"CENTER"`), pixels{{8, 20}: white, {9, 20}: "000000ff", {11, 20}: white}},
		{"linear", gradient("LINEAR", `[{"x":0,"y":0},{"x":0,"y":1},{"x":1,"y":0}]`), pixels{{30, 0}: red, {30, 20}: "800080ff"}},
		{"radial", gradient("RADIAL", fromCentre), pixels{{20, 20}: red, {27, 27}: "800080ff", {1, 1}: blue}},
		{"angular", gradient("ANGULAR", fromCentre), pixels{{20, 35}: "bf0040ff", {5, 20}: "800080ff"}},
		{"diamond", gradient("DIAMOND", fromCentre), pixels{{25, 25}: "800080ff"}},
		{"opacity", box(solidFill(1, 0, 0) + `,"opacity":0.5`), pixels{{20, 20}: "ff8080ff"}},
		{"a blend", left + "," + box(solidFill(0, 0, 1)+`,"blendMode":"SCREEN"`), pixels{{15, 20}: "ff00ffff", {25, 20}: white}},
		{"a mask", shape("1:2", "ELLIPSE", 10, 10, 20, 20, solidFill(0, 0, 1)+`,"isMask":true`) + "," + left, pixels{{15, 20}: red, {25, 20}: white, {5, 20}: white}},
		{
			"a blend under a mask", left + "," + box(solidFill(0, 0, 0)+`,"isMask":true`) + "," + shape("1:4", "RECTANGLE", 0, 0, 40, 40, solidFill(0, 0, 0)+`,"blendMode":"SCREEN"`),
			pixels{{15, 20}: red},
		},
		{"a shadow", box(solidFill(1, 0, 0) + effect(`"type":"DROP_SHADOW","offset":{"x":0,"y":4},"spread":2`)), pixels{{20, 35}: blue, {8, 20}: blue, {20, 9}: white}},
		{"an inner shadow", box(solidFill(1, 0, 0) + effect(`"type":"INNER_SHADOW","offset":{"x":0,"y":4}`)), pixels{{20, 12}: blue, {20, 16}: red, {20, 8}: white}},
		{"a blur", shape("1:2", "RECTANGLE", -99, -99, 119, 240, solidFill(1, 0, 0)+effect(`"type":"LAYER_BLUR","radius":16`)), pixels{{20, 20}: "ff8080ff", {12, 20}: "ff2a2aff"}},
		{
			"a background blur", left + "," + box(`,"fills":[{"type":"SOLID","color":{"a":0.01}}]`+effect(`"type":"BACKGROUND_BLUR","radius":8`)),
			pixels{{20, 20}: "ff8080ff", {19, 5}: red},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := showing(t, shape("1:1", "FRAME", 0, 0, 40, 40, solidFill(1, 1, 1)+`,"name":"All","clipsContent":true`, c.layers))
			text, pictures := s.screenshot(args("url", liveLink+"?node-id=1-1"))
			testbed.Lacks(t, text, "in which")
			wantPixels(t, pictures[0], c.want)
			s.Call("export_assets", `{"url":"`+liveLink+`","nodes":["1:1"]}`)
			testbed.Must(t, xml.Unmarshal([]byte(testbed.ReadFile(t, s.exported("all.svg"))), new(struct{})))
		})
	}
}

var arrow = shape("1:2", "VECTOR", 0, 0, 20, 20, `,"name":"Arrow"`+solidFill(1, 0, 0)+geometry("fill", "NONZERO", "M0 0L20 10L0 20Z"))

func label(text string) string {
	return shape("1:3", "TEXT", 30, 0, 60, 20, solidFill(0, 0, 0)+`,"characters":"`+text+`","style":{"fontSize":20,"fontWeight":700,"lineHeightPx":20}`)
}

func TestALinksDesignIconsAndPictureCostOneReadTogether(t *testing.T) {
	s := showing(t, shape("1:1", "FRAME", 0, 0, 90, 20, solidFill(1, 1, 1)+`,"effects":[{"type":"NOISE"}]`, arrow, label("I")))
	link := args("url", liveLink+"?node-id=1-1")
	text, pictures := s.screenshot(link)
	testbed.Holds(t, text, "noise, texture and glass effects are left out (1)", "text is in a stand-in font (1)", "by_figma, which costs one read")
	wantPixels(t, pictures[0], map[image.Point]string{{5, 10}: "ff0000ff", {34, 10}: "000000ff", {60, 10}: "ffffffff"})
	s.Call("get_design", link)
	testbed.Lacks(t, s.Call("export_assets", link), "cost")
	testbed.Holds(t, testbed.ReadFile(t, s.exported("arrow.svg")), `d="M0 0L20 10L0 20Z"`)
	s.wantReads(1)
	testbed.Holds(t, s.api.Reads()[0], "geometry=paths")

	text, _ = s.screenshot(`{"url":"` + liveLink + `?node-id=1-1","by_figma":true}`)
	testbed.Holds(t, text, "Figma's own rendering cost one read")
	testbed.Holds(t, s.Call("export_assets", `{"url":"`+liveLink+`","nodes":["1:3"]}`), "cost one read") // a stand-in font will not do for a file
	s.wantReads(3)
}

func TestFigmaDrawsTextThatTheStandInFontLacks(t *testing.T) {
	s := showing(t, shape("1:1", "FRAME", 0, 0, 90, 20, "", label("欢迎")))
	text, _ := s.screenshot(args("url", liveLink))
	testbed.Holds(t, text, "cost one read")
	testbed.Lacks(t, text, "stand-in")
}

func TestAFileTooLargeWithItsPathsIsReadWithout(t *testing.T) {
	s := start(t)
	s.refuse(func(r *http.Request) bool { return r.URL.Query().Has("geometry") }, 400, "Request too large.")
	testbed.Holds(t, s.Call("get_design", frame), "Welcome")
	s.wantReads(2)
	s.api.Edit("SignIn", "Continue", "Go on")
	text, _ := s.another().screenshot(frame)
	testbed.Holds(t, text, "cost one read")
	testbed.Holds(t, s.Call("get_design", frame), "Go on")
	s.wantReads(4) // none on finding that out again
}

func TestAnExportThatSpillsOverItsBoxSaysWhereAndItsShadowIsGivenOnce(t *testing.T) {
	withShadow := strings.Replace(arrow, `,"name"`, shadow+`,"absoluteRenderBounds":{"x":-4,"y":0,"width":28,"height":30},"name"`, 1)
	s := showing(t, shape("1:1", "FRAME", 0, 0, 200, 200, "", withShadow, label("a")))
	testbed.Lacks(t, s.Call("get_design", args("url", liveLink)), "shadow")
	for _, byFigma := range []bool{false, true} {
		testbed.Holds(t, s.Call("export_assets", fmt.Sprintf(`{"url":%q,"by_figma":%t}`, liveLink, byFigma)),
			"covers w28 h30 x-4; its effects are in the file, so do not add them: arrow", "x y from the box's top left")
	}
	testbed.Holds(t, testbed.ReadFile(t, s.exported("arrow.svg")), `width="28" height="30" viewBox="-4 0 28 30"`, `stdDeviation="2"`)

	masked := shape("1:1", "GROUP", 0, 0, 20, 20, `,"absoluteRenderBounds":{"x":5,"y":5,"width":10,"height":10}`,
		shape("1:3", "RECTANGLE", 5, 5, 10, 10, solidFill(0, 0, 0)+`,"isMask":true`), arrow)
	s = showing(t, masked)
	testbed.Lacks(t, s.Call("export_assets", args("url", liveLink)), "covers") // ours is padded to its box
	testbed.Holds(t, s.Call("export_assets", `{"url":"`+liveLink+`","by_figma":true}`), "covers w10 h10 x5 y5:")
}

func TestARealReplysIconsAreDrawnFromItsPaths(t *testing.T) {
	s := start(t)
	for _, sample := range figmatest.Samples(t) {
		if sample.Key != "radixicons" {
			continue
		}
		s.api.AddFile(sample.Key, sample.Reply)
		answer := s.Call("export_assets", args("url", sample.Link()))
		testbed.Holds(t, answer, "Saved 200 of 200")
		testbed.Lacks(t, answer, "left out")
		s.wantReads(1)
	}
}
