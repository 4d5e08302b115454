package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/state/definition"
)

// endingList is the control for a setting with an Ending: any number of such files, and of folders of them.
func (w *window) endingList(s definition.Setting, paths []string, changed func(...string)) fyne.CanvasObject {
	box := ui.Stack(0)
	var draw func()
	set := func(next []string) {
		paths = next
		draw()
		changed(next...)
	}
	add := func(path string) {
		if _, err := s.Clean(path); err != nil {
			w.showProblem(err)
			return
		}
		set(with(paths, path))
	}
	draw = func() {
		var rows []fyne.CanvasObject
		for _, path := range paths {
			icon := theme.IconNameFile
			if isFolder(path) {
				icon = theme.IconNameFolder
			}
			remove := ui.Subtle(text.T("Remove"), nil, func() { set(without(paths, path)) })
			rows = append(rows, placeRow(icon, filepath.Base(path), path, remove))
		}
		rows = append(rows, ui.Spread(
			ui.Note(text.T("Drop a %s file here", s.Ending)).Clipped(),
			ui.Subtle(text.T("Add a folder…"), nil, func() { w.pickFolder(add) }),
			ui.IconButton(text.T("Add a file…"), theme.ContentAddIcon(), func() { w.pickFile(add) }),
		))
		ui.Refill(box, ui.Card(rows...))
	}
	draw()
	return box
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// with returns values, and those of more that they lack.
func with(values []string, more ...string) []string {
	values = slices.Clone(values)
	for _, value := range more {
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// takenBy returns the key of a form's setting that takes some of the paths, and those. A folder is
// taken only by the form that shows, since nothing else says what it is for.
func takenBy(form definition.Form, paths []string, shows bool) (key string, taken []string) {
	for _, s := range form.Settings {
		for _, path := range paths {
			if s.Ending != "" && (definition.HasEnding(path, s.Ending) || shows && isFolder(path)) {
				taken = append(taken, path)
			}
		}
		if taken != nil {
			return s.Key, taken
		}
	}
	return "", nil
}

// dropIntoSetting gives dropped files to the page that shows, or else to a server that takes them,
// or else to a new one. It reports false if there is none.
func (w *window) dropIntoSetting(paths []string) bool {
	if w.dropIntoSetup(paths) || w.dropIntoServer(w.selected, paths) {
		return true
	}
	for _, server := range w.state.Servers {
		if w.dropIntoServer(server.Name, paths) {
			return true
		}
	}
	for _, item := range gallery.Items() {
		if key, _ := takenBy(item.Form, paths, false); key != "" {
			w.leave(0, func() {
				w.showSetup(item)
				w.dropIntoSetup(paths)
			})
			return true
		}
	}
	return false
}

func (w *window) dropIntoSetup(paths []string) bool {
	p, isSetup := w.page.(*setupPage)
	if !isSetup {
		return false
	}
	key, taken := takenBy(p.form, paths, true)
	if key == "" {
		return false
	}
	p.settings[key] = with(p.settings[key], taken...)
	ui.Refill(w.body, p.content())
	p.validate()
	return true
}

func (w *window) dropIntoServer(name string, paths []string) bool {
	server, _ := w.state.Server(name)
	key, taken := takenBy(server.Form, paths, name == w.selected)
	if key == "" {
		return false
	}
	changes := definition.Settings{key: with(server.Settings[key], taken...)}
	w.leave(0, func() {
		w.showServer(name)
		done := w.report(name, text.T("%s is added.", filepath.Base(taken[0])))
		w.save(func(ctx context.Context) error { return w.manager.Set(ctx, name, changes) }, done)
	})
	return true
}
