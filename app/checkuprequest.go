package app

import (
	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/doctor"
)

// requestRow offers trial requests to the servers of which they could say more.
func (p *checkupPage) requestRow(askable []doctor.Verdict) fyne.CanvasObject {
	button := ui.NewButton(text.T("Try a request…"), func() { p.offerRequests(askable) })
	help := text.T("Some faults, such as a token that has run out, show only when a server is used.")
	return ui.Card(ui.Labelled(text.T("Does a server still fail in a chat?"), help, button))
}

// offerRequests shows which tool of each server would be called.
func (p *checkupPage) offerRequests(askable []doctor.Verdict) {
	var plan []string
	for _, v := range askable {
		plan = append(plan, text.T("%s: %s", v.Name(), text.Words(v.Tool)))
	}
	about := ui.Paragraph(text.T("Each server is asked to use one tool. Going by its name or label, that tool only reads."))
	cost := ui.Caption(text.T("This may count against a service's limit. A search looks for “test”. Only errors are kept."))
	proceed := ui.Primary(text.T("Try it"), func() { p.begin(doctor.Options{Requests: true}) })
	p.window.Ask(text.T("Try a request?"), ui.Stack(ui.GapSmall, about, ui.ChangeBox(plan), cost), proceed)
}
