package figmatest

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"mcptray/internal/testbed"
)

// A Saved is a design to write as Figma's File > Save local copy does.
type Saved struct {
	// Records are JSON, with the names of Figma's schema, as the encoder takes it. The document and a page, 0:1, are added.
	Records []string
	Images  map[string][]byte // by their hashes, in hex
	Old     bool              // it has no zip, and no zstd
}

// SavedAt is when a Saved says that it was saved, unless it is Old.
const SavedAt = "2026-03-14T12:00:00Z"

// Layer is the record of a layer, whose siblings go by their ids. more has members to add, each after a comma.
func Layer(id, parent, kind, name string, x, y, w, h float64, more string) string {
	return fmt.Sprintf(`{"guid":%q,"type":%q,"name":%q,"parentIndex":{"guid":%q,"position":"p%12s"},"size":{"x":%g,"y":%g},`+
		`"transform":{"m00":1,"m11":1,"m02":%g,"m12":%g}%s}`, id, kind, name, parent, id, w, h, x, y, more)
}

// Fill is the member for one solid fill.
func Fill(r, g, b float64) string {
	return fmt.Sprintf(`,"fillPaints":[{"type":"SOLID","color":{"r":%g,"g":%g,"b":%g,"a":1}}]`, r, g, b)
}

// Text is the members of a text in 10 px Inter, whose first glyph is a block.
func Text(characters string) string {
	return fmt.Sprintf(`,"textData":{"characters":%q},"fontName":{"family":"Inter","style":"Regular"},"fontSize":10,`+
		`"lineHeight":{"value":12,"units":"PIXELS"},"derivedTextData":{"glyphs":[`+
		`{"commandsBlob":"path:Z M 0 0 L 1 0 L 1 1 L 0 1 Z","position":{"x":0,"y":10},"fontSize":10,"firstCharacter":0}]}`, characters)
}

// Shop is a small design: a frame, 1:1, with a title and an icon.
func Shop(title string) Saved {
	return Saved{Records: []string{
		Layer("1:1", "0:1", "FRAME", "Home", 100, 50, 200, 100, Fill(1, 1, 1)),
		Layer("1:2", "1:1", "TEXT", "Title", 10, 10, 100, 12, Fill(0, 0, 0)+Text(title)),
		Layer("1:3", "1:1", "VECTOR", "Arrow", 10, 40, 20, 20, Fill(1, 0, 0)+
			`,"fillGeometry":[{"windingRule":"NONZERO","commandsBlob":"path:M 0 0 L 20 10 L 0 20 Z"}]`),
	}}
}

// Parts returns the design's schema and message, unpacked.
func (s Saved) Parts() (schema, message []byte) {
	e := newEncoder()
	top := []string{`{"guid":"0:0","type":"DOCUMENT","name":"Document"}`, Layer("0:1", "0:0", "CANVAS", "Page", 0, 0, 0, 0, "")}
	message = e.message(append(top, s.Records...))
	return e.schema(), message
}

// Canvas packs a schema and a message as a canvas.fig.
func Canvas(tb testing.TB, schema, message []byte, withZstd bool) []byte {
	tb.Helper()
	canvas := []byte("fig-kiwi\x65\x00\x00\x00")
	for i, contents := range [][]byte{schema, message} {
		var chunk bytes.Buffer
		var w io.WriteCloser
		var err error
		if i > 0 && withZstd {
			w, err = zstd.NewWriter(&chunk, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
		} else {
			w, err = flate.NewWriter(&chunk, flate.HuffmanOnly)
		}
		testbed.Must(tb, err)
		_, err = w.Write(contents)
		testbed.Must(tb, err)
		testbed.Must(tb, w.Close())
		canvas = append(binary.LittleEndian.AppendUint32(canvas, uint32(chunk.Len())), chunk.Bytes()...) //nolint:gosec // No test's is 4 GB.
	}
	return canvas
}

// Write saves the design, and returns path.
func (s Saved) Write(tb testing.TB, path string) string {
	tb.Helper()
	schema, message := s.Parts()
	contents := Canvas(tb, schema, message, !s.Old)
	if !s.Old {
		contents = s.zipped(tb, contents)
	}
	testbed.Must(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	testbed.Must(tb, os.WriteFile(path, contents, 0o600))
	return path
}

func (s Saved) zipped(tb testing.TB, canvas []byte) []byte {
	tb.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	add := func(name string, contents []byte) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		testbed.Must(tb, err)
		_, err = w.Write(contents)
		testbed.Must(tb, err)
	}
	add("canvas.fig", canvas)
	add("meta.json", []byte(`{"file_name":"Untitled","exported_at":"`+SavedAt+`"}`))
	for hash, image := range s.Images {
		add("images/"+hash, image)
	}
	testbed.Must(tb, archive.Close())
	return file.Bytes()
}

// RealSaved returns the folder of files that Figma saved, or skips the test.
func RealSaved(tb testing.TB) string {
	tb.Helper()
	folder, err := filepath.Abs(Data + "/fig")
	testbed.Must(tb, err)
	if _, err := os.Stat(folder); err != nil {
		tb.Skip("the real files are not here")
	}
	return folder
}
