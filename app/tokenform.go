package app

import (
	"context"
	"maps"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcptray/app/ui"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/manager"
	"mcptray/internal/setup/credential"
	"mcptray/internal/state/definition"
)

// A tokenForm leads to a token, takes it, and checks it as it is pasted.
type tokenForm struct {
	ctx      context.Context //nolint:containedctx // The form's life, which Fyne's callbacks cannot be handed.
	server   definition.Form
	token    *definition.Token
	settings definition.Settings
	changed  func()

	rows     []fyne.CanvasObject
	entry    *ui.Entry
	expires  *ui.Entry // nil unless the token has a lifetime
	verdict  *fyne.Container
	rejected bool
	abandon  context.CancelFunc // ends the check that is under way
}

// oneLine keeps the entry one line high, as Fyne does for a paste from the keyboard.
var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ")

// newTokenForm gives a form whose changed is yet to be set.
func newTokenForm(ctx context.Context, w *window, server definition.Form, token *definition.Token,

	settings definition.Settings,
) *tokenForm {
	f := &tokenForm{ctx: ctx, server: server, token: token, settings: settings, verdict: ui.Stack(0), abandon: func() {}}
	var control fyne.CanvasObject
	f.entry, control = w.secretEntry(func(string) { f.check() })
	if token.Known() {
		f.rows = append(f.rows, w.tokenSteps(token))
	}
	f.rows = append(f.rows, ui.Stack(ui.GapSmall, control, f.verdict))
	if token.Lifetime > 0 {
		f.rows = append(f.rows, f.expiryRow())
	}
	f.reset()
	return f
}

// secretEntry returns an entry for a token, and the control that it is a part of.
func (w *window) secretEntry(changed func(string)) (*ui.Entry, fyne.CanvasObject) {
	entry := ui.NewEntry(text.T("Paste it here"))
	entry.Password, entry.OnChanged = true, changed
	entry.ActionItem = ui.Stack(0) // in place of Fyne's button that reveals it: a token is never shown
	return entry, ui.Spread(entry, ui.IconButton(text.T("Paste"), theme.ContentPasteIcon(), func() {
		entry.SetText(oneLine.Replace(strings.TrimSpace(w.app.Clipboard().Content())))
	}))
}

// expiryRow starts at the longest lifetime, which is what the steps say to choose.
func (f *tokenForm) expiryRow() fyne.CanvasObject {
	f.expires = ui.NewEntry("")
	f.expires.Text = text.T("%d days", int(f.token.Lifetime.Hours()/24))
	meaning := ui.Caption("")
	explain := func() {
		if date, err := f.expiry(); err != nil {
			meaning.Colored(ui.Failed.Color).Set(health.From(err).Error())
		} else {
			meaning.Colored(ui.ColorMuted).Set(text.T("That is %s. You will be warned a week before.", text.Date(date)))
		}
	}
	f.expires.OnChanged = func(string) {
		explain()
		f.changed()
	}
	explain()
	title := ui.Paragraph(text.T("Expires in")).Whole()
	return ui.Row(ui.GapRow, 2, title, ui.Wide(120, f.expires), meaning)
}

func (f *tokenForm) expiry() (time.Time, error) {
	if f.expires == nil {
		return time.Time{}, nil
	}
	return credential.ReadExpiry(f.token, f.expires.Text, time.Now())
}

func (f *tokenForm) pasted() credential.Pasted {
	pasted := credential.Pasted{Text: f.entry.Text}
	if f.expires != nil {
		pasted.Expires = f.expires.Text
	}
	return pasted
}

func (w *window) tokenSteps(token *definition.Token) fyne.CanvasObject {
	boxes := ui.Stack(ui.GapTight)
	for _, box := range token.Boxes {
		tick := ui.Plain(theme.IconNameCheckButtonChecked).Symbol()
		boxes.Add(ui.Row(ui.GapClose, 2, tick, ui.Strong(box.Label).Whole(), ui.Note(box.Why.String())))
	}
	open := ui.NewButton(token.Open.String(), func() { w.openPage(token.Page) })
	boxes.Hidden = len(token.Boxes) == 0
	open.Hidden = token.Page == ""
	return ui.Stack(ui.GapSmall, ui.Row(ui.GapMedium, 0, ui.Paragraph(token.Steps.String()), open), boxes)
}

// usable reports whether there is a token that is not known to be wrong.
func (f *tokenForm) usable() bool {
	_, err := f.expiry()
	return err == nil && !isBlank(f.entry.Text) && !f.rejected
}

func (f *tokenForm) say(t ui.Tone, words string) {
	ui.Refill(f.verdict, ui.Badge(t, ui.Paragraph(words)))
}

// reset forgets what is known about the token.
func (f *tokenForm) reset() {
	f.abandon()
	f.rejected = false
	ui.Refill(f.verdict, ui.Note(text.T("It is kept in your keychain, and nowhere else.")))
}

// check asks the service about the token, once the typing has paused.
func (f *tokenForm) check() {
	f.reset()
	pasted, settings := f.entry.Text, maps.Clone(f.settings)
	if pasted != "" && f.server.CanCheck(f.token, settings) {
		f.say(ui.Waiting, text.T("Checking…"))
		var ctx context.Context
		ctx, f.abandon = context.WithCancel(f.ctx)
		ui.After(ctx, ui.Moment/2, func() {
			ui.While(ctx, func() func() {
				verdict, err := manager.CheckToken(ctx, f.server, settings, pasted)
				return func() { f.judge(verdict, err) }
			})
		})
	}
	f.changed()
}

func (f *tokenForm) judge(verdict definition.Verdict, err error) {
	f.rejected = err != nil
	switch {
	case err != nil:
		f.say(ui.Failed, health.From(err).Error())
	case !verdict.Accepted:
		f.say(ui.Warning, text.T("%s cannot be reached. It will be saved unchecked.", f.server.Title))
	case verdict.Lacks != "":
		f.say(ui.Warning, text.T("This token lacks %s. Make a new one with that box ticked.", verdict.Lacks))
	case verdict.Account != "":
		f.say(ui.Good, text.T("It belongs to %s.", verdict.Account))
	default:
		f.say(ui.Good, text.T("%s accepts it.", f.server.Title))
	}
	f.changed()
}

// skipped reports whether the token is optional, and none is given.
func (f *tokenForm) skipped() bool { return !f.token.Required(f.settings) && isBlank(f.entry.Text) }
