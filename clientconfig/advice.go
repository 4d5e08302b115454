package clientconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"mcptray/internal/base/cmdline"
	"mcptray/internal/base/text"
)

// WholeLine is the cause of a Fault that concerns one entry alone.
const WholeLine text.Phrase = "a whole command line stands where only the program belongs"

// maxAdvice is more than anyone would read.
const maxAdvice = 100

// escapedByMistake is what the single backslashes of a Windows path can turn into.
const escapedByMistake = "\t\b\n\r\f"

// advise finds what is valid JSON, and still keeps a server from working.
func (s System) advise(c Client, d *jsonDocument) (notes []note) {
	notes = d.noteStrays()
	for _, m := range members(d.servers) {
		if len(notes) >= maxAdvice {
			break
		}
		if flaws := d.noteFlaws(c, m); len(flaws) > 0 { // their edits may be in the same places
			notes = append(notes, flaws...)
		} else {
			notes = append(notes, s.adviseEntry(c, d, m)...)
		}
	}
	return slices.DeleteFunc(notes, func(n note) bool { return n.cause == "" })
}

// adviseEntry gives a note for each word of an entry's command. It has no cause if the word is fine.
func (s System) adviseEntry(c Client, d *jsonDocument, entry hujson.ObjectMember) []note {
	command, args := member(&entry.Value, "command"), member(&entry.Value, "args")
	if command == nil && member(&entry.Value, "url") != nil && c.has(onlyCommands) {
		return []note{{at: entry.Name.StartOffset, cause: "this app skips a server that has only an address"}}
	}
	if command == nil || command.Value.Kind() != '"' {
		return nil
	}
	notes := []note{s.adviseProgram(c, d, command, args)}
	program := strings.ToLower(d.textOf(command))
	throughCmd := s.OS == "windows" && slices.Contains([]string{"cmd", "cmd.exe", "npx"}, program)
	for _, arg := range elements(args) {
		n := d.advisePath(&arg)
		if n.cause == "" && throughCmd && strings.Contains(d.textOf(&arg), " ") {
			n.at = arg.StartOffset
			n.cause = "on Windows, an argument with a space may be cut in two on its way through cmd"
		}
		notes = append(notes, n)
	}
	return notes
}

func (s System) adviseProgram(c Client, d *jsonDocument, command, args *hujson.Value) note {
	if n := d.advisePath(command); n.cause != "" {
		return n
	}
	program := d.textOf(command)
	n := note{at: command.StartOffset}
	switch {
	case strings.HasPrefix(program, "~/") && !c.has(expandsTilde|usesShell):
		n.cause = "this app does not take ~ for your home folder"
		n.edits = []edit{replace(command, encode(filepath.Join(s.Home, program[2:])))}
	case isLine(program) && !c.has(usesShell):
		n.cause, n.ofEntry = WholeLine, true
		if words := plainWords(program); args == nil && len(words) > 0 {
			n.edits = []edit{replace(command, encode(words[0])+", "+pair("args", list(words[1:])))}
		}
	case len(elements(args)) == 0 && strings.Contains(program, " ") && c.has(splitsCommand):
		n.cause = "this app cuts a program's path at its spaces unless it has an argument"
	}
	return n
}

// plainWords splits a line that no shell reads, so that # and \ are letters. It gives none for a line
// with quotes, which each system reads in its own way.
func plainWords(line string) []string {
	if strings.ContainsAny(line, `"'`) {
		return nil
	}
	words, _ := cmdline.Split(strings.NewReplacer("#", `'#'`, `\`, `'\'`, "\u00a0", " ", "\u3000", " ").Replace(line))
	return words
}

// advisePath finds a Windows path whose single backslashes happen to be valid JSON.
func (d *jsonDocument) advisePath(word *hujson.Value) note {
	raw := d.raw(word)
	if !isPath([]byte(raw[1:])) || !strings.ContainsAny(d.textOf(word), escapedByMistake) {
		return note{}
	}
	return note{
		at:    word.StartOffset + len(`"C:`),
		cause: "this path's single backslashes turn into tabs and line breaks",
		edits: []edit{replace(word, encode(raw[1:len(raw)-1]))},
	}
}
