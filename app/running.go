package app

import (
	"context"

	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/status"
)

// runningCard says whether a server is asleep, or what it uses now. It changes without the page being redrawn.
type runningCard struct {
	window *window
	words  *fyne.Container
	shown  [2]string // its usage, and why it stays awake

	stopMeasuring context.CancelFunc
}

func newRunningCard(w *window) *runningCard {
	return &runningCard{window: w, words: ui.Stack(0, ui.Paragraph("")), stopMeasuring: func() {}}
}

func (c *runningCard) update(server status.Server) {
	c.stopMeasuring()
	var ctx context.Context
	ctx, c.stopMeasuring = context.WithCancel(c.window.ctx)
	ui.While(ctx, func() func() {
		usage := server.Usage(ctx)
		return func() { c.show(usage, server.WhyAwake()) }
	})
}

func (c *runningCard) show(usage, whyAwake string) {
	if now := [2]string{usage, whyAwake}; now != c.shown {
		c.shown = now
		ui.Refill(c.words, ui.Paragraph(usage), ui.Caption(whyAwake).Optional())
	}
}

// section has the switch only for a server that can sleep.
func (c *runningCard) section(server status.Server) fyne.CanvasObject {
	rows := []fyne.CanvasObject{c.words}
	if server.Locked {
		w := c.window
		toggle := ui.NewToggle(server.KeepRunning, func(on bool) {
			save := func(ctx context.Context) error { return w.manager.KeepRunning(ctx, server.Name, on) }
			w.save(save, w.report(server.Name, text.T("Saved.")))
		})
		about := text.T("When this is on, it never sleeps. For a server that has work to do in the background.")
		rows = append(rows, ui.Labelled(text.T("Keep running"), about, toggle))
	}
	return ui.Section(text.T("On this computer"), ui.Card(rows...))
}
