// Package files is the server that lets an AI app list and read the folders that the user chose.
// Its tools have the names and parameters of the official filesystem server.
package files

import (
	"time"

	"mcptray/servers/kit"
)

const queryDeadline = 10 * time.Second

// Description describes the Files server.
var Description = kit.Description{
	Kind:    "files",
	Title:   "Files",
	Summary: "Read the documents in folders that you choose.",
	Try:     "What is in the folders that I shared with you?",
	Settings: []kit.Setting{{
		Key: "folders", Type: kit.Folders, Label: "Folders",
		Help:    "Your AI apps can read what is in these folders, and nothing outside them.",
		Missing: "Choose at least one folder.",
	}},
	Register: register,
}

func register(s *kit.Server, cfg kit.Config) {
	f := folders(cfg.Settings["folders"])
	kit.AddTool(s, kit.Tool{
		Name: "list_allowed_directories", Title: "List shared folders", Deadline: queryDeadline,
		Description: "List the folders that the user has shared. Every other tool works only inside them.",
	}, f.listAllowed)
	kit.AddTool(s, kit.Tool{
		Name: "list_directory", Title: "List a folder", Deadline: queryDeadline,
		Description: "List a folder's files and folders by name, each marked [FILE] or [DIR].",
	}, f.listDirectory)
	kit.AddTool(s, kit.Tool{
		Name: "read_text_file", Title: "Read a text file", Deadline: queryDeadline,
		Description: "Read a text file, or its first or last lines. A long file comes in parts, each saying where the next starts.",
	}, f.readText)
}
