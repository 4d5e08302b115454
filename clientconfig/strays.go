package clientconfig

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"mcptray/internal/base/lazy"
)

// A Stray is a file with servers that an app does not load.
type Stray struct {
	File    string
	Servers []string
	IsOff   bool // it would load them, but File has them switched off
}

// usualNames are what guides, and guesses, call a file of servers. A backup's name is none of them.
var usualNames = lazy.Regexp(`(?i)^\.?(?:(?:(?:claude|cline)[_-])?(?:desktop[_-])?(?:mcp[_-]?)?` +
	`(?:servers?|config|settings(?:\.local)?)?)\.(?:json|jsonc|toml)(?:\.(?:txt|json))?$`)

// guessedEndings are what some guides add to the name of an app's folder.
var guessedEndings = []string{" Desktop", "Desktop"}

var anyJSON = lazy.Regexp(`\.json$`)

// Strays returns the files in an app's folder that people put servers in, and that it does not read.
func (s System) Strays(c Client) (strays []Stray) {
	own, _ := s.File(c)
	for _, file := range s.guessedFiles(c) {
		if file == own || slices.ContainsFunc(c.files, func(place string) bool { return s.pathOf(place) == file }) {
			continue
		}
		if names := serversIn(file); len(names) > 0 {
			strays = append(strays, Stray{File: file, Servers: names})
		}
	}
	if c.ID == "claude-code" {
		strays = append(strays, s.declinedAtHome(c)...)
	}
	return strays
}

// guessedFiles are those with a likely name in an app's own folder, and in the others that people take for it.
func (s System) guessedFiles(c Client) (files []string) {
	folders := s.Glob(habitsOf[c.ID].folders...)
	if own := filepath.Dir(s.classic(c)); filepath.IsAbs(own) && own != filepath.Clean(s.Home) {
		folders = append(folders, own)
	}
	for _, folder := range folders {
		files = slices.Concat(files, filesIn(folder, usualNames()), filesIn(filepath.Join(folder, "mcp"), anyJSON()))
		for _, suffix := range guessedEndings {
			files = append(files, filesIn(folder+suffix, usualNames())...)
		}
	}
	return files
}

func filesIn(folder string, fits *regexp.Regexp) (paths []string) {
	files, _ := os.ReadDir(folder) // most have no such folder
	for _, file := range files {
		if fits.MatchString(file.Name()) {
			paths = append(paths, filepath.Join(folder, file.Name()))
		}
	}
	return paths
}

// serversIn returns the names of the servers in a JSON file, under any app's key.
func serversIn(path string) []string {
	content := jsonAt(path)
	keys := serverKeys
	if filepath.Base(filepath.Dir(path)) == ".vscode" { // from its own settings, VS Code moves these by itself
		keys = append(slices.Clone(keys), "mcp.servers")
	}
	for _, key := range keys {
		if servers := content.Get(key); holdsServers(servers) {
			return slices.Sorted(maps.Keys(servers.Map()))
		}
	}
	return nil
}

// declinedAtHome finds the servers in the home folder's .mcp.json that Claude Code has been told not to load.
func (s System) declinedAtHome(c Client) (strays []Stray) {
	for _, place := range []string{claudeSettings, claudeLocalSettings} {
		file, settings := s.settingsIn(c, place)
		names := slices.DeleteFunc(serversIn(s.Path("~/.mcp.json")), func(name string) bool {
			return !lists(settings.Get("disabledMcpjsonServers"), name)
		})
		if len(names) > 0 {
			strays = append(strays, Stray{File: file, Servers: names, IsOff: true})
		}
	}
	return strays
}
