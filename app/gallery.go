package app

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcptray/internal/manager"
	"mcptray/internal/text"
	"mcptray/servers"
)

// gallery is the page that offers the bundled servers, and the first that a new user sees.
type gallery struct {
	window       *window
	title, found *label
	problems     *fyne.Container
}

func newGallery(w *window) *gallery {
	return &gallery{window: w, title: heading(""), found: paragraph("").muted(), problems: stack(gapSmall)}
}

func (g *gallery) content() fyne.CanvasObject {
	var rows []fyne.CanvasObject
	for _, d := range servers.Bundled {
		about := stack(gapTight, subheading(d.Title), paragraph(d.Summary.String()).muted())
		add := widget.NewButton(text.T("Add %s", d.Title), func() {
			g.window.show("", func(ctx context.Context) page { return newSetupPage(ctx, g.window, d) })
		})
		rows = append(rows, inset(gapSmall-2, 0, row(gapMedium, 1, picture(serverIcon(d.Kind), 44), about, atLeast(fyne.NewSize(108, 0), add))))
	}
	return scrolling(stack(gapLarge,
		stack(gapSmall-2, g.title, g.found),
		g.problems,
		stack(gapSmall, card(rows...), caption(text.T("These are built in, so there is nothing more to install. They keep working when MCP Tray is closed."))),
	))
}

func (g *gallery) update(state manager.State) {
	if len(state.Servers) == 0 {
		g.title.set(text.T("Welcome to MCP Tray"))
	} else {
		g.title.set(text.T("Add a server"))
	}
	var found, known []string
	var problems []fyne.CanvasObject
	for _, app := range state.Apps {
		if known = append(known, app.Name); app.Found {
			found = append(found, app.Name)
		}
		if app.Problem != nil {
			problems = append(problems, g.window.problemBanner(app.Problem, g.window.fixButton(app.Problem)...))
		}
	}
	if len(found) > 0 {
		g.found.set(text.T("Found %s on this computer. Choose what to give access to.", text.List(found)))
	} else {
		g.found.set(text.T("No AI app was found. MCP Tray works with %s: install one and open it once. You can add a server meanwhile.", text.List(known)))
	}
	refill(g.problems, problems...)
}
