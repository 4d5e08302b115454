package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"mcptray/internal/base/charset"
	"mcptray/internal/base/toolerror"
	"mcptray/servers/kit"
)

const (
	// maxLines is the most lines that a search finds.
	maxLines = 10_000
	// maxSearchTime is half of what AI apps wait.
	maxSearchTime = 30 * time.Second
)

type contentsInput struct {
	Query         string   `json:"query" min:"1" max:"1000" example:"launch date" about:"the text to find within a line"`
	Regex         bool     `json:"regex,omitempty" about:"take query as a regular expression (RE2)"`
	CaseSensitive bool     `json:"caseSensitive,omitempty" about:"match letter case"`
	Pattern       string   `json:"pattern,omitempty" max:"1000" example:"*.docx" about:"search only files whose name matches, as in search_files"`
	Exclude       []string `json:"excludePatterns,omitempty" max:"100" default:"[\"node_modules\"]" about:"names or globs to leave out, with all that is in them"`
	scope
}

// A finder looks for a query in files.
type finder struct {
	index     func([]byte) int // roughly where the query is in some text, or -1
	plain     bool             // index may be given many lines at once
	guard     *guard
	documents documents
	ascii     bool // the query is plain ASCII, which older encodings save as UTF-8 does

	binary, unreadable, locked, inCloud, scanned atomic.Int64
}

func newFinder(in contentsInput) (*finder, error) {
	switch query := []byte(in.Query); {
	case strings.Contains(in.Query, "\n"):
		return nil, kit.Fail(toolerror.InvalidArgument,
			"query is looked for within one line, so it cannot hold a line break. Search for a part of it.")
	case !in.Regex && in.CaseSensitive:
		return &finder{plain: true, index: func(text []byte) int { return bytes.Index(text, query) }}, nil
	case !in.Regex:
		query = bytes.ToLower(query)
		return &finder{plain: true, index: func(text []byte) int { return bytes.Index(bytes.ToLower(text), query) }}, nil
	case !in.CaseSensitive:
		in.Query = "(?i)" + in.Query
	}
	expression, err := regexp.Compile(in.Query)
	if err != nil {
		return nil, kit.Fail(toolerror.InvalidArgument,
			`query is not a regular expression (%v). `+
				`Write one such as "invoice \\d+", or leave regex out to find the text as it is.`, err)
	}
	return &finder{index: func(text []byte) int { return append(expression.FindIndex(text), -1)[0] }}, nil
}

func (f *files) searchContents(ctx context.Context, in contentsInput) (string, error) {
	finder, err := newFinder(in)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, maxSearchTime)
	defer cancel()
	finder.guard, finder.documents = f.guard(), f.documents
	finder.ascii = !in.Regex && !strings.ContainsFunc(in.Query, beyondASCII)
	s := &search{
		scope: in.scope, pattern: in.Pattern, exclude: in.Exclude, limit: maxLines, opensFiles: true,
		look: func(b *branch, entry fs.DirEntry, path string) []string { return finder.look(ctx, b, entry, path) },
	}
	page, notes, err := s.run(ctx, f)
	skipped := func(count int64, why string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("Files not searched because they %s: %d.", why, count))
		}
	}
	skipped(finder.binary.Load(), "are not text, such as pictures")
	skipped(finder.locked.Load(), "have a password")
	skipped(finder.unreadable.Load(), "could not be read")
	skipped(finder.inCloud.Load(), "are only in the cloud")
	if count := finder.scanned.Load(); count > 0 {
		notes = append(notes, fmt.Sprintf("PDFs with scanned pages, whose words cannot be searched: %d.", count))
	}
	f.documents.cache.Tidy()
	return withNotes(page, notes...), err
}

func (f *finder) look(ctx context.Context, b *branch, entry fs.DirEntry, path string) (lines []string) {
	if entry.IsDir() || entry.Type()&special != 0 {
		return nil
	}
	if onlyInCloud(b.folder, entry.Name()) { // reading it would download it
		f.inCloud.Add(1)
		return nil
	}
	opened, err := b.open(entry.Name())
	if err == nil {
		defer opened.Close()
		lines, err = f.lookIn(ctx, source{file: opened, documents: f.documents, path: path, inSearch: true})
	}
	switch _, binary := errors.AsType[*binaryError](err); {
	case binary:
		f.binary.Add(1)
	case errors.Is(err, errPassword):
		f.locked.Add(1)
	case err != nil && ctx.Err() == nil:
		f.unreadable.Add(1)
	}
	return lines
}

func (f *finder) lookIn(ctx context.Context, opened source) ([]string, error) {
	if f.guard.isHardLink(opened.info) {
		return nil, nil
	}
	s := &scan{finder: f, path: opened.path}
	err := s.read(ctx, opened, charset.Charset{})
	if s.notUTF8 && (len(s.lines) > 0 || !f.ascii) {
		s = &scan{finder: f, path: opened.path}
		err = s.read(ctx, opened, opened.guessCharset())
	}
	// A file with a key is not even counted: whether it matched would give the key away, a letter at a time.
	if len(s.lines) > 0 && s.mayHoldKey(ctx) {
		return nil, err
	}
	if s.sawScan && err == nil {
		f.scanned.Add(1)
	}
	return s.lines, err
}
