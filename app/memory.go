package app

import (
	"context"
	"reflect"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

// moreTopics is how many are read at first, and each time that the list is scrolled to its end.
const moreTopics = 200

// memoryTab lists what the built-in Memory remembers, and leads to each topic.
type memoryTab struct {
	window *window
	name   string

	box      fyne.CanvasObject
	body     *fyne.Container   // overview, or the open topic
	overview fyne.CanvasObject // the list, under its search box
	search   *ui.Entry
	list     *ui.List[memory.Heading]
	summary  *ui.Label
	undo     *fyne.Container // the last change that was made here

	wanted  int // how many topics to read
	listing memory.Listing
	topic   *topicView // nil while the list shows
	loading ui.Job
}

func newMemoryTab(w *window, name string) *memoryTab {
	t := &memoryTab{window: w, name: name, wanted: moreTopics, summary: ui.Note("").Clipped(), undo: ui.Slot(0)}
	t.list = ui.NewList(t.newRow)
	t.list.OnSelected = func(i int) {
		t.list.Unselect(i)
		t.open(t.list.Items[i].Name)
	}
	t.search = ui.NewEntry(text.T("Search what is remembered"))
	t.search.OnChanged = func(string) {
		t.wanted = moreTopics
		t.list.ScrollToTop()
		t.reload()
	}
	footer := ui.Spread(t.summary,
		ui.Subtle(text.T("Recent changes…"), nil, t.showHistory),
		ui.Subtle(text.T("Import…"), nil, t.importFile),
		ui.Subtle(text.T("Export…"), nil, t.offerExport))
	search := ui.Padded(0, 0, ui.GapSmall, t.search)
	t.overview = ui.Between(search, t.list.Box, ui.Padded(ui.GapSmall, 0, 0, footer))
	t.body = container.NewStack(t.overview)
	t.box = ui.Padded(ui.GapMedium, ui.GapLarge, ui.GapMedium, ui.Between(nil, t.body, t.undo))
	return t
}

func (t *memoryTab) newRow() (fyne.CanvasObject, func(memory.Heading)) {
	name, glimpse := ui.Strong("").Clipped(), ui.Note("").Clipped()
	kind, count := ui.Caption("").Clipped(), ui.Caption("").Clipped()
	about := ui.Wide(110, ui.Stack(0, kind.Aligned(fyne.TextAlignTrailing), count.Aligned(fyne.TextAlignTrailing)))
	row := ui.Spread(ui.Stack(0, name, glimpse), about, widget.NewIcon(theme.NavigateNextIcon()))
	return ui.Inset(ui.GapClose, ui.GapRow, row), func(h memory.Heading) {
		name.Text, glimpse.Text = inLine(h.Name), inLine(h.Glimpse)
		kind.Text, count.Text = inLine(memory.Plain(h.Type)), memory.Facts(h.Facts)
		listed := t.list.Items
		if len(listed) == t.wanted && h == listed[len(listed)-1] {
			t.wanted += moreTopics
			t.reload()
		}
	}
}

func inLine(whole string) string { return text.OneLine(rowText(whole)) }

// use runs work on the memory. It is for any goroutine.
func (t *memoryTab) use(work func(graph.Store) error) error {
	return t.window.manager.WithMemory(t.name, work)
}

// reload reads again whatever shows.
func (t *memoryTab) reload() {
	if t.topic != nil {
		t.topic.reload()
		return
	}
	typed, wanted := t.search.Text, t.wanted
	t.loading.Run(func() func() {
		var listing memory.Listing
		err := t.use(func(kept graph.Store) (err error) {
			listing, err = memory.Browse(t.window.ctx, kept, typed, wanted)
			return err
		})
		return func() { t.show(listing, strings.TrimSpace(typed) != "", err) }
	})
}

func (t *memoryTab) show(listing memory.Listing, searched bool, err error) {
	why := text.T("Nothing is remembered yet")
	next := text.T("Tell your AI app “Remember that…”, and it shows here.")
	summary := memory.Topics(listing.Found)
	switch problem := failure(err); {
	case problem != nil:
		why, next = problem.Message, problem.Next
	case searched && listing.Full == 0:
		why, next = text.T("Nothing matches"), text.T("Try other words, or a part of one.")
		summary = text.T("None has every word")
	case listing.Full < listing.Found:
		summary = text.T("%d found, %d similar", listing.Full, listing.Found-listing.Full)
	case searched:
		summary = text.T("%d found", listing.Found)
	}
	if listing.Found == 0 {
		summary = ""
	}
	t.summary.Set(summary)
	if listing.Found == 0 || !reflect.DeepEqual(listing, t.listing) {
		t.listing = listing
		t.list.Show(listing.Headings, why, next)
	}
}

func (t *memoryTab) open(name string) {
	t.window.Canvas().Unfocus()
	t.topic = newTopicView(t, name)
	ui.Refill(t.body, t.topic.box)
	t.window.Canvas().Focus(t.topic.back)
	t.reload()
}

func (t *memoryTab) backToList() {
	t.window.Canvas().Unfocus()
	t.topic = nil
	ui.Refill(t.body, t.overview)
	t.reload()
}

// An edit forgets or corrects something.
type edit func(context.Context, graph.Store) (graph.Change, error)

// change makes an edit, and offers to undo it. then may be nil, and is called if it succeeds.
func (t *memoryTab) change(do edit, then func()) {
	var made graph.Change
	t.save(func(ctx context.Context, kept graph.Store) (err error) {
		made, err = do(ctx, kept)
		return err
	}, func() {
		if then != nil {
			then()
		}
		if made.ID == 0 {
			return
		}
		buttons := []fyne.CanvasObject{
			undoButton(func() { t.takeBack(made) }), ui.Subtle("", theme.CancelIcon(), func() { ui.Refill(t.undo) }),
		}
		banner := ui.Banner(ui.Info, ui.Paragraph(inLine(memory.Describe(made))).Clipped(), buttons...)
		ui.Refill(t.undo, ui.Padded(ui.GapSmall, 0, 0, banner))
	})
}

func (t *memoryTab) takeBack(c graph.Change) {
	ui.Refill(t.undo)
	t.save(func(ctx context.Context, kept graph.Store) error { return kept.Undo(ctx, c) }, func() {
		for _, r := range c.Revisions {
			if t.topic != nil && r.After != nil && r.After.Name == t.topic.name {
				t.topic.name = r.Before.Name
			}
		}
	})
}

// save runs work on the memory, calls then if it succeeds, and shows the result.
func (t *memoryTab) save(work func(context.Context, graph.Store) error, then func()) {
	t.wait(text.T("Saving"), func(ctx context.Context) error {
		return t.use(func(kept graph.Store) error { return work(ctx, kept) })
	}, then)
}

func (t *memoryTab) wait(title string, work ui.Task, then func()) {
	t.window.Progress(ui.Moment, title, ui.Note(text.T("This takes a moment.")), work, func(err error) {
		t.window.alert(err)
		if err == nil {
			then()
		}
		t.reload()
	})
}
