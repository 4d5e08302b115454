package graph

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"syscall"

	"go.etcd.io/bbolt"

	"mcptray/internal/base/atomicfile"
)

// A Store is the folder of one memory. It is made by the first change.
type Store string

// Errors that say why a Store cannot be used. Its file is left as it is.
var (
	ErrDamaged = errors.New("the memory's file is damaged")
	ErrTooNew  = errors.New("the memory's format is newer than this program")
)

// File is where the memory is, or would be.
func (s Store) File() string { return filepath.Join(string(s), "memory.db") }

func (s Store) exists() bool {
	_, err := os.Stat(s.File())
	return !errors.Is(err, fs.ErrNotExist)
}

// View lets read see the memory as it is at one moment. It is not called if nothing was ever remembered.
func (s Store) View(ctx context.Context, read func(*Reader) error) error {
	if !s.exists() {
		return nil
	}
	return s.locked(ctx, func() error { return s.view(read) })
}

// update makes all of a change, or none of it.
func (s Store) update(ctx context.Context, change func(*writer) error) error {
	return s.locked(ctx, func() error {
		return s.write(func(w *writer) error {
			if err := change(w); err != nil {
				return err
			}
			return ctx.Err()
		})
	})
}

// Destroy deletes the memory.
func (s Store) Destroy(ctx context.Context) error {
	if !s.exists() {
		return nil
	}
	return s.locked(ctx, func() error { return atomicfile.Remove(s.File()) })
}

// turns has a channel for each Store, on which this process's calls queue rather than poll for the lock.
var turns sync.Map

// locked runs work with the memory up to date, and every other call and process kept out.
func (s Store) locked(ctx context.Context, work func() error) error {
	queue, _ := turns.LoadOrStore(s, make(chan struct{}, 1))
	turn, _ := queue.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	unlock, err := atomicfile.Lock(ctx, filepath.Join(string(s), "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.tend(); err != nil {
		return err
	}
	return work()
}

// tend checks that the file is whole, and does what has fallen due. What of that fails, as on a full disk, is
// tried at the next call.
func (s Store) tend() error {
	var behind, expired bool
	err := s.view(func(r *Reader) error {
		if info, err := os.Stat(s.File()); err == nil && info.Size() < r.tx.Size() {
			return ErrDamaged
		}
		behind, expired = r.isBehind(), r.hasExpired()
		return nil
	})
	if behind {
		_ = s.write((*writer).catchUp)
	}
	if expired {
		_ = s.erase(Change.expired)
	}
	return err
}

func (s Store) view(read func(*Reader) error) error {
	if !s.exists() {
		return nil
	}
	return withFile(s.File(), true, func(db *bbolt.DB) error {
		return db.View(func(tx *bbolt.Tx) error {
			r, err := newReader(tx)
			if err != nil {
				return err
			}
			return read(r)
		})
	})
}

func (s Store) write(change func(*writer) error) error {
	if !s.exists() {
		if err := s.replace(func(db *bbolt.DB) error { return db.Update(createBuckets) }); err != nil {
			return err
		}
	}
	return withFile(s.File(), false, func(db *bbolt.DB) error { return writeIn(db, change) })
}

// replace has fill make a new file, which takes the old one's place only once it is whole.
func (s Store) replace(fill func(*bbolt.DB) error) error {
	draft := s.File() + ".new"
	_ = os.Remove(draft) // a kill may have left one
	defer os.Remove(draft)
	if err := withFile(draft, false, fill); err != nil {
		return err
	}
	if err := atomicfile.Rename(draft, s.File()); err != nil {
		return err
	}
	if folder, err := os.Open(string(s)); err == nil {
		_ = folder.Sync() // Windows cannot, and need not
		_ = folder.Close()
	}
	return nil
}

// withFile opens a database for as long as use runs. bbolt meets a damaged page with a panic or a fault, and so
// does a Reader a damaged record; either becomes ErrDamaged.
func withFile(path string, readOnly bool, use func(*bbolt.DB) error) (err error) {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 { // bbolt would start it afresh
		return ErrDamaged
	}
	var file *os.File
	options := &bbolt.Options{ReadOnly: readOnly}
	options.OpenFile = func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag, mode)
		return file, err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			release(file)
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	db, err := bbolt.Open(path, 0o600, options)
	if _, isSystem := errors.AsType[syscall.Errno](err); err != nil && !isSystem {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if err != nil {
		return err
	}
	defer db.Close()
	return use(db)
}
