// Package runtimes fetches and keeps MCP Tray's own Node.js, uv and Python, for a computer that has none that fits.
// They lie in one folder, and nothing outside it changes.
package runtimes

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/computer"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// A Kind is a runtime, by the name of its folder and its program.
type Kind string

// The kinds, in the order in which they are fetched: uv fetches Python.
const (
	Node   Kind = "node"
	UV     Kind = "uv"
	Python Kind = "python"
)

// Kinds has them all.
var Kinds = []Kind{Node, UV, Python}

var names = map[Kind]string{Node: "Node.js", UV: "uv", Python: "Python"}

// Name is the runtime as people know it, in any language.
func (k Kind) Name() string { return names[k] }

// A Depot is the folder of runtimes. Each is in KIND/VERSION, which is there only if it is whole.
type Depot struct {
	computer.Computer
	Dir  string
	Arch string // as runtime.GOARCH

	otherPlaces *places // for tests
}

// In returns the Depot of a computer's user.
func In(c computer.Computer) Depot {
	return Depot{Computer: c, Dir: c.Path("~/.mcptray/runtimes"), Arch: runtime.GOARCH}
}

// A Kept is one runtime in the depot.
type Kept struct {
	Kind    Kind   `json:"kind"`
	Version string `json:"version"`
	Dir     string `json:"folder"`
	Program string `json:"-"`
}

// Title is its name and version.
func (k Kept) Title() string { return k.Kind.Name() + " " + k.Version }

// Holds reports whether a path is inside it.
func (k Kept) Holds(path string) bool { return isInside(k.Dir, path) }

// Holds reports whether a path is inside any runtime.
func (d Depot) Holds(path string) bool { return isInside(d.Dir, path) }

func isInside(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Kept lists the runtimes of some kinds, the newest of each first.
func (d Depot) Kept(kinds ...Kind) (all []Kept) {
	for _, kind := range kinds {
		entries, _ := os.ReadDir(d.shelf(kind)) // there may be none
		var ofKind []Kept
		for _, entry := range entries {
			kept := d.kept(kind, entry.Name())
			if semver.IsValid("v"+kept.Version) && computer.Exists(kept.Program) {
				ofKind = append(ofKind, kept)
			}
		}
		slices.SortFunc(ofKind, func(a, b Kept) int { return semver.Compare("v"+b.Version, "v"+a.Version) })
		all = append(all, ofKind...)
	}
	return all
}

func (d Depot) shelf(kind Kind) string { return filepath.Join(d.Dir, string(kind)) }

func (d Depot) kept(kind Kind, version string) Kept {
	dir := filepath.Join(d.shelf(kind), version)
	return Kept{Kind: kind, Version: version, Dir: dir, Program: d.programIn(kind, dir)}
}

// programIn follows each runtime's own layout.
func (d Depot) programIn(kind Kind, dir string) string {
	switch {
	case d.OS == "windows":
		return filepath.Join(dir, string(kind)+".exe")
	case kind == Node:
		return filepath.Join(dir, "bin", "node")
	case kind == Python:
		return filepath.Join(dir, "bin", "python3")
	}
	return filepath.Join(dir, "uv")
}

// Size is the room that a folder takes, in bytes.
func Size(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // What cannot be read is not counted.
		}
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}

// scratchPrefix starts the name of a runtime that is being made or deleted.
const scratchPrefix = ".new-"

// lock is held by whoever adds or deletes a runtime of some kind. It clears what a killed holder left.
func (d Depot) lock(ctx context.Context, kind Kind) (unlock func(), _ error) {
	unlock, err := atomicfile.Lock(ctx, filepath.Join(d.shelf(kind), ".lock"))
	if err != nil {
		return nil, err
	}
	d.deleteFrom(kind, func(name string) bool { return strings.HasPrefix(name, scratchPrefix) })
	return unlock, nil
}

// deleteFrom deletes some entries of a kind's folder. What cannot go now goes the next time.
func (d Depot) deleteFrom(kind Kind, unwanted func(name string) bool) {
	entries, _ := os.ReadDir(d.shelf(kind))
	for _, entry := range entries {
		if unwanted(entry.Name()) {
			_ = os.RemoveAll(filepath.Join(d.shelf(kind), entry.Name()))
		}
	}
}

// Remove deletes a runtime.
func (d Depot) Remove(ctx context.Context, kept Kept) error {
	unlock, err := d.lock(ctx, kept.Kind)
	if err != nil {
		return err
	}
	defer unlock()
	// Renamed first, so that half a runtime is never taken for a whole one.
	doomed := filepath.Join(d.shelf(kept.Kind), scratchPrefix+rand.Text())
	if err := atomicfile.Rename(kept.Dir, doomed); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &health.Problem{
			Code: health.Unknown, Details: err.Error(),
			Message: text.T("%s cannot be deleted now.", kept.Title()),
			Next:    text.T("Quit your AI apps, then try again."),
		}
	}
	return os.RemoveAll(doomed)
}

// Cache is where our own npx or uv keeps what it fetches for a server that is not locked.
func (d Depot) Cache(kind Kind) string { return filepath.Join(d.shelf(kind), ".cache") }

// Sweep deletes the unfinished downloads of a kind, and its cache if no runtime of that kind is left.
func (d Depot) Sweep(ctx context.Context, kind Kind) error {
	if !computer.Exists(d.shelf(kind)) {
		return nil
	}
	unlock, err := d.lock(ctx, kind)
	if err != nil {
		return err
	}
	defer unlock()
	d.deleteFrom(kind, isPart)
	if len(d.Kept(kind)) > 0 {
		return nil
	}
	return os.RemoveAll(d.Cache(kind))
}

// VersionIn returns the first version in some text, as the semver package wants it.
func VersionIn(text string) string {
	return "v" + regexp.MustCompile(`\d+(\.\d+){0,2}`).FindString(text)
}
