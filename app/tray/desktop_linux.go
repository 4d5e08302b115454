package tray

import (
	"context"
	"html"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/manager"
)

// hasSession is false without a session bus, where the bus's library would start one.
func hasSession(m *manager.Manager) bool { return m.Host.Tokens.SessionBus() != "" }

// sessionEnded is closed when the user signs out, of which a process on its own hears no other way.
func sessionEnded() <-chan struct{} {
	bus, err := dbus.SessionBus()
	if err != nil {
		ended := make(chan struct{})
		close(ended)
		return ended
	}
	return bus.Context().Done()
}

// displayed reports whether anything displays tray icons. Stock GNOME does not.
func displayed() (found bool) {
	bus, err := dbus.SessionBus()
	if err != nil {
		return false
	}
	err = bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&found)
	return err == nil && found
}

func notify(ctx context.Context, title, words string) error {
	const service, usualTime = "org.freedesktop.Notifications", int32(-1)
	bus, err := dbus.SessionBus()
	if err != nil {
		return err
	}
	body := html.EscapeString(words) // which may be read as markup, unlike the title
	return bus.Object(service, "/org/freedesktop/Notifications").CallWithContext(ctx, service+".Notify", 0,
		"MCP Tray", uint32(0), "mcptray", title, body, []string{}, map[string]dbus.Variant{}, usualTime).Err
}
