package app

import (
	"slices"

	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/state/store"
	"mcptray/internal/status"
)

func (w *window) confirmImport(actions ...apps.Action) {
	var lines []string
	var benefit string
	for _, app := range w.state.Apps {
		for _, e := range app.Entries {
			isThis := func(a apps.Action) bool { return a.Client == app.ID && a.Entry == e.Name }
			if !slices.ContainsFunc(actions, isThis) {
				continue
			}
			line := text.T("%s in %s", e.Name, app.Name)
			if len(e.Exposed) > 0 {
				line = text.T("%s: %s", line, text.List(e.Exposed))
			}
			lines, benefit = append(lines, line), app.SwapBenefit(e.Name)
			if e.Note != "" {
				lines = append(lines, "    "+e.Note)
			}
		}
	}
	title, verb := text.Count(len(actions), "Import this server?", "Import %d servers?"), text.T("Import")
	about := text.T("Tokens move to your keychain, and each server starts just as it did, but through MCP Tray. You can undo this.")
	if actions[0].Verb == store.Swap {
		title, verb = text.T("Use the built-in server in its place?"), text.T("Swap")
		about = text.T("%s You can undo this.", benefit)
	}
	proceed := ui.Primary(verb, func() { w.act(text.T("Importing"), w.askImported, actions...) })
	w.Ask(title, ui.Stack(ui.GapMedium, ui.Paragraph(about), ui.ChangeBox(lines)), proceed)
}

func (w *window) offerRepair(client string) {
	i := slices.IndexFunc(w.state.Apps, func(app apps.App) bool { return app.ID == client })
	if i < 0 {
		return
	}
	app := w.state.Apps[i]
	ui.Background(func() func() {
		repair, err := w.manager.Apps.Repair(app)
		if err != nil {
			return func() { w.showProblem(err) }
		}
		return func() {
			const mostFaults = 50
			changes := ui.ChangeBox(slices.Concat(repair.Faults[:min(len(repair.Faults), mostFaults)], repair.Diff))
			body := ui.Stack(ui.GapSmall, changes, ui.Caption(text.T("The file is backed up first, and you can undo this.")))
			proceed := ui.Primary(text.T("Repair"), func() { w.act(text.T("Repairing"), w.alert, repair.Action) })
			w.Ask(text.T("Repair %s's settings file?", app.Name), body, proceed)
		}
	})
}

func serversFound(count int) string {
	return text.Count(count, "Your AI apps already have a server.", "Your AI apps already have %d servers.")
}

func tokensExposed(count int) string {
	return text.Count(count, "A token is stored in plain text.", "%d tokens are stored in plain text.")
}

// importOffer is a banner about the servers that could be imported.
func (w *window) importOffer(found status.Tally) fyne.CanvasObject {
	button := ui.NewButton(text.T("Import all…"), func() { w.confirmImport(found.Imports...) })
	if found.Exposed > 0 {
		next := text.T("Importing a server moves its token to your keychain.")
		return ui.Banner(ui.Warning, ui.Message(tokensExposed(found.Exposed), next), button)
	}
	next := text.T("MCP Tray can check, restart and show the logs of those too.")
	return ui.Banner(ui.Info, ui.Message(serversFound(len(found.Imports)), next), button)
}

// askImported ends an import. A server that turns out to want a sign-in says so on its page.
func (w *window) askImported(err error) {
	go w.manager.AskImported(w.ctx)
	w.afterImport(err)
}
