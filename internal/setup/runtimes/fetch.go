package runtimes

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/health"
	"mcptray/internal/base/procgroup"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/base/unpack"
)

// limits are several times what the largest runtime holds.
var limits = unpack.Limits{Bytes: 1 << 30, Entries: 50_000}

// A Fetcher adds runtimes to a Depot.
type Fetcher struct {
	Depot
	Progress Progress
	// Environment is what uv needs besides this process's own variables, such as the system's proxy.
	Environment []string
}

// Meet sees to it that the depot has a runtime for each need of an offer. Of two that ask at once, one downloads
// and the other waits for it.
func (f Fetcher) Meet(ctx context.Context, offer Offer) error {
	for _, need := range offer.Needs {
		f.Progress.Tell(text.T("Downloading %s…", need.Kind.Name()), 0, 0)
		if err := f.locked(ctx, need.Kind, func() error { return f.meet(ctx, need) }); err != nil {
			return err
		}
	}
	return nil
}

func (f Fetcher) locked(ctx context.Context, kind Kind, work func() error) error {
	unlock, err := f.lock(ctx, kind)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// meet goes on to another line only if the system is too old or too bare to run the first.
func (f Fetcher) meet(ctx context.Context, need Need) error {
	if _, isMet := f.meeting(need); isMet {
		return nil
	}
	var first error
	for _, line := range need.lines() {
		_, err := f.fetch(ctx, need.Kind, line)
		first = cmp.Or(first, err)
		if err == nil {
			return nil
		} else if !health.Is(err, health.RuntimeUnfit) {
			break
		}
	}
	return first
}

// Newer returns the latest release in the line of a runtime, or "" if it is that. A Python stays as it is, since
// each server's installation is tied to it.
func (d Depot) Newer(ctx context.Context, kept Kept) (string, error) {
	latest := kept.Version
	switch kept.Kind {
	case UV:
		latest = uvVersion
	case Node:
		r, err := d.nodeRelease(ctx, semver.Major("v"+kept.Version))
		if err != nil {
			return "", err
		}
		latest = r.version
	case Python:
	}
	if semver.Compare("v"+latest, "v"+kept.Version) <= 0 {
		return "", nil
	}
	return latest, nil
}

// Renew fetches that release, beside the old one.
func (f Fetcher) Renew(ctx context.Context, old Kept) (next Kept, _ error) {
	err := f.locked(ctx, old.Kind, func() (err error) {
		next, err = f.fetch(ctx, old.Kind, semver.Major("v"+old.Version))
		return err
	})
	return next, err
}

// fetch puts the newest of a line in the depot, by one rename once it has been seen to run. Hold the kind's lock.
func (f Fetcher) fetch(ctx context.Context, kind Kind, line string) (Kept, error) {
	scratch, err := os.MkdirTemp(f.shelf(kind), scratchPrefix)
	if err != nil {
		return Kept{}, err
	}
	defer os.RemoveAll(scratch)
	bring := f.bringArchive
	if kind == Python {
		bring = f.bringPython
	}
	dir, err := bring(ctx, kind, line, scratch)
	if err != nil {
		return Kept{}, err
	}
	version, err := f.tryOut(ctx, kind, dir)
	if err != nil {
		return Kept{}, err
	}
	kept := f.kept(kind, version)
	if !slices.Contains(f.Kept(kind), kept) {
		if err := os.RemoveAll(kept.Dir); err != nil { // one that has lost its program
			return Kept{}, err
		}
		err = atomicfile.Rename(dir, kept.Dir)
	}
	f.deleteFrom(kind, isPart)
	return kept, err
}

// bringArchive downloads and unpacks a release, and returns the folder that is the runtime.
func (f Fetcher) bringArchive(ctx context.Context, kind Kind, line, scratch string) (string, error) {
	r, err := f.release(ctx, kind, line)
	if err != nil {
		return "", err
	}
	archive, err := f.download(ctx, r, f.Progress)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	f.Progress.Tell(text.T("Unpacking %s…", kind.Name()), 1, 1)
	top := filepath.Join(scratch, "top")
	if err := os.Mkdir(top, 0o700); err != nil {
		return "", err
	}
	err = unpackFile(ctx, archive, strings.HasSuffix(r.url, ".tar.gz"), top)
	if errors.Is(err, unpack.ErrDamaged) || errors.Is(err, unpack.ErrUnsafe) || errors.Is(err, unpack.ErrTooLarge) {
		return "", &health.Problem{
			Code: health.InstallFailed, Details: err.Error(),
			Message: text.T("The download of %s cannot be unpacked safely, so it was not used.", kind.Name()),
			Next:    text.T("If it comes from your company's mirror, tell IT."),
		}
	}
	if entries, _ := os.ReadDir(top); len(entries) == 1 && entries[0].IsDir() {
		r.inner = entries[0].Name()
	}
	return filepath.Join(top, r.inner), err
}

func unpackFile(ctx context.Context, archive *os.File, isTar bool, dir string) error {
	size, err := archive.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if isTar {
		return unpack.TarGz(ctx, io.NewSectionReader(archive, 0, size), dir, limits)
	}
	zipped, err := zip.NewReader(archive, size)
	if err != nil {
		return errors.Join(unpack.ErrDamaged, err)
	}
	return unpack.Zip(ctx, zipped, dir, limits)
}

// tryOut runs a runtime, and returns the version that it gives.
func (f Fetcher) tryOut(ctx context.Context, kind Kind, dir string) (string, error) {
	said, err := procgroup.Command(ctx, f.programIn(kind, dir), "--version").CombinedOutput()
	version := VersionIn(string(said))
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil && semver.IsValid(version):
		return version[1:], nil
	}
	details := redact.MaskShapes(strings.TrimSpace(errors.Join(err, errors.New(string(said))).Error()))
	return "", &health.Problem{
		Code: health.RuntimeUnfit, Details: details,
		Message: text.T("%s was downloaded, but does not run on this computer.", kind.Name()),
		Next:    text.T("The system may be too old for it, or security software may have stopped it. Update the system, or ask IT."),
	}
}
