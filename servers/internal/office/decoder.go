package office

import (
	"bufio"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"mcptray/internal/base/charset"
)

// A decoder reads a part's XML from start to end, and holds only the token that it is at. After an error it gives
// nothing more, so its callers need check nothing: archive.read returns the error.
type decoder struct {
	ctx     context.Context //nolint:containedctx // A decoder lasts for one call.
	archive *archive
	part    string
	xml     *xml.Decoder
	piece   int // the cost of the token that is being read
	depth   int // how many elements are open
	loops   int // how many of them a caller is looping over
	err     error
}

// An element is a start tag. Names are without their prefix, which the strict and the usual formats do not share.
type element struct {
	name  string
	attrs []xml.Attr
}

func (e element) attr(name string) string {
	for _, attr := range e.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// number is a whole number, or otherwise if there is none.
func (e element) number(name string, otherwise int) int {
	n, err := strconv.ParseInt(strings.TrimSpace(e.attr(name)), 10, 32)
	if err != nil {
		return otherwise
	}
	return int(n)
}

// flag is a true or false attribute, or otherwise if there is none.
func (e element) flag(name string, otherwise bool) bool {
	switch e.attr(name) {
	case "1", "true", "on":
		return true
	case "0", "false", "off":
		return false
	}
	return otherwise
}

// read gives use a part's root element. It does not call use for a part that has none.
func (a *archive) read(ctx context.Context, part string, use func(d *decoder, root element)) error {
	if err := a.willUnpack(part); err != nil {
		return err
	}
	return a.readCounted(ctx, part, use)
}

// readCounted is read for a part that willUnpack has already counted.
func (a *archive) readCounted(ctx context.Context, part string, use func(d *decoder, root element)) error {
	if a.openParts == maxOpenParts {
		return errDeepParts
	}
	a.openParts++
	defer func() { a.openParts-- }()
	r, err := a.openPart(ctx, part)
	if err != nil {
		return err
	}
	defer r.Close()

	d := &decoder{ctx: ctx, archive: a, part: part}
	d.xml = xml.NewDecoder(readerFunc(func(p []byte) (int, error) {
		if err := a.hold(ctx, d.piece); err != nil {
			return 0, err
		}
		n, err := r.Read(p)
		d.piece += pieceCost(p[:n])
		return n, err
	}))
	d.xml.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if c := charset.Named(label); c.Known() {
			return c.Reader(r), nil
		}
		return r, nil // openPart has converted UTF-16
	}
	for token := d.next(); token != nil; token = d.next() {
		if start, ok := token.(xml.StartElement); ok {
			use(d, element{start.Name.Local, start.Attr})
			break
		}
	}
	return d.err
}

// openPart gives a part in UTF-8, until ctx ends.
func (a *archive) openPart(ctx context.Context, part string) (io.ReadCloser, error) {
	file := a.parts[part]
	switch {
	case file == nil:
		return nil, fmt.Errorf("the part %q is missing", part)
	case file.UncompressedSize64 > maxPart: // archive/zip holds a part to its stated size
		return nil, errLargePart
	}
	unpacked, err := file.Open()
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(untilDone(ctx, unpacked))
	var text io.Reader = buffered
	head, _ := buffered.Peek(4)
	if c := charset.Marked(head); c.Known() {
		_, _ = buffered.Discard(len(c.Mark))
		text = c.Reader(buffered)
	}
	return struct {
		io.Reader
		io.Closer
	}{text, unpacked}, nil
}

// next returns nil at the end, and after an error.
func (d *decoder) next() xml.Token {
	if d.err != nil {
		return nil
	}
	d.piece = 0
	token, err := d.xml.RawToken() // unlike Token, it keeps nothing for each level of nesting
	switch token.(type) {
	case xml.StartElement:
		d.depth++
	case xml.EndElement:
		d.depth--
	}
	switch {
	case !errors.Is(err, io.EOF):
		d.fail(err)
	case d.depth > 0:
		d.fail(fmt.Errorf("the part %q is cut short", d.part))
	}
	return token
}

// fail stops the decoder, unless err is nil.
func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// keep counts bytes that stay in memory while the file is read.
func (d *decoder) keep(bytes int) { d.fail(d.archive.keep(d.ctx, bytes)) }

// hold checks the size of something that is being put together.
func (d *decoder) hold(bytes int) { d.fail(d.archive.hold(d.ctx, bytes)) }

// include reads another part in the middle of this one, if the file has it.
func (d *decoder) include(part string, use func(d *decoder, root element)) {
	if d.err == nil && d.archive.parts[part] != nil {
		d.fail(d.archive.read(d.ctx, part, use))
	}
}

// inside gives the elements within the one that was last given, at any depth, up to its end. The loop's body may
// read an element's own inside, or skip it. If it does neither, that element's children come next.
func (d *decoder) inside() iter.Seq[element] { return d.mixed(nil) }

// mixed is inside, and also calls text for the text between the elements.
func (d *decoder) mixed(text func([]byte)) iter.Seq[element] {
	return func(yield func(element) bool) {
		d.loops++
		defer func() { d.loops-- }()
		if d.loops > maxDepth {
			d.fail(errDeep)
		}
		for depth := d.depth; d.depth >= depth && d.err == nil; {
			switch token := d.next().(type) {
			case xml.StartElement:
				if !yield(element{token.Name.Local, token.Attr}) {
					return
				}
			case xml.CharData:
				if text != nil {
					text(token)
				}
			}
		}
	}
}

// children is inside for one level only.
func (d *decoder) children() iter.Seq[element] {
	return func(yield func(element) bool) {
		depth := d.depth + 1
		for e := range d.inside() {
			if d.depth == depth && !yield(e) {
				return
			}
		}
	}
}

// skip passes over the rest of the element that was last given.
func (d *decoder) skip() {
	for depth := d.depth; d.depth >= depth && d.err == nil; {
		d.next()
	}
}

// text reads all the text within the element that was last given.
func (d *decoder) text() string {
	var text strings.Builder
	for depth := d.depth; d.depth >= depth && d.err == nil; {
		if piece, ok := d.next().(xml.CharData); ok {
			text.Write(piece)
			d.hold(text.Len())
		}
	}
	return text.String()
}

// items reads a part that is a list, such as of links or styles. It calls visit for each child and
// grandchild of the root. group is the name of a grandchild's parent, and "" for a child.
func (a *archive) items(ctx context.Context, part string, visit func(group string, e element) error) error {
	return a.read(ctx, part, func(d *decoder, _ element) {
		group := ""
		for e := range d.inside() {
			switch {
			case d.depth == 2:
				group = e.name
				d.fail(visit("", e))
			case d.depth == 3:
				d.fail(visit(group, e))
			case d.depth > maxDepth:
				d.fail(errDeep)
			}
		}
	})
}
