package store

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"golang.org/x/mod/semver"

	"mcptray/internal/atomicfile"
)

// build identifies the program that bin holds a copy of.
type build struct {
	Version  string    `json:"version"`
	Modified time.Time `json:"modified"`
}

func (b build) olderThan(other build) bool {
	if order := semver.Compare("v"+b.Version, "v"+other.Version); order != 0 {
		return order < 0
	}
	return b.Modified.Before(other.Modified)
}

// Program is the one path that AI apps are told to start. It stays valid when the app is moved
// or updated.
func (s Store) Program() string {
	if runtime.GOOS == "windows" {
		return s.path("bin", "mcptray.exe")
	}
	return s.path("bin", "mcptray")
}

// InstallProgram copies source to Program, unless that is already as new. Processes that run
// the old copy carry on.
func (s Store) InstallProgram(source, version string) error {
	f, err := os.Open(source)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	next, record := build{version, info.ModTime()}, s.path("bin", "build.json")
	if current, err := os.Stat(s.Program()); err == nil {
		installed, err := atomicfile.ReadJSON[build](record)
		if os.SameFile(current, info) || err == nil && !installed.olderThan(next) {
			return nil
		}
	}
	if err := os.MkdirAll(s.path("bin"), ownerOnly); err != nil {
		return err
	}
	opts := atomicfile.Options{Mode: ownerOnly}
	if runtime.GOOS == "windows" {
		opts.BeforeRename = s.moveProgramAside
	}
	if err := atomicfile.Write(s.Program(), f, opts); err != nil {
		return err
	}
	return writeJSON(record, next, atomicfile.Options{})
}

// moveProgramAside frees the program's name: Windows lets a running program be renamed, but not
// replaced. Copies moved aside earlier are removed once nothing runs them.
func (s Store) moveProgramAside() error {
	earlier, _ := namesIn(s.path("bin"), "", ".old")
	for _, name := range earlier {
		_ = os.Remove(s.path("bin", name))
	}
	err := os.Rename(s.Program(), fmt.Sprintf("%s.%d.old", s.Program(), time.Now().UnixNano()))
	if os.IsNotExist(err) {
		return nil
	}
	return err
}
