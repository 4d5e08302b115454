package app

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcptray/app/ui"
	"mcptray/internal/base/desktop"
	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/credential"
)

// A signInDialog takes the user through one server's sign-in: the wait for the browser, any failure, and the form
// for an app of their own.
type signInDialog struct {
	window      *window
	name, title string
	app         credential.App // as typed
	dismiss     func()
	then        func()
}

// signIn signs a server in. then, which may be nil, is called once the dialog has closed, whatever the outcome.
func (w *window) signIn(name string, then func()) { w.newSignInDialog(name, then).attempt() }

// signInIfNeeded is signIn for a server that has just been added, and may need none.
func (w *window) signInIfNeeded(name string, then func()) {
	if server, _ := w.state.Server(name); server.Problem != nil && server.Problem.Code == health.SignInNeeded {
		w.signIn(name, then)
	} else {
		then()
	}
}

func (w *window) newSignInDialog(name string, then func()) *signInDialog {
	server, _ := w.state.Server(name)
	return &signInDialog{window: w, name: name, title: server.Title, dismiss: func() {}, then: then}
}

// show takes the place of the step before.
func (d *signInDialog) show(title string, body fyne.CanvasObject, buttons ...fyne.CanvasObject) {
	d.dismiss()
	d.dismiss = d.window.Modal(title, body, buttons...)
}

func (d *signInDialog) close() {
	d.dismiss()
	if d.then != nil {
		d.then()
	}
}

func (d *signInDialog) attempt() {
	w, app := d.window, d.app
	ctx, cancel := context.WithCancel(w.ctx)
	heading, spinner := text.T("Sign in to %s", d.title), widget.NewActivity()
	spinner.Start()
	d.show(heading, ui.Row(ui.GapSmall, 1, spinner, ui.Note(text.T("Finding where to sign in…"))),
		ui.NewButton(text.T("Cancel"), cancel))
	open := func(page string) {
		browse(page)
		ui.After(ctx, 0, func() {
			waiting := ui.Row(ui.GapSmall, 1, spinner, ui.Paragraph(text.T("Approve in your browser, then come back here.")))
			address := ui.Spread(ui.Note(page).Clipped(), w.CopyButton(func() string { return page }))
			help := ui.Caption(text.T("If no page has opened, paste this address into your browser."))
			again := ui.NewButton(text.T("Open the page again"), func() { go browse(page) })
			d.show(heading, ui.Stack(ui.GapMedium, waiting, ui.Stack(ui.GapLine, help, ui.Card(address))),
				ui.NewButton(text.T("Cancel"), cancel), again)
		})
	}
	ui.Background(func() func() {
		err := w.manager.SignIn(ctx, d.name, app, open)
		return func() {
			cancel()
			spinner.Stop()
			w.refresh(func() { d.ended(err) })
		}
	})
}

func browse(page string) { _ = desktop.Browse(page) } // the dialog has the address

func (d *signInDialog) ended(err error) {
	w := d.window
	switch problem := failure(err); {
	case err == nil:
		w.RequestFocus()
		w.report(d.name, text.T("You are signed in to %s.", d.title))(nil)
		w.recheck()
		d.close()
	case problem == nil:
		d.close()
	case problem.Code == health.SignInAppNeeded:
		d.askForApp(problem)
	default:
		d.showFailure(problem)
	}
}

func (d *signInDialog) showFailure(p *health.Problem) {
	buttons := []fyne.CanvasObject{ui.NewButton(text.T("Close"), d.close)}
	if d.app.ID != "" || p.Code == health.SignInRefused {
		buttons = append(buttons, ui.NewButton(text.T("Use your own app…"), func() { d.askForApp(nil) }))
	}
	if useToken := d.window.tokenInstead(d.name); useToken != nil && p.Fix == health.FixToken {
		buttons = append(buttons, ui.Primary(text.T("Add a token"), func() {
			d.close()
			useToken()
		}))
	}
	if p.Fix == health.FixSignIn {
		buttons = append(buttons, ui.Primary(text.T("Try again"), d.attempt))
	}
	d.show(p.Message, ui.Stack(ui.GapMedium, ui.Paragraph(p.Next), d.window.detailsLink(p)), buttons...)
}

// tokenInstead returns what asks for a token in the place of a sign-in, or nil if the server takes none.
func (w *window) tokenInstead(name string) func() {
	server, _ := w.state.Server(name)
	variable, err := w.manager.TokenVariable(name, "")
	if err != nil {
		return nil
	}
	return func() { w.newToken(server, variable) }
}

// askForApp is the form for an app that the user makes at the service. why may be nil.
func (d *signInDialog) askForApp(why *health.Problem) {
	w := d.window
	id, redirect := ui.NewEntry(""), ui.NewEntry(oauth.OwnAppRedirect)
	secret, secretControl := w.secretEntry(func(string) {})
	id.Text, secret.Text, redirect.Text = d.app.ID, d.app.Secret, cmp.Or(d.app.Redirect, oauth.OwnAppRedirect)
	if server, _ := w.state.Server(d.name); server.SignIn != nil && d.app.ID == "" {
		id.Text, redirect.Text = server.SignIn.ClientID, cmp.Or(server.SignIn.Redirect, oauth.OwnAppRedirect)
	}
	proceed := ui.Primary(text.T("Sign in"), func() {
		d.app = credential.App{ID: id.Text, Secret: secret.Text, Redirect: redirect.Text}
		d.attempt()
	})
	secret.OnSubmitted = func(string) { proceed.Tapped(nil) }

	steps := ui.Paragraph(text.T("Make an app in the developer settings of %s. Give it the redirect address below, "+
		"then copy its client ID and secret here.", d.title))
	body := ui.Stack(ui.GapMedium, steps,
		ui.Stack(ui.GapLine, ui.Strong(text.T("Redirect address")),
			ui.Spread(redirect, w.CopyButton(func() string { return redirect.Text }))),
		ui.Stack(ui.GapLine, ui.Strong(text.T("Client ID")), id),
		ui.Stack(ui.GapLine, ui.Strong(text.T("Client secret, if it has one")), secretControl))
	if why != nil && d.app.ID != "" { // what was typed did not do
		body.Objects[0] = ui.Paragraph(why.Error()).Colored(ui.Failed.Color)
	}
	d.show(text.T("Sign in to %s with your own app", d.title), body, ui.NewButton(text.T("Cancel"), d.close), proceed)
	w.Require(id, proceed)
}
