package e2e

import (
	"fmt"
	"strings"
	"testing"

	"mcptray/internal/testbed"
)

// failedOnce is a server whose one tool takes some inputs, and whose last call in Claude Code has failed.
func (c *clinic) failedOnce(name, says string, inputs ...string) {
	var quoted string
	for _, input := range inputs {
		quoted += fmt.Sprintf(", %q", input)
	}
	code := fmt.Sprintf(`offer([tool("make"%s)], () => ({ isError: true, ...text(%q) }))`, quoted, says)
	c.usedIn(inClaudeCode, name, c.script(name, offersTools+code), "make")
}

func TestOneFailedCallIsAFindingUnlessItMayLieInWhatWasAsked(t *testing.T) {
	t.Parallel()
	const lacks, closed, bug = "Request failed with status code 404", "Connection refused", "TypeError: a is not a function"
	c := newClinic(t)
	c.failedOnce("any-chart", lacks, "data")
	c.failedOnce("one-page", lacks, "page")
	c.failedOnce("own-service", closed, "title")
	c.failedOnce("any-site", closed, "url")
	c.failedOnce("own-code", bug, "url")
	c.failedOnce("any-code", bug, "script")
	c.failedOnce("no-input", "### Error\nThe moon is full")
	c.failedOnce("some-input", "The moon is full", "day")
	checkup := c.checkUp()
	for name, code := range map[string]string{
		"any-chart": "service-not-found", "own-service": "service-closed", "own-code": "calls-hit-bug", "no-input": "calls-fail",
	} {
		testbed.Holds(t, findingOn(checkup, name).Raw, `"`+code+`"`)
	}
	if quote := findingOn(checkup, "no-input").Get("quote").Str; quote != "The moon is full" {
		t.Errorf("it quotes %q", quote)
	}
	for name := range strings.FieldsSeq("one-page any-site any-code some-input") {
		testbed.Holds(t, verdictFor(checkup, name), "not-checked", "its last call failed")
	}
}

func TestATrialRequestNarrowsDownACallThatHasFailed(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	failed := func(name, tool, says, code string) {
		c.put(inClaudeCode, name, c.answering(name, code))
		c.logged(inClaudeCode, name, "Calling MCP tool: "+tool, "Tool '"+tool+"' failed after 0s: "+says)
	}
	failed("stuck", "list_notes", "The moon is full", `return text("found")`)
	failed("one-tool", "get_note", "The moon is full", `return text("found")`)
	failed("dropped", "get_note", "Error: socket hang up", `return text("found")`)
	failed("elsewhere", "list_notes", "no such table: notes",
		`return process.cwd() === __dirname ? text("found") : failed("no such table: notes")`)
	checkup := c.checkUp("--try")
	testbed.Holds(t, findingOn(checkup, "stuck").Raw, `"copy-stuck"`)
	testbed.Holds(t, verdictFor(checkup, "one-tool"), "not-checked", "its tool list_notes worked")
	testbed.Holds(t, findingOn(checkup, "dropped").Raw, `"connection-cut"`, "restart the AI app")
	testbed.Holds(t, findingOn(checkup, "elsewhere").Raw, `"cwd-needed"`)
}
