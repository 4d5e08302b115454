package toolcheck

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcptray/internal/testbed"
)

var schemas = map[string]string{
	`{"type":"object","properties":{"type":{"type":["string","null"]},"a.b":{"anyOf":[{"type":"integer"},true]}},"required":[]}`: "",
	`{"type":"object","properties":{"a":{"default":{"type":7,"required":1},"x-note":{"type":"any"}}}}`:                           "",
	`{"properties":{}}`: "",
	`{}`:                "",
	`null`:              "",
	`{"type":"array"}`:  "not an object",
	`"object"`:          "not an object",
	`{"type":"object","oneOf":[{"required":["a"]}]}`:                         "oneOf at the top",
	`{"type":"object","properties":{"a":{"type":"int"}}}`:                    `"type"`,
	`{"type":"object","properties":{"a":{"type":"string","required":true}}}`: `"required"`,
	`{"type":"object","required":["a","a"]}`:                                 `"required"`,
	`{"type":"object","properties":{"a":{"items":[{"type":"number"}]}}}`:     `"items"`,
	`{"type":"object","$defs":{"a":{"exclusiveMinimum":true}}}`:              `"exclusiveMinimum"`,
	`{"type":"object","properties":{"a":"string"}}`:                          `"properties"`,
	`{"type":"object","properties":{"$filter":{}}}`:                          `named "$filter"`,
}

func tool(name, schema string) json.RawMessage {
	quoted, _ := json.Marshal(name)
	return json.RawMessage(`{"name":` + string(quoted) + `,"inputSchema":` + schema + `}`)
}

func TestOnlyASchemaThatTheAPIRefusesIsHidden(t *testing.T) {
	for schema, fault := range schemas {
		kept, changes := (&Mender{Limit: MaxName}).Mend([]json.RawMessage{tool("a", schema)})
		if fault != "" {
			testbed.Holds(t, fmt.Sprint(len(kept), changes), "0 [", fault)
		} else if len(changes) > 0 || gjson.GetBytes(kept[0], "inputSchema.type").Str != "object" {
			t.Errorf("%s gave %s, %v", schema, kept, changes)
		}
	}
}

func FuzzMend(f *testing.F) {
	for schema := range schemas {
		f.Add("a.b a_b a/b a_b 搜索 查找 "+strings.Repeat("long", 12)+" "+strings.Repeat("long", 13), schema)
	}
	valid := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,40}$`)
	f.Fuzz(func(t *testing.T, names, schema string) {
		if !json.Valid([]byte(schema)) {
			return
		}
		var tools []json.RawMessage
		for name := range strings.SplitSeq(names, " ") {
			tools = append(tools, tool(name, schema))
		}
		m := &Mender{Limit: 40}
		kept, _ := m.Mend(tools)
		aliases, originals := map[string]bool{}, map[string]bool{}
		for _, one := range kept {
			alias := gjson.GetBytes(one, "name").Str
			original := m.Original(alias)
			if !json.Valid(one) || !valid.MatchString(alias) || aliases[alias] || originals[original] || valid.MatchString(original) && original != alias {
				t.Fatalf("%q became %s", original, one)
			}
			aliases[alias], originals[original] = true, true
		}
		if again, _ := m.Mend(tools); fmt.Sprintf("%s", again) != fmt.Sprintf("%s", kept) {
			t.Fatalf("%s, and then %s", kept, again)
		}
	})
}
