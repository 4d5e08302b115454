package toolcheck

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mcptray/internal/text"
)

// maxDepth is far beyond any real schema, and keeps the work in proportion to its size.
const maxDepth = 64

// mendSchema supplies what a tool's input schema only left unsaid, or says why the API refuses it.
func mendSchema(tool json.RawMessage) (_ json.RawMessage, fault string) {
	schema := gjson.GetBytes(tool, "inputSchema")
	switch kind := schema.Get("type"); {
	case schema.Type == gjson.Null:
		tool, _ = sjson.SetRawBytes(tool, "inputSchema", []byte(`{"type":"object"}`)) // the paths are valid
	case !schema.IsObject(), kind.Exists() && kind.Str != "object":
		return tool, text.T("its input is not an object")
	case !kind.Exists():
		tool, _ = sjson.SetBytes(tool, "inputSchema.type", "object")
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if schema.Get(keyword).Exists() {
			return tool, text.T("its input has %s at the top", keyword)
		}
	}
	if keyword := invalidIn(schema, maxDepth); keyword != "" {
		return tool, text.T("%q in its input is not valid JSON Schema", keyword)
	}
	schema.Get("properties").ForEach(func(name, _ gjson.Result) bool {
		odd := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("_.-", r) }
		if name.Str == "" || len(name.Str) > MaxName || strings.ContainsFunc(name.Str, odd) {
			fault = text.T("a parameter is named %q", name.Str)
		}
		return fault == ""
	})
	return tool, fault
}

// invalidIn returns the first keyword that breaks the meta-schema of JSON Schema 2020-12, or "".
func invalidIn(schema gjson.Result, depth int) (invalid string) {
	if !schema.IsObject() || depth == 0 {
		return ""
	}
	schema.ForEach(func(keyword, value gjson.Result) bool {
		inner, ok := check(keyword.Str, value)
		for i := 0; i < len(inner) && ok && invalid == ""; i++ {
			ok, invalid = inner[i].IsObject() || inner[i].IsBool(), invalidIn(inner[i], depth-1)
		}
		if !ok {
			invalid = keyword.Str
		}
		return invalid == ""
	})
	return invalid
}

var types = []string{"object", "array", "string", "number", "integer", "boolean", "null"}

// check reports whether a keyword can have a value, and returns the schemas inside it.
func check(keyword string, value gjson.Result) (inner []gjson.Result, ok bool) {
	switch keyword {
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
		value.ForEach(func(_, schema gjson.Result) bool {
			inner = append(inner, schema)
			return true
		})
		return inner, value.IsObject()
	case "anyOf", "oneOf", "allOf", "prefixItems":
		inner = value.Array()
		return inner, value.IsArray() && len(inner) > 0
	case "items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else", "unevaluatedItems", "unevaluatedProperties":
		return []gjson.Result{value}, true
	case "type":
		names := value.Array()
		return nil, len(names) > 0 && !slices.ContainsFunc(names, func(name gjson.Result) bool { return !slices.Contains(types, name.Str) })
	case "required":
		names, seen := value.Array(), map[string]bool{}
		for _, name := range names {
			if name.Type == gjson.String {
				seen[name.Str] = true
			}
		}
		return nil, value.IsArray() && len(seen) == len(names)
	case "enum", "examples":
		return nil, value.IsArray()
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return nil, value.Type == gjson.Number
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return nil, value.Type == gjson.Number && value.Num >= 0
	case "title", "description", "format", "pattern", "$ref", "$schema", "$id":
		return nil, value.Type == gjson.String
	case "uniqueItems", "deprecated", "readOnly", "writeOnly":
		return nil, value.IsBool()
	}
	return nil, true
}
