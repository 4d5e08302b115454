// Package servers lists the servers that are built into MCP Tray, and the catalogue of other people's.
package servers

import (
	"slices"

	"mcptray/servers/figma"
	"mcptray/servers/files"
	"mcptray/servers/inventory"
	"mcptray/servers/jira"
	"mcptray/servers/kit"
	"mcptray/servers/lanhu"
)

// Bundled is the start of the gallery, in the order that it is shown.
var Bundled = []*kit.Description{
	&figma.Description,
	&files.Description,
	&inventory.Description,
	&jira.Description,
	lanhu.At(lanhu.Site),
}

// ByKind returns the bundled server of the given kind, or nil.
func ByKind(kind string) *kit.Description {
	if i := slices.IndexFunc(Bundled, func(d *kit.Description) bool { return d.Kind == kind }); i >= 0 {
		return Bundled[i]
	}
	return nil
}
