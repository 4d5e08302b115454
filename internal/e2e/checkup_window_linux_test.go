package e2e

import (
	"testing"

	"mcptray/internal/testbed"
)

func TestFixAllShowsItsPlanOnceAndAnUnknownCauseOffersAReport(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	c.put(inCursor, "noisy", c.script("noisy", `console.log("Hello"); serve()`))
	c.put(inClaude, "noisy", c.script("noisy", `console.log("Hello"); serve()`))
	c.put(inCursor, "stubborn", c.script("stubborn", `console.error("spawn EINVAL"); process.exit(1)`))
	c.putText(inCursor, "misspelt", testbed.Args("comand", c.program("code/notes", c.withServe("serve()"))))
	c.put(inCursor, "off", entry{Command: "absent", Disabled: true})
	c.Run("add", "odd", "--", "node", c.script("odd", `throw new TypeError("the moon is no function")`).Args[0])
	c.Try("", "doctor")

	d := openWindow(t, c.Home, c.AddKeychain())
	d.clickOn("Check-up")
	d.see("1 thing needs attention", "odd does not start")
	d.seeNo("Not run yet")
	d.clickOn("Check everything")
	d.see("4 things need attention", "It stops noisy in Claude Desktop and noisy in Cursor.")
	d.clickOn("Fix all…")
	d.see("noisy in Claude Desktop will start through MCP Tray", "A fix that does not help is taken back.")
	d.clickOn("Fix all")
	d.see("The fix is made", "did not make stubborn work, so it was taken back", "2 things need attention")
	testbed.Holds(t, testbed.ReadFile(t, c.Cursor), "stubborn.js", `"command":`)
	testbed.Lacks(t, testbed.ReadFile(t, c.Cursor)+testbed.ReadFile(t, c.Claude), "noisy.js", "comand")

	d.see("It said: “TypeError: the moon is no function”", "in the server itself")
	d.clickOn("Copy a report…")
	d.see("Paste it into your AI app")
}

func TestTheWindowNamesAClosedAppAndCorrectsAFileThatIsElsewhere(t *testing.T) {
	t.Parallel()
	c := newClinic(t)
	c.put(inCursor, "cards", c.script("cards", "serve()").with("CARDS_URL", "http://"+closedAddress()))
	c.put(inCursor, "grumbles", c.script("grumbles", `console.error("ERROR: the index is stale"); serve()`))
	c.script("museum/build/index", "serve()")
	testbed.WriteFile(t, c.Path("code", "museum", "package.json"), "{}")
	c.put(inCursor, "museum", entry{Command: "node", Args: []string{c.Path("code", "museum", "dist", "index.js")}})

	d := openWindow(t, c.Home, c.AddKeychain())
	d.clickOn("Check-up")
	d.clickOn("Check everything")
	d.see("2 things need attention", "nothing answers at localhost:", "is not where its set-up says", "the index is stale")
	d.clickOn("Correct it…")
	d.see("becomes")
	d.clickOn("Correct it")
	d.see("1 thing needs attention")
	testbed.Holds(t, testbed.ReadFile(t, c.Cursor), c.Path("code", "museum", "build", "index.js"))
}
