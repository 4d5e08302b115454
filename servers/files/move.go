package files

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

type moveInput struct {
	Source      string `json:"source" max:"4096" example:"plan.md" about:"absolute, or relative to a shared folder"`
	Destination string `json:"destination" max:"4096" example:"Archive/plan.md" about:"the whole new path, with its name; folders above it are made"`
}

func (f *files) findBoth(in moveInput, how lookup) (from, to place, err error) {
	if from, err = f.find(in.Source, how); err == nil {
		to, err = f.findNear(from, in.Destination, toMove)
	}
	return from, to, err
}

func taken(p place) error {
	return kit.Fail(toolerror.InvalidArgument, "%s already exists, so nothing was changed. Give a whole new path that ends in a free name.", p.shown)
}

func (f *files) move(ctx context.Context, in moveInput) (string, error) {
	from, to, err := f.findBoth(in, toMove)
	if err != nil {
		return "", err
	}
	return inParent(from, false, func(source folder) (string, error) {
		info, err := source.Lstat(from.name())
		if err != nil {
			return "", err
		}
		if rest, inside := below(from.path, to.path); inside && len(rest) > 0 {
			return "", kit.Fail(toolerror.InvalidArgument, "%s cannot be moved into itself. Choose a destination outside it.", from.shown)
		}
		if err := f.checkMovable(ctx, source, info, from, to); err != nil {
			return "", err
		}
		return inParent(to, true, func(destination folder) (string, error) {
			// On a Mac or a PC, a name in other letter case is the file itself.
			if there, err := destination.Lstat(to.name()); err == nil && (!os.SameFile(info, there) || from.path == to.path || fold(from.path) != fold(to.path)) {
				return "", taken(to)
			}
			err := ctx.Err()
			if err == nil {
				err = rename(source, from.name(), destination, to.name())
			}
			if errors.Is(err, errOtherDisk) {
				err = moveAcross(ctx, source, from, target{place: to, at: destination})
			} else if err == nil {
				kit.Audit(ctx, slog.String("path", to.path), slog.String("from", from.path))
			}
			return "Successfully moved " + from.shown + " to " + to.shown, err
		})
	})
}

// moveAcross moves a file to another disk. The old one goes only when the new one is whole.
func moveAcross(ctx context.Context, source folder, from place, to target) error {
	old, err := source.open(from.name())
	if errors.Is(err, errIsFolder) || errors.Is(err, errSpecial) {
		return kit.Fail(toolerror.InvalidArgument, "Only a file can be moved to another disk. Move the files in %s one by one, or ask the user to drag it there.", from.shown)
	} else if err != nil {
		return from.explain(err)
	}
	defer old.Close()
	if err := to.put(ctx, old, old.info.Mode().Perm()); err != nil {
		return err
	}
	_ = to.at.Chtimes(to.name(), old.info.ModTime(), old.info.ModTime()) // some disks keep no dates
	if err = (target{from, source, old}).release(ctx); err == nil {
		err = source.Remove(from.name())
	}
	if err != nil {
		return kit.Fail(toolerror.Interrupted, "%s was copied to %s, but could not be removed afterwards, so both exist. Check them.", from.shown, to.shown)
	}
	kit.Audit(ctx, slog.String("from", from.path))
	return nil
}

// checkMovable fails if moving what is at the first place, to the second if there is one, would
// take something out of a protected place or put something in one, or change what is shared.
func (f *files) checkMovable(ctx context.Context, parent folder, info fs.FileInfo, places ...place) error {
	from := places[0]
	for _, p := range places {
		if slices.ContainsFunc(f.folders, func(shared string) bool {
			_, given := below(p.shown, shared)
			_, resolved := below(p.path, realPath(shared))
			return given || resolved
		}) {
			return kit.Fail(toolerror.PermissionDenied, "%s is a shared folder, or holds one, so it must stay as it is. The user can change it themselves.", p.shown)
		}
	}
	check := func(relative string, mode fs.FileMode) error {
		for _, p := range places {
			for _, path := range []string{filepath.Join(p.shown, relative), filepath.Join(p.path, relative)} {
				if p.guard.is(guardNames(path)) || mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 && !mode.IsDir() && p.guard.leadsTo(path) {
					return protectedError(path)
				}
			}
		}
		return nil
	}
	if err := check("", info.Mode()); err != nil || !info.IsDir() {
		return err
	}
	at, err := parent.enter(from.name())
	if err != nil {
		return err
	}
	defer at.Close()
	w := &walk{visit: func(b *branch, entry fs.DirEntry) (bool, error) {
		return true, check(b.relative+entry.Name(), entry.Type())
	}}
	if err := w.run(ctx, at); err != nil || w.unreadable.Load() == 0 {
		return err
	}
	return kit.Fail(toolerror.PermissionDenied, "%s holds a folder that cannot be opened, so it cannot be checked for keys. The user can move it themselves.", from.shown)
}

func (f *files) copy(ctx context.Context, in moveInput) (string, error) {
	from, to, err := f.findBoth(in, toChange)
	if err != nil {
		return "", err
	}
	return onTarget(from, false, func(source target) (string, error) {
		return inParent(to, true, func(destination folder) (string, error) {
			if _, err := destination.Lstat(to.name()); err == nil {
				return "", taken(to)
			}
			if err := (target{place: to, at: destination}).put(ctx, source.old, source.old.info.Mode().Perm()); err != nil {
				return "", err
			}
			kit.Audit(ctx, slog.String("from", from.path))
			return "Successfully copied " + from.shown + " to " + to.shown, nil
		})
	})
}
