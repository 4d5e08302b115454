package figma

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/figma/internal/design"
	"mcptray/servers/internal/outline"
	"mcptray/servers/kit"
)

type commentsInput struct {
	linkInput
	Resolved bool `json:"include_resolved,omitempty" about:"also give the threads that are resolved"`
	kit.Paged
}

type comment struct {
	ID       string    `json:"id"`
	Parent   string    `json:"parent_id"`
	Message  string    `json:"message"`
	Created  time.Time `json:"created_at"`
	Resolved string    `json:"resolved_at"`
	User     struct {
		Handle string `json:"handle"`
	} `json:"user"`
	Pin struct {
		Node   string       `json:"node_id"`
		Offset design.Point `json:"node_offset"`
	} `json:"client_meta"`
}

func (c comment) String() string {
	return fmt.Sprintf("%s %s: %s", c.Created.UTC().Format(time.DateOnly), outline.Bare(c.User.Handle), outline.Quote(c.Message))
}

func (s *server) comments(ctx context.Context, in commentsInput) (string, error) {
	v, err := s.locate(target{linkInput: in.linkInput, Nodes: []string{"0:0"}})
	if err != nil {
		return "", err
	}
	if v.saved != nil {
		return "", kit.Fail(toolerror.InvalidArgument,
			"Figma leaves comments out of a saved file. "+
				"To read them, the user must add a token in MCP Tray and give the file's link.")
	}
	reply, err := get[struct {
		Comments []comment `json:"comments"`
	}](ctx, s.api, "/v1/files/"+v.key+"/comments", url.Values{"as_md": {"true"}})
	if err != nil {
		return "", err
	}
	if reply.Comments == nil {
		return "", notFromFigma()
	}
	slices.SortStableFunc(reply.Comments, func(a, b comment) int { return a.Created.Compare(b.Created) })
	byParent := map[string][]comment{}
	for _, c := range reply.Comments {
		byParent[c.Parent] = append(byParent[c.Parent], c)
	}
	var lines []string
	resolved, known := 0, v.cached().document
	for _, first := range slices.Backward(byParent[""]) {
		if first.Resolved != "" {
			resolved++
			if !in.Resolved {
				continue
			}
		}
		lines = append(lines, first.about(known)+first.String())
		for _, answer := range byParent[first.ID] {
			lines = append(lines, " "+answer.String())
		}
	}
	page, err := in.Page(len(lines), func(i int) string { return lines[i] })
	if err != nil {
		return "", err
	}
	title := fmt.Sprintf("The file has %d open and %d resolved threads. The newest come first, with replies indented.",
		len(byParent[""])-resolved, resolved)
	return v.shortIDs().Shorten(ctx, title+"\n"+page)
}

// about says where a thread is pinned. known is the saved file, or nil.
func (c comment) about(known *document) (about string) {
	if c.Resolved != "" {
		about = "(resolved) "
	}
	if c.Pin.Node == "" {
		return about
	}
	about += "On " + outline.Ref(c.Pin.Node)
	if known != nil && known.ByID[c.Pin.Node] != nil {
		about += " " + outline.Quote(known.ByID[c.Pin.Node].Name)
	}
	return about + " at x" + outline.Number(c.Pin.Offset.X) + " y" + outline.Number(c.Pin.Offset.Y) + ", "
}
