package app

import (
	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/state/definition"
	"mcptray/internal/status"
	"mcptray/servers"
)

// galleryPage is the page that offers servers, and the first that a new user sees.
type galleryPage struct {
	window       *window
	title, found *ui.Label
	problems     *fyne.Container
}

func (g *galleryPage) content() fyne.CanvasObject {
	var builtIn, listed []fyne.CanvasObject
	for _, d := range servers.BuiltIn {
		builtIn = append(builtIn, g.offer(d.Form, ui.Subheading(d.Title.String())))
	}
	for _, l := range catalogue.All {
		maker := ui.Caption(text.T("by %s", l.Maker)).Clipped()
		listed = append(listed, g.offer(l.Form, ui.Row(ui.GapSmall, 1, ui.Subheading(l.Title.String()).Whole(), maker)))
	}
	how := text.T("Paste the set-up text from its instructions, or give its address.")
	paste := ui.NewButton(text.T("Add other…"), g.window.showPaste)
	aboutBuiltIn := text.T("These are built in, so there is nothing more to install. They keep working when MCP Tray is closed.")
	aboutListed := text.T("These are someone else's code. Most need Node.js, which MCP Tray gets for you if it is missing.")
	return ui.Scrolling(ui.Stack(ui.GapLarge,
		ui.Stack(ui.GapClose, g.title, g.found),
		g.problems,
		ui.Stack(ui.GapSmall, ui.Card(builtIn...), ui.Caption(aboutBuiltIn)),
		ui.Card(galleryRow("", ui.Subheading(text.T("Any other server")), how, paste)),
		ui.Section(text.T("Made by others"), ui.Caption(aboutListed), ui.Card(listed...)),
	))
}

func (g *galleryPage) offer(form definition.Form, title fyne.CanvasObject) fyne.CanvasObject {
	add := ui.NewButton(text.T("Add %s", form.Title), func() { g.window.showSetup(form) })
	return galleryRow(form.Kind, title, form.Summary.String(), add)
}

func galleryRow(kind string, title fyne.CanvasObject, summary string, button *ui.Button) fyne.CanvasObject {
	words := ui.Stack(ui.GapTight, title, ui.Note(summary))
	return ui.Inset(ui.GapClose, 0, ui.Row(ui.GapMedium, 1, serverIcon(kind, 44), words, ui.Wide(140, button)))
}

func (g *galleryPage) update(state status.State) {
	var found []string
	var problems []fyne.CanvasObject
	for _, app := range state.Apps {
		if app.Found {
			found = append(found, app.Name)
		}
		if app.Problem != nil {
			problems = append(problems, g.window.fixBanner(app.Problem))
		}
	}
	if len(found) > 0 {
		g.found.Set(text.T("Found %s on this computer. Choose what to give access to.", text.List(found)))
	} else {
		g.found.Set(
			text.T("No AI app was found. MCP Tray works with Claude Desktop, Cursor and others: install one and open it once. You can add a server meanwhile."))
	}
	title := text.T("Add a server")
	if len(state.Servers) == 0 {
		title = text.T("Welcome to MCP Tray")
		if theirs := state.Tally(); theirs.Entries > 0 {
			problems = append(problems, g.existing(theirs))
		}
	}
	g.title.Set(title)
	ui.Refill(g.problems, problems...)
}

// existing tells a new user what their AI apps already have. It starts none of that unasked.
func (g *galleryPage) existing(found status.Tally) fyne.CanvasObject {
	words := ui.Stack(ui.GapLine, ui.Strong(serversFound(found.Entries)))
	if found.Faults > 0 {
		faults := text.Count(found.Faults, "There is a mistake in their settings.", "There are %d mistakes in their settings.")
		words.Add(ui.Badge(ui.Warning, ui.Paragraph(faults)))
	}
	if found.Exposed > 0 {
		words.Add(ui.Badge(ui.Warning, ui.Paragraph(tokensExposed(found.Exposed))))
	}
	if found.Faults+found.Exposed == 0 {
		words.Add(ui.Paragraph(text.T("A check-up shows what works. It changes nothing.")))
	}
	review := ui.Subtle(text.T("Review"), nil, g.window.showApps)
	check := ui.NewButton(text.T("Check everything"), g.window.checkEverything)
	content := ui.Inset(ui.GapBar, ui.GapMedium, ui.Row(ui.GapMedium, 0, words, ui.Leading(review, check)))
	return ui.NewSurface(ui.ColorInfoWash, "", ui.CornerRadius, content)
}

func (w *window) showGallery() {
	w.show("", &galleryPage{window: w, title: ui.Heading(""), found: ui.Note(""), problems: ui.Stack(ui.GapSmall)})
}
