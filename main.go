// MCP Tray connects AI apps to MCP servers, from a window, a tray icon or the command line.
package main

import (
	_ "embed"
	"os"

	"github.com/pelletier/go-toml/v2"

	"mcptray/app/tray"
	"mcptray/internal/cli"
	"mcptray/servers/files"
)

//go:embed FyneApp.toml
var appFile []byte

// metadata is FyneApp.toml, the one place that holds the version.
type metadata struct {
	Details struct {
		Name, ID, Version string
		Build             int
	}
	Migrations map[string]bool
}

func main() {
	files.ServePDFsIfAsked()
	var meta metadata
	if err := toml.Unmarshal(appFile, &meta); err != nil {
		panic(err)
	}
	os.Exit(cli.Main(meta.Details.Version, cli.Faces{Window: window(meta), Tray: tray.Run}))
}
