package app

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/setup/runtimes"
)

const (
	// mostFound keeps the first letter of a search, which nearly all items have, as quick as a group.
	mostFound = 12
	// offerWidth is that of each row's button, so that they line up.
	offerWidth = 156
)

// A shelf is the gallery's list, with its search and its groups. It draws only the rows of one group or search.
type shelf struct {
	ctx    context.Context //nolint:containedctx // The page's life, which Fyne's callbacks cannot be handed.
	window *window
	search *ui.Entry
	groups *ui.Chips
	list   *fyne.Container

	shown []gallery.Item
	rows  map[string]fyne.CanvasObject // by kind, so that a search draws none twice
}

func newShelf(ctx context.Context, w *window) *shelf {
	s := &shelf{
		ctx: ctx, window: w, search: ui.NewEntry(text.T("Search for a service or a task")),
		list: ui.Stack(ui.GapSmall), rows: map[string]fyne.CanvasObject{},
	}
	titles := []string{text.T("Popular")}
	for _, group := range catalogue.Groups {
		titles = append(titles, group.String())
	}
	s.groups = ui.NewChips(titles, func() {
		s.search.Text = ""
		s.search.Refresh()
		s.draw()
	})
	s.search.SetIcon(theme.SearchIcon())
	s.search.OnChanged = func(string) { s.draw() }
	s.search.OnSubmitted = func(query string) {
		if !isBlank(query) && len(s.shown) > 0 {
			w.showSetup(s.shown[0])
		}
	}
	s.draw()
	return s
}

func (s *shelf) draw() {
	query := s.search.Text
	switch {
	case !isBlank(query):
		s.shown = gallery.Search(query)
	case s.groups.Chosen == 0:
		s.shown = gallery.Popular()
	default:
		s.shown = gallery.InGroup(catalogue.Groups[s.groups.Chosen-1])
	}
	s.groups.Mute(!isBlank(query))
	if len(s.shown) == 0 {
		ui.Refill(s.list, nothingFound(query))
		return
	}
	var rows []fyne.CanvasObject
	for _, item := range s.shown[:min(len(s.shown), mostFound)] {
		if s.rows[item.Kind] == nil {
			s.rows[item.Kind] = s.row(item)
		}
		rows = append(rows, s.rows[item.Kind])
	}
	if more := len(s.shown) - len(rows); more > 0 {
		rows = append(rows, ui.Note(text.T("And %d more. Keep typing to find yours.", more)))
	}
	ui.Refill(s.list, ui.Card(rows...))
}

func nothingFound(query string) fyne.CanvasObject {
	if closed, ok := gallery.Absent(query); ok {
		next := text.T("With an app of your own, press Add other… and give its address.")
		return ui.Panel(ui.EmptyState(closed.String(), next))
	}
	next := text.T("Press Add other… and paste the set-up text from its instructions, or give its address.")
	return ui.Panel(ui.EmptyState(text.T("The gallery has nothing like that"), next))
}

func (s *shelf) row(item gallery.Item) fyne.CanvasObject {
	title := ui.Row(ui.GapClose, 1, ui.Strong(item.Title.String()).Whole(), ui.Caption(item.Origin()).Clipped())
	takes := ui.Caption(item.Takes(runtimes.Offer{})).Aligned(fyne.TextAlignCenter).Clipped()
	add := ui.NewButton(text.T("Add %s", item.Title), func() { s.window.showSetup(item) })
	if item.IsDownload() {
		ui.While(s.ctx, func() func() {
			lacking := s.window.manager.Host.Downloads(s.ctx, item.Listing.Server(""))
			return func() { takes.Set(item.Takes(lacking)) }
		})
	}
	return galleryRow(item.Kind, title, item.Summary.String(), ui.Stack(ui.GapTight, add, takes))
}

func galleryRow(kind string, title fyne.CanvasObject, summary string, offer fyne.CanvasObject) fyne.CanvasObject {
	words := ui.Stack(ui.GapTight, title, ui.Note(summary))
	return ui.Row(ui.GapBar, 1, serverIcon(kind, 40), words, ui.Wide(offerWidth, offer))
}
