package manager

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"mcptray/internal/base/desktop"
	"mcptray/internal/base/health"
	"mcptray/internal/base/procgroup"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// TrayCommand shows the icon alone, and RequestOption gives a new window a store.Request.
const (
	TrayCommand   = "tray"
	RequestOption = "request"
)

// trayProgram is the static build where that can show an icon, since it loads no graphics libraries.
func (m *Manager) trayProgram() string {
	if runtime.GOOS == "darwin" {
		return m.Host.Self
	}
	return m.Host.Lightest()
}

// stampOf changes when a program is upgraded or moved.
func stampOf(program string) string {
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprint(program, " ", info.ModTime().UnixNano())
}

// HasTray reports whether the icon's process is running.
func (m *Manager) HasTray() bool { return m.store.Tray().IsTaken() }

// StartTray starts that process, unless it is running. One of another build gives way.
func (m *Manager) StartTray(ctx context.Context) error {
	tray, program := m.store.Tray(), m.trayProgram()
	if tray.IsTaken() && tray.Note() == stampOf(program) {
		return nil
	}
	if err := closeRole(ctx, tray); err != nil {
		return err
	}
	return m.startApart(program, TrayCommand)
}

func (m *Manager) startApart(program string, args ...string) error {
	cmd := procgroup.Command(context.Background(), program, args...)
	cmd.Dir = m.Apps.System.Home
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // it tells the user of its own faults
	return nil
}

// LockTray makes this process the one that has the icon, and has quit called when another asks for that. It gives
// nil if the icon is another's, or if a lighter program has been started for it.
func (m *Manager) LockTray(ctx context.Context, quit func()) (unlock func(), _ error) {
	if program := m.trayProgram(); program != m.Host.Self {
		_ = desktop.Become(program, TrayCommand) // which Windows cannot
		if m.startApart(program, TrayCommand) == nil {
			return nil, nil
		}
	}
	if m.store.Window().IsTaken() && !m.store.Iconless().IsTaken() { // the first release's window has an icon of its own
		return nil, nil
	}
	tray := m.store.Tray()
	unlock, err := tray.Claim()
	if unlock != nil {
		_ = tray.SetNote(stampOf(m.Host.Self)) // or else the next window starts it anew
		go tray.Requests(ctx, func(store.Request) { quit() })
	}
	return unlock, err
}

// OpenWindow starts the window with a request, which it passes on if there is one already.
func (m *Manager) OpenWindow(request store.Request) error {
	dir, name := filepath.Split(m.Host.Self)
	program := filepath.Join(dir, strings.Replace(name, source.StaticEnding, "", 1))
	if !definition.Exists(program) || program == m.store.Program() {
		return health.Invalid(text.T("MCP Tray's window is not where its icon was started from."),
			text.T("Open MCP Tray as you usually do."))
	}
	desktop.YieldFocus()
	return m.startApart(program, "--"+RequestOption, string(request))
}

// CheckupPage is what the window shows when it shows every server's problems.
const CheckupPage = ".checkup"

// NoteShowing records the page that the window shows: a server's name, CheckupPage, or any other text.
func (m *Manager) NoteShowing(page string) {
	_ = m.store.Window().SetNote(page) // or else the user is told once too often
}

// WindowShows reports whether the window has a server's problems in view.
func (m *Manager) WindowShows(server string) bool {
	window := m.store.Window()
	page := window.Note()
	return (page == server || page == CheckupPage) && window.IsTaken()
}
