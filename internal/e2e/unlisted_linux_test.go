package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"mcptray/internal/testbed"
)

// extension installs one in Claude Desktop, an hour ago.
func (c *clinic) extension(title, settings string) (settingsFile string) {
	id := "local.mcpb." + strings.ToLower(strings.ReplaceAll(title, " ", "-"))
	settingsFile = c.Path(".config", "Claude", "Claude Extensions Settings", id+".json")
	manifest := fmt.Sprintf(`{"name": "x", "display_name": %q, "server": {"type": "node", "entry_point": "a.js"}}`, title)
	for path, content := range map[string]string{
		c.Path(".config", "Claude", "Claude Extensions", id, "manifest.json"): manifest, settingsFile: settings,
	} {
		testbed.WriteFile(c.t, path, content)
		testbed.Must(c.t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	return settingsFile
}

func TestTheServersOfExtensionsAndProjectsAreJudgedByTheirLogs(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	const phrase = "plum-tree-gate"
	settings := c.extension("Shop Orders", `{"isEnabled": true, "userConfig": {"password": "`+phrase+`"}}`)
	c.logged(inClaude, "Shop Orders", claudeStarts, "Error: wrong password "+phrase, claudeLoses)
	c.extension("Notes", `{}`)
	c.logged(inClaude, "Notes", claudeStarts)
	c.extension("Off", `{"isEnabled": false}`)
	c.logged(inClaude, "Off", claudeStarts, claudeLoses)
	c.logged(inClaude, "Removed", claudeStarts, claudeLoses)

	testbed.WriteFile(t, c.Path(".claude.json"), fmt.Sprintf(`{"projects": {
		%q: {"mcpServers": {"my_maps": {"command": "maps"}}},
		"/gone": {"mcpServers": {"old": {"command": "old"}}}}}`, c.Dir))
	c.logged(inClaudeCode, "my_maps", "Server stderr: MAPS_KEY is required", "Connection failed: closed")

	testbed.WriteFile(t, c.Path(".gemini", "settings.json"), `{"ui": {"theme": "Default"}}`)
	testbed.WriteFile(t, c.Path(".gemini", "extensions", "cloud", "gemini-extension.json"),
		`{"name": "cloud", "version": "1.0.0", "mcpServers": {"clusters": {"command": "${extensionPath}/server"}}}`)

	states := func() string {
		var got []string
		for _, v := range c.checkUp().Get("servers").Array() {
			got = append(got, v.Get("server").Str+" "+v.Get("state").Str)
		}
		return strings.Join(got, ", ")
	}
	if got := states(); got != "Notes not-checked, Shop Orders broken, my_maps broken, clusters not-checked" {
		t.Errorf("got %q", got)
	}
	said := c.Try("", "doctor").Stdout + c.Try("", "doctor", "--report").Stdout
	testbed.Holds(t, said, "refuses its user name or password", "my_maps needs MAPS_KEY", "Correct its set-up in that project",
		"extension, which only Gemini CLI")
	testbed.Lacks(t, said, phrase)

	testbed.Must(t, os.Chtimes(settings, time.Time{}, time.Now().Add(time.Minute)))
	testbed.Holds(t, states(), "Shop Orders not-checked")
}
