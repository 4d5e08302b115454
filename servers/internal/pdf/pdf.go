// Package pdf gives the text of a PDF, and its pages as pictures.
//
// The work is done by an engine: PDFium, as WebAssembly with no files and no network, in another process of this
// program. That process is started for the first PDF and ends soon after the last, so a server does not hold its
// memory, and a file that makes it hang or swell is stopped without harm.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	// maxFile is as far as the engine's 32 bits can count.
	maxFile = 2 << 30
	// maxMemory bounds PDFium's memory for one file.
	maxMemory = 512 << 20
	// maxPageTime bounds the work on one page. A usual one takes 5 ms.
	maxPageTime = 15 * time.Second
	// maxPageChars bounds the text of one page. A full one has 5,000 characters.
	maxPageChars = 1_000_000

	maxPages = 50_000

	maxCompileTime = 30 * time.Second
	maxEngines     = 2
	maxIdle        = 20 * time.Second
)

// A Reason is why a PDF cannot be read.
type Reason string

// The reasons.
const (
	Damaged    Reason = "damaged"
	Password   Reason = "password"
	TooLarge   Reason = "too large"
	NoSuchPage Reason = "no such page"
	NoEngine   Reason = "no engine"
)

// An Error says why a PDF, or one of its pages, cannot be read.
type Error struct {
	Reason Reason
	Detail string // such as "it needs over 512 MB of memory"
	Page   int    // that was being read, or 0
}

func (e *Error) Error() string {
	if e.Page > 0 {
		return fmt.Sprintf("on page %d, %s", e.Page, e.Detail)
	}
	return e.Detail
}

// A Range is some pages, counted from 1. A Last of 0, or one past the end, is the last page.
type Range struct{ First, Last int }

// A Picture is a page as it looks.
type Picture struct {
	PNG         []byte
	Text        string
	Pages       int  // of the whole file
	FontMissing bool // some of its letters are in a font that the file does not hold, and may be blank
}

// A Reader reads PDFs, a few at a time.
type Reader struct {
	folder string
	places chan *engine // a free place holds an idle engine, or nil
}

// NewReader returns a Reader that keeps the compiled engine in folder, which makes later starts 25 times faster.
func NewReader(folder string) *Reader {
	r := &Reader{folder: folder, places: make(chan *engine, maxEngines)}
	for range maxEngines {
		r.places <- nil
	}
	return r
}

// WriteText writes some pages to w, or all if there are no ranges, each under a line such as "[Page 2 of 9]".
// It stops at w's first error, and returns it.
func (r *Reader) WriteText(ctx context.Context, w io.Writer, file *io.SectionReader, pages []Range) error {
	limit := 16<<20 + 500*file.Size() // pages can share their content, so a tiny file may stand for endless text
	var given int64
	return r.ask(ctx, file, request{Pages: pages}, func(m reply) error {
		given += int64(len(m.Text))
		if given > limit {
			detail := fmt.Sprintf("its text comes to over %d MB, which is too much for a file of its size", limit>>20)
			return &Error{Reason: TooLarge, Detail: detail}
		}
		_, err := io.WriteString(w, m.Text)
		return err
	})
}

// Picture draws a page, counted from 1.
func (r *Reader) Picture(ctx context.Context, file *io.SectionReader, page int) (picture Picture, err error) {
	err = r.ask(ctx, file, request{Pages: []Range{{page, page}}, Picture: true}, func(m reply) error {
		picture = m.Picture
		return nil
	})
	return picture, err
}

// ask gives take the answer for each page.
func (r *Reader) ask(ctx context.Context, file *io.SectionReader, q request, take func(reply) error) error {
	q.Size = file.Size()
	if q.Size >= maxFile {
		return &Error{Reason: TooLarge, Detail: "it has over 2 GB"}
	}
	e, err := r.takeEngine(ctx)
	if err != nil {
		return err
	}
	defer r.putBack(e)
	err = e.ask(ctx, file, q, take)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Reason == NoEngine {
		e.stop()
	}
	return err
}

// takeEngine waits for a place. It starts an engine only if none is idle.
func (r *Reader) takeEngine(ctx context.Context) (e *engine, err error) {
	select {
	case e = <-r.places:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if e.wake() {
		return e, nil
	}
	select {
	case other := <-r.places:
		r.places <- nil
		if other.wake() {
			return other, nil
		}
	default:
	}
	if e, err = startEngine(r.folder); err != nil {
		r.places <- nil
		return nil, &Error{Reason: NoEngine, Detail: err.Error()}
	}
	return e, nil
}

func (r *Reader) putBack(e *engine) {
	e.idle = time.AfterFunc(maxIdle, e.stop)
	r.places <- e
}
