package app

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/credential"
)

var tokenTones = map[credential.State]ui.Tone{
	credential.Missing: ui.Idle, credential.Saved: ui.Good, credential.Unchecked: ui.Waiting,
	credential.Accepted: ui.Good, credential.Rejected: ui.Warning,
}

// tokens has a section for the server's tokens, and one for the values that are only presumed to be secret.
func (o *overview) tokens() (sections []fyne.CanvasObject) {
	form := o.shown.Form
	var rows, presumed []fyne.CanvasObject
	for _, token := range o.shown.Tokens {
		if token.Presumed {
			presumed = append(presumed, o.tokenRow(token))
		} else {
			rows = append(rows, o.tokenRow(token))
		}
	}
	if rows != nil {
		title := text.T("Token")
		if main := form.MainToken(); main != nil {
			title = main.Name.String()
		}
		if form.Meter != nil {
			spent := ui.Subheading(text.T("%d", o.shown.Spent)).Whole()
			rows = append(rows, ui.Labelled(form.Meter.Label.String(), form.Meter.Help.String(), spent))
		}
		sections = append(sections, ui.Section(title, ui.Card(rows...)))
	}
	if presumed != nil {
		help := ui.Caption(text.T("A value that is no secret can leave your keychain, so that you can see it."))
		sections = append(sections, ui.Section(text.T("May be secret"), ui.Card(presumed...), help))
	}
	return sections
}

func (o *overview) tokenRow(token credential.Token) fyne.CanvasObject {
	server, w := o.shown, o.window
	words := token.String()
	if described := server.Form.Token(token.Variable); !described.Known() || described.OfBundle {
		words = text.T("%s: %s", cmp.Or(string(described.Name), token.Variable), token)
	}
	line := ui.Spread(ui.Badge(tokenTones[token.State], ui.Paragraph(words).Elided()))
	if !token.Expires.IsZero() && token.State != credential.Rejected {
		line.Add(ui.Caption(text.T("Until %s", text.Date(token.Expires))).Whole())
	}
	if token.State == credential.Unchecked {
		line.Add(ui.NewButton(text.T("Check now"), o.checkToken))
	}
	verb := text.T("Replace")
	if token.State == credential.Missing {
		verb = text.T("Add")
	} else if token.Presumed {
		line.Add(ui.NewButton(text.T("%s…", text.T("Not a secret")), func() { o.markHarmless(token.Variable) }))
	}
	line.Add(ui.NewButton(verb, func() { w.newToken(server, token.Variable) }))
	return line
}

func (o *overview) checkToken() {
	name, w := o.shown.Name, o.window
	w.perform(text.T("Checking the token"), func(ctx context.Context) error {
		_, err := w.manager.RecheckToken(ctx, name)
		return err
	}, w.report(name, ""))
}

func (o *overview) markHarmless(variable string) {
	name, w := o.shown.Name, o.window
	work := func(ctx context.Context) error { return w.manager.MarkHarmless(ctx, name, variable) }
	proceed := ui.Primary(text.T("Keep in plain text"), func() {
		o.advanced = true // which is where the value goes
		o.change(work)
	})
	consequence := text.T("It moves out of your keychain, and you can then see and change it under Advanced.")
	w.Ask(text.T("Keep %s in plain text?", variable), ui.Paragraph(consequence), proceed)
}
