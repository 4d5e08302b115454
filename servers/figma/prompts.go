package figma

import (
	"cmp"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/servers/kit"
)

func addPrompts(k *kit.Server) {
	link := &mcp.PromptArgument{Name: "url", Title: "Link", Description: "the Figma link of a frame", Required: true}
	kit.AddPrompt(k, mcp.Prompt{
		Name: "build_frame", Title: "Build a frame", Description: "Turn a Figma frame into code.",
		Arguments: []*mcp.PromptArgument{link, {Name: "stack", Title: "Build it with", Description: "such as React and Tailwind"}},
	}, func(values []string) string {
		stack := cmp.Or(values[1], "whatever this project uses, or else plain HTML and CSS")
		return "Build this Figma frame with " + stack + ": " + values[0] + `

1. Read it with get_design, and ask again for any part that was left out.
2. Make one component for each that the design repeats, and a variable for each of its variables and named styles.
3. Use flex and grid where the design has row, col and grid, and positions only where it has none.
4. Get the icons and images with one call of export_assets. Place them as it says, and do not redraw them.
5. Keep the text exactly as it is. At the end, list whatever you could not match.

Compare your result with get_screenshot. by_figma uses up my Figma allowance, so leave it off unless you need it.`
	})
	kit.AddPrompt(k, mcp.Prompt{
		Name: "review_copy", Title: "Review the copy", Description: "Proofread the text in a Figma frame or page.",
		Arguments: []*mcp.PromptArgument{link, {Name: "tone", Title: "Tone", Description: "such as friendly and brief"}},
	}, func(values []string) string {
		return "Review the text in this Figma design: " + values[0] + `

List it with find_layers, with type text and no query. Look for mistakes, leftover placeholders, ` +
			"one thing under two names, unclear buttons, and a tone that is not " + cmp.Or(values[1], "the same throughout") + `.

Give a table of where it is, what it says, what it should say, and why. Leave out what is fine.`
	})
}
