// Package servers lists the servers that are built into MCP Tray.
package servers

import (
	"slices"

	"mcptray/servers/figma"
	"mcptray/servers/files"
	"mcptray/servers/inventory"
	"mcptray/servers/jira"
	"mcptray/servers/kit"
	"mcptray/servers/lanhu"
	"mcptray/servers/memory"
)

// BuiltIn is the start of the gallery, in the order that it is shown.
var BuiltIn = []*kit.Description{
	&figma.Description,
	&files.Description,
	&memory.Description,
	&inventory.Description,
	&jira.Description,
	lanhu.At(lanhu.Site),
}

// ByKind returns the built-in server of the given kind, or nil.
func ByKind(kind string) *kit.Description {
	if i := slices.IndexFunc(BuiltIn, func(d *kit.Description) bool { return d.Kind == kind }); i >= 0 {
		return BuiltIn[i]
	}
	return nil
}
