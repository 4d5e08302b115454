package packages

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/computer"
)

// An inventory tells what a server has written in an installation from what came with it.
type inventory struct {
	dir, aside string
	shipped    listing // nil if that is not known
	own        listing // what the server has added or changed
	spare      listing
}

// open takes the inventory of one version of a package. If what was shipped is not known, everything in
// the package's own folder counts as the server's, but for the packages that it depends on.
func (s Shelf) open(name, version string) (inventory, error) {
	dir := s.folder(version)
	v := inventory{dir: dir, aside: s.asidePath(version), own: listing{}}
	v.shipped = readListing(dir, shippedList)
	v.spare = readListing(dir, spareList)
	err := walk(dir, func(file string, mode fs.FileMode) error {
		inner, inPackage := strings.CutPrefix(file, "node_modules/"+name+"/")
		isDependency := !inPackage || slices.Contains(strings.Split(inner, "/"), "node_modules")
		if v.shipped[file] == codeDigest || v.shipped == nil && isDependency {
			return nil
		}
		digest, err := digestOf(v.path(file), mode)
		if digest != v.shipped[file] {
			v.own[file] = digest
		}
		return err
	})
	return v, err
}

func (v inventory) path(file string) string { return filepath.Join(v.dir, file) }

// mayShip reports whether a file came with the package, or may have.
func (v inventory) mayShip(file string) bool { return v.shipped == nil || v.shipped[file] != "" }

func (v inventory) hasCode(file string) bool {
	info, err := os.Lstat(v.path(file))
	return err == nil && !info.IsDir() && isCode(file, info.Mode())
}

func (v inventory) setAside(file string) error {
	kept := filepath.Join(v.aside, file)
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return err
	}
	return atomicfile.Rename(v.path(file), kept)
}

// CarryOver gives one version of a package just the files that the server has written in another. The
// official memory server, for one, keeps all of its user's data there. The server must not be running.
// The first version keeps its files, so it is still fit for use if this fails or is killed.
func (s Shelf) CarryOver(name, from, to string) error {
	if _, err := os.Stat(s.folder(from)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	source, err := s.open(name, from)
	if err != nil {
		return err
	}
	target, err := s.open(name, to)
	if err != nil {
		return err
	}
	load := loadFor(source, target)
	if err := target.makeRoom(load); err != nil {
		return err
	}
	// Until the last is copied, the copies are the spare ones.
	if err := load.write(target.dir, spareList); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(load)) {
		if err := copyEntry(source.path(file), target.path(file)); err != nil {
			return err
		}
	}
	if err := load.write(source.dir, spareList); err != nil {
		return err
	}
	return atomicfile.Remove(target.path(spareList))
}

// loadFor chooses the files to copy.
func loadFor(source, target inventory) listing {
	load := maps.Clone(source.own)
	// The target keeps its code, which includes any that it fetched for itself at its trial.
	maps.DeleteFunc(load, func(file, _ string) bool { return target.hasCode(file) && !target.isStaleCopy(file) })
	// A shipped file that the server changed in the target may since have been changed back.
	for file := range target.own {
		digest := source.shipped[file]
		isPristine := source.own[file] == "" && digest != "" && digest != codeDigest
		if isPristine && target.shipped[file] != "" && computer.Exists(source.path(file)) {
			load[file] = digest
		}
	}
	return load
}

// isStaleCopy reports whether a file is one that the server added, and that has since been carried on.
func (v inventory) isStaleCopy(file string) bool {
	return !v.mayShip(file) && v.own[file] == v.spare[file]
}

// makeRoom takes out the server's files from an earlier time, so that what was deleted since stays
// deleted, and no old journal meets a newer database. A file that has no copy elsewhere is set aside.
func (v inventory) makeRoom(load listing) error {
	for _, file := range slices.Backward(slices.Sorted(maps.Keys(v.own))) { // a folder after its contents
		digest, replaced := v.own[file], load[file] != ""
		var err error
		switch {
		case !replaced && v.mayShip(file):
		case digest == folderDigest:
			_ = os.Remove(v.path(file)) // it stays if it holds code
		case digest == v.spare[file], digest == load[file]:
			if !replaced || !v.mayShip(file) {
				err = atomicfile.Remove(v.path(file))
			}
		case !v.hasCode(file):
			err = v.setAside(file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyEntry copies a file with its permissions and date, a link, or a folder without its contents.
func copyEntry(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.MkdirAll(to, 0o700)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return copyLink(from, to)
	}
	content, err := os.Open(from)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := atomicfile.Write(to, content, atomicfile.Options{Mode: info.Mode().Perm()}); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

func copyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if err := os.Remove(to); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Symlink(target, to)
}
