package files

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"mcptray/internal/base/charset"
	"mcptray/servers/internal/markup"
	"mcptray/servers/internal/pdf"
)

const (
	maxLinesPerFile = 100
	excerptSize     = 240
	maxLineSize     = 16 << 20
	// batchSize is how much converted text is searched at once.
	batchSize = 4 * maxKeySize
)

// A scan is a finder's pass over one file. Text that has to be converted is searched as it is made, and never held
// whole: a workbook's may be 500 times the size of its file.
type scan struct {
	*finder
	path    string
	number  int // of the last line that was looked at
	lines   []string
	notUTF8 bool

	inPlace *io.SectionReader // the text, if it needs no converting

	batch    []byte // converted text
	searched int    // how much of batch is the end of the one before, kept for a key that spans the two
	sawKey   bool

	isPDF    bool
	page     []byte // of a PDF, such as "(page 3) ": where the last line that was looked at is
	sawScan  bool
	hasMarks bool
}

// read searches a file. One that cannot be converted to its end has no matches.
func (s *scan) read(ctx context.Context, opened source, c charset.Charset) (err error) {
	opened.onDocument = func(head []byte) { s.hasMarks, s.isPDF = true, isPDF(head) }
	s.inPlace, err = opened.convert(ctx, s, c, everything)
	switch {
	case err != nil:
		s.lines = nil
	case s.inPlace != nil:
		err = s.readInPlace(ctx)
	default:
		s.searchBatch(len(s.batch))
	}
	return err
}

var buffers = sync.Pool{New: func() any { return new([blockSize]byte) }}

func (s *scan) readInPlace(ctx context.Context) error {
	buffer, _ := buffers.Get().(*[blockSize]byte)
	defer buffers.Put(buffer)
	blocks := bufio.NewScanner(s.inPlace)
	blocks.Buffer(buffer[:], maxLineSize)
	blocks.Split(wholeLines)
	for !s.isFull() && ctx.Err() == nil && blocks.Scan() {
		s.notUTF8 = s.notUTF8 || !utf8.Valid(blocks.Bytes())
		s.search(blocks.Bytes())
	}
	return blocks.Err()
}

// wholeLines splits into as many whole lines as have been read.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// Write takes converted text.
func (s *scan) Write(text []byte) (int, error) {
	start := len(s.batch)
	s.batch = append(s.batch, text...)
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 && start+last >= batchSize {
		s.searchBatch(start + last + 1)
	} else if len(s.batch) > batchSize+maxLineSize {
		return 0, bufio.ErrTooLong
	}
	return len(text), nil
}

// searchBatch searches up to the end of a line, and lets go of what is done with.
func (s *scan) searchBatch(end int) {
	block := s.batch[s.searched:end]
	if s.isPDF {
		s.searchPages(block)
	} else {
		s.search(block)
	}
	s.sawKey = s.sawKey || holdsKey(s.batch)
	s.searched = min(end, maxKeySize)
	s.batch = slices.Delete(s.batch, 0, end-s.searched)
}

// searchPages is search for a PDF, whose matches say their page.
func (s *scan) searchPages(block []byte) {
	s.sawScan = s.sawScan || bytes.Contains(block, []byte("\n"+pdf.ScanMark))
	for len(block) > 0 {
		if rest, startsPage := bytes.CutPrefix(block, []byte(pdf.PageMark)); startsPage {
			number, _, _ := bytes.Cut(rest[:min(len(rest), 10)], []byte(" "))
			s.page = fmt.Appendf(s.page[:0], "(page %s) ", number)
		}
		end := bytes.Index(block, []byte("\n"+pdf.PageMark)) + 1
		if end == 0 {
			end = len(block)
		}
		s.search(block[:end])
		block = block[end:]
	}
}

func (s *scan) mayHoldKey(ctx context.Context) bool {
	return s.sawKey || s.inPlace != nil && checkNoKey(ctx, s.inPlace, 0, everything) != nil
}

func (s *scan) isFull() bool { return len(s.lines) > maxLinesPerFile }

// find is index, which in a document also finds CO2 in CO_2.
func (s *scan) find(text []byte) int {
	at := s.index(text)
	if at >= 0 || !s.hasMarks {
		return at
	}
	if plain, differs := markup.Unmarked(text); differs {
		return s.index(plain)
	}
	return at
}

// search takes the next lines.
func (s *scan) search(block []byte) {
	if s.isFull() || s.plain && s.find(block) < 0 {
		s.number += bytes.Count(block, newline)
		return
	}
	for line := range bytes.Lines(block) {
		s.number++
		line = bytes.TrimRight(line, "\r\n")
		switch at := s.find(line); {
		case at < 0:
		case len(s.lines) == maxLinesPerFile:
			more := fmt.Sprintf("%s: [More lines match, from line %d on. Read the file for them.]", s.path, s.number)
			s.lines = append(s.lines, more)
			return
		default:
			s.lines = append(s.lines, fmt.Sprintf("%s:%d: %s%s", s.path, s.number, s.page, excerpt(line, at)))
		}
	}
}

// excerpt is line, or if that is long the part of it round at.
func excerpt(line []byte, at int) string {
	from := max(0, min(at-excerptSize/3, len(line)-excerptSize))
	to := min(len(line), from+excerptSize)
	text := strings.TrimSpace(strings.ToValidUTF8(string(line[from:to]), ""))
	if from > 0 {
		text = "…" + text
	}
	if to < len(line) {
		text += "…"
	}
	return text
}
