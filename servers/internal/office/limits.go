package office

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
)

// A few kilobytes of zip can stand for gigabytes, so all that a file costs is counted. Most limits
// grow with the file, which leaves room for any real document and none for a tiny one that explodes.
const (
	mb = 1 << 20

	// maxIndex bounds the list of a file's parts. It holds some 50,000.
	maxIndex = 4 * mb
	// maxPart bounds what one part unpacks to.
	maxPart = 512 * mb
	// maxPiece bounds what is held whole: a tag, a run of text, a paragraph, a row.
	maxPiece = 10 * mb
	// maxDepth bounds how deep lists, tables, equations and the like are nested.
	maxDepth = 256
	// maxOpenParts bounds how many parts are read one inside another, as a chart is inside a slide.
	maxOpenParts = 4
	// maxFormat bounds a number format, which every cell may repeat. Excel takes 255 characters.
	maxFormat = 1024

	// itemCost is roughly the memory of an attribute, a link or a style, without its text.
	itemCost = 64
	// stringCost is the same for one of a workbook's shared strings.
	stringCost = 16
	// cellCost is the same for a cell of a sheet that is held whole.
	cellCost = 24
	// partCost counts for the work of opening a part, however small.
	partCost = 1024
)

// A limitError is ErrTooLarge, and says which limit was passed.
type limitError string

func (e limitError) Error() string        { return string(e) }
func (e limitError) Is(target error) bool { return target == ErrTooLarge }

const (
	errLargePart   limitError = "a part unpacks to over 512 MB"
	errLargePiece  limitError = "a paragraph, a row or a tag has over 10 MB"
	errDeep        limitError = "its elements are nested over 256 deep"
	errDeepParts   limitError = "its charts and objects are nested over 4 deep"
	errLargeFormat limitError = "a number format has over 1,024 characters"
)

// An allowance is how much of one thing a file may use.
type allowance struct {
	what        string // what a file does that passes the limit
	used, limit int64
}

func (a *allowance) spend(n int64) error {
	a.used += n
	if a.used > a.limit {
		return limitError(fmt.Sprintf("%s over %d MB, which is too much for a file of its size", a.what, a.limit/mb))
	}
	return nil
}

// unpackAllowance is for the XML that is read. Real files unpack to 5 to 50 times their size.
func unpackAllowance(fileSize int64) allowance {
	return allowance{what: "it unpacks to", limit: min(16*mb+500*fileSize, 2048*mb)}
}

// textAllowance is for the text that is given, which repeated strings and empty cells can make
// far longer than the XML.
func textAllowance(fileSize int64) allowance {
	return allowance{what: "its text and empty cells come to", limit: 16*mb + 500*fileSize}
}

// memoryAllowance is for what is kept while the file is read.
func memoryAllowance(fileSize int64) allowance {
	return allowance{what: "its strings, styles and links take", limit: min(16*mb+20*fileSize, 512*mb)}
}

// A search turns many files into text at once. Light ones never wait. A file that comes to hold
// more memory than a lane starts at needs a place in that lane, and keeps it to its end.
var lanes = []struct {
	from   int64
	places chan struct{}
}{
	{2 * mb, make(chan struct{}, 2)},
	{32 * mb, make(chan struct{}, 1)},
}

// A turn is one file's places in the lanes. A nil turn never waits.
type turn struct{ taken int }

// need says that the file is about to hold so many bytes, and waits for the places that this takes.
func (t *turn) need(ctx context.Context, bytes int64) error {
	for t != nil && t.taken < len(lanes) && bytes >= lanes[t.taken].from {
		select {
		case lanes[t.taken].places <- struct{}{}:
			t.taken++
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (t *turn) end() {
	for _, lane := range lanes[:t.taken] {
		<-lane.places
	}
}

// keep counts bytes that stay in memory while the file is read.
func (a *archive) keep(ctx context.Context, bytes int) error {
	if err := a.memory.spend(int64(bytes)); err != nil {
		return err
	}
	return a.turn.need(ctx, a.memory.used)
}

// hold checks the size of a paragraph or a row that is being put together.
func (a *archive) hold(ctx context.Context, bytes int) error {
	if bytes > maxPiece {
		return errLargePiece
	}
	return a.turn.need(ctx, int64(bytes))
}

// willUnpack counts one reading of a part, before the work is done.
func (a *archive) willUnpack(part string) error {
	var size uint64
	if file := a.parts[part]; file != nil {
		size = min(file.UncompressedSize64, maxPart) // a larger one is refused when it is opened
	}
	return a.unpacked.spend(int64(size) + partCost)
}

// countText returns w, with a limit on what is written to it.
func (a *archive) countText(ctx context.Context, w io.Writer) io.Writer {
	text := textAllowance(a.size)
	return writerFunc(func(p []byte) (int, error) {
		if err := text.spend(int64(len(p))); err != nil {
			return 0, err
		}
		if err := a.turn.need(ctx, text.used); err != nil {
			return 0, err
		}
		return w.Write(p)
	})
}

// pieceCost is the most memory that the XML decoder needs for some bytes of one token. Any "="
// may start an attribute.
func pieceCost(xml []byte) int { return len(xml) + itemCost*bytes.Count(xml, []byte("=")) }

// An indexReader stops archive/zip from listing more parts than any document has.
type indexReader struct {
	file io.ReaderAt
	left int64
}

func (r *indexReader) ReadAt(p []byte, offset int64) (int, error) {
	r.left -= int64(len(p))
	if r.left < 0 {
		return 0, ErrNotOffice
	}
	return r.file.ReadAt(p, offset)
}

// finish lifts the limit, once the parts are listed.
func (r *indexReader) finish() { r.left = math.MaxInt64 }

// untilDone gives a reader that fails once ctx has ended.
func untilDone(ctx context.Context, r io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return r.Read(p)
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
