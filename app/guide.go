package app

import (
	"fyne.io/fyne/v2"

	"mcptray/internal/manager"
	"mcptray/internal/text"
)

// A stage is how far a new server has got towards its first use.
type stage int

const (
	unguided stage = iota
	toOpen
	toAsk
	firstUsed
)

func (w *window) stageOf(server manager.Server) stage {
	switch {
	case server.Problem != nil:
	case w.firstUses[server.Name]:
		return firstUsed
	case !server.LastUsed.IsZero():
	case server.Status == manager.WaitingForApp:
		return toOpen
	case server.Status == manager.Ready:
		return toAsk
	}
	return unguided
}

// guide says what to do next with a new server, and then that it worked.
func (w *window) guide(server manager.Server, at stage) fyne.CanvasObject {
	if at == firstUsed {
		done := subtle(text.T("Close"), nil, func() {
			delete(w.firstUses, server.Name)
			w.setState(w.state)
		})
		return banner(toneGood, stack(gapTight, paragraph(firstUseNews(server)).bold(), paragraph(text.T("You can close this window. The connection keeps working."))), done)
	}
	var apps []string
	for _, c := range server.Connections {
		if c.On() && (at == toOpen || c.State == manager.Connected) {
			apps = append(apps, c.Client.Short)
		}
	}
	app := text.T("Another app")
	if len(apps) > 0 {
		app = apps[0]
	}
	open := badge(toneIdle, paragraph(text.T("Open %s, or restart it if it is open.", app)))
	if at == toAsk {
		open = badge(toneGood, paragraph(text.T("%s has loaded it.", app)).muted())
	}
	ask := row(gapMedium, 0, badge(toneIdle, paragraph(text.T("Ask it something that needs %s.", server.Title))))
	if d := server.Description; d != nil {
		ask = row(gapMedium, 0, badge(toneIdle, paragraph(text.T("Ask it: “%s”", d.Try))), w.copyButton(d.Try.String))
	}
	steps := stack(gapSmall, paragraph(text.T("Almost there")).bold(), open, ask)
	return newSurface(colorInfoWash, "", cornerRadius, inset(gapSmall+4, gapMedium, steps))
}

func firstUseNews(server manager.Server) string {
	return text.T("It works. %s has just used %s.", manager.Caller(server.UsedIn, false), server.Title)
}
