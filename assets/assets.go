// Package assets holds the files that are built into the program.
package assets

import "embed"

// The PNG files are rendered from app.svg and attention.svg by "make icons": a tray cannot show SVG.
//
//go:embed icons
var icons embed.FS

// SampleStock is the sheet that Inventory serves until it is given one. Its shop is made up.
//
//go:embed sample-stock.csv
var SampleStock []byte

// Chinese maps each English message to its translation, as JSON. A model wrote it.
//
//go:embed zh.json
var Chinese []byte

// Icon returns the named file in the icons folder, or nil if there is none.
func Icon(name string) []byte {
	data, _ := icons.ReadFile("icons/" + name)
	return data
}
