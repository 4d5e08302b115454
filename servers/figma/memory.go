package figma

import (
	"errors"
	"io"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"mcptray/servers/figma/internal/convert"
	"mcptray/servers/figma/internal/design"
	"mcptray/servers/internal/stash"
)

const (
	maxRecent   = 4
	rememberFor = 5 * time.Minute
)

// recent holds the few things that were last used. The zero value is ready for use.
type recent[T any] struct {
	mu   sync.Mutex
	kept []named[T] // the latest last
}

type named[T any] struct {
	name  string
	value T
}

func (r *recent[T]) get(name string) (value T, ok bool) {
	r.mu.Lock()
	i := slices.IndexFunc(r.kept, func(n named[T]) bool { return n.name == name })
	if i >= 0 {
		value = r.kept[i].value
	}
	r.mu.Unlock()
	return value, i >= 0
}

func (r *recent[T]) keep(name string, value T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = slices.DeleteFunc(r.kept, func(n named[T]) bool { return n.name == name })
	r.kept = append(slices.Delete(r.kept, 0, max(0, len(r.kept)+1-maxRecent)), named[T]{name, value})
}

// recall returns what is kept under a name, or else does the work and keeps that.
func (r *recent[T]) recall(name string, work func() (T, error)) (value T, err error) {
	value, known := r.get(name)
	if !known {
		value, err = work()
	}
	if err == nil {
		r.keep(name, value)
	}
	return value, err
}

func (r *recent[T]) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = nil
}

// memory holds the designs that were last used, and lets them go when the server is idle.
type memory struct {
	replies recent[cachedFile]
	indexes recent[*convert.File] // of saved files
	loaded  recent[*document]     // from those

	forget atomic.Pointer[time.Timer]
}

// use puts off forgetting.
func (m *memory) use() {
	earlier := m.forget.Swap(time.AfterFunc(rememberFor, func() {
		m.replies.clear()
		m.indexes.clear()
		m.loaded.clear()
		debug.FreeOSMemory()
	}))
	if earlier != nil {
		earlier.Stop()
	}
}

func (m *memory) keep(name string, s cachedFile) {
	m.use()
	m.replies.keep(name, s)
}

// load returns the document that is on disk now, which another copy of the server may have replaced.
func (m *memory) load(from *stash.Paid, name string, depth int) (cachedFile, error) {
	s, _ := m.replies.get(name)
	same := false
	err := from.Read(name, func(label stash.Label, _ io.Reader) error {
		same = label.Fetched.Equal(s.label.Fetched)
		return nil
	})
	if err == nil && !same {
		s, err = read(from, name, depth)
	}
	if err == nil {
		m.keep(name, s)
	}
	return s, err
}

// read decodes a saved reply. One in which Figma has changed some value's type is read a second,
// slower way, since it cost a read.
func read(from *stash.Paid, name string, depth int) (s cachedFile, err error) {
	for _, lenient := range []bool{false, true} {
		err = from.Read(name, func(label stash.Label, content io.Reader) error {
			file, err := design.Decode(content, depth, lenient)
			if err == nil {
				s = cachedFile{&document{File: file}, label}
			}
			return err
		})
		if _, mistyped := errors.AsType[*json.SemanticError](err); !mistyped {
			break
		}
	}
	return s, err
}
