package figma_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
	"mcptray/servers/figma/figmatest"
)

// shots has Figma draw, and returns the answer's text, and the size of each picture.
func (s studio) shots(nodes string) (text string) {
	s.t.Helper()
	result, err := s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: "get_screenshot", Arguments: json.RawMessage(`{"url":"` + fileLink + `","by_figma":true,"nodes":[` + nodes + `]}`)})
	testbed.Must(s.t, err)
	for _, content := range result.Content {
		switch part := content.(type) {
		case *mcp.TextContent:
			text += part.Text
		case *mcp.ImageContent:
			size, _, err := image.DecodeConfig(bytes.NewReader(part.Data))
			testbed.Must(s.t, err)
			text += fmt.Sprintf(" [%dx%d]", size.Width, size.Height)
		}
	}
	return text
}

func TestScreenshotsAreBatchedAndKeptByVersion(t *testing.T) {
	s := start(t)
	testbed.Holds(t, s.shots(`"1:2","1:4","1:5"`), "\n#2 is not shown: Figma could not draw", "#3\nFigma's own rendering cost one read. [390x844] [342x48]")
	testbed.Holds(t, s.another().shots(`"#3","#2"`), "[342x48]")
	s.wantReads(1) // and none for the file itself

	testbed.Holds(t, s.shots(""), `#1 "Sign in"`, `[390x844] [780x1688]`)
	testbed.Holds(t, s.shots(`"7:7"`), "no layer 7:7")
	s.wantReads(3)

	s.api.Edit("SignIn", `"height": 48`, `"height": 50`)
	s.refuse(figmatest.Rationed, 429, "Rate limit exceeded")
	testbed.Holds(t, s.shots(`"1:5"`), "has been edited since", "[342x48]")
	s.api.Intercept(nil)
	testbed.Holds(t, s.shots(`"1:5"`), "[342x50]")
}

func (s studio) exported(name string) string {
	return filepath.Join(s.config.Settings.Get("export_folder"), name)
}

func TestAnExportTakesEachDrawingOnceAndReplacesNothing(t *testing.T) {
	s := start(t)
	testbed.WriteFile(t, s.exported("web/hero.png"), "the user's own")
	for _, cost := range []string{"\nFigma's own rendering cost one read.", ""} { // this reply has no paths
		wantBody(t, s.another().Call("export_assets", args("url", fileLink+"?node-id=2-1", "folder", "web")), "Saved 3 of 3 in "+s.exported("web")+"\n",
			"#1 image1, uncropped: hero_2.png\n#2,#3 icons-star.svg\n#4 icons-star-2.svg"+cost)
	}
	s.wantReads(2)
	testbed.Holds(t, testbed.ReadFile(t, s.exported("web/hero.png"))+testbed.ReadFile(t, s.exported("web/icons-star-2.svg")), "the user's own", "2:5 v1001")
	testbed.Holds(t, s.Call("export_assets", `{"url":"`+fileLink+`","nodes":["1:2","1:4"],"format":"png","scale":3}`), "Saved 1 of 2", "sign-in.png", "not saved: Figma could not draw")
	testbed.Holds(t, s.api.Reads()[2], "format=png", "scale=3")
	testbed.Holds(t, s.Log.String(), `"files":["sign-in.png"]`)
}

func TestAnExportNeverLeavesItsFolder(t *testing.T) {
	s, outside := start(t), testbed.TempDir(t)
	folders := []string{"..", "a/../../b", outside}
	if runtime.GOOS != "windows" {
		testbed.Must(t, os.Symlink(outside, s.exported("link")))
		folders = append(folders, "link", "link/below")
	}
	for _, folder := range folders {
		testbed.Holds(t, s.Fail("export_assets", args("url", fileLink, "folder", folder)), "inside the export folder")
	}
	s.wantReads(0)
	s.api.Edit("SignIn", `"Hero"`, `"../../.CON\\a:b"`)
	s.api.Edit("SignIn", `"Icons/Star"`, `"NUL"`)
	testbed.Holds(t, s.Call("export_assets", args("url", fileLink, "folder", s.exported("inside"))), " con-a-b.png", " nul-layer.svg")
	if left, _ := os.ReadDir(outside); len(left) > 0 {
		t.Errorf("it wrote %v", left)
	}
}

func TestALargeExportGoesInBatchesAndOnFromWhereItStopped(t *testing.T) {
	s := start(t)
	var icons []string
	for i := range 230 {
		icons = append(icons, fmt.Sprintf(`{"id":"1:%d","name":"Icon %[1]d","type":"VECTOR","absoluteBoundingBox":{"width":9,"height":9}}`, i))
	}
	s.api.AddFile("Icons", `{"version":"1","document":{"id":"0:0","type":"DOCUMENT","children":[`+strings.Join(icons, ",")+`]}}`)
	all := args("url", "figma.com/design/Icons")
	s.refuse(func(r *http.Request) bool { return strings.Contains(r.URL.Query().Get("ids"), "1:160") }, 429, "Rate limit exceeded")
	testbed.Holds(t, s.Call("export_assets", all), "Saved 150 of 200", "#151 not saved: Figma is limiting", "#152 not saved, as above", "[30 more. Call again with offset=200.]")
	s.wantReads(1 + 4)

	s.refuse(func(r *http.Request) bool { return strings.Count(r.URL.Query().Get("ids"), ",") > 30 }, 400, "Render timeout, try requesting fewer or smaller images")
	testbed.Holds(t, s.Call("export_assets", all), "Saved 200 of 200")
	s.wantReads(1 + 4 + 3) // the one that was too much, and its halves
	testbed.Holds(t, s.Call("export_assets", `{"url":"figma.com/design/Icons","offset":200}`), "Saved 30 of 30", "icon-229.svg")
	if files, _ := os.ReadDir(s.exported("")); len(files) != 230 {
		t.Errorf("there are %d files", len(files))
	}
}
