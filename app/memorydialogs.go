package app

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/manager"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

// mostChanges is how far back the list of recent changes goes.
const mostChanges = 1000

// showHistory lists what the user and their AI apps have forgotten or corrected, each with its Undo.
func (t *memoryTab) showHistory() {
	var changes []graph.Change
	t.wait(text.T("Recent changes"), func(ctx context.Context) error {
		return t.use(func(kept graph.Store) error {
			return kept.View(ctx, func(r *graph.Reader) error {
				changes = r.History(mostChanges)
				return nil
			})
		})
	}, func() { t.listChanges(changes) })
}

func (t *memoryTab) listChanges(changes []graph.Change) {
	var dismiss func()
	list := ui.NewList(func() (fyne.CanvasObject, func(graph.Change)) {
		var shown graph.Change
		what, when := ui.Paragraph("").Clipped(), ui.Caption("").Clipped()
		undo := undoButton(func() {
			dismiss()
			t.takeBack(shown)
		})
		return ui.Inset(ui.GapClose, ui.GapRow, ui.Spread(ui.Stack(0, what, when), undo)), func(c graph.Change) {
			shown, what.Text, when.Text = c, inLine(memory.Describe(c)), text.Ago(c.Time)
		}
	})
	list.OnSelected = list.Unselect
	list.Show(changes, text.T("Nothing to undo"), text.T("Nothing has been forgotten or corrected lately."))
	erase := ui.Subtle(text.T("Erase for good…"), nil, func() {
		dismiss()
		t.confirmErase()
	})
	erase.SetEnabled(len(changes) > 0)
	about := ui.Note(text.T("What you or an AI app forget or correct can be undone for 7 days."))
	closer := ui.NewButton(text.T("Close"), func() { dismiss() })
	body := ui.Stack(ui.GapSmall, about, ui.Tall(220, list.Box), ui.Leading(erase))
	dismiss = t.window.Modal(text.T("Recent changes"), body, closer)
}

func (t *memoryTab) confirmErase() {
	consequence := text.T("None of the recent changes can then be undone. What is still remembered stays.")
	t.window.Confirm(text.T("Erase what was forgotten?"), consequence, text.T("Erase"), func() {
		t.save(func(ctx context.Context, kept graph.Store) error { return kept.EraseHistory(ctx) }, func() { ui.Refill(t.undo) })
	})
}

func (t *memoryTab) offerExport() {
	var dismiss func()
	choice := func(title, help, verb, name string) fyne.CanvasObject {
		return ui.Labelled(title, help, ui.NewButton(verb, func() {
			dismiss()
			t.window.pickNewFile(name, func(path string) { t.export(path, manager.MemoryFormatOf(name)) })
		}))
	}
	choices := ui.Card(
		choice(text.T("A document"), text.T("To read, print or paste into a chat."), text.T("Save document…"), "memory.txt"),
		choice(text.T("A backup"), text.T("To import here or on another computer."), text.T("Save backup…"), "memory.jsonl"))
	dismiss = t.window.Modal(text.T("Export all that is remembered"), choices, ui.NewButton(text.T("Cancel"), func() { dismiss() }))
}

func (t *memoryTab) export(path string, format manager.MemoryFormat) {
	w := t.window
	t.wait(text.T("Saving"), func(ctx context.Context) error {
		return w.manager.ExportMemory(ctx, t.name, path, format)
	}, func() { w.report(t.name, text.T("Saved as %s.", filepath.Base(path)))(nil) })
}

func (t *memoryTab) importFile() {
	w := t.window
	w.pickFile(func(path string) {
		var outcome string
		t.wait(text.T("Importing"), func(ctx context.Context) (err error) {
			outcome, err = w.manager.ImportMemory(ctx, t.name, path)
			return err
		}, func() { w.Inform(text.T("Imported"), ui.Paragraph(outcome)) })
	})
}
