package figfile

import (
	"bufio"
	"compress/flate"
	"context"
	"encoding/binary"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"

	"mcptray/servers/figma/internal/kiwi"
)

// read reads canvas.fig. Its version decides nothing.
func (f *File) read(ctx context.Context, canvas io.Reader, scratch string, visit func(kiwi.Value) error) error {
	var header [12]byte
	_, err := io.ReadFull(canvas, header[:])
	if !strings.HasPrefix(string(header[:]), "fig-") { // fig-kiwi, or another word for FigJam and Slides
		return ErrNotFigma
	}
	if err != nil {
		return err
	}
	if err := unpackChunk(canvas, f.readSchema); err != nil {
		return err
	}
	return unpackChunk(canvas, func(message io.Reader) error {
		kept := &spool{folder: scratch}
		f.message = kept
		return f.schema.Scan(io.TeeReader(message, kept), "Message", func(item kiwi.Item) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return f.add(item, visit)
		})
	})
}

func (f *File) readSchema(r io.Reader) error {
	data, err := readAll(r, maxSchema)
	if err != nil {
		return err
	}
	f.schema, err = kiwi.ParseSchema(data)
	return err
}

func (f *File) add(item kiwi.Item, visit func(kiwi.Value) error) error {
	switch item.List {
	case "blobs":
		return f.blobs.add(item, maxBlobs)
	case "nodeChanges":
		if err := f.records.add(item, maxRecords); err != nil {
			return err
		}
		return visit(item.Value)
	}
	return nil
}

func (l *list) add(item kiwi.Item, limit int) error {
	if len(l.spans) == limit {
		return ErrTooLarge
	}
	l.sample = item.With(nil)
	l.spans = append(l.spans, span{uint32(item.Offset), uint32(item.Size())}) //nolint:gosec // Both are under maxUnpacked.
	return nil
}

// unpackChunk gives the next chunk's contents to use, and leaves canvas after the chunk.
func unpackChunk(canvas io.Reader, use func(io.Reader) error) error {
	var size uint32
	if err := binary.Read(canvas, binary.LittleEndian, &size); err != nil {
		return err
	}
	chunk := bufio.NewReader(io.LimitReader(canvas, int64(size)))
	contents, err := unpack(chunk)
	if err != nil {
		return err
	}
	defer contents.Close()
	if err := use(contents); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, chunk)
	return err
}

// unpack goes by the first bytes, since Figma has used both methods in files of one version.
func unpack(chunk *bufio.Reader) (io.ReadCloser, error) {
	const zstdMagic, maxWindow = "\x28\xb5\x2f\xfd", 128 << 20
	if start, _ := chunk.Peek(len(zstdMagic)); string(start) != zstdMagic {
		return flate.NewReader(chunk), nil
	}
	decoder, err := zstd.NewReader(chunk, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}
