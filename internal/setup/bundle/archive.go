package bundle

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"image"
	_ "image/jpeg" // for icons
	_ "image/png"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/unpack"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
)

const manifestName = "manifest.json"

// limits leave room for a bundle that holds a browser, or all of its node_modules.
var limits = unpack.Limits{Bytes: 2 << 30, Entries: 200_000}

const (
	// maxDirectory is the most bytes in an archive's list of its files, which is read whole.
	maxDirectory = 48 << 20
	maxIcon      = 4 << 20
	maxIconSide  = 2048
)

// An Archive is a bundle's file, open.
type Archive struct {
	Manifest
	Picture []byte // its Icon, if that can be shown

	file    *os.File
	zip     *zip.Reader
	entries map[string]*zip.File // by their paths from the manifest's folder
}

// Open reads a bundle, and refuses one that could not work on a computer. It unpacks nothing.
func Open(file string, c computer.Computer) (*Archive, error) {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, health.Invalid(text.T("There is no file at %s.", file), text.T("Choose a file that exists, or plug in its disk."))
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, notABundle(file)
	}
	a := &Archive{}
	if a.file, err = os.Open(file); err != nil {
		return nil, err
	}
	if err := a.read(info.Size(), c); err != nil {
		a.Close()
		return nil, explain(file, err)
	}
	a.File = file
	return a, nil
}

// Close ends the use of its file. Its Manifest and Picture stay.
func (a *Archive) Close() { _ = a.file.Close() } // it was only read

func (a *Archive) read(size int64, c computer.Computer) error {
	if err := a.list(size); err != nil {
		return err
	}
	if a.entries[manifestName] == nil {
		return notABundle(a.file.Name())
	}
	content, err := a.head(manifestName, maxManifest+1)
	if err != nil {
		return err
	}
	if a.Manifest, err = ReadManifest(content, c); err != nil {
		return err
	}
	a.readIcon()
	a.Runs = definition.Command{Words: a.anchored(a.Words(), c.OS)}
	return a.checkCommand(c.OS)
}

// A meteredFile fails once more has been read from it than is left.
type meteredFile struct {
	io.ReaderAt
	left int64
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	m.left -= int64(len(p))
	if m.left < 0 {
		return 0, unpack.ErrTooLarge
	}
	return m.ReaderAt.ReadAt(p, offset)
}

// list reads the names of the files. Whoever zips a folder, and not its contents, has them all one level down.
func (a *Archive) list(size int64) (err error) {
	metered := &meteredFile{a.file, maxDirectory}
	if a.zip, err = zip.NewReader(metered, size); err != nil {
		return err
	}
	metered.left = 2 * limits.Bytes
	if err := unpack.CheckSizes(a.zip, limits); err != nil {
		return err
	}
	a.zip.File = slices.DeleteFunc(a.zip.File, func(f *zip.File) bool { return strings.HasPrefix(f.Name, "__MACOSX/") })
	top := topFolder(a.zip.File)
	a.entries = map[string]*zip.File{}
	for _, f := range a.zip.File {
		f.Name = "./" + strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), top)
		name := path.Clean(f.Name)
		if !fs.ValidPath(name) || strings.HasPrefix(f.Name, ".//") {
			return unpack.ErrUnsafe
		}
		a.entries[name] = f
	}
	return nil
}

