package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mcptray/servers/kit"
)

// maxMatches bounds a search's memory, far above what anyone pages through.
const maxMatches = 200_000

var errEnough = errors.New("enough")

// scope is the part of a search's input that says where to look.
type scope struct {
	pathInput
	Depth int `json:"depth,omitempty" min:"1" max:"100" about:"how many levels to go down; 1 is this folder only"`
	kit.Paged
}

// A search finds entries by name, and collects the lines that look makes of each.
type search struct {
	scope
	pattern string
	exclude []string
	limit   int // of lines
	look    func(b *branch, entry fs.DirEntry, path string) []string
}

type match struct {
	path  string
	lines []string
}

// run returns a page of the lines in order of path, and notes on whatever was not searched.
func (s search) run(ctx context.Context, f *files) (page string, notes []string, _ error) {
	wanted, err := newPattern(s.pattern, true)
	excluded, err2 := newExclusions(s.exclude)
	p, err3 := f.find(s.Path, toRead)
	if err := errors.Join(err, err2, err3); err != nil {
		return "", nil, err
	}
	var mu sync.Mutex
	var matches []match
	count, prefix := 0, strings.TrimSuffix(p.shown, string(filepath.Separator))+string(filepath.Separator)
	w := &walk{visit: func(b *branch, entry fs.DirEntry) (bool, error) {
		name := fold(entry.Name())
		matched := wanted.matches(b, name)
		if !matched && !entry.IsDir() || excluded.match(b, name) || p.guard.is(b.namesOf(entry.Name())) {
			return false, nil
		}
		if matched {
			path := prefix + filepath.FromSlash(b.relative) + entry.Name()
			if lines := s.look(b, entry, path); lines != nil {
				mu.Lock()
				defer mu.Unlock()
				if matches, count = append(matches, match{path, lines}), count+len(lines); count >= s.limit {
					return false, errEnough
				}
			}
		}
		return b.depth != s.Depth, nil
	}}
	_, err = inFolder(p, func(at folder) (bool, error) { return true, w.run(ctx, at) })
	switch {
	case errors.Is(err, errEnough):
		notes = append(notes, fmt.Sprintf("The search stopped at %d matches, and there may be more. Narrow it.", count))
	case errors.Is(err, context.DeadlineExceeded):
		notes = append(notes, "The search ran out of time, so this is not everything. Search a smaller folder, or exclude some.")
	case err != nil:
		return "", nil, err
	}
	if n := w.unreadable.Load(); n > 0 {
		notes = append(notes, fmt.Sprintf("Folders that could not be opened: %d.", n))
	}
	slices.SortFunc(matches, func(a, b match) int { return strings.Compare(a.path, b.path) })
	lines := make([]string, 0, count)
	for _, m := range matches {
		lines = append(lines, m.lines...)
	}
	if len(lines) == 0 {
		return "No matches found", notes, nil
	}
	page, err = s.Page(len(lines), func(i int) string { return lines[i] })
	return page, notes, err
}

func withNotes(text string, notes ...string) string {
	if len(notes) == 0 {
		return text
	}
	return text + "\n[" + strings.Join(notes, " ") + "]"
}

type searchInput struct {
	Pattern string   `json:"pattern" min:"1" max:"1000" example:"*.pdf" about:"part of a name, or a glob such as *.pdf or docs/**/*.md"`
	Exclude []string `json:"excludePatterns,omitempty" max:"100" example:"[\"node_modules\"]" about:"names or globs to leave out, with all that is in them"`
	scope
}

func (f *files) searchNames(ctx context.Context, in searchInput) (string, error) {
	page, notes, err := search{
		scope: in.scope, pattern: in.Pattern, exclude: in.Exclude, limit: maxMatches,
		look: func(_ *branch, _ fs.DirEntry, path string) []string { return []string{path} },
	}.run(ctx, f)
	return withNotes(page, notes...), err
}
