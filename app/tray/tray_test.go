package tray

import (
	"slices"
	"testing"

	"mcptray/internal/base/health"
	"mcptray/internal/status"
)

// recorder keeps what a desktop would be told to show.
type recorder struct {
	menus    int
	pictures []string
}

func (r *recorder) setMenu([]item, func(choice)) { r.menus++ }
func (r *recorder) setPicture(file string)       { r.pictures = append(r.pictures, file) }

func TestTheMenuAndTheIconChangeOnlyWithTheState(t *testing.T) {
	shown, tray := &recorder{}, &tray{}
	sound := status.Server{Name: "notes", Title: "Notes", Status: status.Ready}
	broken := status.Server{Name: "notes", Title: "Notes", Status: status.NeedsAttention, Problem: &health.Problem{}}
	for _, server := range []status.Server{sound, sound, broken, broken, sound} {
		tray.state = status.State{Servers: []status.Server{server}}
		tray.draw(shown, nil)
	}
	if shown.menus != 3 || !slices.Equal(shown.pictures, []string{"app.png", "attention.png", "app.png"}) {
		t.Errorf("it showed %d menus and the icons %q", shown.menus, shown.pictures)
	}
	if first := tray.menu[0]; first.label != "Notes: Ready" || first.items[0].choice != (choice{restart, "notes"}) {
		t.Errorf("the first item is %+v", first)
	}
}
