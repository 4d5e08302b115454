// Package unpack puts the contents of a zip or tar.gz archive in a folder. Whatever the archive says, nothing is
// written outside that folder, no link leads out of it, and it grows no larger than its limits.
package unpack

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// These are the faults of an archive. Any other error is the disk's, or the context's.
var (
	ErrDamaged  = errors.New("the archive is damaged")
	ErrTooLarge = errors.New("the archive holds too much")
	ErrUnsafe   = errors.New("the archive names a place outside its folder")
)

// Limits are the most that an archive may hold.
type Limits struct {
	Bytes   int64
	Entries int
}

// maxLink is the longest target of a link, as on Linux.
const maxLink = 4096

// Zip unpacks an archive into a folder, which must exist. After a failure the caller deletes that.
func Zip(ctx context.Context, archive *zip.Reader, dir string, limits Limits) error {
	if err := CheckSizes(archive, limits); err != nil {
		return err
	}
	return into(ctx, dir, limits, func(f *folder) error {
		for _, file := range archive.File {
			if err := f.addZipped(file); err != nil {
				return err
			}
		}
		return nil
	})
}

// CheckSizes refuses at once a zip that admits to being too large. The zip package holds each file to its word.
func CheckSizes(archive *zip.Reader, limits Limits) error {
	left := float64(limits.Bytes) // a sum of integers could wrap round
	for _, file := range archive.File {
		left -= float64(file.UncompressedSize64)
	}
	if left < 0 || len(archive.File) > limits.Entries {
		return ErrTooLarge
	}
	return nil
}

func (f *folder) addZipped(file *zip.File) error {
	content, err := file.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	name, mode := strings.ReplaceAll(file.Name, `\`, "/"), file.Mode() // as Windows PowerShell 5 writes them
	if strings.HasSuffix(name, "/") {
		mode |= fs.ModeDir
	}
	if mode&fs.ModeSymlink == 0 {
		return f.add(entry{name: name, mode: mode, content: content})
	}
	target, err := io.ReadAll(io.LimitReader(content, maxLink))
	if err != nil {
		return damaged(err)
	}
	return f.add(entry{name: name, mode: mode, target: string(target)})
}

// TarGz is Zip for a compressed tar archive.
func TarGz(ctx context.Context, archive io.Reader, dir string, limits Limits) error {
	plain, err := gzip.NewReader(archive)
	if err != nil {
		return damaged(err)
	}
	entries := tar.NewReader(plain)
	return into(ctx, dir, limits, func(f *folder) error {
		for {
			header, err := entries.Next()
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return damaged(err)
			case header.Typeflag == tar.TypeXGlobalHeader:
				continue
			}
			err = f.add(entry{
				name: header.Name, mode: header.FileInfo().Mode(), content: entries,
				target: header.Linkname, isHardLink: header.Typeflag == tar.TypeLink,
			})
			if err != nil {
				return err
			}
		}
	})
}

func damaged(cause error) error { return fmt.Errorf("%w: %w", ErrDamaged, cause) }

// An entry is a file, a folder or a link in an archive.
type entry struct {
	name       string // with slashes
	mode       fs.FileMode
	content    io.Reader
	target     string // of a link
	isHardLink bool
}

// A folder is one that is being filled.
type folder struct {
	stopped func() error
	root    *os.Root
	left    Limits
	links   []entry // made last, so that nothing is written through one
}

func into(ctx context.Context, dir string, limits Limits, fill func(*folder) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	f := &folder{stopped: ctx.Err, root: root, left: limits}
	if err := fill(f); err != nil {
		return err
	}
	return f.makeLinks()
}

func (f *folder) add(e entry) error {
	if err := f.stopped(); err != nil {
		return err
	}
	f.left.Entries--
	e.name = filepath.Clean(filepath.FromSlash(e.name))
	switch {
	case f.left.Entries < 0:
		return ErrTooLarge
	case !filepath.IsLocal(e.name):
		return fmt.Errorf("%w: %q", ErrUnsafe, e.name)
	case e.mode.IsDir():
		return f.root.MkdirAll(e.name, 0o700)
	}
	if err := f.root.MkdirAll(filepath.Dir(e.name), 0o700); err != nil {
		return err
	}
	switch {
	case e.mode&fs.ModeSymlink != 0:
		f.links = append(f.links, e)
	case e.isHardLink && !filepath.IsLocal(e.target):
		return fmt.Errorf("%w: %q", ErrUnsafe, e.target)
	case e.isHardLink:
		return f.root.Link(e.target, e.name)
	case e.mode.IsRegular():
		return f.write(e)
	}
	return nil // a device or a pipe is left out
}

// write makes a file for its owner alone, which is a program if the archive says so.
func (f *folder) write(e entry) error {
	file, err := f.root.OpenFile(e.name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600|e.mode&0o100)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, io.LimitReader(contentOf{e.content, f.stopped}, f.left.Bytes+1))
	f.left.Bytes -= written
	if err == nil && f.left.Bytes < 0 {
		err = ErrTooLarge
	}
	return errors.Join(err, file.Close())
}

// contentOf tells an archive's faults from the disk's, and stops in the middle of a large file.
type contentOf struct {
	reader  io.Reader
	stopped func() error
}

func (c contentOf) Read(p []byte) (int, error) {
	if err := c.stopped(); err != nil {
		return 0, err
	}
	n, err := c.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

// makeLinks follows each link once all are there, since one may lead out by way of another.
func (f *folder) makeLinks() error {
	for _, link := range f.links {
		target := filepath.FromSlash(link.target)
		if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(link.name), target)) {
			return fmt.Errorf("%w: %q", ErrUnsafe, link.name)
		}
		if err := f.root.Symlink(target, link.name); err != nil {
			return err
		}
	}
	for _, link := range f.links {
		if _, err := f.root.Stat(link.name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w: %w", ErrUnsafe, err)
		}
	}
	return nil
}
