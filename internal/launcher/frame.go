package launcher

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
)

// maxLine is the most that every peer accepts: the TypeScript SDK hangs up above 10 MiB, which
// it counts together with whatever else is in the same read.
const maxLine = 10<<20 - 128<<10

// What a line turned out to be.
type frameKind int

const (
	whole     frameKind = iota + 1 // a message
	noise                          // no part of the protocol
	batch                          // an array of messages
	damaged                        // meant as a message, but not a valid one
	oversized                      // longer than the limit
)

// A frame is one line from a peer. If it is damaged or oversized, its message holds only what
// could be made out of the envelope.
type frame struct {
	kind frameKind
	message
	noise string // text that was on the line in front of the message, or in its place
}

// asError returns an error to take the place of an answer that cannot be passed on.
func (f frame) asError(reason string) message {
	m, _ := envelope(errorResponse(f.id.Raw, codeInternal, reason))
	return m
}

// frames reads lines until r ends, in memory bounded by limit.
func frames(r io.Reader, limit int) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		reader := bufio.NewReaderSize(r, 64<<10)
		for {
			f, err := readFrame(reader, limit)
			if f.kind != 0 && !yield(f) || err != nil {
				return
			}
		}
	}
}

// readFrame gives the zero frame for a blank line, and for a message that the end of r cut short.
func readFrame(r *bufio.Reader, limit int) (frame, error) {
	line, err := r.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line = bytes.Clone(line)
	}
	for errors.Is(err, bufio.ErrBufferFull) && len(line) <= limit {
		var more []byte
		more, err = r.ReadSlice('\n')
		line = append(line, more...)
	}
	f := frame{kind: oversized}
	if len(line) <= limit {
		f = parseLine(line)
	} else {
		var outer skeleton
		for outer.write(line); errors.Is(err, bufio.ErrBufferFull); outer.write(line) {
			line, err = r.ReadSlice('\n')
		}
		f.message = outer.message()
	}
	if err != nil && (f.kind == damaged || f.kind == oversized) {
		return frame{}, err
	}
	return f, err
}

var (
	byteOrderMark = []byte("\uFEFF")
	protocolMark  = []byte(`"jsonrpc"`)
)

// maxStarts bounds the work spent on finding a message behind noise that has braces of its own.
const maxStarts = 32

func parseLine(line []byte) frame {
	line = bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(line), byteOrderMark))
	switch {
	case len(line) == 0:
		return frame{}
	case !bytes.Contains(line, protocolMark):
		return frame{kind: noise, noise: string(line)}
	case line[0] == '[' && json.Valid(line):
		return frame{kind: batch, message: message{raw: string(line)}}
	}
	// Text printed without a newline sticks to the front of the next message.
	start := 0
	for range maxStarts {
		next := bytes.IndexByte(line[start:], '{')
		if next < 0 {
			break
		}
		if start += next; json.Valid(line[start:]) {
			m, ok := envelope(string(line[start:]))
			if !ok {
				return frame{kind: damaged, message: m}
			}
			f := frame{kind: whole, message: m}
			if !bytes.Contains(line[:start], protocolMark) { // protocol traffic is never logged
				f.noise = string(line[:start])
			}
			return f
		}
		start++
	}
	var outer skeleton
	outer.write(line)
	return frame{kind: damaged, message: outer.message()}
}

// A skeleton is a JSON object with everything inside its members left out, which is enough to
// find the id of a message that cannot be kept or parsed. The id may come last.
type skeleton struct {
	text              []byte
	depth             int
	inString, escaped bool
}

func (s *skeleton) write(data []byte) {
	const maxSkeleton = 4 << 10
	for _, c := range data {
		before := s.depth
		switch {
		case s.depth == 0 && (c != '{' || len(s.text) > 0):
			continue
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.inString, s.escaped = c != '"', c == '\\'
		case c == '"':
			s.inString = true
		case c == '{' || c == '[':
			s.depth++
		case c == '}' || c == ']':
			s.depth--
		}
		if min(before, s.depth) <= 1 && len(s.text) < maxSkeleton {
			s.text = append(s.text, c)
		}
	}
}

func (s *skeleton) message() message {
	m, _ := envelope(string(s.text))
	if !json.Valid([]byte(m.id.Raw)) {
		return message{method: m.method}
	}
	return m
}
