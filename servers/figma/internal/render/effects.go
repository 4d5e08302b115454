package render

import "mcptray/servers/figma/internal/design"

// blur softens an item by one of Figma's radii, which is two standard deviations.
func blur(it item, radius float64) item {
	if !(radius > 0) {
		return it
	}
	return blurred{it, min(radius, farthest) / 2}
}

// withEffects adds all effects but inner shadows. cost is how many segments content has.
func (s *scene) withEffects(b *body, content *stack, cost int) item {
	if len(b.Effects) == 0 || s.opaque {
		return content
	}
	behind, shadows, softness := &stack{}, &stack{}, 0.0
	for _, e := range b.Effects {
		if e.BlurType == "PROGRESSIVE" && design.Shown(e.Visible) {
			s.flaws[noProgression]++
			e.Radius = min(e.StartRadius, e.Radius)
		}
		switch {
		case !design.Shown(e.Visible) || e.Type == "INNER_SHADOW":
		case e.Type == "DROP_SHADOW":
			shadows.add(s.dropShadow(b, e, content, cost))
		case e.Type == "LAYER_BLUR":
			softness = e.Radius
		case e.Type != "BACKGROUND_BLUR":
			s.flaws[noTexture]++
		case shows(b.Fills) && e.Radius > 0:
			behind.add(frosted{b.inside, min(e.Radius, farthest) / 2})
		}
	}
	shadows.add(content)
	behind.add(blur(shadows, softness))
	return behind
}

// dropShadow is cast by the outline of a filled box, and otherwise by all that the layer shows.
func (s *scene) dropShadow(b *body, e design.Effect, content item, cost int) item {
	spread, isPlain := b.plain(all(e.Spread))
	mayHaveHoles := !shows(b.Fills) || b.Photo() != nil && e.Spread == 0
	if !isPlain || mayHaveHoles {
		s.spend(cost)
		cast := masked{item: solid(boxArea(content.bounds()), e.Color), mask: content}
		return blur(moved{cast, e.Offset}, e.Radius)
	}
	shadow := blur(moved{solid(spread, e.Color), e.Offset}, e.Radius)
	if e.Behind {
		return shadow
	}
	return clipped{shadow, b.inside, true}
}

// innerShadows are cast by all that is outside the layer, and show only inside it.
func (s *scene) innerShadows(b *body) (shadows []item) {
	for _, e := range b.Effects {
		if e.Type != "INNER_SHADOW" || !design.Shown(e.Visible) || !shows(b.Fills) || s.opaque {
			continue
		}
		hole, isPlain := b.plain(all(-e.Spread))
		if !isPlain {
			hole = b.inside
		}
		s.spend(2 * b.inside.segments())
		around := b.inside.box.Moved(design.Point{X: -e.Offset.X, Y: -e.Offset.Y}).Grown(2*e.Radius + 1)
		cast := clipped{solid(boxArea(around), e.Color), hole, true}
		shadows = append(shadows, clipped{item: blur(moved{cast, e.Offset}, e.Radius), to: b.inside})
	}
	return shadows
}
