package figma

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"

	"mcptray/servers/figma/internal/design"
	"mcptray/servers/kit"
)

// maxFile is the largest reply that is taken whole. A larger file is read in parts.
const maxFile = 400 << 20

type api struct{ config kit.Config }

func (a api) base() string { return cmp.Or(a.config.Settings.Get("api_url"), defaultAPI) }

func (a api) request(path string, query url.Values) kit.Request {
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	return kit.Request{Service: "Figma", URL: a.base() + path, Header: http.Header{"X-Figma-Token": {a.config.Token}}}
}

// get asks for something that is not rationed by the month.
func get[T any](ctx context.Context, a api, path string, query url.Values) (v T, _ error) {
	request := a.request(path, query)
	request.Repeatable = true
	reply, err := kit.Do(ctx, request)
	switch {
	case err != nil:
		return v, err
	case !reply.OK():
		return v, refusalOf(reply)
	case json.Unmarshal(reply.Body, &v, design.Tolerant) != nil:
		return v, notFromFigma()
	}
	return v, nil
}

// count adds reads to the meter, with any that could not be written to it before.
func (s *server) count(reads int) {
	reads += int(s.uncounted.Swap(0))
	if reads > 0 && s.config.Count(reads) != nil {
		s.uncounted.Add(int64(reads))
	}
}

// spend makes a request that Figma rations, so it is counted and never repeated.
func (s *server) spend(ctx context.Context, path string, query url.Values, read func(io.Reader) error) error {
	request := s.request(path, query)
	request.Limit = maxFile
	reply, err := kit.Stream(ctx, request, func(body io.Reader) error {
		s.count(1)
		return read(body)
	})
	if reply.Status == http.StatusBadRequest { // Figma did the work, and gave up
		s.count(1)
	}
	if err == nil && !reply.OK() {
		return refusalOf(reply)
	}
	return err
}
