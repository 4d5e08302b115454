package app

import (
	"context"

	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/status"
)

// hostedOffer is the swap of a server that MCP Tray runs for one at a web address.
func (w *window) hostedOffer(server status.Server, offer apps.SwapOffer) fyne.CanvasObject {
	name := server.Name
	swap := func() {
		w.perform(text.T("Swapping"), func(ctx context.Context) error {
			if _, err := w.manager.Apps.SwapServer(ctx, name); err != nil {
				return err
			}
			return w.manager.AskAddress(ctx, name)
		}, func(err error) {
			w.report(name, "")(err)
			w.signInIfNeeded(name, func() {})
		})
	}
	ask := ui.NewButton(text.T("Switch…"), func() {
		about := ui.Paragraph(text.T("%s You can undo this.", offer.Benefit))
		w.Ask(text.T("Switch %s to the simpler way?", server.Title), about, ui.Primary(text.T("Switch"), swap))
	})
	words := ui.Message(text.T("There is a simpler way to use %s.", server.Title), text.T("That way needs nothing installed."))
	return ui.Banner(ui.Info, words, ask)
}

func (w *window) hostedWayBack(server status.Server, offer apps.SwapOffer) fyne.CanvasObject {
	back := ui.NewButton(text.T("Go back…"), func() {
		proceed := ui.Primary(text.T("Go back"), func() { w.swap(server.Name, w.manager.Apps.UnswapServer) })
		about := ui.Paragraph(text.T("It gets back its token and its settings. Any sign-in ends."))
		w.Ask(text.T("Go back to %s?", offer.Back), about, proceed)
	})
	return ui.Card(ui.Labelled(text.T("The hosted server is in use."), text.T("It took the place of %s.", offer.Back), back))
}
