package files

import (
	"cmp"
	"context"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"mcptray/servers/kit"
)

// A branch is a folder that a walk has reached.
type branch struct {
	folder
	relative string   // from where the walk began, with a slash after each name
	folded   string   // the same, folded
	names    []string // its guardNames
	depth    int      // of its entries: 1 where the walk began
}

func trunk(at folder) *branch { return &branch{folder: at, names: guardNames(at.path), depth: 1} }

// namesOf returns the guardNames of an entry.
func (b *branch) namesOf(name string) []string {
	return slices.Concat(b.names, []string{guardName(name)})
}

func (b *branch) branch(name string) (*branch, error) {
	at, err := b.enter(name)
	return &branch{at, b.relative + name + "/", b.folded + fold(name) + "/", b.namesOf(name), b.depth + 1}, err
}

// A walk visits everything below a folder, several folders at a time and through no link.
type walk struct {
	// visit is called from many goroutines. For a folder, it says whether to go inside.
	visit func(*branch, fs.DirEntry) (enter bool, err error)
	// slowFiles has the files of one folder visited several at a time too.
	slowFiles bool

	seen, unreadable atomic.Int64
	group            *errgroup.Group
}

// run fails if ctx has ended by the time that it is done, since the last visits may have been cut short.
func (w *walk) run(ctx context.Context, at folder) error {
	group, walking := errgroup.WithContext(ctx)
	w.group = group
	group.SetLimit(max(4, runtime.GOMAXPROCS(0)))
	group.Go(func() error { return kit.Recovering(func() error { return w.list(walking, trunk(at)) }) })
	return cmp.Or(group.Wait(), ctx.Err())
}

func (w *walk) list(ctx context.Context, b *branch) error {
	entries, err := b.entries()
	if err != nil && b.depth == 1 {
		return err
	}
	if err != nil {
		w.unreadable.Add(1)
	}
	var visits sync.WaitGroup
	defer visits.Wait() // they need the folder open
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if w.slowFiles && !entry.IsDir() && w.visitAside(b, entry, &visits) {
			continue
		}
		enter, err := w.visit(b, entry)
		if err == nil && enter && entry.IsDir() {
			err = w.descend(ctx, b, entry.Name())
		}
		if err != nil {
			return err
		}
	}
	seen := int(w.seen.Add(int64(len(entries))))
	kit.Progress(ctx, kit.Step{Done: seen, Message: "files and folders looked at"})
	return nil
}

// visitAside visits a file on a goroutine of its own, and reports whether one was free.
func (w *walk) visitAside(b *branch, entry fs.DirEntry, visits *sync.WaitGroup) bool {
	visit := func() error {
		defer visits.Done()
		_, err := w.visit(b, entry)
		return err
	}
	visits.Add(1)
	started := w.group.TryGo(func() error { return kit.Recovering(visit) })
	if !started {
		visits.Done()
	}
	return started
}

// descend lists a folder on a goroutine of its own if one is free, and otherwise on this one.
func (w *walk) descend(ctx context.Context, parent *branch, name string) error {
	b, err := parent.branch(name)
	if err != nil {
		w.unreadable.Add(1)
		return nil //nolint:nilerr // It is counted, and the walk goes on.
	}
	list := func() error {
		defer b.Close()
		return w.list(ctx, b)
	}
	if w.group.TryGo(func() error { return kit.Recovering(list) }) {
		return nil
	}
	return list()
}
