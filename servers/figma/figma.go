// Package figma is the server that describes Figma designs, from saved files or through Figma's REST
// API. A free plan allows six reads a month, so it reads a link's file once, and answers from its
// copy until that is edited.
package figma

import (
	"time"

	"mcptray/internal/state/definition"
	"mcptray/servers/internal/export"
	"mcptray/servers/internal/outline"
	"mcptray/servers/kit"
)

const defaultAPI = "https://api.figma.com"

var exportFolder = export.Setting("Figma")

// Description describes the Figma server.
var Description = kit.Description{
	Form: definition.Form{
		Kind:    "figma",
		Title:   "Figma",
		Summary: "Describe a design or turn it into code, from a saved file or a link.",
		Notice: "Use saved designs, a token, or both. A saved design has no limits, and has the names of your variables. " +
			"A token reads links, but Figma allows up to 6 reads a month on a free plan, or with a View or Collab seat.",
		Try: "Describe this Figma design: <its link, or its file's name>",
		Settings: []definition.Setting{designs, exportFolder, {
			Key: "api_url", Type: definition.Address, Label: "Figma address", Default: defaultAPI, Advanced: true,
			Help: "Change this only for Figma for Government.",
		}, kit.LogLevel},
		Tokens: []*definition.Token{{
			Variable: "FIGMA_API_KEY",
			Name:     "Personal access token",
			Page:     "https://www.figma.com/settings?tab=security",
			Open:     "Open the token page",
			Steps:    "Under Security, press “Generate new token”, choose the longest expiration, and tick:",
			Boxes: []definition.Box{
				{Label: contentScope, Why: "to read designs"},
				{Label: metadataScope, Why: "to see when a file changed"},
				{Label: commentsScope, Why: "to read comments"},
				{Label: "current_user:read", Why: "to show your name here"},
			},
			Lifetime: 90 * 24 * time.Hour,
			Unless:   func(s definition.Settings) bool { return len(s[designs.Key]) > 0 },
			Check:    checkToken,
		}},
		Meter: &definition.Meter{
			Label: "Reads this month",
			Help:  "A free plan allows about 6. Other programs that use your Figma account also count, and are not shown here.",
		},
	},
	Register: register,
}

func register(k *kit.Server, cfg kit.Config) {
	s := newServer(k, cfg)
	kit.AddTool(k, kit.Tool{
		Name: "list_designs", Title: "List saved designs",
		Description: "List the Figma files that the user has saved on this computer. " +
			"The other tools take one's name as their url, and then spend no read.",
	}, s.list)
	kit.AddTool(k, kit.Tool{
		Name: "get_design", Title: "Get a design", Online: true, Class: kit.Sync, Budget: outline.MaxBytes,
		Description: "Get all that is needed to rebuild a Figma frame, page or file: layout, sizes, text, fonts and colours. " +
			"The file is read once and kept, so further questions about it are free until it is edited.",
	}, s.design)
	kit.AddTool(k, kit.Tool{
		Name: "find_layers", Title: "Find layers and text", Online: true, Class: kit.Sync,
		Description: "Find layers by name or text, with their ids and where they are. " +
			"With type text and no query, it lists all the copy.",
	}, s.find)
	kit.AddTool(k, kit.Tool{
		Name: "get_styles", Title: "List colours and text styles", Online: true, Class: kit.Sync,
		Description: "List the colours, text styles and effects in use, the commonest first, " +
			"and a saved design's variables with their modes and aliases.",
	}, s.styles)
	kit.AddTool(k, kit.Tool{
		Name: "get_screenshot", Title: "See a design", Online: true, Class: kit.Sync,
		Description: "See frames or layers as pictures. They are drawn on this computer, which spends no further read.",
	}, s.screenshot)
	kit.AddTool(k, kit.Tool{
		Name: "export_assets", Title: "Export icons and images", Online: true, Class: kit.Sync, Effect: kit.Adds, Idempotent: true,
		Description: "Save icons and images as files in the user's export folder. " +
			"With no nodes, it saves every drawing and image inside the link's layer.",
	}, s.export)
	kit.AddTool(k, kit.Tool{
		Name: "get_comments", Title: "Read comments", Online: true,
		Description: "Read a Figma file's comments, as threads. It spends no read.",
	}, s.comments)
	addPrompts(k)
}
