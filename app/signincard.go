package app

import (
	"context"

	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/manager"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/gallery"
)

var signInTones = map[credential.SignInState]ui.Tone{
	credential.SignedOut: ui.Idle, credential.SignedIn: ui.Good,
	credential.Ended: ui.Warning, credential.TooNarrow: ui.Warning,
}

// signInSection says how the server's sign-in stands. One that has none gets no section.
func (o *overview) signInSection() []fyne.CanvasObject {
	server, w := o.shown, o.window
	if server.SignIn == nil {
		return nil
	}
	state := server.SignIn.State
	line := ui.Spread(ui.Badge(signInTones[state], ui.Paragraph(server.SignIn.String()).Elided()))
	if state == credential.SignedIn { // or else the banner has the button
		line.Add(ui.NewButton(text.T("Sign in again"), func() { w.signIn(server.Name, nil) }))
	}
	if state != credential.SignedOut {
		line.Add(ui.NewButton(text.T("Sign out"), o.signOut))
	}
	return []fyne.CanvasObject{ui.Section(text.T("Sign-in"), ui.Card(line))}
}

func (o *overview) signOut() {
	name, w := o.shown.Name, o.window
	consequence := text.T("Your AI apps cannot use it until you sign in again.")
	w.Confirm(text.T("Sign out of %s?", o.shown.Title), consequence, text.T("Sign out"), func() {
		var revoked bool
		w.perform(text.T("Signing out"), func(ctx context.Context) (err error) {
			revoked, err = w.manager.SignOut(ctx, name)
			return err
		}, func(err error) {
			w.report(name, "")(err)
			if err == nil && !revoked {
				w.Inform(text.T("Signed out"), ui.Paragraph(credential.SignedOutText(false)))
			}
		})
	})
}

// otherSignIns are the ways in that a remote server does not use now, for Advanced.
func (o *overview) otherSignIns() []fyne.CanvasObject {
	server, w := o.shown, o.window
	if server.URL == "" {
		return nil
	}
	ways := ui.Leading()
	if server.SignIn == nil {
		ways.Add(ui.NewButton(text.T("Sign in with your browser"), func() { w.signIn(server.Name, nil) }))
	} else if useToken := w.tokenInstead(server.Name); useToken != nil {
		ways.Add(ui.NewButton(text.T("Use a token…"), useToken))
	}
	ways.Add(ui.NewButton(text.T("Use your own app…"), func() { w.newSignInDialog(server.Name, nil).askForApp(nil) }))
	return []fyne.CanvasObject{ui.Section(text.T("Other ways to sign in"), ways)}
}

// addressNote asks the address of a server that is about to be added what it is, and says so. It sends no token, and
// so takes no room for a server that has one, or that has no address.
func (w *window) addressNote(choice gallery.Choice) fyne.CanvasObject {
	note := ui.Slot(0)
	ask := manager.Asker(choice)
	if ask == nil {
		return note
	}
	ui.Refill(note, ui.Badge(ui.Waiting, ui.Note(text.T("Asking the address what it is…"))))
	ui.While(w.ctx, func() func() {
		answer, tone := ask(w.ctx), ui.Warning
		switch {
		case answer.Problem == nil:
			tone = ui.Good
		case answer.Is(health.SignInNeeded), answer.Is(health.TokenMissing):
			tone = ui.Info
		}
		return func() { ui.Refill(note, ui.Badge(tone, ui.Paragraph(answer.String()))) }
	})
	return note
}
