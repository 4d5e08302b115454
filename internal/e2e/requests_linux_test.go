package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/tidwall/gjson"

	"mcptray/internal/testbed"
)

// answering is a server that notes each call in the file "calls", and then runs some code for its result.
func (c *clinic) answering(name, code string) entry {
	return c.script(name, offersTools+fmt.Sprintf(`
const failed = words => ({ isError: true, ...text(words) });
offer([tool("delete_all"), tool("get_note", "id"), tool("list_notes")], name => {
  require("fs").appendFileSync(%q, name + " ");
  %s
})`, c.Path("calls"), code))
}

const refusesToken = `return failed("401 Unauthorized: " + process.env.NOTES_TOKEN)`

func verdictFor(checkup gjson.Result, name string) string {
	return checkup.Get(`servers.#(server=="` + name + `")`).Raw
}

func TestATrialRequestIsMadeOnlyWhenAskedForAndOnlyOnce(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	c.put(inGemini, "notes", c.answering("notes", `return text("a private note")`))
	testbed.Holds(t, c.Run("doctor", "--yes"), "Everything works", "No tool was called", "doctor --try")
	if _, err := os.Stat(c.Path("calls")); err == nil {
		t.Error("a tool was called unasked")
	}
	said := c.Run("doctor", "--try")
	testbed.Holds(t, said, "Everything works")
	testbed.Lacks(t, said, "No tool was called", "a private note")
	fileIs(t, c.Path("calls"), "list_notes ")
}

func TestATrialRequestLeavesAloneAToolThatIsSwitchedOff(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	e := c.answering("notes", `return text("found")`)
	c.putText(inGemini, "theirs", fmt.Sprintf(`{"command": "node", "args": [%q], "excludeTools": ["list_notes"]}`, e.Args[0]))
	c.Run("add", "ours", "--", e.Command, e.Args[0])
	c.Run("tools", "ours", "--read-only")
	checkup := c.checkUp("--try")
	for _, name := range []string{"theirs", "ours"} {
		testbed.Holds(t, verdictFor(checkup, name), "not-checked", "needs input or may change something")
	}
	if _, err := os.Stat(c.Path("calls")); err == nil {
		t.Error("a tool was called")
	}
}

func TestATrialRequestNamesAFaultThatShowsOnlyInACall(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	c.put(inGemini, "refused", c.answering("refused", refusesToken).with("NOTES_TOKEN", firstToken))
	c.put(inGemini, "ends", c.answering("ends", `process.exit(1)`))
	c.put(inGemini, "throws", c.answering("throws", `return undefined.rows`))
	c.put(inGemini, "odd", c.answering("odd", `return failed("The moon is full")`))
	c.put(inGemini, "tells", c.answering("tells", `console.error("Error: ENOSPC"); return failed("That went wrong")`))
	c.put(inGemini, "draft", c.answering("draft", `return { toolResult: text("found") }`))
	c.put(inGemini, "picky", c.answering("picky", `return failed("Give either a title or a tag")`))
	checkup := c.checkUp("--try")
	for name, code := range map[string]string{
		"refused": "token-rejected", "ends": "ends-in-call", "throws": "calls-hit-bug", "odd": "calls-fail", "tells": "disk-full",
		"draft": "result-invalid",
	} {
		testbed.Holds(t, findingOn(checkup, name).Raw, `"`+code+`"`, `"list_notes"`)
	}
	testbed.Holds(t, verdictFor(checkup, "picky"), "not-checked", "showed nothing")
	testbed.Lacks(t, checkup.Raw, firstToken)
}

func TestTheWindowShowsWhichToolsItWouldCall(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	c.put(inCursor, "notes", c.answering("notes", `return failed("Your credit balance is too low")`))
	c.put(inCursor, "cards", c.answering("cards", `return text("found")`))

	d := openWindow(t, c.Home, c.AddKeychain())
	d.clickOn("Check-up")
	d.clickOn("Check everything")
	d.see("Everything works", "Does a server still fail in a chat?")
	d.clickOn("Try a request…")
	d.see("notes in Cursor: List notes", "cards in Cursor: List notes")
	d.clickOn("Try it")
	d.see("1 thing needs attention", "has no credit left", "A trial request to its tool list_notes")
	d.seeNo("Does a server still fail in a chat?")
}
