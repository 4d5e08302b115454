package app

import (
	"context"
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcptray/internal/manager"
	"mcptray/internal/text"
	"mcptray/servers/kit"
)

// setupPage adds a bundled server. It draws its form from the server's description.
type setupPage struct {
	window   *window
	server   *kit.Description
	settings kit.Settings
	token    *tokenForm // nil if the server needs none
	apps     []manager.App
	declined map[string]bool // by app id
	ticks    *fyne.Container
	problem  *fyne.Container
	add      *widget.Button
	adding   bool
}

func newSetupPage(ctx context.Context, w *window, d *kit.Description) *setupPage {
	p := &setupPage{window: w, server: d, settings: kit.Settings{}, declined: map[string]bool{}, ticks: stack(0), problem: stack(0)}
	p.problem.Hide()
	p.add = primary("", p.submit)
	if d.Token != nil {
		p.token = newTokenForm(ctx, w, d, p.settings, p.validate)
		p.token.entry.OnSubmitted = func(string) { p.submit() }
	}
	return p
}

func (p *setupPage) content() fyne.CanvasObject {
	d := p.server
	form := stack(gapMedium+4, row(gapMedium, 1, picture(serverIcon(d.Kind), 44),
		stack(0, heading(text.T("Add %s", d.Title)), paragraph(d.Summary.String()).muted())))
	if d.Notice != "" {
		form.Add(banner(toneInfo, paragraph(d.Notice.String())))
	}
	advanced := stack(gapMedium)
	for _, setting := range d.Settings {
		control := p.window.settingControl(setting, nil, false, func(values []string) {
			p.settings[setting.Key] = values
			if p.token != nil {
				p.token.reset() // not a new check: half an address is someone else's host
			}
			p.validate()
		})
		if setting.Advanced {
			advanced.Add(control)
		} else {
			form.Add(control)
		}
	}
	if p.token != nil {
		form.Add(section(d.Token.Name.String(), card(p.token.rows...)))
	}
	form.Add(section(text.T("Use it in"), p.ticks))
	scroll := scrolling(form)

	buttons := row(gapSmall, 0, leading(), widget.NewButton(text.T("Cancel"), p.window.showGallery), p.add)
	if len(advanced.Objects) > 0 {
		advanced.Hide()
		form.Add(advanced)
		var more *widget.Button
		more = subtle(text.T("Advanced"), theme.SettingsIcon(), func() {
			more.Hide()
			advanced.Show()
			after(p.window.ctx, moment/8, scroll.ScrollToBottom) // once the form has its new height
		})
		buttons.Objects[0] = leading(more)
	}
	footer := stack(0, widget.NewSeparator(), inset(gapSmall+4, gapLarge, stack(gapSmall, p.problem, buttons)))
	return container.NewBorder(nil, footer, nil, nil, scroll)
}

func (p *setupPage) update(state manager.State) {
	same := func(a, b manager.App) bool {
		return a.ID == b.ID && a.Found == b.Found && (a.Problem == nil) == (b.Problem == nil)
	}
	if slices.EqualFunc(p.apps, state.Apps, same) {
		return
	}
	p.apps = state.Apps
	var ticks []fyne.CanvasObject
	for _, app := range p.apps {
		tick := &widget.Check{Text: app.Name, Checked: p.chosen(app), OnChanged: func(on bool) {
			p.declined[app.ID] = !on
			p.validate()
		}}
		if !app.Usable() {
			_, why := appStatus(app)
			tick.Text = text.T("%s (%s)", app.Name, why)
			tick.Disable()
		}
		ticks = append(ticks, tick)
	}
	refill(p.ticks, card(inset(-gapTight*2, -gapSmall+2, row(gapMedium, -1, ticks...))))
	p.validate()
}

func (p *setupPage) chosen(app manager.App) bool { return app.Usable() && !p.declined[app.ID] }

func (p *setupPage) chosenApps() (ids, names []string) {
	for _, app := range p.apps {
		if p.chosen(app) {
			ids, names = append(ids, app.ID), append(names, app.Name)
		}
	}
	return ids, names
}

func (p *setupPage) validate() {
	if _, names := p.chosenApps(); len(names) > 0 {
		p.add.SetText(text.T("Add to %s", text.List(names)))
	} else {
		p.add.SetText(text.T("Add %s", p.server.Title))
	}
	enable(p.add, !p.adding && p.server.Lacking(p.settings) == nil && (p.token == nil || p.token.usable()))
}

func enable(button *widget.Button, on bool) {
	if on {
		button.Enable()
	} else {
		button.Disable()
	}
}

func (p *setupPage) submit() {
	if p.add.Disabled() {
		return
	}
	w := p.window
	server := manager.NewServer{Kind: p.server.Kind, Settings: maps.Clone(p.settings)}
	if p.token != nil {
		server.Token = p.token.pasted()
	}
	p.adding = true
	p.validate()
	w.perform(text.T("Adding %s", p.server.Title), func(ctx context.Context) error {
		server.Name = w.manager.FreeName(server.Kind)
		return w.manager.Add(ctx, server)
	}, func(err error) {
		if err != nil { // stay, so that a token that the service showed only once is not lost
			p.adding = false
			p.validate()
			if problem := failure(err); problem != nil {
				refill(p.problem, w.problemBanner(problem))
			}
			return
		}
		w.showServer(server.Name)
		ids, _ := p.chosenApps()
		w.connect(server.Name, ids...)
	})
}
