package office

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"

	"mcptray/internal/base/lazy"
)

// A Merge is a block of cells that shows its first cell's value. Rows and columns count from 1.
type Merge struct{ Top, Left, Bottom, Right int }

var mergeTag = lazy.Regexp(`^(?:\w+:)?mergeCell\s[^>]*?ref\s*=\s*["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']`)

// Merges lists a sheet's merged cells. They are stored after all its rows, so this skims the tags, which is many
// times faster than decoding them.
func (b *Workbook) Merges(ctx context.Context, sheet Sheet) (merges []Merge, _ error) {
	part, err := b.archive.openPart(sheet.part)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	tags := bufio.NewReader(readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return part.Read(p)
	}))
	for {
		tag, err := tags.ReadSlice('<')
		switch {
		case errors.Is(err, io.EOF):
			return merges, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull): // that is only a long text
			return nil, err
		case !bytes.Contains(tag, []byte("mergeCell")):
			continue
		}
		if ref := mergeTag().FindSubmatch(tag); ref != nil {
			top, _ := strconv.Atoi(string(ref[2]))
			bottom, _ := strconv.Atoi(string(ref[4]))
			merges = append(merges, Merge{top, columnOf(string(ref[1])), bottom, columnOf(string(ref[3]))})
			if err := b.archive.keep(ctx, itemCost); err != nil {
				return nil, err
			}
		}
	}
}
