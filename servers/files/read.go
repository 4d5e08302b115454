package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"mcptray/internal/base/charset"
	"mcptray/internal/base/toolerror"
	"mcptray/servers/kit"
)

type readInput struct {
	fileInput
	Head      int    `json:"head,omitempty" min:"0" example:"20" about:"read only the first lines, this many"`
	Tail      int    `json:"tail,omitempty" min:"0" example:"20" about:"read only the last lines, this many"`
	StartLine int    `json:"startLine,omitempty" min:"0" example:"100" about:"the first line to read, counted from 1"`
	EndLine   int    `json:"endLine,omitempty" min:"0" example:"150" about:"the last line to read"`
	Pages     string `json:"pages,omitempty" max:"200" example:"1-3,7" about:"of a PDF, only these pages"`
	encodingInput
	kit.Paged
}

func (f *files) read(ctx context.Context, in readInput) (string, error) {
	switch ranged := in.StartLine > 0 || in.EndLine > 0; {
	case in.Head > 0 && in.Tail > 0, ranged && (in.Head > 0 || in.Tail > 0):
		return "", kit.Fail(toolerror.InvalidArgument,
			`Give head or tail, not both, or else startLine and endLine. Example: {"path": "notes.txt", "tail": 20}`)
	case in.EndLine > 0 && in.EndLine < in.StartLine:
		return "", kit.Fail(toolerror.InvalidArgument,
			`endLine comes before startLine. Example: {"path": "notes.txt", "startLine": 100, "endLine": 150}`)
	}
	return f.readPart(ctx, in, kit.Room, "Call again")
}

// readPart returns up to room bytes of the lines that in selects. again says how to ask for more.
func (f *files) readPart(ctx context.Context, in readInput, room int, again string) (string, error) {
	pages, err := parsePages(in.Pages)
	if err != nil {
		return "", err
	}
	return inFile(f, in.Path, func(p place, opened file) (string, error) {
		data, c, err := in.decoded(ctx, source{file: opened, documents: f.documents, path: p.shown, pages: pages}, room)
		if err != nil {
			return "", describe(p, opened, err)
		}
		var notes []string
		part := kit.Cut(data, room)
		if !utf8.ValidString(part) {
			part = kit.Cut(part, room/2) // each mark takes three bytes
			notes = append(notes, "Some bytes are not UTF-8, and are shown as \uFFFD. "+
				"If you know the file's encoding, give it as encoding, such as windows-1252 or gbk.")
		} else if c.IsOlder() && in.Encoding == "" {
			notes = append(notes, fmt.Sprintf("The file seems to be in %s, and changes keep that. "+
				"If its letters look wrong, give the right encoding when you read or change it.", c.Name))
		}
		if len(part) < len(data) {
			notes = append(notes, fmt.Sprintf("The file goes on. %s with offset=%d.", again, in.Offset+len(part)))
		}
		return withNotes(strings.ToValidUTF8(part, "\uFFFD"), notes...), nil
	})
}

// decoded is bytesIn for the charset that the file turns out to have. Guessing one may mean reading
// all of a long log, so a first part that is good UTF-8 does without.
func (in readInput) decoded(ctx context.Context, opened source, room int) (string, charset.Charset, error) {
	head, err := opened.head()
	if err != nil {
		return "", charset.Charset{}, err
	}
	if opened.pages != nil && !isPDF(head) {
		return "", charset.Charset{}, errNoPages()
	}
	c, err := in.charset(head)
	if err != nil {
		return "", c, err
	}
	if !c.Known() && in.Offset == 0 {
		data, err := in.bytesIn(ctx, opened, c, room)
		if err != nil || utf8.ValidString(kit.Cut(data, room)) {
			return data, c, err
		}
	}
	if !c.Known() {
		c = opened.guessCharset()
	}
	data, err := in.bytesIn(ctx, opened, c, room)
	return data, c, err
}

