package app

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcptray/app/ui"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/doctor"
	"mcptray/internal/setup/apps"
	"mcptray/internal/status"
)

// checkupPage runs the check-up, and offers each finding's fix. The window keeps it, so that its findings
// are still there after a visit to another page.
type checkupPage struct {
	stillPage
	window   *window
	status   *fyne.Container
	findings *fyne.Container
	report   *ui.Button

	now  *doctor.Progress // nil until it has been run
	stop context.CancelFunc
	last lastFix
	// options hold for the runs that follow a fix, which is judged as its fault was found.
	options doctor.Options
}

// A lastFix is what led to a run of the check-up.
type lastFix struct {
	applied *doctor.Remedy // until the run has shown whether it helped
	review  doctor.Review
	undo    *doctor.Remedy // for what stays of it
}

func newCheckupPage(w *window) *checkupPage {
	p := &checkupPage{window: w, stop: func() {}}
	p.status, p.findings = ui.Stack(0), ui.Stack(ui.GapSmall)
	p.report = ui.Subtle(text.T("Report…"), theme.DocumentIcon(), p.showReport)
	p.report.Hide()
	run := ui.IconButton(text.T("Check everything"), theme.ViewRefreshIcon(), func() { p.begin(doctor.Options{}) })
	title := ui.Spread(ui.Stack(ui.GapTight, ui.Heading(text.T("Check-up")), p.status), p.report, run)
	p.box = ui.Scrolling(ui.Stack(ui.GapPage, title, p.findings))
	p.update(w.state)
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
	w.checkup.begin(doctor.Options{})
}

// update shows the servers that are known to be in trouble, unless a run is under way or has findings of its own.
func (p *checkupPage) update(state status.State) {
	if p.now != nil && (p.now.Done < p.now.Total || len(p.now.Findings) > 0) {
		return
	}
	var rows []fyne.CanvasObject
	for _, server := range state.Servers {
		if server.Troubled() && server.Problem != nil {
			show := ui.NewButton(text.T("Show the server"), func() { p.window.showServer(server.Name) })
			rows = append(rows, ui.Marked(ui.Warning, ui.Strong(server.Problem.Message), show))
		}
	}
	switch {
	case len(rows) > 0:
		p.say(ui.Warning, text.Count(len(rows), "1 thing needs attention", "%d things need attention"))
		ui.Refill(p.findings, ui.Card(rows...), ui.Note(text.T("Press Check everything to find the cause, and a fix.")))
	case p.now != nil:
		p.draw()
	default:
		about := text.T("This starts each server in each AI app for a moment, and calls none of their tools.")
		ui.Refill(p.status, ui.Note(text.T("Not run yet")))
		ui.Refill(p.findings, ui.Panel(ui.EmptyState(text.T("Find out why a server does not work"), about)))
	}
}

func (p *checkupPage) say(t ui.Tone, words string) { ui.Refill(p.status, ui.Badge(t, ui.Note(words))) }

func (p *checkupPage) begin(options doctor.Options) {
	p.options = options
	p.run(lastFix{})
}

// run checks everything.
func (p *checkupPage) run(after lastFix) {
	p.stop()
	ctx, stop := context.WithCancel(p.window.ctx)
	p.stop, p.last = stop, after
	check := doctor.Check(ctx, p.window.manager, p.options)
	go func() {
		for progress, err := range check {
			isWhole := err == nil && progress.Done == progress.Total
			var all []apps.App
			if isWhole {
				all = p.window.manager.Apps.All()
			}
			fyne.Do(func() {
				if ctx.Err() != nil {
					return
				}
				p.window.alert(err)
				p.now = &progress
				if isWhole && p.last.applied != nil {
					p.review(all)
				}
				p.draw()
			})
		}
	}()
}

// review takes back what did not help of the last fix.
func (p *checkupPage) review(all []apps.App) {
	review := doctor.ReviewOf([]doctor.Remedy{*p.last.applied}, *p.now, all)
	p.last = lastFix{review: review}
	if review.Kept != nil {
		p.last.undo = review.Kept.Undo(all)
	}
	if review.TakeBack != nil {
		p.apply(text.T("Undoing"), *review.TakeBack, p.last)
	}
}

