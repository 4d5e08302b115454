package app

import (
	"slices"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
)

// A step is a page for adding a server. Leaving one that has been filled in asks first.
type step interface {
	page
	// isFilled reports whether the user has typed or chosen something that leaving would lose.
	isFilled() bool
}

// A stillForm is a stillPage with entries.
type stillForm struct {
	stillPage
	entries []*ui.Entry
}

func (f stillForm) isFilled() bool {
	return slices.ContainsFunc(f.entries, func(entry *ui.Entry) bool { return !isBlank(entry.Text) })
}

func (p *setupPage) isFilled() bool {
	hasToken := p.token != nil && !isBlank(p.token.entry.Text)
	return hasToken || len(p.settings) > 0
}

// isAdded is true of a form from its submission on, unless that fails.
func (a *adder) isAdded() bool { return a.adding }

// showNext goes on to a step from which Back returns to the ones before, as they were left.
func (w *window) showNext(next step) {
	w.steps = append(w.steps, next)
	w.display("", always(next))
}

// goBack returns to the step before, or to the gallery. On any other page it does nothing.
func (w *window) goBack() {
	last := len(w.steps) - 1
	switch {
	case last == 0:
		w.showGallery()
	case last > 0:
		w.leave(last, func() { w.display("", always(w.steps[last-1])) })
	}
}

// leave gives up the steps from one on, once the user has agreed to lose what is in them.
func (w *window) leave(first int, then func()) {
	proceed := func() {
		w.steps = w.steps[:min(first, len(w.steps))]
		then()
	}
	last, _ := w.page.(interface{ isAdded() bool })
	if last != nil && last.isAdded() || !slices.ContainsFunc(w.steps[first:], step.isFilled) {
		proceed()
		return
	}
	w.stopAsking() // the tray can ask for another page meanwhile
	stay := ui.NewButton(text.T("Keep editing"), func() { w.stopAsking() })
	discard := ui.Dangerous(text.T("Discard"), func() {
		w.stopAsking()
		proceed()
	})
	consequence := ui.Paragraph(text.T("What you have filled in will be lost, with any token that you pasted."))
	w.stopAsking = w.Modal(text.T("Leave without finishing?"), consequence, stay, discard)
}
