// Package figfile opens a file from Figma's File > Save local copy, and gives its records, blobs
// and images one at a time. It knows nothing of what they mean.
//
// Such a file is a zip, or in old versions only the zip's canvas.fig. That has a magic word, a
// version, and two packed chunks: a Kiwi schema, and a message with the records and the blobs.
package figfile

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/servers/figma/internal/kiwi"
)

// The limits are above what Figma's own editor can hold.
const (
	maxUnpacked = 2 << 30
	maxRecords  = 3_000_000
	maxBlobs    = 6_000_000
	maxSchema   = 4 << 20
	maxImage    = 100 << 20
)

// The ways in which a file that can be read from its disk cannot be opened.
var (
	ErrNotFigma = errors.New("it is not a file that Figma saved")
	ErrDamaged  = errors.New("it is cut short or damaged")
	ErrTooLarge = errors.New("it is over the limits")
)

// A File is safe for concurrent use. It does not keep the user's file open, so that can be saved over.
type File struct {
	Name   string    // the design's own, if it says
	Saved  time.Time // when Figma saved it, or else when the file was last written
	Images []string  // the hashes of the images beside the canvas, in hex and sorted

	path    string
	schema  *kiwi.Schema
	message io.ReaderAt
	records list
	blobs   list
}

// A list says where the items of one type are in the message.
type list struct {
	sample kiwi.Value // has their type
	spans  []span
}

type span struct{ offset, size uint32 }

// Open reads a file through once, and shows each record to visit, which must not keep its bytes.
// A large one is unpacked into scratch, a folder, for as long as the File is in use.
func Open(ctx context.Context, path, scratch string, visit func(kiwi.Value) error) (*File, error) {
	file, size, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	f := &File{path: path}
	if info, err := file.Stat(); err == nil {
		f.Saved = info.ModTime()
	}
	canvas, err := f.canvas(file, size)
	if err == nil {
		defer canvas.Close()
		err = f.read(ctx, bufio.NewReader(canvas), scratch, visit)
	}
	if err != nil {
		return nil, classify(err)
	}
	return f, nil
}

func open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, 0, ErrNotFigma
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

// classify leaves alone the errors of the disk and of the caller.
func classify(err error) error {
	_, ofDisk := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, kiwi.ErrTooLarge):
		return ErrTooLarge
	case ofDisk, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, ErrNotFigma), errors.Is(err, ErrTooLarge), errors.Is(err, kiwi.ErrMalformed):
		return err
	}
	return ErrDamaged
}

const imageFolder = "images/"

// canvas opens canvas.fig, and notes what else the zip holds.
func (f *File) canvas(file *os.File, size int64) (io.ReadCloser, error) {
	var start [2]byte
	if _, err := file.ReadAt(start[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(start[:]) != "PK" {
		return io.NopCloser(file), nil
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	for _, entry := range archive.File {
		if hash, isImage := strings.CutPrefix(entry.Name, imageFolder); isImage && hash != "" {
			f.Images = append(f.Images, hash)
		}
	}
	slices.Sort(f.Images)

	var meta struct {
		Name  string    `json:"file_name"`
		Saved time.Time `json:"exported_at"`
	}
	if data, err := readEntry(archive, "meta.json", 1<<20); err == nil {
		_ = json.Unmarshal(data, &meta) // the design can do without it
	}
	f.Name, f.Saved = meta.Name, cmp.Or(meta.Saved, f.Saved)
	return openEntry(archive, "canvas.fig")
}

func openEntry(archive *zip.Reader, name string) (io.ReadCloser, error) {
	i := slices.IndexFunc(archive.File, func(entry *zip.File) bool { return entry.Name == name })
	if i < 0 {
		return nil, ErrNotFigma
	}
	return archive.File[i].Open()
}

func readEntry(archive *zip.Reader, name string, limit int64) ([]byte, error) {
	entry, err := openEntry(archive, name)
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	return readAll(entry, limit)
}

func readAll(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, ErrTooLarge
	}
	return data, err
}

// Record returns a record by its place among those that Open showed.
func (f *File) Record(i int) (kiwi.Value, error) { return f.item(f.records, i) }

// Blob returns the bytes that a field such as commandsBlob gives the number of.
func (f *File) Blob(i int) ([]byte, error) {
	value, err := f.item(f.blobs, i)
	if err != nil {
		return nil, err
	}
	var blob struct{ Bytes []byte }
	err = kiwi.Decode(value, &blob)
	return blob.Bytes, err
}

func (f *File) item(from list, i int) (kiwi.Value, error) {
	if i < 0 || i >= len(from.spans) {
		return kiwi.Value{}, ErrDamaged
	}
	data := make([]byte, from.spans[i].size)
	_, err := f.message.ReadAt(data, int64(from.spans[i].offset))
	return from.sample.With(data), err
}

// Image returns one of Images, as it was uploaded.
func (f *File) Image(hash string) ([]byte, error) {
	file, size, err := open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	return readEntry(archive, imageFolder+hash, maxImage)
}

// Changed names the fields that have been left out so far, because Figma has changed their types.
func (f *File) Changed() []string { return f.schema.Mismatches() }
