package app

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcptray/internal/manager"
	"mcptray/internal/text"
)

// tray is the icon and its menu.
type tray struct {
	window   *window
	desktop  desktop.App
	shown    []string // what the menu was built from
	troubled bool
}

func newTray(w *window) *tray {
	d, ok := w.app.(desktop.App)
	if !ok || !canOfferTray(w.manager) {
		return nil
	}
	t := &tray{window: w, desktop: d}
	t.update(manager.State{}) // Fyne starts a tray only if it has a menu before the app runs
	return t
}

// update rebuilds the menu only when its words change, since that closes it under the pointer.
func (t *tray) update(state manager.State) {
	if t == nil {
		return
	}
	w := t.window
	shown := []string{state.Summary()}
	items := []*fyne.MenuItem{{Label: state.Summary(), Disabled: true}, fyne.NewMenuItemSeparator()}
	for _, server := range state.Servers {
		shown = append(shown, server.Name, server.Title)
		items = append(items, fyne.NewMenuItem(text.T("Restart %s", server.Title), func() { w.restart(server.Name) }))
	}
	if len(state.Servers) > 0 {
		items = append(items, fyne.NewMenuItemSeparator())
	}
	items = append(items, fyne.NewMenuItem(text.T("Open MCP Tray"), w.raise), &fyne.MenuItem{Label: text.T("Quit"), IsQuit: true})
	if !slices.Equal(shown, t.shown) {
		t.shown = shown
		t.desktop.SetSystemTrayMenu(fyne.NewMenu(text.T("MCP Tray"), items...))
	}
	if troubled := slices.ContainsFunc(state.Servers, manager.Server.Troubled); troubled != t.troubled {
		t.troubled = troubled
		file := "app.png"
		if troubled {
			file = "attention.png"
		}
		t.desktop.SetSystemTrayIcon(icon(file))
	}
}
