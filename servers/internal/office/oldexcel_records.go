package office

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode/utf16"

	"github.com/richardlehane/mscfb"

	"mcptray/internal/base/charset"
)

// otherStreams tell the compound files that are not workbooks, by the name of a stream.
var otherStreams = map[string]error{
	"EncryptedPackage":    ErrPassword,
	"WordDocument":        &KindError{"an older Word document", ".docx"},
	"PowerPoint Document": &KindError{"an older PowerPoint presentation", ".pptx"},
}

// workbookStream finds the workbook in a compound file.
func (a *archive) workbookStream() (io.Reader, error) {
	container, err := mscfb.New(io.NewSectionReader(a.file, 0, a.size))
	if err != nil {
		return nil, fmt.Errorf("its container cannot be opened: %w", err)
	}
	var stream *mscfb.File
	for _, entry := range container.File {
		switch name := entry.Name; {
		case len(entry.Path) > 0: // an embedded object's
		case otherStreams[name] != nil:
			return nil, otherStreams[name]
		case name == "Workbook", name == "WORKBOOK", stream == nil && (name == "Book" || name == "BOOK"):
			stream = entry
		}
	}
	if stream == nil {
		return nil, ErrNotOffice
	}
	return io.LimitReader(stream, a.size), nil // its sectors may be a ring
}

// A record is one of those that an .xls file is a series of ([MS-XLS], 2.1.4). Reading past its end gives zeros.
type record struct {
	kind   int
	offset int      // in the stream
	data   []byte   // what is left of it
	more   [][]byte // the records that continue it
	short  bool     // something was read past its end
}

const recordContinue = 0x3C

type recordReader struct {
	stream *bufio.Reader
	offset int
	keep   func(bytes int) error
}

// next gives io.EOF at the end.
func (r *recordReader) next() (*record, error) {
	offset := r.offset
	kind, data, err := r.piece()
	whole := &record{kind: kind, offset: offset, data: data}
	for err == nil {
		if head, _ := r.stream.Peek(2); len(head) < 2 || binary.LittleEndian.Uint16(head) != recordContinue {
			break
		}
		if _, data, err = r.piece(); err == nil {
			whole.more = append(whole.more, data)
			err = r.keep(cellCost + len(data))
		}
	}
	return whole, err
}

func (r *recordReader) piece() (kind int, data []byte, err error) {
	var head [4]byte
	if _, err := io.ReadFull(r.stream, head[:]); err != nil {
		return 0, nil, err
	}
	data = make([]byte, binary.LittleEndian.Uint16(head[2:]))
	r.offset += len(head) + len(data)
	if _, err = io.ReadFull(r.stream, data); errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return int(binary.LittleEndian.Uint16(head[:])), data, err
}

// advance moves on to the next piece, if this one is used up. It reports false at the record's end.
func (r *record) advance() bool {
	for len(r.data) == 0 && len(r.more) > 0 {
		r.data, r.more = r.more[0], r.more[1:]
	}
	return len(r.data) > 0
}

// uint reads a number of so many bytes.
func (r *record) uint(size int) (n int) {
	for i := range size {
		if !r.advance() {
			r.short = true
			return 0
		}
		n |= int(r.data[0]) << (8 * i)
		r.data = r.data[1:]
	}
	return n
}

func (r *record) skip(size int) {
	for size > 0 && r.advance() {
		n := min(size, len(r.data))
		r.data, size = r.data[n:], size-n
	}
}

func (r *record) bits() uint64 { return uint64(r.uint(8)) } //nolint:gosec // All 64 are wanted.

// packed reads a number in its short form, RK.
func (r *record) packed() float64 {
	bits := uint32(r.uint(4)) //nolint:gosec // It has 32.
	n := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		n = float64(int32(bits) >> 2) //nolint:gosec // It is signed.
	}
	if bits&1 != 0 {
		n /= 100
	}
	return n
}

// chars reads so many UTF-16 units, of one byte each unless wide. A piece that goes on with them says which anew.
func (r *record) chars(count int, wide bool) (units []uint16) {
	for len(units) < count && !r.short {
		if len(r.data) == 0 {
			wide = r.uint(1)&1 != 0
			continue
		}
		size := 1
		if wide {
			size = 2
		}
		units = append(units, uint16(r.uint(size))) //nolint:gosec // It has two bytes at most.
	}
	return units
}

// unicode reads a string of Excel 97 or later, after its length.
func (r *record) unicode(length int) string {
	return string(utf16.Decode(r.chars(length, r.uint(1)&1 != 0)))
}

// codePages are the encodings whose name is not "windows-" and their number.
var codePages = map[int]string{
	932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 10000: "macintosh", 32768: "macintosh", 65001: "utf-8",
}

// inCodePage decodes text from before Unicode. A code page that is not known is taken for the Western one.
func inCodePage(data []byte, page int) string {
	c := charset.Named("windows-1252")
	for _, name := range []string{"windows-" + strconv.Itoa(page), codePages[page]} {
		if named := charset.Named(name); named.Known() {
			c = named
		}
	}
	text, _ := charset.Decode(data, c)
	return string(text)
}
