package figma

import (
	"context"

	"mcptray/servers/figma/internal/design"
	"mcptray/servers/internal/outline"
)

type designInput struct {
	target
	outline.Limits
}

func (s *server) design(ctx context.Context, in designInput) (string, error) {
	return s.answer(ctx, in.target, func(v *visit, d *document, nodes []*design.Node) (string, error) {
		var layers []*outline.Layer
		for _, n := range nodes {
			layers = append(layers, d.top(n)...)
		}
		return v.shortIDs().Render(ctx, v.heading(d.title()), layers, in.Limits)
	})
}

// A writer is a tool that writes about some of a file's layers.
type writer func(*visit, *document, []*design.Node) (string, error)

// answer runs one, and shortens the ids in what it writes.
func (s *server) answer(ctx context.Context, in target, write writer) (string, error) {
	v, err := s.visit(ctx, in)
	if err != nil {
		return "", err
	}
	d, nodes, err := v.layers(ctx)
	if err != nil {
		return "", err
	}
	text, err := write(v, d, nodes)
	if err != nil {
		return "", v.explain(err)
	}
	return v.shortIDs().Shorten(ctx, text)
}

// coverage completes a sentence about what was looked through, if that was not everything.
// withRest says that the Rest of each node was.
func coverage(nodes []*design.Node, withRest bool) string {
	for _, top := range nodes {
		for n := range top.All(design.Always) {
			if n.Unloaded && (n.Rest == nil || !withRest) {
				return " The file is too large to read whole, so this covers only the top levels. " +
					"Ask again with a frame's id in nodes."
			}
		}
	}
	return ""
}
