package app

import (
	"fyne.io/fyne/v2"

	"mcptray/internal/manager"
)

// announce raises one desktop notification for each new problem that the user is not looking at.
func (w *window) announce(before, now manager.State) {
	if before.At.IsZero() {
		return
	}
	known := map[[2]string]bool{}
	for _, server := range before.Servers {
		if known[[2]string{server.Name}] = true; server.Problem != nil {
			known[[2]string{server.Name, string(server.Problem.Code)}] = true
		}
	}
	for _, server := range now.Servers {
		watched := !w.hidden && (w.selected == server.Name || w.selected == checkupPageID)
		if p := server.Problem; p != nil && known[[2]string{server.Name}] && !known[[2]string{server.Name, string(p.Code)}] && !watched {
			go w.app.SendNotification(fyne.NewNotification(p.Message, p.Next))
		}
	}
}
