package app

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/status"
)

// swapSection offers the built-in server in the place of this one, or the way back. It takes no room if there is neither.
func (w *window) swapSection(server status.Server) fyne.CanvasObject {
	slot := ui.Slot(0)
	ui.Background(func() func() {
		offer := w.manager.Apps.SwapOffer(server.Name)
		return func() {
			switch {
			case offer.BuiltIn != "":
				swap := ui.NewButton(text.T("Use built-in %s…", offer.BuiltIn), func() { w.confirmSwap(server, offer) })
				words := ui.Message(text.T("MCP Tray has its own %s.", offer.BuiltIn), offer.Benefit)
				ui.Refill(slot, ui.Banner(ui.Info, words, swap))
			case offer.Hosted:
				ui.Refill(slot, w.hostedOffer(server, offer))
			case offer.Back != "" && server.URL != "":
				ui.Refill(slot, w.hostedWayBack(server, offer))
			case offer.Back != "":
				back := ui.NewButton(text.T("Go back…"), func() { w.confirmUnswap(server, offer) })
				row := ui.Labelled(text.T("The built-in server is in use."), text.T("It took the place of %s.", offer.Back), back)
				ui.Refill(slot, ui.Card(row))
			}
		}
	})
	return slot
}

func (w *window) confirmSwap(server status.Server, offer apps.SwapOffer) {
	proceed := ui.Primary(text.T("Swap"), func() { w.swap(server.Name, w.manager.Apps.SwapServer) })
	about := ui.Paragraph(text.T("%s You can undo this.", offer.Benefit))
	w.Ask(text.T("Use the built-in server in its place?"), about, proceed)
}

func (w *window) confirmUnswap(server status.Server, offer apps.SwapOffer) {
	proceed := ui.Primary(text.T("Go back"), func() { w.swap(server.Name, w.manager.Apps.UnswapServer) })
	about := ui.Paragraph(text.T("It gets the token, the folders or the memory that the built-in server has now. " +
		"Its other settings are as they were before the swap."))
	w.Ask(text.T("Go back to %s?", offer.Back), about, proceed)
}

func (w *window) swap(name string, swap func(context.Context, string) (apps.Swapped, error)) {
	var result apps.Swapped
	w.perform(text.T("Swapping"), func(ctx context.Context) (err error) {
		result, err = swap(ctx, name)
		return err
	}, func(err error) {
		w.report(name, result.Summary)(err)
		if len(result.Warnings) > 0 {
			w.Inform(result.Summary, ui.Paragraph(strings.Join(result.Warnings, "\n")))
		}
	})
}
