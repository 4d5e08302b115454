package figma

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testbed"
	"mcptray/servers/figma/figmatest"
	"mcptray/servers/figma/internal/convert"
	"mcptray/servers/figma/internal/design"
	"mcptray/servers/figma/internal/render"
	"mcptray/servers/figma/internal/tokens"
	"mcptray/servers/internal/outline"
)

func FuzzReply(f *testing.F) {
	if seed, err := os.ReadFile("figmatest/signin.json"); err == nil {
		f.Add(string(seed))
	}
	f.Add(`{"nodes":{"1":{"document":{"id":"\u0002","type":"\n","characters":"a","style":{},"characterStyleOverrides":[1],"children":[null,{}]}},"2":null}}`)
	f.Add(`{"document":{"children":[{"type":"TEXT","size":{"x":9,"y":9},"relativeTransform":[[1,0,0],[0,1,0]],"characters":"a b","style":{"fontSize":9},` +
		`"strokes":[{"type":"SOLID"}],"strokeGeometry":[{"path":"M0 0C1 2 3 4 5 0Z"}],"boundVariables":{"size":{"x":{"id":"1"}}}}]}}`)
	f.Fuzz(func(t *testing.T, reply string) {
		file, err := design.Decode(strings.NewReader(reply), 0, true)
		if err != nil {
			return
		}
		exercise(t, &document{File: file})
	})
}

// FuzzSaved takes a saved file through all that is done with one.
func FuzzSaved(f *testing.F) {
	schema, message := figmatest.Shop("a").Parts()
	f.Add(schema, message)
	schema, message = figmatest.Saved{Records: []string{
		`{"guid":"2:1","type":"VARIABLE_SET","variableSetModes":[{"id":"3:1"}]}`,
		`{"guid":"2:2","type":"VARIABLE","variableSetID":{"guid":"2:1"},"variableDataValues":{"entries":[{"modeID":"3:1","variableData":{"value":{"floatValue":1}}}]}}`,
		figmatest.Layer("1:1", "0:1", "SYMBOL", "a", 0, 0, 9, 9, figmatest.Fill(1, 0, 0)+`,"effects":[{"type":"DROP_SHADOW","radius":2,"spread":1}]`),
		figmatest.Layer("1:2", "1:1", "ELLIPSE", "b", 0, 0, 9, 9, `,"mask":false,"fillPaints":[{"type":"GRADIENT_ANGULAR","stops":[{"position":0.5}]}]`),
		figmatest.Layer("1:3", "0:1", "INSTANCE", "c", 0, 0, 9, 9, `,"symbolData":{"symbolID":"1:1","symbolOverrides":[{"guidPath":{"guids":["1:2"]},"opacity":0.5}]}`),
	}}.Parts()
	f.Add(schema, message)
	path := filepath.Join(f.TempDir(), "a.fig")
	f.Fuzz(func(t *testing.T, schema, message []byte) {
		testbed.Must(t, os.WriteFile(path, figmatest.Canvas(t, schema, message, false), 0o600))
		index, err := convert.Open(t.Context(), path, filepath.Dir(path))
		if err != nil {
			return
		}
		if file, err := index.Load(nil); err == nil {
			set := tokens.NewSet(file.Variables)
			if all := set.JSON(0, set.Len()); !json.Valid([]byte(all)) {
				t.Errorf("the tokens are %s", all)
			}
			exercise(t, &document{File: file})
		}
	})
}

// exercise describes and draws a design, and checks that each line's marks stay in pairs.
func exercise(t *testing.T, d *document) {
	t.Helper()
	noImages := func(string) ([]byte, error) { return nil, os.ErrNotExist }
	for _, root := range d.Roots {
		d.assets([]*design.Node{root}, false, true)
		text, _ := outline.Render("", d.top(root), outline.Limits{MaxTokens: 500})
		for line := range strings.Lines(text) {
			if strings.Contains(line, "\x01") || strings.Count(line, "\x02")%2 != 0 {
				t.Errorf("the line %q is broken", line)
			}
		}
		for _, n := range slices.DeleteFunc(slices.Clone(root.Children), func(n *design.Node) bool { return !render.Can(n) }) {
			if picture, err := render.New(n); err == nil {
				_, _ = picture.Pixels(t.Context(), 50/max(1, picture.Bounds.Width, picture.Bounds.Height), noImages)
			}
		}
	}
}