func (p *checkupPage) draw() {
	now := *p.now
	rows := p.outcomeRows()
	if covered, all := doctor.FixAll(now.Findings); len(covered) > 1 && now.Answered() {
		words := ui.Paragraph(text.T("MCP Tray can see to %d of these at once.", len(covered)))
		button := ui.Primary(text.T("%s…", all.Label), func() { p.offerAll(covered, all) })
		rows = append(rows, ui.Banner(ui.Info, words, button), ui.Card(p.findingRows(true)...))
	} else if len(now.Findings) > 0 {
		rows = append(rows, ui.Card(p.findingRows(false)...))
	}
	unchecked := now.In(doctor.NotChecked)
	switch count := len(now.Findings); {
	case now.Done < now.Total:
		p.say(ui.Waiting, text.T("Checked %d of %d servers…", now.Done, now.Total))
		unchecked = nil
	case count > 0:
		p.say(ui.Warning, text.Count(count, "1 thing needs attention", "%d things need attention"))
	default:
		working, tone := len(now.In(doctor.Working)), ui.Good
		if working == 0 || len(unchecked) > 0 {
			tone = ui.Info
		}
		p.say(tone, text.Count(working, "Checked 1 server", "Checked %d servers"))
		next := text.T("If an AI app still does not use a server, see that it is switched on in that chat, or start a new one.")
		rows = append(rows, ui.Panel(ui.EmptyState(now.AllClear(), next)))
	}
	if askable := now.Askable(); len(askable) > 0 && now.Done == now.Total && !p.options.Requests {
		rows = append(rows, p.requestRow(askable))
	}
	if len(unchecked) > 0 {
		rows = append(rows, uncheckedSection(unchecked))
	}
	p.report.Show()
	ui.Refill(p.findings, rows...)
}

// outcomeRows say what became of the last fix.
func (p *checkupPage) outcomeRows() (rows []fyne.CanvasObject) {
	if p.last.review.Kept != nil {
		var buttons []fyne.CanvasObject
		if undo := p.last.undo; undo != nil {
			buttons = append(buttons, undoButton(func() { p.apply(text.T("Undoing"), *undo, lastFix{}) }))
		}
		rows = append(rows, ui.Banner(ui.Info, ui.Paragraph(text.T("The fix is made. Restart the AI app to load it.")), buttons...))
	}
	for _, note := range p.last.review.Notes {
		rows = append(rows, ui.Banner(ui.Warning, ui.Paragraph(note)))
	}
	return rows
}

func uncheckedSection(verdicts []doctor.Verdict) fyne.CanvasObject {
	var rows []fyne.CanvasObject
	for _, v := range verdicts {
		rows = append(rows, ui.Stack(ui.GapTight, ui.Strong(v.Name()), ui.Note(v.Reason)))
	}
	return ui.Padded(ui.GapMedium, 0, 0, ui.Section(text.T("Not checked"), ui.Card(rows...)))
}

// findingRows makes the first fix the primary button, unless the page is led by another.
func (p *checkupPage) findingRows(led bool) (rows []fyne.CanvasObject) {
	for _, f := range p.now.Findings {
		if f.Code == health.StartSlow {
			rows = append(rows, ui.Marked(ui.Waiting, p.window.problemWords(&f.Problem)))
			continue
		}
		row := ui.Marked(ui.Warning, p.words(f))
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

// words are a finding's cause, its evidence and its next step.
func (p *checkupPage) words(f doctor.Finding) fyne.CanvasObject {
	words := ui.Stack(ui.GapTight, ui.Strong(f.Headline()))
	for _, sentence := range f.Evidence() {
		words.Add(ui.Note(sentence))
	}
	if needsNextStep(&f.Problem) {
		words.Add(ui.Paragraph(f.Next))
	}
	links := p.window.detailsLink(&f.Problem)
	if f.NeedsHelp() && f.Remedy != nil { // or else its button does this
		links = ui.Row(ui.GapMedium, -1, links, ui.NewLink(text.T("Copy a report…"), func() { p.showReportOn(f) }))
	}
	words.Add(links)
	return words
}

// needsNextStep reports whether a problem has one that its button does not say already.
func needsNextStep(p *health.Problem) bool {
	buttonSaysIt := p.Code == health.SignInNeeded || p.Fix == health.FixToken && p.Link != ""
	return p.Next != "" && !buttonSaysIt
}
