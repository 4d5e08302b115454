package app

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcptray/internal/manager"
	"mcptray/internal/text"
)

const sidebarWidth = 228

// sidebar lists the servers, and the AI apps that were found.
type sidebar struct {
	window  *window
	box     fyne.CanvasObject
	servers *fyne.Container
	apps    *fyne.Container
	shown   []sidebarItem
}

type sidebarItem struct {
	name, title, kind, status string
	tone                      tone
	selected                  bool
}

func newSidebar(w *window) *sidebar {
	s := &sidebar{window: w, servers: stack(gapTight), apps: stack(gapSmall - 2)}
	add := widget.NewButtonWithIcon(text.T("Add a server"), theme.ContentAddIcon(), w.showGallery)
	top := inset(gapSmall, gapSmall, caption(text.T("SERVERS")).bold())
	bottom := stack(gapMedium, add, widget.NewSeparator(), inset(0, gapSmall, stack(gapSmall, caption(text.T("AI APPS")).bold(), s.apps)))
	content := inset(gapMedium, gapSmall+2, container.NewBorder(top, bottom, nil, nil, container.NewVScroll(s.servers)))
	s.box = atLeast(fyne.NewSize(sidebarWidth, 0), newSurface(colorSidebar, "", 0, content))
	return s
}

func (s *sidebar) update(state manager.State, selected string) {
	var apps []fyne.CanvasObject
	for _, app := range state.Apps {
		t, words := appStatus(app)
		apps = append(apps, row(gapSmall-2, 1, t.symbol(), paragraph(app.Name).clipped(), caption(words).whole()))
	}
	refill(s.apps, apps...)

	items := []sidebarItem{}
	for _, server := range state.Servers {
		items = append(items, sidebarItem{server.Name, server.Title, server.Kind + server.Listed, server.StatusText(), statusTones[server.Status], server.Name == selected})
	}
	if s.shown != nil && slices.Equal(items, s.shown) {
		return
	}
	rows := []fyne.CanvasObject{inset(0, gapSmall, paragraph(text.T("Servers that you add appear here.")).muted())}
	if len(items) > 0 {
		rows = nil
	}
	for i, item := range items {
		if i < len(s.shown) && s.shown[i] == item { // it may have the keyboard's focus
			rows = append(rows, s.servers.Objects[i])
		} else {
			rows = append(rows, s.row(item))
		}
	}
	s.shown = items
	refill(s.servers, rows...)
}

func appStatus(app manager.App) (tone, string) {
	switch {
	case app.Problem != nil:
		return toneWarning, text.T("Problem")
	case app.Found:
		return toneGood, text.T("Found")
	}
	return toneOff, text.T("Not found")
}

// row lays its content over a button, which gives it hover, focus and keys.
func (s *sidebar) row(item sidebarItem) fyne.CanvasObject {
	status := row(gapTight+2, 1, picture(item.tone.resource(), 14), caption(item.status).clipped())
	content := row(gapSmall+2, 1, picture(serverIcon(item.kind), 32), stack(0, paragraph(item.title).bold().clipped(), status))
	var fill fyne.ThemeColorName
	if item.selected {
		fill = theme.ColorNameSelection
	}
	button := subtle("", nil, func() { s.window.showServer(item.name) })
	return container.NewStack(button, newSurface(fill, "", theme.InputRadiusSize(), inset(gapSmall, gapSmall, content)))
}
