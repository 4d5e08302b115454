package app

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"mcptray/internal/text"
)

func (w *window) pickFolder(picked func(path string)) {
	w.showPicker(text.T("Open the folder, then choose it"), text.T("Choose this folder"), dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			w.showProblem(err)
		} else if folder != nil {
			picked(filepath.FromSlash(folder.Path()))
		}
	}, w))
}

func (w *window) pickFile(picked func(path string)) {
	w.showPicker(text.T("Choose a file"), text.T("Choose"), dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			w.showProblem(err)
		} else if file != nil {
			_ = file.Close() // only its name is wanted
			picked(filepath.FromSlash(file.URI().Path()))
		}
	}, w))
}

func (w *window) showPicker(title, verb string, picker *dialog.FileDialog) {
	picker.SetTitleText(title)
	picker.SetConfirmText(verb)
	picker.SetDismissText(text.T("Cancel"))
	picker.Show()
	picker.SetView(dialog.ListView) // Fyne ignores this before Show
	picker.Resize(w.Canvas().Size().SubtractWidthHeight(4*gapLarge, 3*gapLarge))
}
