package pdf

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"mcptray/internal/base/atomicfile"
)

// ServeIfAsked does nothing, unless this process was started as an engine. It then does that job, and exits.
func ServeIfAsked() {
	if len(os.Args) != 2 {
		return
	}
	folder, asked := strings.CutPrefix(os.Args[1], engineFlag)
	if !asked {
		return
	}
	w := &worker{in: json.NewDecoder(os.Stdin), out: json.NewEncoder(os.Stdout)} //nolint:forbidigo // Its own protocol.
	w.serve(folder)
	os.Exit(0)
}

// A worker is an engine, as its own process sees it.
type worker struct {
	in   *json.Decoder
	out  *json.Encoder
	pool pdfium.Pool
}

func (w *worker) send(m reply) { _ = w.out.Encode(m) } // if the server has gone, the next read fails

func (w *worker) serve(folder string) {
	if err := w.load(folder); err != nil {
		w.send(reply{Kind: finished, Failure: &Error{Reason: NoEngine, Detail: err.Error()}})
		return
	}
	debug.SetMemoryLimit(maxMemory) // as its memory grows, the smaller copies are let go at once
	w.send(reply{Kind: ready})
	for {
		var q request
		if w.in.Decode(&q) != nil {
			return
		}
		err := w.answer(q)
		failure, known := errors.AsType[*Error](err)
		if err != nil && !known {
			detail, _, _ := strings.Cut(err.Error(), "\n")
			failure = &Error{Reason: Damaged, Detail: detail}
		}
		w.send(reply{Kind: finished, Failure: failure})
	}
}

// load compiles PDFium, or finds it compiled. It does without the folder if that is damaged or cannot be written.
func (w *worker) load(folder string) error {
	usual := debug.SetGCPercent(50) // compiling makes much garbage
	defer debug.SetGCPercent(usual)
	defer debug.FreeOSMemory()

	// Of several that start at once, one compiles it and the others find it.
	waiting, cancel := context.WithTimeout(context.Background(), maxCompileTime)
	defer cancel()
	if unlock, err := atomicfile.Lock(waiting, filepath.Join(folder, "pdfium.lock")); err == nil {
		defer unlock()
	}
	current := filepath.Join(folder, libraryVersions())
	removeOthers(current)
	cache, err := wazero.NewCompilationCacheWithDir(current)
	if err == nil && w.compile(cache) == nil {
		return nil
	}
	_ = os.RemoveAll(current)
	return w.compile(wazero.NewCompilationCache())
}

func (w *worker) compile(cache wazero.CompilationCache) (err error) {
	ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(w.newMemory))
	const features = api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling
	w.pool, err = webassembly.Init(webassembly.Config{
		Context:       ctx,
		MaxTotal:      1,
		FSConfig:      wazero.NewFSConfig(), // without one, it sees the whole disk
		RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(features).WithCompilationCache(cache),
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
	return err
}

// libraryVersions names what the compiled code depends on.
func libraryVersions() string {
	name := []string{"pdfium"}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if strings.HasSuffix(module.Path, "/go-pdfium") || strings.HasSuffix(module.Path, "/wazero") {
				name = append(name, module.Version)
			}
		}
	}
	return strings.Join(name, "-")
}

// removeOthers removes the code that other versions compiled.
func removeOthers(current string) {
	folder, name := filepath.Split(current)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Name() != name && strings.HasPrefix(entry.Name(), "pdfium-") {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
		}
	}
}

// A memory is PDFium's. To ask for too much ends the engine: if it were refused, PDFium might go on without a part of
// the page, and say nothing.
type memory struct {
	worker *worker
	bytes  []byte
}

func (w *worker) newMemory(_, _ uint64) experimental.LinearMemory { return &memory{worker: w} }

func (m *memory) Reallocate(size uint64) []byte {
	if size > maxMemory {
		m.worker.send(reply{Kind: finished, Failure: &Error{Reason: TooLarge, Detail: "it needs over 512 MB of memory"}})
		os.Exit(1)
	}
	m.bytes = slices.Grow(m.bytes, int(size)-len(m.bytes))[:size] //nolint:gosec // It was checked above.
	return m.bytes
}

func (m *memory) Free() { m.bytes = nil }

func (w *worker) answer(q request) error {
	d := &document{pool: w.pool, file: io.NewSectionReader(&remoteFile{worker: w}, 0, q.Size)}
	defer d.close()
	if err := d.open(); err != nil {
		return err
	}
	if len(q.Pages) == 0 && d.pages > maxPages {
		return &Error{Reason: TooLarge, Detail: "it has over 50,000 pages"}
	}
	if len(q.Pages) == 0 {
		q.Pages = []Range{{First: 1}}
	}
	for _, r := range q.Pages {
		if r.First > d.pages {
			return &Error{Reason: NoSuchPage, Detail: fmt.Sprintf("the last page is %d", d.pages)}
		}
	}
	for _, r := range q.Pages {
		for number := r.First; number <= d.pages && (r.Last == 0 || number <= r.Last); number++ {
			if err := w.answerPage(d, number, q.Picture); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *worker) answerPage(d *document, number int, asPicture bool) (err error) {
	w.send(reply{Kind: pageBegun, Page: number})
	done := reply{Kind: pageDone}
	if asPicture {
		done.Picture, err = d.picture(number)
	} else {
		done.Text, err = d.text(number)
	}
	if err == nil {
		w.send(done)
	}
	return err
}

// A remoteFile is the file that the server has open. Only the blocks that PDFium looks at are sent, which for the
// text of a brochure leaves out most of its pictures.
type remoteFile struct {
	worker *worker
	blocks map[int64][]byte // by offset
}

const maxBlocks = 256

func (f *remoteFile) ReadAt(p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		at := offset + int64(n)
		within := int(at % blockSize)
		block, err := f.block(at - int64(within))
		if err != nil {
			return n, err
		}
		if within >= len(block) {
			return n, io.EOF
		}
		n += copy(p[n:], block[within:])
	}
	return n, nil
}

func (f *remoteFile) block(offset int64) ([]byte, error) {
	if block, ok := f.blocks[offset]; ok {
		return block, nil
	}
	if f.blocks == nil || len(f.blocks) == maxBlocks {
		f.blocks = map[int64][]byte{}
	}
	f.worker.send(reply{Kind: needBlock, Offset: offset})
	var block []byte
	err := f.worker.in.Decode(&block)
	f.blocks[offset] = block
	return block, err
}
