// Package sheet reads a table from a CSV or Excel file, as people save one. What a file leaves open,
// such as whether 01/02 is in January, is settled by its other rows or by a setting, and never guessed.
package sheet

import (
	"slices"

	"mcptray/internal/health"
	"mcptray/internal/text"
	"mcptray/servers/kit"
)

// The limits of a sheet.
const (
	MaxSize = 256 << 20
	maxRows = 5_000_000
)

// A Schema says what to look for in a sheet.
type Schema struct {
	Key    string   // of the setting that names the sheet, and the start of its other settings' keys
	Tabs   []string // words in the name of the right worksheet
	Fields []Field  // the first says what a row is about
	OneOf  []string // the keys of fields of which at least one is required
}

// A Field is a column to look for.
type Field struct {
	Key      string
	Label    text.Phrase
	Kind     Kind
	Required bool
	Headers  string // what people call it, the surest first, with spaces between and none inside
}

// A Kind is what a field's cells hold.
type Kind int

// The kinds.
const (
	Text Kind = iota
	Count
	Money
	Date
)

// noColumn is the setting's value for a field that is not to be read.
const noColumn = "none"

// The settings besides those for the fields.
var (
	tabSetting     = kit.Setting{Key: "sheet", Type: kit.Line, Label: "Worksheet"}
	decimalSetting = kit.Setting{Key: "decimal", Type: kit.Choice, Label: "Numbers", Choices: []kit.Option{
		{Value: "point", Label: "Like 1,234.50"}, {Value: "comma", Label: "Like 1.234,50"},
	}}
	datesSetting = kit.Setting{Key: "dates", Type: kit.Choice, Label: "Dates", Choices: []kit.Option{
		{Value: "dmy", Label: "Day first"}, {Value: "mdy", Label: "Month first"}, {Value: "ymd", Label: "Year first"},
	}}
	encodingSetting = kit.Setting{Key: "encoding", Type: kit.Choice, Label: "Letters", Choices: []kit.Option{
		{Value: "windows-1252", Label: "Western"}, {Value: "gbk", Label: "Simplified Chinese"}, {Value: "big5", Label: "Traditional Chinese"},
		{Value: "shift_jis", Label: "Japanese"}, {Value: "euc-kr", Label: "Korean"}, {Value: "windows-1250", Label: "Central European"},
		{Value: "windows-1251", Label: "Cyrillic"}, {Value: "macintosh", Label: "Western, from a Mac"}, {Value: "utf-8", Label: "Unicode"},
	}}
)

// Settings are those that correct how the sheet is read.
func (s *Schema) Settings() []kit.Setting {
	settings := []kit.Setting{tabSetting, decimalSetting, encodingSetting}
	for _, f := range s.Fields {
		if settings = append(settings, kit.Setting{Key: f.Key, Type: kit.Line, Label: f.Label}); f.Kind == Date {
			settings = append(settings, datesSetting)
		}
	}
	for i := range settings {
		settings[i].Key, settings[i].Of = s.setting(settings[i].Key), s.Key
	}
	return settings
}

func (s *Schema) setting(key string) string { return s.Key + "_" + key }

// A reader is one reading of one file.
type reader struct {
	*Schema
	*Table
	settings kit.Settings
}

func (r *reader) given(key string) string { return r.settings.Get(r.setting(key)) }

// offer lets the user choose a setting's value in the preview, from its choices or the answers.
func (r *reader) offer(s kit.Setting, chosen, sample string, answers ...kit.Answer) {
	for _, choice := range s.Choices {
		answers = append(slices.Clip(answers), kit.Answer{Value: choice.Value, Label: choice.Label.String()})
	}
	r.Picks = append(r.Picks, kit.Pick{Key: r.setting(s.Key), Label: s.Label.String(), Answers: answers, Chosen: chosen, Sample: sample})
}

// undecided is the problem of a file that can be read once the named setting is right.
func (r *reader) undecided(key, message string) error {
	return &health.Problem{Code: health.BadInput, Setting: r.setting(key), Message: message, Next: text.T("Choose in MCP Tray, under “Check the columns”, or with the setting %s.", r.setting(key))}
}
