package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"

	"mcptray/internal/base/charset"
	"mcptray/internal/base/toolerror"
	"mcptray/servers/internal/office"
	"mcptray/servers/kit"
)

const (
	// maxConverted bounds the text that is made of a document, or of another encoding.
	maxConverted = 100 << 20
	everything   = math.MaxInt64
)

var newline = []byte("\n")

// A binaryError says that a file is not text.
type binaryError struct{ kind *mimetype.MIME }

func (e *binaryError) Error() string { return e.kind.String() }

// head returns the start of the file, which is enough to tell its kind.
func (f file) head() ([]byte, error) {
	head := make([]byte, min(f.info.Size(), 4<<10))
	n, err := f.ReadAt(head, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head[:n], err
}

// checkText fails with a binaryError unless head is the start of a text file.
func checkText(head []byte) error {
	if marked := charset.Marked(head); marked.Known() && !marked.IsUTF8() {
		return nil
	}
	hasZero := bytes.IndexByte(head, 0) >= 0
	if !hasZero && !bytes.HasPrefix(head, []byte("%PDF-")) && utf8.Valid(head[:max(0, bytes.LastIndexByte(head, '\n'))]) {
		return nil
	}
	kind := mimetype.Detect(head)
	for parent := kind; parent != nil && !hasZero; parent = parent.Parent() {
		if parent.Is("text/plain") {
			return nil
		}
	}
	return &binaryError{kind}
}

func beyondASCII(r rune) bool { return r >= utf8.RuneSelf }

type encodingInput struct {
	Encoding string `json:"encoding,omitempty" max:"40" example:"gbk" about:"the file's encoding, only if a result asks for it"`
}

// charset is the one that the file declares, or else the one that was given, if any.
func (in encodingInput) charset(head []byte) (charset.Charset, error) {
	if marked := charset.Marked(head); marked.Known() || in.Encoding == "" {
		return marked, nil
	}
	given := charset.Named(in.Encoding)
	if !given.Known() {
		return given, kit.Fail(toolerror.InvalidArgument,
			"The encoding %q cannot be used here. Leave it out, or give one such as utf-8, windows-1252 or gbk.",
			in.Encoding)
	}
	return given, nil
}

// guessCharset is the file's charset if it is plain text that declares none, and can be converted.
func (f file) guessCharset() charset.Charset {
	head, err := f.head()
	isPlain := err == nil && !isDocument(head) && checkText(head) == nil
	if !isPlain || charset.Marked(head).Known() || f.info.Size() > maxConverted {
		return charset.Charset{}
	}
	return charset.Guess(f.whole(), charset.AnyLanguage)
}

// text returns the file's text in UTF-8, as convert finds it.
func (s source) text(ctx context.Context, c charset.Charset, enough int64) (*io.SectionReader, error) {
	var converted blocks
	text, err := s.convert(ctx, &converted, c, enough)
	if text == nil {
		text = io.NewSectionReader(&converted, 0, converted.size())
	}
	return text, err
}

// convert writes the file's text to w in UTF-8, until there are enough bytes. If the text is in UTF-8 already, or c
// is not known, it writes nothing, and returns the text where it lies, whatever its size.
func (s source) convert(ctx context.Context, w io.Writer, c charset.Charset, enough int64) (*io.SectionReader, error) {
	head, err := s.head()
	if err != nil {
		return nil, err
	}
	c = cmp.Or(charset.Marked(head), c, charset.UTF8)
	body := io.NewSectionReader(s, int64(len(c.Mark)), s.info.Size()-int64(len(c.Mark)))
	out := &limitedWriter{to: w, left: min(enough, maxConverted), stop: ctx.Err}
	switch {
	case isDocument(head):
		err = documentError(ctx, s.writeDocument(ctx, out, head))
	case checkText(head) != nil:
		err = office.ErrNotOffice
	case c.IsUTF8():
		return body, nil
	default:
		_, err = io.Copy(out, c.Reader(body))
	}
	switch {
	case errors.Is(err, office.ErrNotOffice):
		return nil, &binaryError{mimetype.Detect(head)}
	case !errors.Is(err, errEnough):
		return nil, err
	case enough > maxConverted:
		return nil, kit.Fail(toolerror.TooLarge,
			"The file holds over 100 MB of text, which is too much to convert. "+
				"Read its start, or ask the user to save it as CSV or UTF-8 text.")
	}
	return nil, nil
}

// A limitedWriter fails with errEnough after the write that passes its limit.
type limitedWriter struct {
	to   io.Writer
	left int64
	stop func() error
}

func (w *limitedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	w.left -= int64(n)
	if w.left < 0 {
		return n, errEnough
	}
	return n, cmp.Or(err, w.stop())
}
