package kit

import (
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/text"
)

// Settings are a server's settings by key. Most keys have one value; a list has several.
type Settings map[string][]string

// Get returns the value of a setting, or "".
func (s Settings) Get(key string) string {
	if values := s[key]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// On reports whether a Switch is on.
func (s Settings) On(key string) bool { return s.Get(key) == "true" }

// A Type decides how a setting is checked, and which control the window gives it.
type Type int

// The types of setting.
const (
	Folders Type = iota + 1 // a list of folders that exist
	Folder                  // one folder that exists
	Address                 // a web address that a token may be sent to
	Switch                  // "true", or nothing
	Choice                  // one of Choices
)

// Setting describes one setting.
type Setting struct {
	Key      string
	Type     Type
	Label    text.Phrase
	Help     text.Phrase
	Default  string      // shown in an empty control
	Missing  text.Phrase // if set, the server needs a value, and this asks for one
	Choices  []Option
	Advanced bool
}

// An Option is one value of a Choice.
type Option struct {
	Value string
	Label text.Phrase
}

var logLevel = Setting{
	Key: "log_level", Type: Choice, Label: "Log detail", Default: "info", Advanced: true,
	Help:    "Changes that a tool makes are always logged. What you ask and what it answers never are.",
	Choices: []Option{{"debug", "Calls and requests"}, {"info", "Every call"}, {"warning", "Failed calls"}, {"error", "Faults only"}},
}

var logLevels = map[string]slog.Level{"debug": slog.LevelDebug, "warning": slog.LevelWarn, "error": slog.LevelError}

// AllSettings are the server's own settings, and those that every server has.
func (d *Description) AllSettings() []Setting { return append(slices.Clip(d.Settings), logLevel) }

// Keys lists the keys of AllSettings for a message.
func (d *Description) Keys() string {
	var keys []string
	for _, s := range d.AllSettings() {
		keys = append(keys, s.Key)
	}
	return strings.Join(keys, ", ")
}

// Lacking returns the first setting that the server needs and does not have, or nil.
func (d *Description) Lacking(settings Settings) *Setting {
	for i, s := range d.Settings {
		if s.Missing != "" && len(settings[s.Key]) == 0 {
			return &d.Settings[i]
		}
	}
	return nil
}

// Clean checks settings as a person gave them, and returns them as they are stored. A key whose
// values are all empty is left out.
func (d *Description) Clean(given Settings) (Settings, error) {
	cleaned, all := Settings{}, d.AllSettings()
	for key, values := range given {
		i := slices.IndexFunc(all, func(s Setting) bool { return strings.EqualFold(s.Key, key) })
		if i < 0 {
			return nil, health.Invalid(text.T("%s has no setting named %q.", d.Title, key), text.T("It has: %s.", d.Keys()))
		}
		setting := all[i]
		for _, value := range values {
			value, err := setting.clean(value)
			if err != nil {
				return nil, err
			}
			if value != "" && !slices.Contains(cleaned[setting.Key], value) {
				cleaned[setting.Key] = append(cleaned[setting.Key], value)
			}
		}
		if setting.Type != Folders && len(cleaned[setting.Key]) > 1 {
			return nil, Repeated(setting.Key)
		}
	}
	return cleaned, nil
}

// Repeated is the problem of a setting that takes one value and was given several.
func Repeated(key string) error {
	return health.Invalid(text.T("The setting %q takes one value.", key), text.T("Give it only once."))
}

func (s Setting) clean(value string) (string, error) {
	if strings.TrimSpace(value) == "" {
		return "", nil
	}
	switch s.Type {
	case Folders, Folder:
		return cleanFolder(value)
	case Address:
		return cleanAddress(strings.TrimSpace(value))
	default:
		return s.cleanWord(strings.ToLower(strings.TrimSpace(value)))
	}
}

var switchWords = map[string]string{"true": "true", "yes": "true", "on": "true", "1": "true", "false": "", "no": "", "off": "", "0": ""}

func (s Setting) cleanWord(word string) (string, error) {
	allowed := []string{"true", "false"}
	if value, ok := switchWords[word]; ok && s.Type == Switch {
		return value, nil
	}
	if s.Type == Choice {
		allowed = nil
		for _, option := range s.Choices {
			allowed = append(allowed, option.Value)
		}
	}
	if !slices.Contains(allowed, word) {
		return "", health.Invalid(text.T("The setting %q cannot be %q.", s.Key, word), text.T("Use one of: %s.", strings.Join(allowed, ", ")))
	}
	return word, nil
}

func cleanFolder(value string) (string, error) {
	// Explorer's "Copy as path" adds quotes, but a real name may have them too.
	if !isFolder(ExpandHome(value)) {
		value = strings.Trim(value, "\"' \t\r\n")
	}
	return filepath.Abs(ExpandHome(value))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// MissingFolder reports the first folder in cleaned settings that is not there, or gives nil. A
// server still starts then, since the folder may be on a disk that is unplugged for now.
func (d *Description) MissingFolder(settings Settings) *health.Problem {
	for _, s := range d.Settings {
		for _, path := range settings[s.Key] {
			if (s.Type == Folders || s.Type == Folder) && !isFolder(path) {
				return &health.Problem{
					Code: health.FolderWrong, Setting: s.Key,
					Message: text.T("There is no folder at %s.", path),
					Next:    text.T("Choose a folder that exists, or plug in its disk."),
				}
			}
		}
	}
	return nil
}

// ExpandHome puts the user's home folder in the place of a leading "~".
func ExpandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if home, err := os.UserHomeDir(); ok && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return path
}

func cleanAddress(value string) (string, error) {
	u, err := url.Parse(value)
	if err != nil || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Scheme != "https" && u.Scheme != "http" {
		return "", health.Invalid(text.T("That is not a plain web address."), text.T("Give one like https://api.example.com, with no password or question mark in it."))
	}
	u.Fragment = ""
	return strings.TrimRight(u.String(), "/"), Unencrypted(u)
}

// OnThisComputer reports whether an address is a loopback one.
func OnThisComputer(u *url.URL) bool {
	return strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback()
}

// Unencrypted refuses an address to which a token would travel over a network in the clear.
func Unencrypted(u *url.URL) error {
	if u.Scheme == "http" && !OnThisComputer(u) {
		return health.Invalid(text.T("Your token would travel to %s unencrypted.", u.Hostname()), text.T("Use an address that starts with https://."))
	}
	return nil
}
