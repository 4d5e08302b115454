package stash

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/puzpuzpuz/xsync/v4"

	"mcptray/internal/base/atomicfile"
	"mcptray/servers/kit"
)

// Paid is a Stash for downloads that cost the user something. It never loses one to the disk: what
// cannot be written is held in memory, until Flush finds room for it or the process ends.
type Paid struct {
	disk  Stash
	spare *xsync.Map[string, held] // the downloads that are held in memory, by name
	// placing is held while a name gets new contents, so that Flush never puts older ones over them.
	placing sync.Mutex
}

// NewPaid returns the Paid that keeps its files on shelf.
func NewPaid(shelf kit.Shelf) *Paid {
	return &Paid{disk: Stash{shelf}, spare: xsync.NewMap[string, held]()}
}

// Keep keeps something small.
func (p *Paid) Keep(name string, label Label, content []byte) error {
	p.placing.Lock()
	defer p.placing.Unlock()
	cause := p.disk.Save(name, label, content)
	if cause != nil {
		return p.hold(name, label.summing(content), bytes.NewReader(content), cause)
	}
	p.spare.Delete(name)
	return nil
}

// Receive keeps something large as it arrives. It replaces what is under name only if check, which
// is given the name of a draft to Read, accepts it. The caller keeps others from the same name.
func (p *Paid) Receive(name string, label Label, body io.Reader, check func(draft string) error) error {
	draft := name + draftSuffix
	defer p.Remove(draft)
	if err := p.spool(draft, label, body); err != nil {
		return err
	}
	if err := check(draft); err != nil {
		return err
	}

	p.placing.Lock()
	defer p.placing.Unlock()
	if h, inMemory := p.spare.Load(draft); inMemory {
		p.spare.Store(name, h)
		return nil
	}
	if cause := atomicfile.Rename(p.disk.Path(draft), p.disk.Path(name)); cause != nil {
		return p.disk.Read(draft, func(_ Label, content io.Reader) error { return p.hold(name, label, content, cause) })
	}
	p.spare.Delete(name)
	return nil
}

// spool writes body to a file. If the disk fails on the way, the part that it took is read back,
// and the whole is held in memory.
func (p *Paid) spool(name string, label Label, body io.Reader) error {
	file, cause := p.create(name, label)
	if cause != nil {
		return p.hold(name, label, body, cause)
	}
	defer file.Close()
	start, written := int64(len(label.line())), int64(0)
	buffer := make([]byte, 32<<10)
	for {
		n, readErr := body.Read(buffer)
		if _, cause := file.Write(buffer[:n]); cause != nil {
			whole := io.MultiReader(io.NewSectionReader(file, start, written), bytes.NewReader(buffer[:n]), body)
			return p.hold(name, label, whole, cause)
		}
		written += int64(n)
		if errors.Is(readErr, io.EOF) {
			return file.Close()
		}
		if readErr != nil {
			return readErr
		}
	}
}

// create starts a file with its label.
func (p *Paid) create(name string, label Label) (*os.File, error) {
	if err := p.disk.Create(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(p.disk.Path(name), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	if _, err := file.Write(label.line()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (p *Paid) hold(name string, label Label, content io.Reader, cause error) error {
	h, err := pack(label, content, cause)
	if err == nil {
		p.spare.Store(name, h)
	}
	return err
}

// Read is Stash's Read. What is in memory counts, unless another process has saved something newer.
func (p *Paid) Read(name string, use func(Label, io.Reader) error) error {
	if h, inMemory := p.spare.Load(name); inMemory && !p.superseded(name, h) {
		return use(h.label, h.content())
	}
	return p.disk.Read(name, use)
}

func (p *Paid) superseded(name string, h held) bool {
	return p.disk.Label(name).Fetched.After(h.label.Fetched)
}

// Get is Stash's Get.
func (p *Paid) Get(name string) (label Label, content []byte, ok bool) { return get(p.Read, name) }

// Remove forgets what is under name.
func (p *Paid) Remove(name string) {
	p.spare.Delete(name)
	_ = os.Remove(p.disk.Path(name)) // it may never have been there
}

// Trim is Stash's Trim, and bounds the memory too.
func (p *Paid) Trim() {
	p.disk.Trim()
	p.trimSpare()
}

// Flush moves what is in memory to the disk, if that has room again.
func (p *Paid) Flush() {
	if !p.placing.TryLock() { // the next call will do
		return
	}
	defer p.placing.Unlock()
	for name, h := range p.spare.All() {
		began := time.Now()
		if isDraft(name) || began.Before(h.retry) {
			continue
		}
		if p.superseded(name, h) {
			p.spare.Delete(name)
			continue
		}
		h.cause = p.disk.Put(name, h.label, h.content())
		if h.cause == nil {
			p.spare.Delete(name)
			continue
		}
		// A large download that nearly fits takes long to fail, so trying gets a twentieth of the time.
		h.retry = began.Add(20 * time.Since(began))
		p.spare.Store(name, h)
	}
}

// Trouble is why something is only in memory, or nil if nothing is.
func (p *Paid) Trouble() error {
	for _, h := range p.spare.All() {
		return h.cause
	}
	return nil
}

const draftSuffix = ".new"

func isDraft(name string) bool { return strings.HasSuffix(name, draftSuffix) }
