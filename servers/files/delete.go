package files

import (
	"context"
	"log/slog"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

func (f *files) delete(ctx context.Context, in fileInput) (string, error) {
	p, err := f.find(in.Path, toMove)
	if err != nil {
		return "", err
	}
	return inParent(p, false, func(parent folder) (string, error) {
		info, err := parent.Lstat(p.name())
		if err != nil {
			return "", err
		}
		if err := f.checkMovable(ctx, parent, info, p); err != nil {
			return "", err
		}
		var kept string
		if !info.IsDir() && info.Mode()&special == 0 {
			if kept, err = f.keepBeforeDeleting(ctx, parent, p); err != nil {
				return "", err
			}
		}
		if err := parent.Remove(p.name()); err != nil && info.IsDir() {
			return "", kit.Fail(toolerror.InvalidArgument, "%s is a folder that is not empty, or may not be deleted. Delete its files one by one first, so that each can be restored.", p.shown)
		} else if err != nil {
			return "", err
		}
		kit.Audit(ctx, slog.String("path", p.path), slog.Int64("bytes", info.Size()))
		return "Successfully deleted " + p.shown + kept, nil
	})
}

func (f *files) keepBeforeDeleting(ctx context.Context, parent folder, p place) (string, error) {
	old, err := parent.open(p.name())
	if err != nil {
		return "", err
	}
	defer old.Close()
	t := target{p, parent, old}
	kept, err := f.attic.keep(ctx, t)
	if err != nil {
		return "", err
	}
	return kept, t.release(ctx)
}
