package clientconfig

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// habits are what keeps an app from a server whose entry looks sound. Only the check-up needs them.
type habits struct {
	needsTexts bool   // it refuses an entry in which a variable's value is no text
	names      string // if set, a pattern for those that it takes for a server
	timeouts   []timeout
	offLists   []offList
	allOff     []setting // each with the value that turns all servers off
	folders    []string  // where else people put files for it

	formerStartLimit time.Duration
}

// A setting is a gjson path in one of an app's files. An empty file is the app's own, and a bare name is beside that.
type setting struct{ file, path, value string }

// A timeout is a member of an entry, or of another file, that says how long its server may take to start.
type timeout struct {
	file, path string
	unit       time.Duration
}

// An offList has the names of servers that are off, or if onlyThese is set, of the only ones that are on.
type offList struct {
	file, path string
	onlyThese  bool
}

const (
	claudeSettings      = "~/.claude/settings.json"
	claudeLocalSettings = "~/.claude/settings.local.json"
)

var habitsOf = map[string]habits{
	"claude-desktop": {needsTexts: true},
	"windsurf":       {needsTexts: true},
	"cline":          {needsTexts: true, timeouts: []timeout{{path: "timeout", unit: time.Second}}},
	"trae":           {timeouts: []timeout{{path: "env.START_MCP_TIMEOUT_MS", unit: time.Millisecond}}},
	"vscode": {folders: []string{"~/.vscode"}, allOff: []setting{
		{"settings.json", `chat\.mcp\.access`, "none"}, {"settings.json", `chat\.mcp\.enabled`, "false"},
	}},
	"codex": {needsTexts: true, names: `^[\w:@/.-]+$`, formerStartLimit: 10 * time.Second, timeouts: []timeout{
		{path: "startup_timeout_sec", unit: time.Second}, {path: "startup_timeout_ms", unit: time.Millisecond},
	}},
	"claude-code": {
		needsTexts: true, folders: []string{"~/.claude"},
		timeouts: []timeout{{claudeSettings, "env.MCP_TIMEOUT", time.Millisecond}},
		offLists: []offList{{file: claudeSettings, path: "deniedMcpServers.#.serverName"}},
	},
	"gemini": {
		timeouts: []timeout{{path: "timeout", unit: time.Millisecond}},
		offLists: []offList{{path: "mcp.excluded"}, {path: "mcp.allowed", onlyThese: true}},
	},
}

// settingsIn reads one of an app's files in JSON, which may have comments. It is empty if it cannot be read.
func (s System) settingsIn(c Client, place string) (path string, _ gjson.Result) {
	path = s.classic(c)
	if strings.Contains(place, "/") {
		path = s.Path(place)
	} else if place != "" {
		path = filepath.Join(filepath.Dir(path), place)
	}
	return path, jsonAt(path)
}

func jsonAt(path string) gjson.Result {
	content, _, _ := read(path)
	if !gjson.ValidBytes(content) {
		content, _ = hujson.Standardize(content)
	}
	return gjson.ParseBytes(content)
}

// StartLimitSet is how long the user has told an app to wait for an entry's server to start, or zero.
func (s System) StartLimitSet(c Client, e Entry) time.Duration {
	for _, t := range habitsOf[c.ID].timeouts {
		given := e.get(t.path)
		if t.file != "" {
			_, settings := s.settingsIn(c, t.file)
			given = settings.Get(t.path)
		}
		if given.Float() > 0 {
			return time.Duration(given.Float() * float64(t.unit))
		}
	}
	return 0
}

// TakesName reports whether the app loads a server of some name.
func (c Client) TakesName(name string) bool {
	return regexp.MustCompile(habitsOf[c.ID].names).MatchString(name)
}

// AllOff returns the file in which all of an app's servers are turned off, or "".
func (s System) AllOff(c Client) string {
	for _, off := range habitsOf[c.ID].allOff {
		if file, settings := s.settingsIn(c, off.file); settings.Get(off.path).String() == off.value {
			return file
		}
	}
	return ""
}

// OffList returns the file in which an app keeps a server switched off, apart from its entry, or "".
func (s System) OffList(c Client, server string) string {
	for _, list := range habitsOf[c.ID].offLists {
		file, settings := s.settingsIn(c, list.file)
		names := settings.Get(list.path)
		if len(names.Array()) > 0 && lists(names, server) != list.onlyThese {
			return file
		}
	}
	switch c.ID {
	case "gemini":
		file, switches := s.settingsIn(c, "mcp-server-enablement.json")
		if switches.Get(gjson.Escape(strings.ToLower(server))+".enabled").Type == gjson.False {
			return file
		}
	case "claude-code":
		if file, settings := s.settingsIn(c, ""); isOffInEach(settings.Get("projects"), server) {
			return file
		}
	}
	return ""
}

// isOffInEach reports whether Claude Code has a server off in all its projects. Off in some, it is meant to be.
func isOffInEach(projects gjson.Result, server string) (isOff bool) {
	for _, project := range projects.ForEach {
		if isOff = lists(project.Get("disabledMcpServers"), server); !isOff {
			break
		}
	}
	return isOff
}

func lists(names gjson.Result, name string) bool {
	return slices.ContainsFunc(names.Array(), func(listed gjson.Result) bool { return listed.Str == name })
}