// bytesIn returns the text that was asked for, up to one byte more than there is room for.
func (in readInput) bytesIn(ctx context.Context, opened source, c charset.Charset, room int) (string, error) {
	enough := int64(everything)
	if in.Tail == 0 && in.StartLine <= 1 {
		enough = min(int64(in.Offset), maxConverted) + int64(room) + maxKeySize
	}
	text, err := opened.text(ctx, c, enough)
	if err != nil {
		return "", err
	}
	from, to, err := in.selection(ctx, text)
	if err != nil {
		return "", err
	}
	if int64(in.Offset) > to-from {
		return "", kit.Fail(toolerror.InvalidArgument,
			"offset is past the end, which is at %d. Leave it out to start again.", to-from)
	}
	from += int64(in.Offset)
	to = min(to, from+int64(room)+1)
	if err := checkNoKey(ctx, text, from-maxKeySize, to+maxKeySize); err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.NewSectionReader(text, from, to-from))
	return string(data), err
}

// selection returns where the lines that were asked for begin and end.
func (in readInput) selection(ctx context.Context, text *io.SectionReader) (from, to int64, err error) {
	if in.Tail > 0 {
		from, err = startOfTail(ctx, text, in.Tail)
		return from, text.Size(), err
	}
	before := max(0, in.StartLine-1)
	from, passed, err := skipLines(ctx, text, 0, before)
	if err == nil && before > 0 && from == text.Size() {
		err = kit.Fail(toolerror.InvalidArgument, "startLine is past the end: the last line is %d.", passed)
	}
	to = text.Size()
	if last := max(in.Head, in.EndLine); last > 0 && err == nil {
		to, _, err = skipLines(ctx, text, from, last-before)
	}
	return from, to, err
}

const blockSize = 64 << 10

// skipLines returns the position that is so many lines after at, and how many it passed before the end.
func skipLines(ctx context.Context, text *io.SectionReader, at int64, lines int) (_ int64, passed int, _ error) {
	for buffer := make([]byte, min(blockSize, text.Size())); passed < lines && at < text.Size(); {
		n, err := text.ReadAt(buffer, at)
		if n == 0 || ctx.Err() != nil { // the file may have been cut short meanwhile
			return at, passed, errors.Join(ctx.Err(), errChanged, err)
		}
		for line := range bytes.Lines(buffer[:n]) {
			at += int64(len(line))
			if bytes.HasSuffix(line, newline) || at == text.Size() {
				passed++
				if passed == lines {
					break
				}
			}
		}
	}
	return at, passed, nil
}

// startOfTail reads backwards, so that the end of a long log is as quick as its start.
func startOfTail(ctx context.Context, text *io.SectionReader, lines int) (int64, error) {
	buffer := make([]byte, blockSize)
	for end := text.Size() - 1; end > 0; end -= blockSize { // a newline at the very end begins no line
		start := max(0, end-blockSize)
		block := buffer[:end-start]
		if _, err := text.ReadAt(block, start); err != nil || ctx.Err() != nil {
			return 0, errors.Join(ctx.Err(), errChanged, err)
		}
		for i := bytes.LastIndexByte(block, '\n'); i >= 0; i = bytes.LastIndexByte(block[:i], '\n') {
			lines--
			if lines == 0 {
				return start + int64(i) + 1, nil
			}
		}
	}
	return 0, nil
}

type readManyInput struct {
	Paths []string `json:"paths" min:"1" max:"100" example:"[\"Notes/plan.md\",\"Notes/budget.xlsx\"]" about:"the files; each absolute, or relative to a shared folder"`
}

// readMany shares the budget: what a short file leaves goes to those after it.
func (f *files) readMany(ctx context.Context, in readManyInput) (string, error) {
	const noteSize = 200
	var parts []string
	room := kit.Room
	for i, path := range in.Paths {
		share := max(noteSize, room/(len(in.Paths)-i)-len(path)-noteSize)
		text, err := f.readPart(ctx, readInput{fileInput: fileInput{path}}, share, "Call read_text_file")
		part := path + ":\n" + text + "\n"
		if failure, ok := errors.AsType[*toolerror.Error](err); ok {
			part = path + ": Error - " + failure.Message
		} else if err := errors.Join(err, ctx.Err()); err != nil {
			return "", err
		}
		parts = append(parts, part)
		room -= len(part) + len("\n---\n")
		kit.Progress(ctx, kit.Step{Done: i + 1, Total: len(in.Paths)})
	}
	return strings.Join(parts, "\n---\n"), nil
}
