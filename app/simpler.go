package app

import (
	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/gallery"
)

// simplerOffer leads from a pasted server to the gallery's, if that has less to set up. Otherwise it takes no room.
func (w *window) simplerOffer(draft gallery.Draft) fyne.CanvasObject {
	item, ok := draft.Simpler()
	if !ok {
		return ui.Slot(0)
	}
	use := ui.NewButton(text.T("Use that"), func() { w.showSetup(item) })
	return ui.Banner(ui.Info, ui.Message(text.T("The gallery has a simpler %s.", item.Title), item.Benefit()), use)
}
