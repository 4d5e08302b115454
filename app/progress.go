package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
)

// A progressBar is thinner than Fyne's, and has no text of its own.
type progressBar struct {
	box  fyne.CanvasObject
	done *portion
}

func newProgressBar() progressBar {
	const thickness = 6
	done := &portion{}
	filled := container.New(done, newSurface(theme.ColorNamePrimary, "", thickness/2, stack(0)))
	return progressBar{newSurface(theme.ColorNameButton, "", thickness/2, atLeast(fyne.NewSize(140, thickness), filled)), done}
}

// set returns the share that is done, from 0 to 1.
func (b progressBar) set(done, total float64) float32 {
	b.done.share = float32(min(max(done/total, 0), 1))
	return b.done.share
}
