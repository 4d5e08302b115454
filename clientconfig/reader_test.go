package clientconfig_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mcptray/clientconfig"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
)

const address = "https://notes.example/mcp"

var (
	local  = definition.Invocation{Command: []string{"notes", "80"}, Env: map[string]string{"A": "1"}}
	remote = definition.Invocation{URL: address, Headers: map[string]string{"A": "1"}}
)

func inFile(t *testing.T, id, file string) (clientconfig.Client, clientconfig.Entry) {
	t.Helper()
	c, _ := clientconfig.ByID(id)
	return c, clientconfig.ThisSystem(t.TempDir()).Review(c, []byte(file)).Entries["notes"]
}

func config(entry string) string { return `{"mcpServers": {"notes": ` + entry + `}}` }

func TestAPasteAndAnAppsFileGiveTheSameInvocation(t *testing.T) {
	same := func(id, file string, want definition.Invocation) {
		t.Helper()
		pasted, err := snippet.Parse(file)
		if err != nil || len(pasted) != 1 || pasted[0].Name != "notes" {
			t.Fatalf("%s gave %+v, %v", file, pasted, err)
		}
		c, entry := inFile(t, id, file)
		for from, got := range map[string]definition.Invocation{"paste": pasted[0].Invocation, "file": c.Define(entry)} {
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s as a %s:\n%s", file, from, diff)
			}
		}
	}
	for entry, want := range map[string]definition.Invocation{
		`{"command": "notes", "args": [80], "env": {"A": 1, "B": null}}`:                      local,
		`{"command": "old", "command": "notes", "args": ["80"], "env": {"A": "1"}}`:           local,
		`{"command": ["notes", "80"], "environment": {"A": "1"}}`:                             local,
		`{"command": {"path": "notes", "args": ["80"], "env": {"A": "1"}}}`:                   local,
		`{"transport": {"command": "notes", "args": ["80"], "env": {"A": "1"}}}`:              local,
		`{"transport": {"type": "stdio"}, "command": "notes", "args": [80], "env": {"A": 1}}`: local,
		`{"command": "notes", "cwd": "/notes"}`:                                               {Command: []string{"notes"}, Dir: "/notes"},
		`{"url": "` + address + `", "headers": {"A": "1"}}`:                                   remote,
		`{"serverUrl": "` + address + `", "headers": {"A": "1"}}`:                             remote,
		`{"baseUrl": "` + address + `", "command": "", "headers": {"A": "1"}}`:                remote,
		`{"url": "https://old.example", "httpUrl": "` + address + `", "headers": {"A": 1}}`:   remote,
		`{"transport": {"url": "` + address + `", "headers": {"A": "1"}}}`:                    remote,
	} {
		same("cursor", config(entry), want)
	}
	table := "[mcp_servers.notes]\nurl = '" + address + "'\n"
	same("codex", table+"http_headers = {A = '1'}", remote)
	same("codex", table+"bearer_token_env_var = 'KEY'",
		definition.Invocation{URL: address, Headers: map[string]string{"Authorization": "Bearer ${KEY}"}})
}

func TestOnlyAPasteMayHaveAnyLetterCase(t *testing.T) {
	file := config(`{"Command": "notes"}`)
	if _, err := snippet.Parse(file); err != nil {
		t.Error(err)
	}
	if c, entry := inFile(t, "cursor", file); len(c.Define(entry).Command) > 0 {
		t.Error("an app's file was read so")
	}
}

func TestAnEntryThatItsAppReadsOtherwiseIsLeftAlone(t *testing.T) {
	for entry, want := range map[string]string{
		`{"baseUrl": "` + address + `"}`:                          "does not edit",
		`{"command": ["notes", "80"]}`:                            "does not edit",
		`{"command": "notes", "environment": {"A": "1"}}`:         "does not edit",
		`{"url": "` + address + `", "transport": {"type": "ws"}}`: "WebSocket",
		`{"command": ""}`:                                         "no command or address",
	} {
		c, e := inFile(t, "cursor", config(entry))
		testbed.Holds(t, c.Obstacle(e), want)
	}
}

func TestTheRepairOfAWholeLineLosesNoWord(t *testing.T) {
	c, _ := clientconfig.ByID("claude-desktop")
	broken := config(`{"command": "npx  notes #general C:\\notes\\ --key <your key> a&b"}`)
	r := clientconfig.ThisSystem(t.TempDir()).Review(c, []byte(broken))
	testbed.Holds(t, string(r.After), `"npx", "args": ["notes", "#general", "C:\\notes\\", "--key", "<your key>", "a&b"]`)
}

func TestRewrittenTextKeepsItsEncoding(t *testing.T) {
	for before, want := range map[string]string{
		"a": "b", "\uFEFFa": "\uFEFFb", "\xff\xfea\x00": "\xff\xfeb\x00", "\xfe\xff\x00a": "\xfe\xff\x00b",
	} {
		if got := clientconfig.Rewritten([]byte(before), strings.NewReplacer("a", "b").Replace); string(got) != want {
			t.Errorf("%q became %q", before, got)
		}
	}
}
