package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

// maxEditable is far above what a model can write in one call.
const maxEditable = 20 << 20

// marks are the byte order marks that a file keeps, with the encoding that each stands for.
var marks = []struct {
	bytes    string
	encoding encoding.Encoding
}{
	{"\uFEFF", encoding.Nop},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{"", encoding.Nop},
}

// A draft is a text file's text, and the way to save other text in the same form.
type draft struct {
	text   string
	encode func(string) (io.Reader, error)
}

func (t target) draft() (draft, error) {
	var data []byte
	if t.exists() {
		head, err := t.old.head()
		if err != nil {
			return draft{}, err
		}
		if binary, ok := errors.AsType[*binaryError](checkText(head)); ok {
			return draft{}, kit.Fail(toolerror.InvalidArgument, "%s was left alone, because text would ruin a file of the kind %s. Write a new .md, .txt or .csv file instead.", t.shown, t.kind(binary.kind))
		}
		if t.old.info.Size() > maxEditable {
			return draft{}, kit.Fail(toolerror.TooLarge, "%s is over 20 MB, which is too large to change. Write a new file instead.", t.shown)
		}
		if data, err = io.ReadAll(io.NewSectionReader(t.old, 0, maxEditable)); err != nil {
			return draft{}, err
		}
	}
	i := 0
	for !bytes.HasPrefix(data, []byte(marks[i].bytes)) {
		i++
	}
	mark := marks[i]
	text, err := mark.encoding.NewDecoder().Bytes(data[len(mark.bytes):])
	return draft{string(text), func(text string) (io.Reader, error) {
		if mark.bytes != "" {
			text = strings.TrimPrefix(text, "\uFEFF")
		}
		encoded, err := mark.encoding.NewEncoder().String(text)
		return strings.NewReader(mark.bytes + encoded), err
	}}, err
}

// withEndings gives text the line ending that most lines of model have. If it has none, text keeps its own.
func withEndings(text, model string) string {
	lines, windows := strings.Count(model, "\n"), strings.Count(model, "\r\n")
	switch {
	case lines == 0:
		return text
	case windows*2 > lines:
		return strings.ReplaceAll(unixEndings(text), "\n", "\r\n")
	}
	return unixEndings(text)
}

func unixEndings(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// save writes text in the place of the draft's, unless it is the same.
func (f *files) save(ctx context.Context, t target, d draft, text string) (kept string, _ error) {
	if t.exists() && text == d.text {
		return "", nil
	}
	content, err := d.encode(text)
	if err != nil {
		return "", err
	}
	return f.replace(ctx, t, content, 0)
}

type writeInput struct {
	fileInput
	Content string `json:"content" example:"# Plan" about:"all of the file's text"`
}

// zipped are the endings of documents that text alone cannot be.
var zipped = []string{".docx", ".xlsx", ".pptx"}

func (f *files) write(ctx context.Context, in writeInput) (string, error) {
	p, err := f.find(in.Path, toChange)
	if err != nil {
		return "", err
	}
	if slices.Contains(zipped, fold(filepath.Ext(p.path))) {
		return "", kit.Fail(toolerror.InvalidArgument, "Office could not open %s if it held plain text, so nothing was written. Write a .md, .txt, .html or .csv file instead.", p.shown)
	}
	return onTarget(p, true, func(t target) (string, error) {
		d, err := t.draft()
		if err != nil {
			return "", err
		}
		kept, err := f.save(ctx, t, d, withEndings(in.Content, d.text))
		return "Successfully wrote to " + p.shown + kept, err
	})
}

func (f *files) createFolder(ctx context.Context, in pathInput) (string, error) {
	p, err := f.find(in.Path, toChange)
	if err != nil {
		return "", err
	}
	return inParent(p, true, func(parent folder) (string, error) {
		if info, err := parent.Lstat(p.name()); err == nil && info.IsDir() {
			return "The directory already exists: " + p.shown, nil
		} else if err == nil {
			return "", errNotFolder
		}
		if err := parent.Mkdir(p.name(), fs.ModePerm); err != nil {
			return "", err
		}
		kit.Audit(ctx, slog.String("path", p.path))
		return "Successfully created directory " + p.shown, nil
	})
}
