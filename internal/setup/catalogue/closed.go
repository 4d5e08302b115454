package catalogue

import (
	"slices"

	"mcptray/internal/base/text"
)

// A Closed service has a hosted server that signs in only the apps that it has approved, or one that the user has
// made there. An AI app may be among those; MCP Tray is not.
type Closed struct {
	Title string
	Host  string
}

// AllClosed are the ones that are known.
var AllClosed = []Closed{
	{"Asana", "mcp.asana.com"},
	{"Box", "mcp.box.com"},
	{"Canva", "mcp.canva.com"},
	{"ClickUp", "mcp.clickup.com"},
	{"Docusign", "mcp.docusign.com"},
	{"Dropbox", "mcp.dropbox.com"},
	{"Figma", "mcp.figma.com"},
	{"GitHub", "api.githubcopilot.com"},
	{"Gmail", "gmailmcp.googleapis.com"},
	{"Google Calendar", "calendarmcp.googleapis.com"},
	{"Google Drive", "drivemcp.googleapis.com"},
	{"HubSpot", "mcp.hubspot.com"},
	{"Intercom", "mcp.intercom.com"},
	{"Microsoft 365", "agent365.svc.cloud.microsoft"},
	{"Slack", "mcp.slack.com"},
	{"Square", "mcp.squareup.com"},
	{"Vercel", "mcp.vercel.com"},
	{"Zoom", "mcp.zoom.us"},
}

// ClosedAt returns the closed service that an address belongs to.
func ClosedAt(address string) (_ Closed, ok bool) {
	i := slices.IndexFunc(AllClosed, func(c Closed) bool { return c.Host == hostOf(address) })
	if i < 0 {
		return Closed{}, false
	}
	return AllClosed[i], true
}

func (c Closed) String() string {
	return text.T("%s signs in only apps that it has approved, or that you have made there.", c.Title)
}
