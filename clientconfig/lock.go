package clientconfig

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// staleLock is the age at which the apps themselves take a lock to be abandoned. They touch one that
// they hold for longer.
const staleLock = 10 * time.Second

// lock takes the app's own lock on its file, if it has one.
func (f File) lock(ctx context.Context) (unlock func(), err error) {
	if !f.Client.locks {
		return func() {}, nil
	}
	folder := f.Path + ".lock"
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(2 * staleLock); time.Now().Before(deadline); {
		if err := os.Mkdir(folder, 0o700); !errors.Is(err, fs.ErrExist) {
			return func() { _ = os.Remove(folder) }, err
		}
		if info, err := os.Stat(folder); err == nil && time.Since(info.ModTime()) > staleLock {
			_ = os.RemoveAll(folder)
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, errChanged
}
