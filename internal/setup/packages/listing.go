package packages

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/atomicfile"
)

// The listings that an installation keeps at its top.
const (
	// shippedList has all that was there when npm or uv had finished. Older versions of MCP Tray left it empty.
	shippedList = ".installed"
	// spareList has those of the server's own files that another installation has too.
	spareList = ".spare"
)

// A listing has a digest for each entry of an installation, by its path with slashes.
type listing map[string]string

// The digests of entries whose contents are not compared.
const (
	folderDigest = "folder"
	codeDigest   = "code"
)

var codeEndings = []string{
	".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".map", ".wasm", ".node",
	".exe", ".dll", ".so", ".dylib", ".cmd", ".ps1", ".sh", ".py", ".pyd",
}

// isCode reports whether a file is a part of a program, and so belongs to one version alone.
func isCode(file string, mode fs.FileMode) bool {
	name := path.Base(file)
	if name == "package.json" || strings.HasSuffix(name, "package-lock.json") {
		return true
	}
	if ending := path.Ext(name); ending != "" {
		return slices.Contains(codeEndings, ending)
	}
	return mode.IsRegular() && mode&0o100 != 0
}

// walk visits the files, folders and links of an installation, but for its listings and Python's caches.
func walk(dir string, visit func(file string, mode fs.FileMode) error) error {
	return filepath.WalkDir(dir, func(full string, entry fs.DirEntry, err error) error {
		if err != nil || full == dir {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{"__pycache__", projectVenv, projectCache}, entry.Name()) {
			return fs.SkipDir
		}
		file := filepath.ToSlash(full[len(dir)+1:])
		isOrdinary := entry.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0
		if !isOrdinary || file == shippedList || file == spareList {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return visit(file, info.Mode())
	})
}

func digestOf(full string, mode fs.FileMode) (string, error) {
	if mode.IsDir() {
		return folderDigest, nil
	}
	if mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(full)
		return "link to " + target, err
	}
	content, err := os.Open(full)
	if err != nil {
		return "", err
	}
	defer content.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, content)
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
}

// listShipped lists an installation that has never run. Its code, which is most of it, is not read.
func listShipped(dir string) (listing, error) {
	shipped := listing{}
	err := walk(dir, func(file string, mode fs.FileMode) (err error) {
		// npm's links to programs count too, since a restore may turn them into copies.
		if !mode.IsDir() && (isCode(file, mode) || path.Base(path.Dir(file)) == ".bin") {
			shipped[file] = codeDigest
			return nil
		}
		shipped[file], err = digestOf(filepath.Join(dir, file), mode)
		return err
	})
	return shipped, err
}

// readListing gives nil for one that is missing, empty or damaged.
func readListing(dir, name string) listing {
	l, err := atomicfile.ReadJSON[listing](filepath.Join(dir, name))
	if err != nil {
		return nil
	}
	return l
}

func (l listing) write(dir, name string) error {
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, name), bytes.NewReader(data), atomicfile.Options{})
}
