package clientconfig

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// An Unlisted is a server that an app runs, and that is not in its own list: an extension's, or one project's.
type Unlisted struct {
	Name      string
	OfProject bool
	Entry     Entry     // all that is known of how it starts, secrets included
	Changed   time.Time // when its set-up was last changed, if that is known
}

// Unlisted returns those of an app that are switched on, by name. Several projects may each have one of a name.
func (s System) Unlisted(c Client) (all []Unlisted) {
	for _, manifest := range s.Glob(c.extensions...) {
		all = append(all, c.broughtBy(manifest)...)
	}
	if c.ID == "claude-code" {
		all = append(all, s.ofProjects(c)...)
	}
	slices.SortStableFunc(all, func(a, b Unlisted) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// broughtBy reads an extension's manifest. One of Gemini's lists servers, and one of Claude's is a server.
func (c Client) broughtBy(path string) (all []Unlisted) {
	manifest := jsonAt(path)
	for name, entry := range manifest.Get(usualKey).ForEach {
		all = append(all, Unlisted{Name: name.Str, Entry: c.Entry(entry.Raw), Changed: modified(path)})
	}
	folder := filepath.Dir(path)
	settingsFile := filepath.Join(filepath.Dir(folder)+" Settings", filepath.Base(folder)+".json")
	settings := jsonAt(settingsFile)
	if !manifest.Get("server").IsObject() || settings.Get("isEnabled").Type == gjson.False {
		return all
	}
	answers := cmp.Or(settings.Get("userConfig").Raw, "{}")
	return append(all, Unlisted{
		Name:    cmp.Or(manifest.Get("display_name").Str, manifest.Get("name").Str),
		Entry:   c.Entry(object(pair("command", encode(folder)), pair("env", answers))),
		Changed: slices.MaxFunc([]time.Time{modified(path), modified(settingsFile)}, time.Time.Compare),
	})
}

// ofProjects are those that "claude mcp add" has put under a project, as it does unless told otherwise, and those in
// that project's own file.
func (s System) ofProjects(c Client) (all []Unlisted) {
	_, settings := s.settingsIn(c, "")
	for folder, project := range settings.Get("projects").ForEach {
		add := func(servers gjson.Result, offList string, changed time.Time) {
			for name, entry := range servers.ForEach {
				if exists(folder.Str) && !lists(project.Get(offList), name.Str) {
					all = append(all, Unlisted{Name: name.Str, OfProject: true, Entry: c.Entry(entry.Raw), Changed: changed})
				}
			}
		}
		file := filepath.Join(folder.Str, ".mcp.json")
		add(project.Get(usualKey), "disabledMcpServers", time.Time{})
		add(jsonAt(file).Get(usualKey), "disabledMcpjsonServers", modified(file))
	}
	return all
}
