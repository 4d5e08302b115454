package figma

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/figma/internal/design"
	"mcptray/servers/internal/stash"
	"mcptray/servers/kit"
)

const (
	// shallow is the depth that is asked for when all is too much: a file's pages and their frames.
	shallow  = 2
	maxParts = 50
)

// A part is one request for a file's contents. The zero part is the whole file.
type part struct {
	IDs   []string `json:"ids"`
	Depth int      `json:"depth"`
}

func (v *visit) nameOf(p part) string {
	return v.name("file", strings.Join(p.IDs, ","), strconv.Itoa(p.Depth))
}

// parts lists the parts that were read, newest first, of a file that proved too large to read whole.
func (v *visit) parts() (parts []part, tooLarge bool) {
	_, list, tooLarge := v.stash.Get(v.name("parts"))
	_ = json.Unmarshal(list, &parts) // at worst they are read again
	return parts, tooLarge
}

func (v *visit) saveParts(parts []part) error {
	list, err := json.Marshal(parts[:min(len(parts), maxParts)])
	if err != nil {
		return err
	}
	return v.stash.Keep(v.name("parts"), v.label(), list)
}

// A cachedFile is a reply that is on disk.
type cachedFile struct {
	*document
	label stash.Label
}

func (v *visit) isCurrent(s cachedFile) bool { return s.document != nil && !v.due(s.label, s.Version) }

// cached returns the best copy that can answer about the visit's layers. Its document is nil if none can.
func (v *visit) cached() (best cachedFile) {
	parts, _ := v.parts()
	for _, p := range append(parts, part{}) {
		asked := slices.Equal(p.IDs, v.ids) || p.IDs == nil && p.Depth == 0
		if !asked && (p.Depth > 0 || v.ids == nil) {
			continue
		}
		found, err := v.memory.load(v.stash, v.nameOf(p), p.Depth)
		if isDamage(err) {
			v.damaged.Store(true)
		}
		if err != nil || !asked && slices.ContainsFunc(v.ids, func(id string) bool { return found.ByID[id] == nil }) {
			continue
		}
		if v.isCurrent(found) {
			return found
		}
		if best.document == nil {
			best = found
		}
	}
	return best
}

// isDamage reports whether err is that of a copy that is there, and cannot be understood.
func isDamage(err error) bool {
	_, unopened := errors.AsType[*fs.PathError](err)
	return err != nil && !unopened
}

// layers returns the visit's layers, or the file's root, and spends a read only if it must.
func (v *visit) layers(ctx context.Context) (*document, []*design.Node, error) {
	if v.saved != nil {
		return v.savedLayers(ctx)
	}
	found := v.cached()
	var failure error
	if !v.isCurrent(found) {
		failure = v.patiently(ctx, "file", func(ctx context.Context) error {
			if v.isCurrent(v.cached()) { // another call has just read it
				return nil
			}
			return v.fetch(ctx)
		})
		if failure == nil {
			found = v.cached()
			if v.damaged.Load() {
				v.note("The saved copy of this file was damaged, so it was read again.")
			}
		}
	}
	switch {
	case failure != nil && (found.document == nil || !passing(failure)):
		return nil, nil, failure
	case found.document == nil:
		return nil, nil, errors.New("the file was read, and is not in the cache")
	}
	v.using(found.label, found.Version, failure)
	nodes, err := v.pick(found.document)
	return found.document, nodes, err
}

func (v *visit) pick(d *document) ([]*design.Node, error) {
	if v.ids == nil {
		return d.Roots, nil
	}
	nodes := make([]*design.Node, len(v.ids))
	for i, id := range v.ids {
		nodes[i] = d.ByID[id]
		if nodes[i] == nil {
			return nil, v.noLayer(id)
		}
	}
	return nodes, nil
}

func (v *visit) noLayer(id string) error {
	const advice = ". It may have been deleted. Look for it with find_layers, or ask the user to copy the link again."
	return kit.Fail(toolerror.NotFound, "%s", v.heading("The file has no layer "+id+advice))
}

// pathless reports whether the file has proved too large to read with its paths.
func (v *visit) pathless() bool {
	_, _, tooLarge := v.stash.Get(v.name("pathless"))
	_, inParts := v.parts()
	return tooLarge || inParts
}

// fetchWhole asks for the paths too, so that pictures cost no further read, unless that is too much.
func (v *visit) fetchWhole(ctx context.Context) error {
	if !v.pathless() {
		err := v.download(ctx, part{}, url.Values{"geometry": {"paths"}})
		if !toolerror.Is(err, toolerror.TooLarge) {
			return err
		}
		if err := v.stash.Keep(v.name("pathless"), v.label(), []byte("true")); err != nil {
			return err
		}
	}
	return v.download(ctx, part{}, url.Values{})
}

// fetch reads the whole file, or if that is too large the visit's layers, or else their top levels.
func (v *visit) fetch(ctx context.Context) (err error) {
	parts, tooLarge := v.parts()
	if !tooLarge {
		err = v.fetchWhole(ctx)
		if !toolerror.Is(err, toolerror.TooLarge) {
			return err
		}
		if err := v.saveParts(nil); err != nil { // so that no read is spent on finding that out again
			return err
		}
	}
	p := part{IDs: v.ids, Depth: shallow}
	same := func(other part) bool { return v.nameOf(other) == v.nameOf(p) }
	if v.ids != nil && !slices.ContainsFunc(parts, same) {
		p.Depth = 0
	}
	err = v.download(ctx, p, url.Values{})
	if toolerror.Is(err, toolerror.TooLarge) && p.Depth == 0 {
		p.Depth = shallow
		err = v.download(ctx, p, url.Values{})
	}
	if err != nil {
		return err
	}
	return v.saveParts(append([]part{p}, slices.DeleteFunc(parts, same)...))
}

// download replaces the copy of a part only with a reply that can be read.
func (v *visit) download(ctx context.Context, p part, query url.Values) error {
	path, name := "/v1/files/"+v.key, v.nameOf(p)
	if p.IDs != nil {
		path += "/nodes"
		query.Set("ids", strings.Join(p.IDs, ","))
	}
	if p.Depth > 0 {
		query.Set("depth", strconv.Itoa(p.Depth))
	}
	return v.spend(ctx, path, query, func(body io.Reader) error {
		return v.stash.Receive(name, v.label(), body, func(draft string) error {
			fresh, err := read(v.stash, draft, p.Depth)
			if err != nil {
				return notFromFigma()
			}
			v.memory.keep(name, fresh)
			return nil
		})
	})
}
