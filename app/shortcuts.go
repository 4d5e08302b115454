package app

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// addShortcuts adds those that go with Command on a Mac, and with Ctrl elsewhere.
func (w *window) addShortcuts() {
	add := func(key fyne.KeyName, inDialogs bool, do func()) {
		shortcut := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
		w.Canvas().AddShortcut(shortcut, func(fyne.Shortcut) {
			if inDialogs || !w.InDialog() {
				do()
			}
		})
	}
	add(fyne.KeyW, true, w.dismiss)
	add(fyne.KeyQ, true, w.quit)
	larger := func() { w.zoom(1) }
	add(fyne.KeyEqual, true, larger)
	add(fyne.KeyPlus, true, larger)
	add(fyne.KeyMinus, true, func() { w.zoom(-1) })
	add(fyne.Key0, true, func() { w.zoom(-len(textSizes)) })
	add(fyne.KeyN, false, w.showGallery)
	add(fyne.KeyComma, false, w.showSettings)
	add(fyne.KeyR, false, func() {
		if w.onServerPage() {
			w.restart(w.selected)
		} else {
			w.checkEverything()
		}
	})
	for i := range 9 {
		add(fyne.KeyName(strconv.Itoa(i+1)), false, func() {
			if i < len(w.state.Servers) {
				w.showServer(w.state.Servers[i].Name)
			}
		})
	}
	w.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) {
		switch {
		case e.Name == fyne.KeyEscape && w.picker != nil:
			w.picker.Hide()
		case e.Name == fyne.KeyEscape && !w.InDialog():
			w.goBack()
		default:
			w.UseKey(w.body, e)
		}
	})
}
