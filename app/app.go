//go:build cgo

package app

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"mcptray/app/quiet"
	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/text"
)

// Run shows the window and the tray icon until the user quits or ctx ends.
func Run(ctx context.Context, m *manager.Manager, meta fyne.AppMetadata) (err error) {
	noDisplay := &health.Problem{Code: health.NoWindow, Message: text.T("There is no display here, so MCP Tray cannot open its window.")}
	if !hasDisplay() {
		return noDisplay
	}
	started := false
	defer func() {
		if started {
			return
		}
		if cause := recover(); cause != nil { // the graphics library's way to say that the display does not answer
			noDisplay.Details, err = fmt.Sprint(cause), noDisplay
		}
	}()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	meta.Icon = icon("app.png")
	fyneapp.SetMetadata(meta)
	a := fyneapp.NewWithID(meta.ID)
	a.Settings().SetTheme(look{})
	a.Lifecycle().SetOnStarted(func() {
		started = true
		quiet.End()
	})
	w := newWindow(ctx, a, m)
	stop := context.AfterFunc(ctx, func() { fyne.Do(a.Quit) })
	defer stop()
	w.ShowAndRun()
	return nil
}
