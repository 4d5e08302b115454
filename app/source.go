package app

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"mcptray/internal/text"
	"mcptray/servers/kit"
)

// A sourceControl chooses a file or a link, and shows how it is read before it is used.
type sourceControl struct {
	*settingsForm
	setting kit.Setting
	box     *fyne.Container
}

func (c *sourceControl) draw() {
	place := c.values.Get(c.setting.Key)
	if place == "" {
		choose := iconButton(text.T("Choose a file…"), theme.FileIcon(), func() { c.window.pickFile(c.choose) })
		refill(c.box, card(row(gapSmall, 0, paragraph(text.T("None is chosen.")).muted(), subtle(text.T("Use a link…"), nil, c.askForLink), choose)))
		return
	}
	name := filepath.Base(place)
	if u, err := url.Parse(place); err == nil && kit.IsAddress(place) {
		name = u.Host
	}
	remove := subtle(text.T("Remove"), nil, func() { c.apply(c.replacing("")) })
	check := newButton(text.T("Check the columns…"), func() { c.review(kit.Settings{}) })
	refill(c.box, card(placeRow(theme.IconNameFile, name, place, remove, check)))
}

// replacing gives the changes for another file, to which the last one's corrections do not apply.
func (c *sourceControl) replacing(place string) kit.Settings {
	changes := kit.Settings{c.setting.Key: {place}}
	for _, s := range c.description.Settings {
		if s.Of == c.setting.Key {
			changes[s.Key] = nil
		}
	}
	return changes
}

func (c *sourceControl) place(changes kit.Settings) string {
	return cmp.Or(changes.Get(c.setting.Key), c.values.Get(c.setting.Key))
}

func (c *sourceControl) choose(place string) { c.review(c.replacing(place)) }

func (c *sourceControl) apply(changes kit.Settings) {
	c.change(changes)
	c.draw()
}

func (c *sourceControl) askForLink() {
	entry := newEntry("https://")
	next := primary(text.T("Continue"), func() { c.choose(entry.Text) })
	help := paragraph(text.T("Paste a link that downloads a CSV or Excel file, or that of a Google sheet which anyone with the link may view.")).muted()
	c.window.ask(c.setting.Label.String(), stack(gapMedium, help, entry), next)
	c.window.require(entry, next)
}

// review shows what would be read after changes, to which it adds the user's corrections.
func (c *sourceControl) review(changes kit.Settings) {
	w, verdict, picks := c.window, stack(gapSmall), stack(gapSmall)
	life, end := context.WithCancel(w.ctx)
	cancel, use := newButton(text.T("Cancel"), nil), primary(text.T("Use this sheet"), nil)
	abandon := func() {}
	var read func()
	read = func() {
		abandon()
		var ctx context.Context
		ctx, abandon = context.WithCancel(life)
		refill(verdict, badge(toneWaiting, paragraph(text.T("Reading…"))))
		preview := c.preview(maps.Clone(changes), c.setting)
		background(ctx, func(ctx context.Context) (kit.Preview, error) { return preview(ctx), nil }, func(p kit.Preview, _ error) {
			if ctx.Err() != nil {
				return
			}
			refill(verdict, previewVerdict(p)...)
			enable(use, p.Problem == nil || kit.IsAddress(c.place(changes)) && len(p.Picks) == 0) // a link may need its token first
			var rows []fyne.CanvasObject
			for _, pick := range p.Picks {
				rows = append(rows, pickRow(pick, func(value string) {
					changes[pick.Key] = []string{value}
					read()
				}))
			}
			refill(picks, rows...)
		})
	}
	read()
	body := atLeast(fyne.NewSize(0, min(400, w.Canvas().Size().Height-180)), container.NewVScroll(container.New(layout.NewCustomPaddedLayout(0, 0, 0, gapSmall), stack(gapMedium, verdict, picks))))
	dismiss := w.modal(c.setting.Label.String(), body, cancel, use)
	cancel.OnTapped = func() {
		end()
		dismiss()
	}
	use.OnTapped = func() {
		if cancel.OnTapped(); len(changes) > 0 {
			c.apply(changes)
		}
	}
}

func previewVerdict(p kit.Preview) []fyne.CanvasObject {
	switch {
	case p.Problem == nil:
	case p.Problem.Setting != "" && len(p.Picks) > 0:
		return []fyne.CanvasObject{banner(toneWarning, paragraph(text.T("%s %s", p.Problem.Message, text.T("Choose below."))))}
	default:
		return []fyne.CanvasObject{banner(toneWarning, paragraph(p.Problem.Error()))}
	}
	lines := []fyne.CanvasObject{badge(toneGood, paragraph(p.Summary))}
	for _, note := range p.Notes {
		lines = append(lines, caption(note))
	}
	return lines
}

func pickRow(pick kit.Pick, chosen func(value string)) fyne.CanvasObject {
	var labels []string
	for _, answer := range pick.Answers {
		labels = append(labels, answer.Label)
	}
	menu := newMenu(labels, slices.IndexFunc(pick.Answers, func(a kit.Answer) bool { return a.Value == pick.Chosen }), func(i int) { chosen(pick.Answers[i].Value) })
	return row(gapSmall+2, 2, atLeast(fyne.NewSize(104, 0), paragraph(pick.Label).clipped()), atLeast(fyne.NewSize(170, 0), menu.outlined()), caption(pick.Sample).clipped())
}
