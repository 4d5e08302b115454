package clientconfig

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"mcptray/internal/base/text"
)

// A Fault is something wrong in an app's file. It never quotes the file, which may hold tokens.
type Fault struct {
	Line, Column int // from 1, in characters
	Cause        text.Phrase
	Repairable   bool
	// Spoils says that it is a matter of the whole file, and not one that an entry's own check-up would name.
	Spoils bool
}

func (f *Fault) Error() string {
	return text.T("line %d, column %d: %s", f.Line, f.Column, f.Cause)
}

const (
	savedAsUTF16  text.Phrase = "the file is saved as UTF-16, and not as UTF-8"
	loneBackslash text.Phrase = "a backslash must be written twice"
)

// A note is a Fault at an offset, with the edits that repair it.
type note struct {
	at    int
	cause text.Phrase
	edits []edit // nil if it cannot be repaired

	ofEntry bool // it concerns one entry alone
	hides   bool // it keeps servers from the app's sight
}

func faultAt(doc []byte, offset int, cause text.Phrase) *Fault {
	return &locate(doc, []note{{at: offset, cause: cause}})[0]
}

// locate turns notes into Faults, in the order of the text.
func locate(doc []byte, notes []note) (faults []Fault) {
	notes = slices.Clone(notes)
	slices.SortStableFunc(notes, func(a, b note) int { return a.at - b.at })
	line, column := 1, 1
	done := 0
	for _, n := range notes {
		passed := doc[done:n.at]
		if breaks := bytes.Count(passed, []byte("\n")); breaks > 0 {
			line, column = line+breaks, 1
			passed = passed[lineStart(passed, len(passed)):]
		}
		if done == 0 && line == 1 {
			passed = bytes.TrimPrefix(passed, []byte(bom))
		}
		column += utf8.RuneCount(passed)
		done = n.at
		fault := Fault{Line: line, Column: column, Cause: n.cause, Repairable: n.edits != nil}
		fault.Spoils = n.hides || fault.Repairable && !n.ofEntry
		faults = append(faults, fault)
	}
	return faults
}

func editsOf(notes []note) (edits []edit) {
	for _, n := range notes {
		edits = append(edits, n.edits...)
	}
	return edits
}
