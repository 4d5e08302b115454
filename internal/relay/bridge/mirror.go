package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"mcptray/internal/base/text"
	"mcptray/internal/base/wire"
)

const (
	mirrorKeyword = "x-mcp-header"
	// maxSchemaDepth is far beyond any real schema, and keeps the work in proportion to its size.
	maxSchemaDepth = 64
)

// The keywords of a schema whose members are not keywords.
var (
	holdData  = []string{"const", "default", "enum", "example", "examples"}
	holdNamed = []string{"properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"}
)

// A mirror is an argument that a tool wants repeated in a header.
type mirror struct{ path, header string }

type mirrors []mirror

// mirrorsOf reads a tool's input schema. It fails if one of the mirrors breaks the rules of 2026-07-28.
func mirrorsOf(tool gjson.Result) (found mirrors, _ error) {
	if !strings.Contains(tool.Raw, mirrorKeyword) {
		return nil, nil
	}
	err := found.collect(tool.Get("inputSchema"), "arguments", maxSchemaDepth)
	return found, err
}

// collect looks in a schema. path is that of its value in a call, or "" unless only "properties" lead to it.
func (found *mirrors) collect(schema gjson.Result, path string, depth int) error {
	if schema.Type != gjson.JSON {
		return nil
	}
	if depth == 0 {
		return errors.New("its schema is too deep")
	}
	for keyword, value := range schema.ForEach {
		var err error
		switch {
		case keyword.Str == mirrorKeyword:
			err = found.add(schema, path, value)
		case slices.Contains(holdNamed, keyword.Str):
			err = found.collectNamed(value, keyword.Str == "properties" && path != "", path, depth-1)
		case !slices.Contains(holdData, keyword.Str):
			err = found.collect(value, "", depth-1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (found *mirrors) collectNamed(schemas gjson.Result, areArguments bool, path string, depth int) error {
	for name, schema := range schemas.ForEach {
		inner := ""
		if areArguments {
			inner = path + "." + gjson.Escape(name.Str)
		}
		if err := found.collect(schema, inner, depth); err != nil {
			return err
		}
	}
	return nil
}

func (found *mirrors) add(property gjson.Result, path string, header gjson.Result) error {
	switch {
	case !httpguts.ValidHeaderFieldName(header.Str):
		return fmt.Errorf("%.60s is not the name of a header", header.Raw)
	case !strings.Contains(path, "."):
		return fmt.Errorf("%s is not on a plain property", header.Str)
	case !fitsHeader(property.Get("type")):
		return fmt.Errorf("%s is not on a string, an integer or a boolean", header.Str)
	case slices.ContainsFunc(*found, func(m mirror) bool { return strings.EqualFold(m.header, header.Str) }):
		return fmt.Errorf("%s is there twice", header.Str)
	}
	*found = append(*found, mirror{path, header.Str})
	return nil
}

// fitsHeader takes a schema's "type", which may be a list. A null argument has no header.
func fitsHeader(kind gjson.Result) (fits bool) {
	for _, one := range kind.Array() {
		switch one.Str {
		case "string", "integer", "boolean":
			fits = true
		case "null":
		default:
			return false
		}
	}
	return fits
}

// withSoundTools keeps each tool's mirrors for its calls, and leaves out a tool whose mirrors are invalid.
func (b *bridge) withSoundTools(list wire.Message) string {
	tools := list.Result.Get("tools").Array()
	var kept []string
	for _, tool := range tools {
		name := tool.Get("name").Str
		found, err := mirrorsOf(tool)
		if err != nil {
			b.warn(text.T("The tool %q is left out, because its x-mcp-header is not valid: %v.", name, err))
			continue
		}
		kept = append(kept, tool.Raw)
		b.mu.Lock()
		b.mirrored[name] = found
		b.mu.Unlock()
	}
	if len(kept) == len(tools) {
		return list.Raw
	}
	return wire.Set(list.Raw, "result.tools", "["+strings.Join(kept, ",")+"]")
}
