package kit

import (
	"context"
	"log/slog"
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
	Line                    // a line of text
	Source                  // a file that exists, or a web address that gives one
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

	// Clean, if set, checks a value in the place of the Type's own check.
	Clean func(value string) (string, error)
	// Unless, if set, says when the server can do without a setting that has Missing.
	Unless func(Settings) bool
	// Preview, if set, reads a Source and says what it understood.
	Preview func(context.Context, Config) Preview
	// Of is the key of the Source whose Preview offers this setting. It has no control of its own.
	Of string
}

// A Preview is how a server reads a Source, for the user to check and correct.
type Preview struct {
	Summary string
	Notes   []string
	Problem *health.Problem // why it cannot be used as it stands
	Picks   []Pick
}

// A Pick is a setting whose possible values come from a Source.
type Pick struct {
	Key, Label string
	Answers    []Answer
	Chosen     string // an answer's Value, or empty
	Sample     string // what that answer gives
}

// An Answer is one value of a Pick. Its label may be the user's own text.
type Answer struct{ Value, Label string }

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

// Keys lists the keys of AllSettings for a message, but for those that a Preview offers.
func (d *Description) Keys() string {
	var keys []string
	for _, s := range d.AllSettings() {
		if s.Of == "" {
			keys = append(keys, s.Key)
		}
	}
	return strings.Join(keys, ", ")
}

// Lacking returns the first setting that the server needs and does not have, or nil.
func (d *Description) Lacking(settings Settings) *Setting {
	for i, s := range d.Settings {
		if s.Missing != "" && strings.TrimSpace(settings.Get(s.Key)) == "" && (s.Unless == nil || !s.Unless(settings)) {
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
	if s.Clean != nil {
		return s.Clean(strings.TrimSpace(value))
	}
	switch s.Type {
	case Folders, Folder:
		return cleanPath(value)
	case Address:
		return CleanAddress(strings.TrimSpace(value))
	case Source:
		return cleanSource(value)
	case Line:
		return strings.TrimSpace(value), nil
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
