package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcptray/servers/figma/internal/design"
)

// letter fills a text layer from the best outlines that there are.
func (s *scene) letter(b *body) {
	var letters []design.Letter
	if b.Letters != nil {
		var err error
		letters, err = b.Letters()
		s.err = cmp.Or(s.err, err)
	}
	switch {
	case letters != nil || strings.TrimSpace(b.Characters) == "":
	case len(b.FillPaths) > 0:
		s.shape(b)
		return
	case b.Style != nil:
		s.flaws[standInFont]++
		t := typesetter{node: b.Node}
		letters = t.set()
		s.Illegible = s.Illegible || t.lacksLetters
	}

	spans := map[int]area{}
	for _, l := range letters {
		s.spend(len(l.Outline))
		if s.err != nil {
			return
		}
		if l.Outline == nil {
			s.flaws[noEmoji]++
		}
		span := spans[l.Span]
		span.add(l.Outline, b.frame.Times(l.Transform), false)
		spans[l.Span] = span
	}
	for _, id := range slices.Sorted(maps.Keys(spans)) {
		b.inside.join(spans[id])
		b.painted.add(s.paint(b, spans[id], b.Span(id).Fills))
	}
}
