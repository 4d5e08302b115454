package figma

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"mcptray/internal/base/toolerror"
	"mcptray/internal/state/definition"
	"mcptray/servers/figma/internal/design"
	"mcptray/servers/internal/export"
	"mcptray/servers/internal/outline"
	"mcptray/servers/internal/stash"
	"mcptray/servers/kit"
)

const (
	// addressLife is a day less than a rendering's address lasts.
	addressLife = 29 * 24 * time.Hour
	// unrenderable is kept in the place of an address, so that no read is spent on asking again.
	unrenderable = "none"
)

// A rendering is a way to draw layers.
type rendering struct {
	format string
	scale  float64
	keptAs string // tells its pictures from those of other renderings
}

// batchSize is as many as Figma is known to draw before it gives up.
func (r rendering) batchSize() int {
	if r.format == "svg" {
		return 50
	}
	return 25
}

type getter = func(context.Context) ([]byte, error)

// ordered returns the address at which Figma has drawn a picture, if it need not be asked for again.
func (v *visit) ordered(picture string) (_ stash.Label, address string, ok bool) {
	label, content, ok := v.stash.Get(picture + ".url")
	address = string(content)
	sound := address == unrenderable || definition.IsAddress(address)
	return label, address, ok && sound && !v.due(label, "")
}

// kept returns a picture that was downloaded before, unless its file is damaged.
func (v *visit) kept(picture string) (stash.Label, []byte, bool) {
	label, data, ok := v.free.GetPicture(picture)
	if !ok {
		return label, nil, false
	}
	_, err := export.Check(data)
	return label, data, err == nil
}

// needs reports whether a read must be spent to get a picture.
func (v *visit) needs(picture string) bool {
	if label, _, ordered := v.ordered(picture); ordered && time.Since(label.Fetched) <= addressLife {
		return false
	}
	label, _, have := v.kept(picture)
	return !have || v.due(label, "")
}

// renderings returns the way to get each layer's picture. The first to need a read orders a batch.
func (v *visit) renderings(ctx context.Context, r rendering, ids []string) map[string]getter {
	name := func(id string) string { return v.name("picture", r.keptAs, id) }
	lacking := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !v.needs(name(id)) })
	}
	orders := map[string]func() error{}
	for batch := range slices.Chunk(lacking(ids), r.batchSize()) {
		order := sync.OnceValue(func() error {
			return v.patiently(ctx, "pictures", func(ctx context.Context) error {
				return v.order(ctx, r, lacking(batch), name) // another call may have ordered some meanwhile
			})
		})
		for _, id := range batch {
			orders[id] = order
		}
	}
	getters := map[string]getter{}
	for _, id := range ids {
		getters[id] = func(ctx context.Context) ([]byte, error) {
			var failure error
			if order := orders[id]; order != nil {
				failure = order()
			}
			return v.picture(ctx, name(id), failure)
		}
	}
	return getters
}

// order asks Figma to draw layers, and keeps the addresses. A batch that is too much is halved, once.
func (v *visit) order(ctx context.Context, r rendering, ids []string, name func(string) string) error {
	ask := func(ids []string) error {
		query := url.Values{"ids": {strings.Join(ids, ",")}, "format": {r.format}, "scale": {outline.Number(r.scale)}}
		return v.spend(ctx, "/v1/images/"+v.key, query, func(body io.Reader) error {
			v.spentOnPictures.Add(1)
			var reply struct {
				Images map[string]string `json:"images"` // null for what could not be drawn
			}
			if json.UnmarshalRead(body, &reply, design.Tolerant) != nil || reply.Images == nil {
				return notFromFigma()
			}
			var errs []error
			for _, id := range ids {
				address := cmp.Or(reply.Images[id], unrenderable)
				errs = append(errs, v.stash.Keep(name(id)+".url", v.label(), []byte(address)))
			}
			return errors.Join(errs...)
		})
	}
	if len(ids) == 0 {
		return nil
	}
	err := ask(ids)
	if half := len(ids) / 2; toolerror.Is(err, toolerror.TooLarge) && half > 0 {
		return cmp.Or(ask(ids[:half]), ask(ids[half:]))
	}
	return err
}

// picture returns the best that there is: the current picture, or if Figma cannot be asked, an
// older one. failure is that of its order, if any.
func (v *visit) picture(ctx context.Context, name string, failure error) ([]byte, error) {
	kept, data, have := v.kept(name)
	if have && !v.due(kept, "") {
		v.using(kept, "", nil)
		return data, nil
	}
	if label, address, ordered := v.ordered(name); ordered {
		if address == unrenderable {
			return nil, kit.Fail(toolerror.NotFound, "Figma could not draw this layer. It may be hidden, empty or deleted.")
		}
		var fresh []byte
		fresh, failure = v.downloadPicture(ctx, name, label, address)
		if failure == nil {
			v.using(label, "", nil)
			return fresh, nil
		}
	}
	if have && passing(failure) {
		v.using(kept, "", failure)
		return data, nil
	}
	return nil, cmp.Or(failure, errors.New("a picture was ordered, and is not in the cache"))
}

// downloadPicture sends no token: the address is on another host.
func (v *visit) downloadPicture(ctx context.Context, name string, label stash.Label, address string) ([]byte, error) {
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(v.base(), "http://") {
		return nil, notFromFigma()
	}
	reply, err := kit.Do(ctx, kit.Request{Service: "Figma's picture store", URL: address, Repeatable: true, Limit: 100 << 20})
	if err == nil && !reply.OK() && !passing(reply.Err()) {
		v.stash.Remove(name + ".url") // an original has none
		return nil, kit.Fail(toolerror.UpstreamDown,
			"The picture's address was refused, and may have expired. Call again to get a new one, which may spend a read.")
	}
	err = cmp.Or(err, reply.Err())
	if err == nil {
		_, err = export.Check(reply.Body)
	}
	if err != nil {
		return nil, err
	}
	_ = v.free.Save(name, label, reply.Body) // if not, it is downloaded again
	return reply.Body, nil
}

// originals returns the way to get the file that was uploaded for an image. That spends no read,
// and a reference names the same contents for ever.
func (v *visit) originals(ctx context.Context) func(ref string) getter {
	if v.saved != nil {
		return v.saved.original
	}
	type reply struct {
		Meta struct {
			Images map[string]string `json:"images"`
		} `json:"meta"`
	}
	list := sync.OnceValues(func() (reply, error) { return get[reply](ctx, v.api, "/v1/files/"+v.key+"/images", nil) })
	return func(ref string) getter {
		return func(ctx context.Context) ([]byte, error) {
			name := v.name("original", ref)
			if _, data, ok := v.kept(name); ok {
				return data, nil
			}
			addresses, err := list()
			if err != nil {
				return nil, err
			}
			if addresses.Meta.Images[ref] == "" {
				return nil, kit.Fail(toolerror.NotFound,
					"Figma does not have this image's file. Export the layer with format png instead.")
			}
			return v.downloadPicture(ctx, name, v.label(), addresses.Meta.Images[ref])
		}
	}
}
