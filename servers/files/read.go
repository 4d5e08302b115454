package files

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

const maxFile = 1 << 30

type readInput struct {
	Path   string `json:"path" jsonschema:"the file; absolute, or relative to a shared folder"`
	Head   int    `json:"head,omitempty" jsonschema:"read only this many lines"`
	Tail   int    `json:"tail,omitempty" jsonschema:"read only the last lines, this many"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to continue a long file, as its previous part said"`
}

func (f folders) readText(ctx context.Context, in readInput) (string, error) {
	if min(in.Head, in.Tail, in.Offset) < 0 || in.Tail > 0 && in.Head+in.Offset > 0 {
		return "", kit.Fail(toolerror.InvalidArgument, `Give head or tail, not both, as a positive number: {"path": "notes.txt", "tail": 20}.`)
	}
	file, info, err := f.open(in.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	switch {
	case info.IsDir():
		return "", kit.Fail(toolerror.InvalidArgument, "%s is a folder. Use list_directory to see what is in it.", in.Path)
	case info.Size() > maxFile:
		return "", kit.Fail(toolerror.TooLarge, "%s is over 1 GB, which is too large to read.", in.Path)
	}
	r := bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if start, _ := r.Peek(r.Size()); !info.Mode().IsRegular() || bytes.IndexByte(start, 0) >= 0 {
		return "", kit.Fail(toolerror.InvalidArgument, "%s is not a text file. Ask the user to attach it to the chat instead.", in.Path)
	}
	if in.Tail > 0 {
		return readTail(ctx, r, in.Tail)
	}
	return readFrom(r, in.Offset, in.Head)
}

// readFrom returns the text after offset: all that fits, or only so many lines if that is not zero.
func readFrom(r *bufio.Reader, offset, lines int) (string, error) {
	if size, err := r.Discard(offset); errors.Is(err, io.EOF) {
		return "", kit.Fail(toolerror.InvalidArgument, "offset is past the end of the file, which is at %d.", size)
	}
	data, err := io.ReadAll(io.LimitReader(r, maxResult+1))
	if err != nil {
		return "", err
	}
	text := string(data)
	if parts := strings.SplitAfterN(text, "\n", min(lines, maxResult)+1); lines > 0 && len(parts) > lines {
		return strings.Join(parts[:lines], ""), nil
	}
	if len(text) <= maxResult {
		return text, nil
	}
	if end := strings.LastIndexByte(text[:maxResult], '\n'); end >= 0 {
		text = text[:end+1]
	}
	text = strings.ToValidUTF8(text, "") // a very long line may be cut inside a character
	return fmt.Sprintf("%s\n[The file goes on. Call again with offset=%d.]", text, offset+len(text)), nil
}

func readTail(ctx context.Context, r io.Reader, lines int) (string, error) {
	var end bytes.Buffer // the last maxResult bytes that were read
	skipped := 0
	for {
		_, err := io.CopyN(&end, r, 1<<20)
		skipped += len(end.Next(max(0, end.Len()-maxResult)))
		if errors.Is(err, io.EOF) {
			break
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return "", err
		}
	}
	text := end.String()
	start := len(strings.TrimSuffix(text, "\n"))
	for ; lines > 0 && start >= 0; lines-- {
		start = strings.LastIndexByte(text[:start], '\n')
	}
	if start < 0 && skipped > 0 {
		return fmt.Sprintf("[Too much to show at once. This starts at offset=%d.]\n%s", skipped, strings.ToValidUTF8(text, "")), nil
	}
	return text[start+1:], nil
}
