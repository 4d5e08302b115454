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

	"mcptray/internal/base/toolerror"
	"mcptray/servers/kit"
)

// maxMatches bounds a search's memory, far above what anyone pages through.
const maxMatches = 200_000

var errEnough = errors.New("enough")

// scope is the part of a search's input that says where to look.
type scope struct {
	Path  string `json:"path,omitempty" max:"4096" example:"Notes" about:"the folder to search; by default every shared folder"`
	Depth int    `json:"depth,omitempty" min:"1" max:"100" about:"how many levels to go down; 1 is this folder only"`
	kit.Paged
}

// A search finds entries by name, and collects the lines that look makes of each.
type search struct {
	scope
	pattern string
	exclude []string
	limit   int // of lines
	// opensFiles says that look is slow, and so is given the files of one folder side by side.
	opensFiles bool
	look       func(b *branch, entry fs.DirEntry, path string) []string

	mu         sync.Mutex
	matches    []match
	count      int
	unreadable int64
}

type match struct {
	path  string
	lines []string
}

// in searches below one folder.
func (s *search) in(ctx context.Context, f *files, folderPath string) error {
	wanted, err := newPattern(s.pattern, true)
	excluded, err2 := newExclusions(s.exclude)
	p, err3 := f.find(folderPath, toRead)
	if err := errors.Join(err, err2, err3); err != nil {
		return err
	}
	prefix := strings.TrimSuffix(p.shown, string(filepath.Separator)) + string(filepath.Separator)
	w := &walk{slowFiles: s.opensFiles, visit: func(b *branch, entry fs.DirEntry) (enter bool, err error) {
		name := fold(entry.Name())
		matched := wanted.matches(b, name)
		if !matched && !entry.IsDir() || excluded.match(b, name) || p.guard.hides(b.namesOf(entry.Name())) {
			return false, nil
		}
		if matched {
			path := prefix + filepath.FromSlash(b.relative) + entry.Name()
			err = s.add(match{path, s.look(b, entry, path)})
		}
		return b.depth != s.Depth, err
	}}
	_, err = inFolder(p, func(at folder) (bool, error) { return true, w.run(ctx, at) })
	s.unreadable += w.unreadable.Load()
	return err
}

func (s *search) add(m match) error {
	if m.lines == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.matches = append(s.matches, m)
	s.count += len(m.lines)
	if s.count >= s.limit {
		return errEnough
	}
	return nil
}

// run returns a page of the lines in order of path, and notes on whatever was not searched.
func (s *search) run(ctx context.Context, f *files) (page string, notes []string, err error) {
	starts := []string{s.Path}
	if filepath.Clean(s.Path) == "." {
		starts = f.folders
	}
	for i := 0; i < len(starts) && err == nil; i++ {
		err = s.in(ctx, f, starts[i])
		failure, ok := errors.AsType[*toolerror.Error](err)
		if ok && len(starts) > 1 && failure.Code != toolerror.InvalidArgument {
			notes = append(notes, failure.Message)
			err = nil
		}
	}
	switch {
	case errors.Is(err, errEnough):
		notes = append(notes, fmt.Sprintf("The search stopped at %d matches, and there may be more. Narrow it.", s.count))
	case errors.Is(err, context.DeadlineExceeded) && s.opensFiles:
		notes = append(notes, "The search ran out of time, so this is not everything. "+
			"Search again, which gets further since documents are read only once, or search a smaller folder.")
	case errors.Is(err, context.DeadlineExceeded):
		notes = append(notes, "The search ran out of time, so this is not everything. Search a smaller folder, or exclude some.")
	case err != nil:
		return "", nil, err
	}
	if s.unreadable > 0 {
		notes = append(notes, fmt.Sprintf("Folders that could not be opened: %d.", s.unreadable))
	}
	slices.SortFunc(s.matches, func(a, b match) int { return strings.Compare(a.path, b.path) })
	lines := make([]string, 0, s.count)
	samePath := func(a, b match) bool { return a.path == b.path } // one shared folder may hold another
	for _, m := range slices.CompactFunc(s.matches, samePath) {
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
	s := &search{
		scope: in.scope, pattern: in.Pattern, exclude: in.Exclude, limit: maxMatches,
		look: func(_ *branch, _ fs.DirEntry, path string) []string { return []string{path} },
	}
	page, notes, err := s.run(ctx, f)
	return withNotes(page, notes...), err
}
