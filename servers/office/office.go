// Package office reads the text of Word, Excel and PowerPoint files, in the zipped formats that
// Office has saved since 2007. It streams, and costs nothing until it is used.
package office

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// maxPart bounds what a small file can unpack to.
const maxPart = 512 << 20

// The reasons that a file cannot be read, besides damage.
var (
	ErrNotOffice = errors.New("not a Word, Excel or PowerPoint file")
	ErrTooLarge  = errors.New("a part unpacks to over 512 MB")
)

// WriteText writes the text of the file in r to w. It stops at w's first error, and returns it.
func WriteText(ctx context.Context, w io.Writer, r io.ReaderAt, size int64) error {
	a, main, err := open(ctx, r, size)
	if err != nil {
		return err
	}
	switch folder, _, _ := strings.Cut(main, "/"); folder {
	case "word":
		return a.writeDocument(ctx, w, main)
	case "xl":
		return a.writeWorkbook(ctx, w, main)
	case "ppt":
		return a.writeSlides(ctx, w, main)
	}
	return ErrNotOffice
}

// An archive is a file's parts, by partName.
type archive map[string]*zip.File

// open returns a file's parts, and the name of its main one.
func open(ctx context.Context, r io.ReaderAt, size int64) (a archive, main string, _ error) {
	zipped, err := zip.NewReader(r, size)
	if err != nil {
		return nil, "", ErrNotOffice
	}
	a = archive{}
	for _, file := range zipped.File {
		a[partName(file.Name)] = file
	}
	links, err := a.links(ctx, "")
	if main = links.first("officeDocument"); err == nil && path.Ext(main) != ".xml" {
		err = ErrNotOffice
	}
	return a, main, err
}

func partName(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "/")
}

// read hands a part's XML to use.
func (a archive) read(ctx context.Context, part string, use func(*xml.Decoder) error) error {
	file := a[part]
	switch {
	case file == nil:
		return fmt.Errorf("the part %q is missing", part)
	case file.UncompressedSize64 > maxPart: // archive/zip holds a part to its stated size
		return ErrTooLarge
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	return use(xml.NewDecoder(readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return r.Read(p)
	})))
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func decode[T any](ctx context.Context, a archive, part string) (v T, err error) {
	err = a.read(ctx, part, func(d *xml.Decoder) error { return d.Decode(&v) })
	return v, err
}

// tokens calls visit for each token of a part, but for those inside the elements named in skip.
func (a archive) tokens(ctx context.Context, part string, skip map[string]bool, visit func(xml.Token) error) error {
	return a.read(ctx, part, func(d *xml.Decoder) error {
		for skipping := 0; ; {
			token, err := d.RawToken()
			if errors.Is(err, io.EOF) {
				return nil
			}
			start, opens := token.(xml.StartElement)
			switch _, closes := token.(xml.EndElement); {
			case err != nil:
			case opens && (skipping > 0 || skip[start.Name.Local]):
				skipping++
			case skipping == 0:
				err = visit(token)
			case closes:
				skipping--
			}
			if err != nil {
				return err
			}
		}
	})
}

func attribute(e xml.StartElement, name string) string {
	for _, attr := range e.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
