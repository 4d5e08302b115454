package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
)

// Chips are a row of choices that filter a list. One is chosen.
type Chips struct {
	Box    *fyne.Container
	Chosen int

	muted   bool
	titles  []*Label
	grounds []*Surface
}

// NewChips has the first title chosen, and calls changed whenever one is pressed.
func NewChips(titles []string, changed func()) *Chips {
	c := &Chips{Box: Row(0, -1)}
	for i, name := range titles {
		title := Note(name).Whole()
		ground := NewSurface("", "", theme.InputRadiusSize(), Inset(0, GapRow, Row(0, -1, title)))
		choose := func() {
			c.Chosen = i
			c.paint()
			changed()
		}
		c.Box.Add(container.NewStack(Subtle("", nil, choose), ground))
		c.titles, c.grounds = append(c.titles, title), append(c.grounds, ground)
	}
	c.paint()
	return c
}

// Mute shows none as chosen, for while something else filters the list.
func (c *Chips) Mute(on bool) {
	if on != c.muted {
		c.muted = on
		c.paint()
	}
}

func (c *Chips) paint() {
	for i, ground := range c.grounds {
		ground.fill, c.titles[i].color = "", ColorMuted
		if i == c.Chosen && !c.muted {
			ground.fill, c.titles[i].color = theme.ColorNameSelection, theme.ColorNameForeground
		}
		ground.Refresh()
	}
}
