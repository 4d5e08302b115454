package app

import (
	"context"
	"maps"
	"net/url"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/text"
	"mcptray/servers/kit"
)

// A tokenForm leads to a token, takes it, and checks it as it is pasted.
type tokenForm struct {
	ctx      context.Context  //nolint:containedctx // The form's life, which Fyne's callbacks cannot be handed.
	server   *kit.Description // nil for someone else's server, whose token cannot be checked
	settings kit.Settings
	changed  func()

	rows     []fyne.CanvasObject
	entry    *widget.Entry
	verdict  *fyne.Container
	rejected bool
	abandon  context.CancelFunc // ends the check that is under way
}

func newTokenForm(ctx context.Context, w *window, d *kit.Description, settings kit.Settings, changed func()) *tokenForm {
	f := &tokenForm{ctx: ctx, server: d, settings: settings, changed: changed, verdict: stack(0), abandon: func() {}}
	f.entry = &widget.Entry{Password: true, PlaceHolder: text.T("Paste the token here"), OnChanged: func(string) { f.check() }}
	f.entry.Wrapping, f.entry.Scroll = fyne.TextWrapOff, fyne.ScrollHorizontalOnly
	f.entry.ActionItem = stack(0) // in place of Fyne's button that reveals it: a token is never shown
	paste := widget.NewButtonWithIcon(text.T("Paste"), theme.ContentPasteIcon(), func() {
		f.entry.SetText(strings.TrimSpace(w.app.Clipboard().Content()))
	})
	if d != nil {
		f.rows = append(f.rows, w.tokenSteps(d))
	}
	f.rows = append(f.rows, stack(gapSmall, row(gapSmall, 0, f.entry, paste), f.verdict))
	f.reset()
	return f
}

func (w *window) tokenSteps(d *kit.Description) fyne.CanvasObject {
	boxes := stack(gapTight)
	for _, box := range d.Token.Boxes {
		tick := tone{theme.IconNameCheckButtonChecked, colorMuted}.symbol()
		boxes.Add(row(gapSmall-2, 2, tick, paragraph(box.Label).whole().bold(), paragraph(box.Why.String()).muted()))
	}
	open := widget.NewButton(text.T("Open the token page"), func() {
		if page, err := url.Parse(d.Token.Page); err == nil {
			w.open(page)
		}
	})
	return stack(gapSmall, row(gapMedium, 0, paragraph(d.Token.Steps.String()), open), boxes)
}

// usable reports whether there is a token that is not known to be wrong.
func (f *tokenForm) usable() bool { return strings.TrimSpace(f.entry.Text) != "" && !f.rejected }

func (f *tokenForm) say(t tone, words string) { refill(f.verdict, badge(t, paragraph(words))) }

// reset forgets what is known about the token.
func (f *tokenForm) reset() {
	f.abandon()
	f.rejected = false
	refill(f.verdict, paragraph(text.T("It is kept in your keychain, and nowhere else.")).muted())
}

// check asks the service about the token, once the typing has paused.
func (f *tokenForm) check() {
	f.reset()
	if pasted, settings := f.entry.Text, maps.Clone(f.settings); pasted != "" && f.server != nil {
		f.say(toneWaiting, text.T("Checking…"))
		var ctx context.Context
		ctx, f.abandon = context.WithCancel(f.ctx)
		after(ctx, moment/2, func() {
			background(ctx, func(ctx context.Context) (kit.Verdict, error) {
				return manager.CheckToken(ctx, f.server, settings, pasted)
			}, func(verdict kit.Verdict, err error) {
				if ctx.Err() == nil {
					f.judge(verdict, err)
				}
			})
		})
	}
	f.changed()
}

func (f *tokenForm) judge(verdict kit.Verdict, err error) {
	switch f.rejected = err != nil; {
	case err != nil:
		f.say(toneError, health.From(err).Error())
	case !verdict.Accepted:
		f.say(toneWarning, text.T("%s cannot be reached. The token will be saved unchecked.", f.server.Title))
	case verdict.Lacks != "":
		f.say(toneWarning, text.T("This token lacks %s. Make a new one with that box ticked.", verdict.Lacks))
	case verdict.Account != "":
		f.say(toneGood, text.T("This token belongs to %s.", verdict.Account))
	default:
		f.say(toneGood, text.T("%s accepts this token.", f.server.Title))
	}
	f.changed()
}

// replaceToken asks for a server's new token. Saving it restarts the server.
func (w *window) replaceToken(server manager.Server, variable string, saved func()) {
	ctx, cancel := context.WithCancel(w.ctx)
	save := primary(text.T("Save"), nil)
	save.Disable()
	var form *tokenForm
	form = newTokenForm(ctx, w, server.Description, server.Settings, func() { enable(save, form.usable()) })
	back := widget.NewButton(text.T("Cancel"), nil)
	dismiss := w.modal(text.T("New token for %s", server.Title), stack(gapMedium, form.rows...), back, save)
	back.OnTapped = func() {
		cancel()
		dismiss()
	}
	save.OnTapped = func() {
		if save.Disabled() {
			return
		}
		save.Disable()
		pasted := form.entry.Text
		w.perform(text.T("Saving the token"), func(ctx context.Context) error {
			_, err := w.manager.SetToken(ctx, server.Name, variable, pasted)
			return err
		}, func(err error) {
			if save.Enable(); err == nil {
				back.OnTapped()
				saved()
			} else if problem := failure(err); problem != nil {
				form.say(toneError, problem.Error())
			}
		})
	}
	form.entry.OnSubmitted = func(string) { save.OnTapped() }
	w.Canvas().Focus(form.entry)
}
