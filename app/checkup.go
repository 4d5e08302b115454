package app

import (
	"context"
	"os"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcptray/app/ui"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/doctor"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/source"
)

// checkupPage runs the check-up, and offers each finding's fix. The window keeps it, so that its findings
// are still there after a visit to another page.
type checkupPage struct {
	stillPage
	window   *window
	status   *fyne.Container
	findings *fyne.Container
	report   *ui.Button

	found []doctor.Finding
	stop  context.CancelFunc
	undo  *doctor.Remedy // for the last fix, if it has one
}

func newCheckupPage(w *window) *checkupPage {
	p := &checkupPage{window: w, stop: func() {}}
	p.status = ui.Stack(0, ui.Note(text.T("Not run yet")))
	about := text.T("This starts each server in each AI app for a moment, and calls none of their tools.")
	p.findings = ui.Stack(ui.GapSmall, ui.Panel(ui.EmptyState(text.T("Find out why a server does not work"), about)))
	p.report = ui.Subtle(text.T("Report…"), theme.DocumentIcon(), p.showReport)
	p.report.Hide()
	run := ui.IconButton(text.T("Check everything"), theme.ViewRefreshIcon(), func() { p.run(nil) })
	title := ui.Spread(ui.Stack(ui.GapTight, ui.Heading(text.T("Check-up")), p.status), p.report, run)
	p.box = ui.Scrolling(ui.Stack(ui.GapPage, title, p.findings))
	return p
}

func (w *window) showCheckup() {
	if w.checkup == nil {
		w.checkup = newCheckupPage(w)
	}
	w.show(checkupPageID, w.checkup)
}

func (w *window) checkEverything() {
	w.raise()
	w.showCheckup()
	w.checkup.run(nil)
}

// run checks everything. undo is for the fix that led to it, if any.
func (p *checkupPage) run(undo *doctor.Remedy) {
	p.stop()
	ctx, stop := context.WithCancel(p.window.ctx)
	p.stop, p.undo = stop, undo
	go func() {
		for progress, err := range doctor.Check(ctx, p.window.manager) {
			fyne.Do(func() {
				if ctx.Err() == nil {
					p.window.alert(err)
					p.draw(progress)
				}
			})
		}
	}()
}

func (p *checkupPage) draw(progress doctor.Progress) {
	p.found = progress.Findings
	var rows []fyne.CanvasObject
	if p.undo != nil {
		undo := undoButton(func() { p.apply(text.T("Undoing"), *p.undo, false) })
		rows = append(rows, ui.Banner(ui.Info, ui.Paragraph(text.T("The fix is made. Restart the AI app to load it.")), undo))
	}
	if len(p.found) > 0 {
		rows = append(rows, ui.Card(p.findingRows()...))
	}
	say := func(t ui.Tone, words string) { ui.Refill(p.status, ui.Badge(t, ui.Note(words))) }
	count := len(p.found) - progress.Slow
	switch {
	case progress.Done < progress.Total:
		say(ui.Waiting, text.T("Checked %d of %d servers…", progress.Done, progress.Total))
	case count > 0:
		say(ui.Warning, text.Count(count, "1 thing needs attention", "%d things need attention"))
	default:
		say(ui.Good, text.Count(progress.Total, "Checked 1 server", "Checked %d servers"))
		next := text.T("If an AI app still does not use a server, see that it is switched on in that chat, or start a new one.")
		rows = append(rows, ui.Panel(ui.EmptyState(text.T("Everything works"), next)))
	}
	p.report.Show()
	ui.Refill(p.findings, rows...)
}

func (p *checkupPage) findingRows() (rows []fyne.CanvasObject) {
	led := false // only the first fix is the primary button
	for _, f := range p.found {
		if f.Code == health.StartSlow {
			rows = append(rows, ui.Marked(ui.Waiting, p.window.problemWords(&f.Problem)))
			continue
		}
		shown := f.Problem
		shown.Message = f.Headline()
		shown.Next = strings.TrimSpace(f.Next + " " + f.Changed)
		row := ui.Marked(ui.Warning, p.window.problemWords(&shown))
		if button := p.button(f); button != nil {
			if led {
				button.Importance = widget.MediumImportance
			}
			led = led || button.IsPrimary()
			row.Add(button)
		}
		rows = append(rows, row)
	}
	return rows
}

// button returns nil for a finding that offers nothing.
func (p *checkupPage) button(f doctor.Finding) *ui.Button {
	fix := p.window.fixButton(&f.Problem)
	switch {
	case f.Remedy != nil && f.Remedy.Downloads && f.Managed: // its words have said all that it does
		return ui.Primary(f.Remedy.Label, func() { p.apply(text.T("Fixing"), *f.Remedy, true) })
	case f.Remedy != nil:
		return ui.Primary(text.T("%s…", f.Remedy.Label), func() { p.offer(*f.Remedy) })
	case f.Managed && (fix == nil || f.Fix == health.FixRestart):
		return ui.NewButton(text.T("Show the server"), func() { p.window.showServer(f.Server) })
	}
	return fix
}

func (p *checkupPage) offer(r doctor.Remedy) {
	w := p.window
	title := text.T("%s?", r.Label)
	fix := func(r doctor.Remedy) { p.apply(text.T("Fixing"), r, true) }
	if r.Question == nil {
		w.Ask(title, ui.ChangeBox(strings.Split(r.Change, "\n")), ui.Primary(r.Label, func() { fix(r) }))
		return
	}
	entry := ui.NewEntry("")
	answer := ui.Spread(entry)
	if r.Question.Folder {
		answer.Add(ui.NewButton(text.T("Choose…"), func() { w.pickFolder(entry.SetText) }))
	}
	save := ui.Primary(r.Label, func() { fix(*r.Question.Answered(entry.Text)) })
	w.Ask(title, ui.Stack(ui.GapMedium, ui.Paragraph(r.Change), ui.Section(r.Question.Label, answer)), save)
	w.Require(entry, save)
}

// apply carries out a remedy, and checks again.
func (p *checkupPage) apply(title string, r doctor.Remedy, offerUndo bool) {
	w := p.window
	p.stop()
	apply := func(ctx context.Context, progress source.Progress) apps.Result {
		return doctor.Apply(ctx, w.manager, progress, r)
	}
	w.change(title, apply, func(err error) {
		w.alert(err)
		var undo *doctor.Remedy
		if err == nil && offerUndo {
			undo = r.Undo(w.state.Apps)
		}
		p.run(undo)
	})
}

// recheck follows a fix that was made outside the page's own remedies, such as a new token.
func (w *window) recheck() {
	if w.selected == checkupPageID {
		w.checkup.run(nil)
	}
}

func (p *checkupPage) showReport() {
	w, findings := p.window, p.found
	ui.Background(func() func() {
		report, _ := doctor.Report(w.manager, findings)
		return func() {
			write := func(path string) { w.alert(os.WriteFile(path, []byte(report), 0o600)) }
			save := ui.NewButton(text.T("Save…"), func() { w.pickNewFile("mcptray-report.txt", write) })
			help := ui.Caption(text.T("Tokens and your user name are left out. Read it before you send it."))
			body := ui.Stack(ui.GapSmall, ui.TextBox(report, 220), help)
			w.Inform(text.T("Report"), body, w.CopyButton(func() string { return report }), save)
		}
	})
}
