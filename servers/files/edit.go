package files

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

type edit struct {
	OldText string `json:"oldText" min:"1" about:"the text to replace, with enough around it to match one place only"`
	NewText string `json:"newText" about:"what to put there"`
}

type editInput struct {
	fileInput
	Edits  []edit `json:"edits" min:"1" max:"200" example:"[{\"oldText\":\"Monday\",\"newText\":\"Tuesday\"}]" about:"applied in order, all or none"`
	DryRun bool   `json:"dryRun,omitempty" about:"only show the difference"`
}

func (f *files) edit(ctx context.Context, in editInput) (string, error) {
	p, err := f.find(in.Path, toChange)
	if err != nil {
		return "", err
	}
	return onTarget(p, false, func(t target) (string, error) {
		d, err := t.draft()
		if err != nil {
			return "", err
		}
		text := d.text
		for i, e := range in.Edits {
			if text, err = e.apply(text); err != nil {
				return "", kit.Fail(toolerror.InvalidArgument, "Nothing was changed, because in edit %d %v", i+1, err)
			}
			if err := ctx.Err(); err != nil {
				return "", err
			}
		}
		if text == d.text {
			return "The edits leave the file as it is.", nil
		}
		diff := fenced(udiff.Unified(p.shown, p.shown, unixEndings(d.text), unixEndings(text)))
		if in.DryRun {
			return diff + "\nThis was a dry run: nothing was changed.", nil
		}
		kept, err := f.save(ctx, t, d, text)
		return diff + kept, err
	})
}

func fenced(diff string) string {
	shown, fence := kit.Cut(strings.ToValidUTF8(diff, "\uFFFD"), kit.Room/2), "```"
	for strings.Contains(shown, fence) {
		fence += fence
	}
	text := fence + "diff\n" + strings.TrimSuffix(shown, "\n") + "\n" + fence
	if len(shown) < len(diff) {
		return withNotes(text, "The difference goes on. Read the file to see the rest.")
	}
	return text
}

// A misfit completes a sentence about why an edit cannot be made.
type misfit string

func (m misfit) Error() string { return string(m) }

// apply makes the edit, and keeps every byte outside it. Line endings need not match; if nothing
// else does, neither need the spaces at the ends of lines.
func (e edit) apply(text string) (string, error) {
	if !utf8.ValidString(text) && utf8.RuneCountInString(e.NewText) != len(e.NewText) {
		return "", misfit("newText has letters beyond ASCII, and the file is not in UTF-8. Ask the user to save it as UTF-8.")
	}
	plain, old, replacement := unixEndings(text), unixEndings(e.OldText), unixEndings(e.NewText)
	from := strings.Index(plain, old)
	to, again := from+len(old), strings.LastIndex(plain, old)
	if from < 0 {
		from, to, again = findLines(plain, old)
	}
	lineAt := func(i int) int { return 1 + strings.Count(plain[:i], "\n") }
	switch {
	case from < 0:
		return "", misfit("oldText is not in the file. Read the file again, and copy the text exactly.")
	case again != from:
		return "", misfit(fmt.Sprintf("oldText matches more than once, at lines %d and %d. Add the lines around it, so that it matches one place only.", lineAt(from), lineAt(again)))
	case plain[from:to] != old:
		replacement = reindent(replacement, old, plain[from:to])
	}
	from, to = withReturns(text, from), withReturns(text, to)
	model := text[from:to]
	if !strings.Contains(model, "\n") {
		model = text
	}
	return text[:from] + withEndings(replacement, model) + text[to:], nil
}

// withReturns turns a position in unixEndings(text) into one in text.
func withReturns(text string, position int) int {
	at := 0
	for ; position > 0; position-- {
		if strings.HasPrefix(text[at:], "\r\n") {
			at++
		}
		at++
	}
	return at
}

// findLines finds the whole lines of text that are those of old but for the spaces at their ends.
// It returns where the first match begins and ends and where the last begins, or -1.
func findLines(text, old string) (from, to, again int) {
	squeeze := func(text string) string {
		var out strings.Builder
		for line := range strings.Lines(text) {
			out.WriteString("\n" + strings.TrimSpace(line))
		}
		return out.String() + "\n"
	}
	squeezed, wanted := squeeze(text), squeeze(old)
	first := strings.Index(squeezed, wanted)
	if first < 0 || strings.TrimSpace(old) == "" {
		return -1, -1, -1
	}
	// startOf is where in text the line begins that follows a newline of squeezed.
	startOf := func(newline int) (at int) {
		lines := strings.Count(squeezed[:newline], "\n")
		for line := range strings.Lines(text) {
			if lines--; lines < 0 {
				break
			}
			at += len(line)
		}
		return at
	}
	from, to = startOf(first), startOf(first+len(wanted)-1)
	if !strings.HasSuffix(old, "\n") {
		to = len(strings.TrimSuffix(text[:to], "\n"))
	}
	return from, to, startOf(strings.LastIndex(squeezed, wanted))
}

// reindent gives replacement the indentation that the file has where old has its own.
func reindent(replacement, old, found string) string {
	indentOf := func(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
	var theirs, ours []string
	foundLines := slices.Collect(strings.Lines(found))
	for i, line := range slices.Collect(strings.Lines(old)) {
		if strings.TrimSpace(line) != "" && !slices.Contains(theirs, indentOf(line)) {
			theirs, ours = append(theirs, indentOf(line)), append(ours, indentOf(foundLines[i]))
		}
	}
	var out strings.Builder
	for line := range strings.Lines(replacement) {
		deepest := -1
		for i, indent := range theirs {
			if strings.HasPrefix(line, indent) && (deepest < 0 || len(indent) > len(theirs[deepest])) {
				deepest = i
			}
		}
		if deepest >= 0 && strings.TrimSpace(line) != "" {
			line = ours[deepest] + line[len(theirs[deepest]):]
		}
		out.WriteString(line)
	}
	return out.String()
}
