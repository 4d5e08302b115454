// Package export saves a design's pictures in the folder that the user chose for them.
package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/sync/errgroup"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/disk"
	"mcptray/internal/base/toolerror"
	"mcptray/internal/state/definition"
	"mcptray/servers/internal/outline"
	"mcptray/servers/kit"
)

const (
	// maxAssets is the most in one call, whose answer names them all.
	maxAssets = 200
	// patience ends a call in time to say how far it got. Most AI apps give up after a minute.
	patience = 50 * time.Second
)

// Setting is the export folder of the server with the given title.
func Setting(title string) definition.Setting {
	return definition.Setting{
		Key: "export_folder", Type: definition.Folder, Label: "Export folder", Advanced: true,
		Default: "~/Downloads/" + title + " exports",
		Help:    "Icons and images are saved here, and nowhere else. No file in it is ever replaced.",
	}
}

// Where is the part of a tool's input that says where files go, and where to begin.
type Where struct {
	Folder string `json:"folder,omitempty" max:"200" example:"icons" about:"a folder inside the user's export folder, made if need be"`
	kit.Paged
}

// Page returns the items for this call, and a line that says how to go on if there are more.
func Page[T any](items []T, w Where) (_ []T, more string, _ error) {
	if w.Offset >= len(items) {
		return nil, "", kit.Fail(toolerror.InvalidArgument,
			"offset is past the end: there are %d files to save. Leave it out to start again.", len(items))
	}
	items = items[w.Offset:]
	if len(items) > maxAssets {
		more = fmt.Sprintf("\n[%d more. Call again with offset=%d.]", len(items)-maxAssets, w.Offset+maxAssets)
		items = items[:maxAssets]
	}
	return items, more, nil
}

// A Folder is an open folder to export to.
type Folder struct {
	root *os.Root
	mu   sync.Mutex
}

// Open opens the place before anything is spent on what goes there. Close it afterwards.
func (w Where) Open(setting definition.Setting, settings definition.Settings) (*Folder, error) {
	top := settings.Get(setting.Key)
	inside := filepath.Clean(filepath.FromSlash(w.Folder))
	if top == "" {
		top = filepath.Clean(definition.ExpandHome(setting.Default))
		if filepath.IsAbs(top) {
			err := os.MkdirAll(top, 0o750)
			if fault := diskFault(err); fault != nil { // opening it says what else is wrong
				return nil, fault
			}
		}
	}
	if relative, err := filepath.Rel(top, inside); err == nil && filepath.IsAbs(inside) {
		inside = relative
	}
	outside := kit.Fail(toolerror.PermissionDenied,
		"folder must be inside the export folder, %s. "+
			"Give a name such as icons, or ask the user to choose another export folder in MCP Tray.", top)
	if !filepath.IsLocal(inside) {
		return nil, outside
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, kit.Fail(toolerror.NotConfigured,
			"The export folder %s cannot be opened. Ask the user to choose one in MCP Tray.", top)
	}
	defer root.Close()
	err = root.MkdirAll(inside, 0o750)
	if fault := diskFault(err); fault != nil { // as above
		return nil, fault
	}
	below, err := root.OpenRoot(inside)
	if err != nil {
		return nil, outside
	}
	return &Folder{root: below}, nil
}

// diskFault is the failure for an error that the export folder's disk caused, and nil for any other.
func diskFault(err error) error {
	const orElse = "or to choose another export folder in MCP Tray, then call again."
	switch {
	case disk.Full(err):
		return kit.Fail(toolerror.DiskFull, "The export folder's disk is full. Ask the user to free some space, %s", orElse)
	case disk.ReadOnly(err):
		return kit.Fail(toolerror.PermissionDenied,
			"The export folder's disk is read-only. Ask the user to make it writable, %s", orElse)
	}
	return nil
}

// Close closes the folder.
func (f *Folder) Close() error { return f.root.Close() }

// An Asset is one file to export.
type Asset struct {
	Name   string        // a layer's name, of which the file's is made
	Layers []string      // the ids of those that it is the picture of
	Note   func() string // asked after Get; it may be nil
	Get    func(context.Context) ([]byte, error)
}

