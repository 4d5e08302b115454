package files

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/toolerror"
	"mcptray/servers/kit"
)

const (
	keptFor = 7 * 24 * time.Hour
	// maxKept is where changes are refused. Making room instead would break the promise of 7 days.
	maxKept = 4 << 30
)

// The attic keeps what was replaced or deleted, each in a file named VERSION_KEY_NAME. It is used
// only under the lock for changes.
type attic struct {
	shelf   kit.Shelf
	size    int64
	counted time.Time
}

func keyOf(p place) string {
	sum := sha256.Sum256([]byte(p.path))
	return hex.EncodeToString(sum[:6])
}

// keep copies the target's contents, and returns a sentence that says where.
func (a *attic) keep(ctx context.Context, t target) (string, error) {
	if err := t.writable(); err != nil {
		return "", err
	}
	size := t.old.info.Size()
	if time.Since(a.counted) > time.Minute || a.size+size > maxKept {
		a.size = a.shelf.Prune(keptFor, math.MaxInt64)
		a.counted = time.Now()
	}
	if a.size+size > maxKept {
		return "", kit.Fail(toolerror.TooLarge,
			"%s was left alone, because no copy of it could be kept: the copies would pass 4 GB. "+
				"The user can do this themselves, or empty %s.", t.shown, a.shelf)
	}
	version := time.Now().UTC().Format("20060102-150405.000000")
	name := strings.ToValidUTF8(t.name()[max(0, len(t.name())-150):], "")
	path := a.shelf.Path(version + "_" + keyOf(t.place) + "_" + name)
	content := &countingReader{from: io.NewSectionReader(t.old, 0, size), stop: ctx.Err}
	opts := atomicfile.Options{Like: t.old.File, Mode: t.old.info.Mode().Perm()}
	if err := atomicfile.Save(path, content, opts); err != nil {
		return "", a.explain(t, err)
	}
	a.size += size
	kit.Audit(ctx, slog.String("kept", version))
	return fmt.Sprintf("\nWhat it held is kept for 7 days at %s. To undo, call restore_file with version %s.",
		path, version), nil
}

// explain names the attic's disk, which need not be the target's.
func (a *attic) explain(t target, err error) error {
	if failure := diskError(string(a.shelf), err); failure != nil {
		return kit.Fail(failure.Code, "%s was left alone, because no copy of it could be kept. %s",
			t.shown, failure.Message)
	}
	return err
}

// versions lists the copies of a place, oldest first, with the names of their files.
func (a *attic) versions(p place) (versions, names []string) {
	entries, _ := os.ReadDir(string(a.shelf)) // it may not exist yet
	key := keyOf(p)
	for _, entry := range entries {
		if version, rest, _ := strings.Cut(entry.Name(), "_"); strings.HasPrefix(rest, key+"_") {
			versions = append(versions, version)
			names = append(names, entry.Name())
		}
	}
	return versions, names
}

type restoreInput struct {
	fileInput
	Version string `json:"version,omitempty" max:"40" example:"20260314-093000.000000" about:"as the change's result gave it; by default the latest"`
}

func (f *files) restore(ctx context.Context, in restoreInput) (string, error) {
	p, err := f.findFile(in.Path)
	if err != nil {
		return "", err
	}
	versions, names := f.attic.versions(p)
	chosen := len(versions) - 1
	if in.Version != "" {
		chosen = slices.Index(versions, in.Version)
	}
	switch {
	case len(versions) == 0:
		return "", kit.Fail(toolerror.NotFound,
			"No earlier version of %s is kept. "+
				"Only what these tools replaced or deleted in the last 7 days is, under the full path that it had then.", p.shown)
	case chosen < 0:
		latest := strings.Join(versions[max(0, len(versions)-20):], ", ")
		return "", kit.Fail(toolerror.NotFound, "There is no such version of %s. The latest are: %s.", p.shown, latest)
	}
	saved, err := os.Open(f.attic.shelf.Path(names[chosen]))
	if err != nil {
		return "", err
	}
	defer saved.Close()
	info, err := saved.Stat()
	if err != nil {
		return "", err
	}
	return onTarget(ctx, p, true, func(t target) (string, error) {
		kept, err := f.replace(ctx, t, saved, &file{saved, info})
		return fmt.Sprintf("Restored %s to version %s%s", p.shown, versions[chosen], kept), err
	})
}
