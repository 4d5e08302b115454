package app

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

const (
	// moreRows is how many facts or connections show at first, and after each "Show more".
	moreRows = 30
	// longestFact is how many letters of one show. Correct has it whole.
	longestFact = 1500
)

// topicView is all that is remembered of one person or thing.
type topicView struct {
	tab  *memoryTab
	name string

	box      fyne.CanvasObject
	back     *ui.Button
	header   *fyne.Container
	sections *fyne.Container

	shown memory.Topic
	rows  int
}

func newTopicView(tab *memoryTab, name string) *topicView {
	v := &topicView{tab: tab, name: name, rows: moreRows, header: ui.Stack(0), sections: ui.Stack(ui.GapMedium)}
	v.back = ui.Subtle(text.T("Back"), theme.NavigateBackIcon(), tab.backToList)
	top := ui.Padded(0, 0, ui.GapSmall, ui.Row(ui.GapSmall, 1, v.back, v.header))
	v.box = ui.Between(top, container.NewVScroll(v.sections), nil)
	return v
}

func (v *topicView) reload() {
	t, name, typed := v.tab, v.name, v.tab.search.Text
	t.loading.Run(func() func() {
		var topic memory.Topic
		err := t.use(func(kept graph.Store) (err error) {
			topic, err = memory.Open(t.window.ctx, kept, name, typed)
			return err
		})
		return func() {
			switch {
			case t.topic != v || v.name != name:
			case err != nil || topic.Empty(): // the list says why
				t.backToList()
			case !reflect.DeepEqual(topic, v.shown):
				v.shown = topic
				v.draw()
			}
		}
	})
}

func (v *topicView) draw() {
	topic := v.shown
	kind := ui.Caption(inLine(memory.Plain(topic.Type))).Clipped().Optional()
	header := ui.Spread(ui.Stack(0, ui.Subheading(inLine(topic.Name)).Clipped(), kind))
	if topic.IsEntity {
		header.Add(ui.NewButton(text.T("Rename…"), v.askForName))
	}
	header.Add(ui.IconButton(text.T("Forget all this"), theme.DeleteIcon(), func() {
		v.tab.change(func(ctx context.Context, kept graph.Store) (graph.Change, error) {
			return kept.Forget(ctx, []string{topic.Name})
		}, v.tab.backToList)
	}))
	ui.Refill(v.header, header)

	var sections []fyne.CanvasObject
	if len(topic.Observations) > 0 {
		sections = append(sections, rowsOf(v, topic.Observations, v.factRow))
	} else {
		sections = append(sections, ui.Card(ui.Note(text.T("No facts are remembered about this."))))
	}
	if len(topic.Relations) > 0 {
		sections = append(sections, ui.Section(text.T("Connections"), rowsOf(v, topic.Relations, v.connectionRow)))
	}
	ui.Refill(v.sections, sections...)
}

// rowsOf draws the first of some items, since a topic may have thousands.
func rowsOf[T any](v *topicView, items []T, row func(T) fyne.CanvasObject) fyne.CanvasObject {
	var rows []fyne.CanvasObject
	for _, item := range items[:min(len(items), v.rows)] {
		rows = append(rows, row(item))
	}
	if left := len(items) - len(rows); left > 0 {
		rows = append(rows, ui.Spread(ui.Note(text.T("%d more", left)), ui.NewButton(text.T("Show more"), func() {
			v.rows += moreRows
			v.draw()
		})))
	}
	return ui.Card(rows...)
}

func (v *topicView) row(words string, correct func(), forget edit) fyne.CanvasObject {
	if start := fmt.Sprintf("%.*s", longestFact, words); start != words {
		words = start + "…"
	}
	return ui.Row(ui.GapLine, 0, ui.Paragraph(words),
		ui.Subtle(text.T("Correct…"), nil, correct),
		ui.Subtle(text.T("Forget"), nil, func() { v.tab.change(forget, nil) }))
}

func (v *topicView) factRow(fact string) fyne.CanvasObject {
	name := v.shown.Name
	correct := func() {
		entry := ui.NewTextArea(text.T("What is true"))
		entry.Wrapping = fyne.TextWrapWord
		entry.SetMinRowsVisible(5)
		entry.SetText(fact)
		v.ask(text.T("Correct this fact"), entry, entry, func(now string) {
			v.tab.change(func(ctx context.Context, kept graph.Store) (graph.Change, error) {
				return kept.Correct(ctx, name, fact, now)
			}, nil)
		})
	}
	return v.row(fact, correct, func(ctx context.Context, kept graph.Store) (graph.Change, error) {
		return kept.ForgetFacts(ctx, []graph.Facts{{Name: name, Observations: []string{fact}}})
	})
}

func (v *topicView) connectionRow(r graph.Relation) fyne.CanvasObject {
	correct := func() {
		entry := ui.NewEntry(text.T("How they are connected"))
		entry.SetText(r.Type)
		body := ui.Stack(ui.GapSmall, ui.Paragraph(inLine(r.From)).Clipped(), entry, ui.Paragraph(inLine(r.To)).Clipped())
		v.ask(text.T("Correct this connection"), body, entry, func(now string) {
			v.tab.change(func(ctx context.Context, kept graph.Store) (graph.Change, error) {
				return kept.CorrectRelation(ctx, r, now)
			}, nil)
		})
	}
	return v.row(memory.Sentence(r), correct, func(ctx context.Context, kept graph.Store) (graph.Change, error) {
		return kept.ForgetRelations(ctx, []graph.Relation{r})
	})
}

func (v *topicView) askForName() {
	was := v.shown.Entity
	name, kind := ui.NewEntry(text.T("Name")), ui.NewEntry(text.T("A person, a project, a place…"))
	name.SetText(was.Name)
	kind.SetText(was.Type)
	body := ui.Stack(ui.GapMedium, ui.Section(text.T("Name"), name), ui.Section(text.T("What it is"), kind))
	v.ask(text.T("Rename %s", inLine(was.Name)), body, name, func(now string) {
		entityType := strings.TrimSpace(kind.Text)
		v.tab.change(func(ctx context.Context, kept graph.Store) (graph.Change, error) {
			return kept.Rename(ctx, was.Name, now, entityType)
		}, func() {
			if v.tab.topic != v { // a reading in between found the old name gone
				v.tab.open(now)
			}
			v.name = now
		})
	})
}

// ask shows a dialog whose entry must not be empty, and hands on its text.
func (v *topicView) ask(title string, body fyne.CanvasObject, entry *ui.Entry, save func(string)) {
	proceed := ui.Primary(text.T("Save"), func() { save(strings.TrimSpace(entry.Text)) })
	v.tab.window.Ask(title, body, proceed)
	v.tab.window.Require(entry, proceed)
}
