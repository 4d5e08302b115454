package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A ring shows which control has the keyboard's focus.
type ring struct {
	line    canvas.Rectangle
	focused bool
}

func (r *ring) show(control fyne.CanvasObject, focused bool) {
	r.focused = focused
	if focused {
		reveal(control)
	}
	control.Refresh()
}

func (r *ring) around(inner fyne.WidgetRenderer) fyne.WidgetRenderer {
	return ringed{inner, r}
}

type ringed struct {
	fyne.WidgetRenderer
	ring *ring
}

func (r ringed) Objects() []fyne.CanvasObject {
	if !r.ring.focused {
		return r.WidgetRenderer.Objects()
	}
	line := &r.ring.line
	line.StrokeColor, line.StrokeWidth = theme.Color(colorRing), 2
	line.CornerRadius = theme.InputRadiusSize()
	return append(slices.Clip(r.WidgetRenderer.Objects()), line)
}

func (r ringed) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.ring.line.Resize(size)
}

func canvasOf(o fyne.CanvasObject) fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(o) }

// top is the dialog that shows, or else the window's content.
func top(c fyne.Canvas) fyne.CanvasObject {
	if dialog, ok := c.Overlays().Top().(*widget.PopUp); ok {
		return dialog.Content
	}
	return c.Content()
}

// within lists the visible objects of one type in root.
func within[T any](root fyne.CanvasObject) (found []T) {
	walk(func(o fyne.CanvasObject, _ []fyne.CanvasObject) {
		if match, ok := o.(T); ok {
			found = append(found, match)
		}
	}, root)
	return found
}

// reveal scrolls a control into view.
func reveal(control fyne.CanvasObject) {
	if c := canvasOf(control); c != nil {
		RevealIn(top(c), control)
	}
}

// RevealIn scrolls a control that is somewhere in root into view.
func RevealIn(root, control fyne.CanvasObject) {
	walk(func(found fyne.CanvasObject, path []fyne.CanvasObject) {
		if found != control {
			return
		}
		var y float32
		for _, o := range slices.Backward(path) {
			if scroll, ok := o.(*container.Scroll); ok {
				y -= scroll.Content.Position().Y
				least := y + control.Size().Height + GapLarge - scroll.Size().Height
				ScrollTo(scroll, min(max(scroll.Offset.Y, least), y-GapLarge))
				return
			}
			y += o.Position().Y
		}
	}, root)
}

// ScrollTo scrolls as near to y as the content allows.
func ScrollTo(scroll *container.Scroll, y float32) {
	end := scroll.Content.MinSize().Height - scroll.Size().Height
	scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(y, end))))
}

// Refill replaces what is in box. If the focus was in there, it goes to the control in the same place.
func Refill(box *fyne.Container, objects ...fyne.CanvasObject) {
	c := canvasOf(box)
	place := -1
	if c != nil && c.Focused() != nil {
		place = slices.Index(within[fyne.Focusable](box), c.Focused())
	}
	appears := box.Hidden && len(objects) > 0
	box.Objects, box.Hidden = objects, len(objects) == 0
	box.Refresh()
	if appears && c == nil { // Fyne knows no canvas for what it has never drawn, and so would not draw again
		for _, window := range fyne.CurrentApp().Driver().AllWindows() {
			window.Canvas().Refresh(box)
		}
	}
	if place < 0 {
		return
	}
	if now := within[fyne.Focusable](box); len(now) == 0 {
		c.Unfocus()
	} else if !slices.Contains(now, c.Focused()) {
		c.Focus(now[min(place, len(now)-1)])
	}
}

// walk visits each visible object in the last of path, at the end of the objects that hold it. The slice is reused.
func walk(visit func(o fyne.CanvasObject, path []fyne.CanvasObject), path ...fyne.CanvasObject) {
	last := path[len(path)-1]
	visit(last, path)
	var children []fyne.CanvasObject
	switch o := last.(type) {
	case *fyne.Container:
		children = o.Objects
	case *Surface:
		children = []fyne.CanvasObject{o.content}
	case *container.Scroll:
		children = []fyne.CanvasObject{o.Content}
	}
	for _, child := range children {
		if child.Visible() {
			walk(visit, append(path, child)...)
		}
	}
}
