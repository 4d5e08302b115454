// Package figma is the server that describes Figma designs, through Figma's REST API.
package figma

import (
	"context"
	"fmt"

	"mcptray/servers/kit"
	"mcptray/servers/outline"
)

const (
	defaultAPI = "https://api.figma.com"

	maxTokens = 100_000
)

// Description describes the Figma server.
var Description = kit.Description{
	Kind:    "figma",
	Title:   "Figma",
	Summary: "Describe a design or turn it into code, from a link.",
	Notice:  "Figma allows about 6 reads a month on a free plan, or with a View or Collab seat. Each link that you ask about uses one.",
	Try:     "Describe this Figma frame: <paste its link>",
	Settings: []kit.Setting{{
		Key: "api_url", Type: kit.Address, Label: "Figma address", Default: defaultAPI, Advanced: true,
		Help: "Change this only for Figma for Government.",
	}},
	Token: &kit.Token{
		Variable: "FIGMA_API_KEY",
		Name:     "Personal access token",
		Page:     "https://www.figma.com/settings?tab=security",
		Steps:    "Under Security, press “Generate new token”, choose the longest expiration, and tick:",
		Boxes: []kit.Box{
			{Label: contentScope, Why: "to read designs"},
			{Label: "file_metadata:read", Why: "to see when a file changed"},
			{Label: "current_user:read", Why: "to show your name here"},
		},
		Check: checkToken,
	},
	Register: func(s *kit.Server, cfg kit.Config) {
		kit.AddTool(s, kit.Tool{
			Name: "get_design", Title: "Get a design", Online: true, Class: kit.Sync, Budget: 4 * maxTokens,
			Description: "Get the layers of a Figma frame, page or file: layout, sizes, text, fonts and colours. " +
				"Each call uses one of the user's Figma reads, and a free plan has about six a month.",
		}, newAPI(cfg).getDesign)
	},
}

type designInput struct {
	URL       string `json:"url" max:"4000" example:"https://www.figma.com/design/KEY/Name?node-id=12-34" about:"a Figma link, as the user pasted it"`
	MaxTokens int    `json:"max_tokens,omitempty" min:"500" max:"100000" default:"20000" about:"the most to return"`
}

func (a api) getDesign(ctx context.Context, in designInput) (string, error) {
	link, err := parseLink(in.URL)
	if err != nil {
		return "", err
	}
	name, design, err := a.fetch(ctx, link)
	if err != nil {
		return "", err
	}
	return outline.Render(fmt.Sprintf("Figma file %s", outline.Quote(name)), design.layers(), in.MaxTokens), nil
}
