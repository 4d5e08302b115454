package figma

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	"golang.org/x/sync/errgroup"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/figma/internal/design"
	"mcptray/servers/figma/internal/render"
	"mcptray/servers/kit"
)

// drawer is the input that says who draws.
type drawer struct {
	ByFigma bool `json:"by_figma,omitempty" about:"have Figma itself draw them, exactly; it spends one of the user's reads, of which a free plan has six a month"`
}

func (d drawer) check(v *visit) error {
	if d.ByFigma && v.saved != nil {
		return kit.Fail(toolerror.InvalidArgument,
			"Figma can draw only from a link, with a token. For a saved design, leave by_figma out.")
	}
	return nil
}

// costOfPictures is a line for an answer for which Figma drew something, or "".
func (v *visit) costOfPictures() string {
	switch reads := v.spentOnPictures.Load(); reads {
	case 0:
		return ""
	case 1:
		return "\nFigma's own rendering cost one read."
	default:
		return fmt.Sprintf("\nFigma's own rendering cost %d reads.", reads)
	}
}

// images are the uploaded files of one call.
type images struct {
	original func(ref string) getter
	remote   bool
}

func (v *visit) images(ctx context.Context) images { return images{v.originals(ctx), v.saved == nil} }

// prepare downloads some side by side, so that they are on the disk when a picture comes to them.
func (i images) prepare(ctx context.Context, refs []string) render.Images {
	var group errgroup.Group
	group.SetLimit(6)
	for _, ref := range refs {
		if i.remote {
			group.Go(func() error {
				return kit.Recovering(func() error {
					_, err := i.original(ref)(ctx)
					return err
				})
			})
		}
	}
	_ = group.Wait() // the picture says which it lacks
	return func(ref string) ([]byte, error) { return i.original(ref)(ctx) }
}

// drawnFile returns the way to draw a layer's export here, and its note, which is known after that.
func (v *visit) drawnFile(n *design.Node, r rendering, from images) (_ getter, note func() string) {
	var words string
	get := func(ctx context.Context) ([]byte, error) {
		picture, err := render.New(n)
		if err != nil {
			return nil, v.explain(err)
		}
		file, err := v.draw(ctx, picture, r, from)
		words = fitNote(n, picture.Bounds, picture.Flaws())
		return file, err
	}
	return get, func() string { return words }
}

// draw makes a file of a picture. One with too many pixels is made smaller, as Figma would.
func (v *visit) draw(ctx context.Context, p *render.Picture, r rendering, from images) ([]byte, error) {
	if p.Bounds.Empty() {
		return nil, kit.Fail(toolerror.NotFound, "There is nothing to see in this layer.")
	}
	source := from.prepare(ctx, p.Images)
	if err := v.drawing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer v.drawing.Release(1)
	if r.format == "svg" {
		file, err := p.SVG(ctx, source)
		return file, v.explain(err)
	}
	const margin = 0.99 // for rounding up to whole pixels
	pixels, err := p.Pixels(ctx, min(r.scale, margin*math.Sqrt(render.MaxPixels/(p.Bounds.Width*p.Bounds.Height))), source)
	if err != nil {
		return nil, v.explain(err)
	}
	var file bytes.Buffer
	if r.format == "png" {
		err = png.Encode(&file, pixels)
		return file.Bytes(), err
	}
	onWhite := image.NewRGBA(pixels.Rect)
	draw.Draw(onWhite, onWhite.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(onWhite, onWhite.Rect, pixels, image.Point{}, draw.Over)
	err = jpeg.Encode(&file, onWhite, &jpeg.Options{Quality: 90})
	return file.Bytes(), err
}
