package definition

import (
	"slices"
	"strings"
)

// Bundle is a server that came in one file, an .mcpb or a .dxt, and is unpacked in its data folder. Its Settings
// and Secrets are the answers to its Fields, and its Invocation is worked out from them.
type Bundle struct {
	Edition
	Title   string  `json:"title"`
	Summary string  `json:"summary,omitempty"`
	Icon    string  `json:"icon,omitempty"` // in its Folder
	Fields  []Field `json:"fields,omitempty"`

	// Runs is a Command or a Package. Its words and the Variables have a Mark for each field and for BundleFolder.
	Runs        Source            `json:"-"`
	Variables   map[string]string `json:"variables,omitempty"`
	LeastNode   string            `json:"leastNode,omitempty"` // such as v22
	LeastPython string            `json:"leastPython,omitempty"`

	Folder string `json:"folder"`
	// Changing says that it must not start until the end of an update, if that is still under way.
	Changing bool `json:"changing,omitempty"`

	// File is where it is yet to be installed from, and Digest is that of the manifest that the user saw.
	File, Digest string `json:"-"`
}

// An Edition tells one bundle from another.
type Edition struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Author  string `json:"author,omitempty"`
}

// BundleFolder is the variable that stands for a Bundle's Folder.
const BundleFolder = "BUNDLE"

// A Field is something that a Bundle asks its user for.
type Field struct {
	Key       string    `json:"key"` // a valid variable
	Type      FieldType `json:"type"`
	Label     string    `json:"label"`
	Help      string    `json:"help,omitempty"`
	Required  bool      `json:"required,omitempty"`
	Multiple  bool      `json:"multiple,omitempty"`
	Sensitive bool      `json:"sensitive,omitempty"`
	// Default counts while there is no answer. That of a list is only its first answer, so that it can be emptied.
	Default []string `json:"default,omitempty"`
	Bounds
}

// A FieldType is named as in a manifest.
type FieldType string

// The types of field.
const (
	TextField   FieldType = "string"
	NumberField FieldType = "number"
	SwitchField FieldType = "boolean"
	FolderField FieldType = "directory"
	FileField   FieldType = "file"
)

// Field returns the one with a key, or nil.
func (b Bundle) Field(key string) *Field {
	if i := slices.IndexFunc(b.Fields, func(f Field) bool { return f.Key == key }); i >= 0 {
		return &b.Fields[i]
	}
	return nil
}

// Words are those of Runs, with their marks.
func (b Bundle) Words() []string { return b.Runs.invocation().Command }

// Running returns the bundle with as many other Words.
func (b Bundle) Running(words []string) Bundle {
	b.Runs = b.Runs.redefined(Invocation{Command: words})
	return b
}

func (b Bundle) invocation() Invocation { return b.invocationFor(Server{}) }

// redefined has nothing to go by. Server.Redefine uses corrected instead.
func (b Bundle) redefined(Invocation) Source { return b }

// corrected returns a bundle's server with some words of its Invocation changed, each where it came from: in the
// bundle's own words, or in an answer.
func (b Bundle) corrected(s Server, in Invocation) Server {
	before, words := b.invocationFor(s).Command, slices.Clone(b.Words())
	for i, was := range before[:min(len(before), len(in.Command))] {
		if own := slices.Index(words, was); own >= 0 {
			words[own] = in.Command[i]
			continue
		}
		for key, answers := range s.Settings {
			s.Settings = With(s.Settings, key, correctedAnswers(answers, was, in.Command[i]))
		}
	}
	s.Source = b.Running(words)
	return s
}

func correctedAnswers(answers []string, was, now string) []string {
	answers = slices.Clone(answers)
	for i, answer := range answers {
		option, isInWord := strings.CutSuffix(was, answer)
		if isInWord && (option == "" || strings.HasSuffix(option, "=")) {
			answers[i] = strings.TrimPrefix(now, option)
		}
	}
	return answers
}
