package bridge

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"mcptray/internal/base/wire"
)

// mirrorCases give the mirrors of each input schema, or "invalid".
var mirrorCases = map[string]string{
	`{"properties":{"a":{"type":"string","x-mcp-header":"A"}}}`:                         "[{arguments.a A}]",
	`{"properties":{"a.b":{"properties":{"c":{"type":"integer","x-mcp-header":"C"}}}}}`: `[{arguments.a\.b.c C}]`,
	`{"properties":{"a":{"type":["boolean","null"],"x-mcp-header":"A"}}}`:               "[{arguments.a A}]",
	`{"properties":{"default":{"type":"string","x-mcp-header":"A"}}}`:                   "[{arguments.default A}]",
	`{"properties":{"x-mcp-header":{"type":"object","default":{"x-mcp-header":1}}}}`:    "[]",

	`{"properties":{"a":{"type":"string","x-mcp-header":""}}}`:                                           "invalid",
	`{"properties":{"a":{"type":"string","x-mcp-header":7}}}`:                                            "invalid",
	`{"properties":{"a":{"type":"string","x-mcp-header":"My Region"}}}`:                                  "invalid",
	`{"properties":{"a":{"type":"string","x-mcp-header":"A\r\nB"}}}`:                                     "invalid",
	`{"properties":{"a":{"type":"string","x-mcp-header":"城市"}}}`:                                         "invalid",
	`{"properties":{"a":{"type":"number","x-mcp-header":"A"}}}`:                                          "invalid",
	`{"properties":{"a":{"type":"null","x-mcp-header":"A"}}}`:                                            "invalid",
	`{"properties":{"a":{"x-mcp-header":"A"}}}`:                                                          "invalid",
	`{"type":"string","x-mcp-header":"A"}`:                                                               "invalid",
	`{"properties":{"a":{"items":{"type":"string","x-mcp-header":"A"}}}}`:                                "invalid",
	`{"anyOf":[{"properties":{"a":{"type":"string","x-mcp-header":"A"}}}]}`:                              "invalid",
	`{"$defs":{"a":{"type":"string","x-mcp-header":"A"}}}`:                                               "invalid",
	`{"properties":{"a":{"type":"string","x-mcp-header":"A"},"b":{"type":"string","x-mcp-header":"a"}}}`: "invalid",
}

func TestAToolWithAnInvalidMirrorIsLeftOut(t *testing.T) {
	for schema, want := range mirrorCases {
		var log strings.Builder
		b := newBridge(Target{}, Options{Out: io.Discard, Log: &log})
		list, _ := wire.Envelope(wire.Response("1", `{"tools":[{"name":"first"},{"name":"tool","inputSchema":`+schema+`}]}`))
		names := gjson.Get(b.withSoundTools(list), "result.tools.#.name").Raw
		got := fmt.Sprint(b.mirrored["tool"])
		if names == `["first"]` && strings.Contains(log.String(), `"tool" is left out`) {
			got = "invalid"
		}
		if got != want {
			t.Errorf("%s gave %s, want %s", schema, got, want)
		}
	}
}

func FuzzMirrorsAreAlwaysHeaders(f *testing.F) {
	for schema := range mirrorCases {
		f.Add(schema)
	}
	f.Fuzz(func(t *testing.T, schema string) {
		found, _ := mirrorsOf(gjson.Parse(`{"inputSchema":` + schema + `}`))
		for _, m := range found {
			if !httpguts.ValidHeaderFieldName(m.header) || !strings.HasPrefix(m.path, "arguments.") {
				t.Errorf("got %+v", m)
			}
		}
	})
}
