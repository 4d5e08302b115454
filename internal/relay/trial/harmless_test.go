package trial

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// listOf makes tools of their names. One ends in ! if it needs an id, in ? if it needs a query, in + if it is marked as
// only reading, and in - if it is marked as not.
func listOf(names string) (tools []json.RawMessage) {
	members := map[byte]string{
		'!': `,"inputSchema":{"required":["id"]}`,
		'?': `,"inputSchema":{"required":["query"],"properties":{"query":{"type":"string"}}}`,
		'+': `,"annotations":{"readOnlyHint":true}`,
		'-': `,"annotations":{"readOnlyHint":false}`,
	}
	for name := range strings.FieldsSeq(names) {
		tools = append(tools, fmt.Appendf(nil, `{"name":%q%s}`, strings.TrimRight(name, "!?+-"), members[name[len(name)-1]]))
	}
	return tools
}

func TestATrialRequestIsMadeOnlyToAToolThatReads(t *testing.T) {
	for names, want := range map[string]string{
		"":                                     "",
		"_ find":                               "",
		"create_page get_me list_pages":        "list_pages",
		"listPages! getMe":                     "getMe",
		"snapshot+ click":                      "snapshot",
		"snapshot+ get-status":                 "get-status",
		"list_pages- get_me-":                  "",
		"chat_post chat_list_rooms chat_reply": "chat_list_rooms",
		"empty_list shuffle_list sort_list":    "",
		"empty_list":                           "",
		"list_add list_clear list_remove":      "",
		"get_and_reset get_next_job":           "",
		"get_access_token+ get_screenshot+":    "",
		"empty_list empty_bin":                 "",
		"web_search? fetch!":                   "web_search",
		"search_notes? get_me":                 "get_me",
		"run_sql? get_rows? save_search?":      "",
		"search_and_replace? search!":          "",
		"list_off get_me":                      "get_me",
	} {
		if got := Harmless(listOf(names), func(name string, _ bool) bool { return name != "list_off" }); got.Tool != want {
			t.Errorf("of %q it takes %q, want %q", names, got, want)
		}
	}
}
