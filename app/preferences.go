package app

import (
	"context"

	"fyne.io/fyne/v2/widget"

	"mcptray/internal/manager"
	"mcptray/internal/text"
)

// showSettings is the page for MCP Tray itself.
func (w *window) showSettings() {
	about := stack(0, paragraph(text.T("Stop using MCP Tray")), caption(text.T("Takes it out of every AI app, and puts imported servers back as they were.")))
	box := scrolling(stack(gapLarge-4, heading(text.T("Settings")), card(row(gapMedium, 0, about, widget.NewButton(text.T("Uninstall…"), func() {
		background(w.ctx, func(context.Context) (manager.Uninstall, error) { return w.manager.PlanUninstall(), nil }, func(plan manager.Uninstall, _ error) {
			w.confirmUninstall(plan)
		})
	})))))
	w.show(settingsPageID, func(context.Context) page { return stillPage{box} })
}

func (w *window) confirmUninstall(plan manager.Uninstall) {
	if len(plan.Steps) == 0 {
		plan.Steps = []string{text.T("No AI app uses MCP Tray now.")}
	}
	purge := widget.NewCheck(text.T("Also delete its tokens, logs, data and backups for good"), nil)
	finished := func(err error) {
		switch {
		case err != nil:
			w.alert(err)
		case purge.Checked:
			w.stopWatching() // or it would store things again
			w.perform(text.T("Deleting"), w.manager.Purge, func(err error) {
				if err == nil {
					w.app.Quit()
					return
				}
				w.watch()
				w.alert(err)
			})
		default:
			w.inform(text.T("No AI app uses MCP Tray now."), paragraph(text.T("You can quit it and delete the app. To go back, use Undo under AI apps.")))
		}
	}
	w.ask(text.T("Uninstall MCP Tray?"), stack(gapSmall, linesBox(paragraphs(plan.Steps)...), purge),
		&widget.Button{Text: text.T("Uninstall"), Importance: widget.DangerImportance, OnTapped: func() { w.act(text.T("Uninstalling"), finished, plan.Actions...) }})
}