// about starts the asset's line in the answer.
func (a Asset) about() string {
	const named = 5
	var ids []string
	for _, id := range a.Layers[:min(len(a.Layers), named)] {
		ids = append(ids, outline.Ref(id))
	}
	if len(a.Layers) > named {
		ids = append(ids, fmt.Sprintf(" and %d more", len(a.Layers)-named))
	}
	about := strings.Join(ids, ",")
	if a.Note != nil {
		about += " " + a.Note()
	}
	return strings.TrimSpace(about)
}

// Save saves assets, several at a time and with progress, and returns a line for each. One that
// fails does not stop the others. It fails only if all do. began is when the call did.
func (f *Folder) Save(ctx context.Context, began time.Time, assets []Asset) (string, error) {
	ctx, cancel := context.WithDeadline(ctx, began.Add(patience))
	defer cancel()
	lines := make([]string, len(assets))
	errs := make([]error, len(assets))
	done := 0
	var group errgroup.Group
	group.SetLimit(6)
	names := stems(assets)
	for i, asset := range assets {
		group.Go(func() error {
			errs[i] = kit.Recovering(func() error {
				data, err := asset.Get(ctx)
				f.mu.Lock()
				defer f.mu.Unlock()
				if err = cmp.Or(ctx.Err(), err); err == nil {
					lines[i], err = f.write(names[i], data)
				}
				done++
				kit.Progress(ctx, kit.Step{Done: done, Total: len(assets)})
				return err
			})
			return nil
		})
	}
	_ = group.Wait() // each keeps its own error
	saved := slices.DeleteFunc(slices.Clone(lines), func(name string) bool { return name == "" })
	if len(saved) == 0 {
		return "", cmp.Or(errs...)
	}
	kit.Audit(ctx, slog.String("folder", f.root.Name()), slog.Any("files", saved))
	for i, err := range errs {
		failure, known := errors.AsType[*toolerror.Error](err)
		switch {
		case err == nil:
		case i > 0 && errs[i-1] != nil && errs[i-1].Error() == err.Error():
			lines[i] = "not saved, as above"
		case known:
			lines[i] = "not saved: " + failure.Message
		default:
			lines[i] = "not saved: it was cut short. Call again, which costs nothing for what is done."
		}
		lines[i] = assets[i].about() + " " + lines[i]
	}
	place := filepath.Clean(f.root.Name())
	return fmt.Sprintf("Saved %d of %d in %s\n%s", len(saved), len(assets), place, strings.Join(lines, "\n")), nil
}

// Check fails unless data is a picture or a PDF, and not, say, a proxy's page. It returns the ending for its name.
func Check(data []byte) (ending string, _ error) {
	kind := mimetype.Detect(data)
	if !strings.HasPrefix(kind.String(), "image/") && !kind.Is("application/pdf") {
		return "", kit.Fail(toolerror.UpstreamDown,
			"What was downloaded is not a picture. A company proxy may be in the way. Ask the user to check their network.")
	}
	return kind.Extension(), nil
}

// write never replaces a file: one with the same contents is used, and otherwise the name gets a number.
func (f *Folder) write(stem string, data []byte) (string, error) {
	ending, err := Check(data)
	for n := 1; err == nil; n++ {
		name := stem + ending
		if n > 1 {
			name = fmt.Sprintf("%s_%d%s", stem, n, ending)
		}
		var info fs.FileInfo
		info, err = f.root.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) {
			err = atomicfile.WriteIn(f.root, name, bytes.NewReader(data), atomicfile.Options{Ordinary: true, Volatile: true})
			if err == nil {
				return name, nil
			}
		} else if err == nil && info.Mode().IsRegular() && info.Size() == int64(len(data)) {
			if old, _ := f.root.ReadFile(name); bytes.Equal(old, data) {
				return name, nil
			}
		}
	}
	if fault := diskFault(err); fault != nil {
		return "", fault
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = kit.Fail(toolerror.PermissionDenied,
			"The export folder cannot be written to (%v). Ask the user to choose another in MCP Tray.", cause.Err)
	}
	return "", err
}
