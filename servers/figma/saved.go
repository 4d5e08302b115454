package figma

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/figma/internal/convert"
	"mcptray/servers/figma/internal/design"
	"mcptray/servers/figma/internal/figfile"
	"mcptray/servers/figma/internal/kiwi"
	"mcptray/servers/figma/internal/render"
	"mcptray/servers/internal/export"
	"mcptray/servers/internal/outline"
	"mcptray/servers/kit"
)

const dateLayout = "2 January 2006 at 15:04 MST"

// A savedFile is one of the user's saved designs, as one call finds it.
type savedFile struct {
	path   string
	name   string // what a model calls it
	info   fs.FileInfo
	remark string        // sentences for the answer, each after a space
	index  *convert.File // once its layers have been asked for
}

// stamp changes with every save.
func (f *savedFile) stamp() string {
	return fmt.Sprint(f.path, " ", f.info.Size(), f.info.ModTime().UnixNano())
}

// savedLayers is layers for a saved design.
func (v *visit) savedLayers(ctx context.Context) (*document, []*design.Node, error) {
	f := v.saved
	v.memory.use()
	if err := v.openSaved(ctx); err != nil {
		return nil, nil, v.explain(err)
	}
	d, err := v.memory.loaded.recall(fmt.Sprint(f.stamp(), v.ids), func() (*document, error) {
		file, err := f.index.Load(v.ids)
		if err == nil && (file.Name == "" || file.Name == "Untitled") {
			file.Name = strings.TrimSuffix(f.info.Name(), ending)
		}
		return &document{File: file}, err
	})

	note := fmt.Sprintf("From %s, saved on %s.%s", outline.Quote(f.name), f.index.Saved().Local().Format(dateLayout), f.remark)
	if changed := f.index.Changed(); changed != nil {
		note += fmt.Sprintf(" Figma has changed how it saves %.200q, which is left out. A newer MCP Tray may read it.",
			strings.Join(changed, ", "))
	}
	v.note(note)
	if err != nil {
		return nil, nil, v.explain(err)
	}
	return d, d.Roots, nil
}

// openSaved indexes one file at a time, so that two calls do not both do it.
func (v *visit) openSaved(ctx context.Context) (err error) {
	f := v.saved
	if _, known := v.memory.indexes.get(f.stamp()); !known {
		if err := v.opening.Acquire(ctx, 1); err != nil {
			return err
		}
		defer v.opening.Release(1)
	}
	f.index, err = v.memory.indexes.recall(f.stamp(), func() (*convert.File, error) {
		return convert.Open(ctx, f.path, string(v.free.Shelf))
	})
	return err
}

func (f *savedFile) original(ref string) getter {
	return func(context.Context) ([]byte, error) {
		data, err := f.index.Image(ref)
		if err == nil {
			_, err = export.Check(data)
		}
		if err != nil {
			return nil, kit.Fail(toolerror.NotFound,
				"This image is missing from the saved file, or is damaged. "+
					"Ask the user to save it again once Figma shows all its images.")
		}
		return data, nil
	}
}

// explain gives words to an error from reading a saved file, or from drawing. It leaves any other as it is.
func (v *visit) explain(err error) error {
	if errors.Is(err, render.ErrTooLarge) {
		return kit.Fail(toolerror.TooLarge, "That is too much to draw at once. Ask for a smaller layer, or a lower scale.")
	}
	if err == nil || v.saved == nil {
		return err
	}
	if id, missing := errors.AsType[convert.NotFoundError](err); missing {
		return v.noLayer(string(id))
	}
	name := outline.Quote(v.saved.name)
	ofDisk, isOfDisk := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, figfile.ErrNotFigma):
		return kit.Fail(toolerror.InvalidArgument,
			"%s is not a Figma design, though its name ends in .fig. Ask the user to save one: %s", name, howToSave)
	case errors.Is(err, figfile.ErrDamaged):
		return kit.Fail(toolerror.InvalidArgument,
			"%s is cut short or damaged. If it is still downloading, try again soon. Otherwise ask the user to save it again.", name)
	case errors.Is(err, kiwi.ErrMalformed), errors.Is(err, design.ErrPath):
		return kit.Fail(toolerror.InvalidArgument,
			"%s is not in a form that MCP Tray understands. Figma may have changed its format. "+
				"Ask the user to save it again, to update MCP Tray, or to use a token and the design's link.", name)
	case errors.Is(err, figfile.ErrTooLarge):
		return kit.Fail(toolerror.TooLarge,
			"%s is over the limits: 2 GB unpacked, 3 million layers, 200,000 side by side, or 300 deep. "+
				"Ask the user to copy the frames that matter to a new file, and to save that.", name)
	case isOfDisk && ofDisk.Path == v.saved.path:
		return kit.Fail(toolerror.PermissionDenied,
			"%s cannot be read (%v). Ask the user to check the file, or to choose it again in MCP Tray.", name, ofDisk.Err)
	case isOfDisk && kit.DiskFault(err) == nil:
		return kit.Fail(toolerror.PermissionDenied, "%s is large, and has to be unpacked. %s", name, kit.WhyUnsaved(err))
	}
	return err
}