// topFolder returns the one that holds all of some files, with its slash, or "".
func topFolder(files []*zip.File) (top string) {
	for _, f := range files {
		folder, _, isInFolder := strings.Cut(strings.ReplaceAll(f.Name, `\`, "/"), "/")
		if !isInFolder || !filepath.IsLocal(folder) || top != "" && top != folder+"/" {
			return ""
		}
		top = folder + "/"
	}
	return top
}

// head reads the start of a file in the archive.
func (a *Archive) head(name string, most int64) ([]byte, error) {
	if a.entries[name] == nil {
		return nil, fs.ErrNotExist
	}
	content, err := a.entries[name].Open()
	if err == nil {
		defer content.Close()
		var head []byte
		if head, err = io.ReadAll(io.LimitReader(content, most)); err == nil {
			return head, nil
		}
	}
	return nil, errors.Join(unpack.ErrDamaged, err)
}

func (a *Archive) readIcon() {
	content, _ := a.head(a.Icon, maxIcon) // it can do without
	size, _, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || len(content) == maxIcon || max(size.Width, size.Height) > maxIconSide {
		a.Icon = ""
		return
	}
	a.Picture = content
}

// anchored makes a command mean the same in any working folder, since a server's is its data folder.
func (a *Archive) anchored(words []string, os string) []string {
	words = slices.Clone(words)
	if program := inside(words[0]); os == "windows" && a.entries[program+".exe"] != nil {
		words[0] = folderMark + "/" + program + ".exe"
	}
	if run, ok := programs.UVRunIn(words); ok { // it finds its project, and any file, from the folder that it is given
		return inBundleFolder(run)
	}
	for i, word := range words {
		entry := a.entries[inside(word)]
		isOwnFile := entry != nil && !entry.Mode().IsDir() && (i == 0 || strings.ContainsAny(word, `./\`))
		if isOwnFile && (i == 0 || words[i-1] != "-m") { // after which comes a Python module's name
			words[i] = folderMark + "/" + inside(word)
		}
	}
	return words
}

// inBundleFolder has "uv run" work in the bundle, unless it names another folder.
func inBundleFolder(run programs.UVRun) []string {
	if !run.Has("--directory") {
		return run.With("--directory", folderMark).Words()
	}
	if option := slices.Index(run.Start, "--directory"); option >= 0 && path.Clean(run.Start[option+1]) == "." {
		run.Start[option+1] = folderMark
	}
	return run.Words()
}

// checkCommand looks at the file that the command starts with, which is its program or its script.
func (a *Archive) checkCommand(os string) error {
	for i, word := range a.Words()[:min(2, len(a.Words()))] {
		name := inside(word)
		if name == "" || !strings.HasPrefix(word, folderMark) || strings.Contains(name, "{{") {
			continue
		}
		head, err := a.head(name, 4)
		switch {
		case i == 0 && err == nil:
			return checkProgram(a.Title, head, os)
		case i == 0 && a.entries[name+".exe"] != nil:
			return checkProgram(a.Title, []byte("MZ"), os)
		case errors.Is(err, fs.ErrNotExist) && (i == 0 || path.Ext(name) != ""): // Node also takes a folder
			return faulty(text.T("It lacks the file that it starts with, %s.", name))
		}
	}
	return nil
}

// Unpack puts the bundle's files in a folder, which must exist. After a failure the caller deletes that.
func (a *Archive) Unpack(ctx context.Context, dir string) error {
	for _, program := range []string{inside(a.Words()[0]), a.EntryPoint} { // one zipped on Windows has no modes
		if entry := a.entries[program]; entry != nil && entry.Mode().IsRegular() {
			entry.SetMode(0o755)
		}
	}
	return explain(a.File, unpack.Zip(ctx, a.zip, dir, limits))
}

func notABundle(file string) error {
	return health.Invalid(text.T("%s is not a bundle.", filepath.Base(file)),
		text.T("Choose a file whose name ends in .mcpb or .dxt, as you downloaded it."))
}

// explain words the faults of an archive.
func explain(file string, err error) error {
	isBroken := errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
	switch {
	case errors.Is(err, unpack.ErrTooLarge):
		return faulty(text.T("It holds over %d GB or over %d files.", limits.Bytes>>30, limits.Entries))
	case errors.Is(err, unpack.ErrUnsafe):
		return health.Invalid(text.T("%s would put files outside its own folder.", filepath.Base(file)),
			text.T("Nothing was kept. Do not use it, and tell its author."))
	case isBroken && !HasEnding(file):
		return notABundle(file)
	case isBroken, errors.Is(err, unpack.ErrDamaged):
		p := health.Invalid(text.T("%s is damaged, or is not all there.", filepath.Base(file)), text.T("Download it again."))
		p.Details = err.Error()
		return p
	}
	return err
}
