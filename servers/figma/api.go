package figma

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

type api struct {
	base, token string
}

func newAPI(cfg kit.Config) api {
	return api{base: cmp.Or(cfg.Settings.Get("api_url"), defaultAPI), token: cfg.Token}
}

func (a api) get(ctx context.Context, path string) (kit.Reply, error) {
	return kit.Do(ctx, kit.Request{Service: "Figma", URL: a.base + path, Header: http.Header{"X-Figma-Token": {a.token}}, Limit: 256 << 20})
}

// fetch spends one rationed read, and returns the file's name and the part that l points to.
func (a api) fetch(ctx context.Context, l link) (string, *design, error) {
	path := "/v1/files/" + l.key
	if l.node != "" {
		path += "/nodes?ids=" + url.QueryEscape(l.node)
	}
	reply, err := a.get(ctx, path)
	if err != nil {
		return "", nil, err
	}
	if reply.Status != http.StatusOK {
		return "", nil, refusalOf(reply).explain()
	}
	var file struct {
		design
		Name  string             `json:"name"`
		Nodes map[string]*design `json:"nodes"`
	}
	if json.Unmarshal(reply.Body, &file) != nil || file.Document == nil && file.Nodes == nil {
		return "", nil, notFromFigma()
	}
	found := &file.design
	if l.node != "" {
		found = file.Nodes[l.node]
	}
	if found == nil || found.Document == nil {
		return "", nil, kit.Fail(toolerror.NotFound, "The file has no layer %s. It may have been deleted. Ask the user to copy the link again.", l.node)
	}
	return file.Name, found, nil
}
