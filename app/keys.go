package app

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

func isEnter(e *fyne.KeyEvent) bool { return e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter }

// passOn gives the window a key that a control has no use for.
func passOn(control fyne.CanvasObject, e *fyne.KeyEvent) {
	if c := canvasOf(control); c != nil {
		c.OnTypedKey()(e)
	}
}

// addShortcuts adds those that go with Command on a Mac, and with Ctrl elsewhere.
func (w *window) addShortcuts() {
	add := func(key fyne.KeyName, inDialogs bool, do func()) {
		w.Canvas().AddShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}, func(fyne.Shortcut) {
			if inDialogs || w.Canvas().Overlays().Top() == nil {
				do()
			}
		})
	}
	add(fyne.KeyW, true, w.dismiss)
	add(fyne.KeyQ, true, w.quit)
	add(fyne.KeyEqual, true, func() { w.zoom(1) })
	add(fyne.KeyPlus, true, func() { w.zoom(1) })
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
	w.Canvas().SetOnTypedKey(w.typedKey)
}

// typedKey is for a key that no control has used.
func (w *window) typedKey(e *fyne.KeyEvent) {
	area := top(w.Canvas())
	inDialog := area != w.Content()
	if !inDialog {
		area = w.body
	}
	buttons := within[*button](area)
	press := func(is func(*button) bool) {
		if i := slices.IndexFunc(buttons, is); i >= 0 {
			buttons[i].Tapped(nil)
		}
	}
	switch scrolls := within[*container.Scroll](area); {
	case e.Name == fyne.KeyEscape && w.picker != nil:
		w.picker.Hide()
	case e.Name == fyne.KeyEscape && inDialog:
		press(func(b *button) bool { return b.cancels })
	case isEnter(e) && inDialog:
		press(func(b *button) bool { return b.Importance == widget.HighImportance })
	case len(scrolls) > 0:
		page := scrolls[0].Size().Height - gapLarge
		by := map[fyne.KeyName]float32{fyne.KeyUp: -40, fyne.KeyDown: 40, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -1e6, fyne.KeyEnd: 1e6}
		scrollTo(scrolls[0], scrolls[0].Offset.Y+by[e.Name])
	}
}

// A pageStart holds the focus on a new page, so that Tab goes on from there and not from the sidebar's top.
type pageStart struct {
	widget.BaseWidget
	window *window
	active bool
}

func (*pageStart) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(stack(0)) }
func (s *pageStart) FocusGained()                      { s.active = true }
func (s *pageStart) FocusLost()                        { s.active = false }
func (*pageStart) TypedRune(rune)                      {}
func (s *pageStart) TypedKey(e *fyne.KeyEvent)         { s.window.typedKey(e) }

// It is disabled once it has been left, so that Tab never stops at it.
func (s *pageStart) Disabled() bool { return !s.active }
func (s *pageStart) Enable()        { s.active = true }
func (s *pageStart) Disable()       { s.active = false }
