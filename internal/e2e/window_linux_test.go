package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/manager"
	"mcptray/internal/store"
	"mcptray/internal/testbed"
	"mcptray/servers/figma/figmatest"
)

// A desktop is the real window on a display of its own.
type desktop struct {
	t      testing.TB
	home   *testbed.Home
	bus    *dbus.Conn
	app    *exec.Cmd
	window string
}

func startDisplay(t testing.TB, h *testbed.Home, args ...string) {
	t.Helper()
	xvfb := exec.Command("Xvfb", append(args, "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")...) //nolint:noctx // Interrupted below, so that it removes its socket.
	out, err := xvfb.StdoutPipe()
	testbed.Must(t, err)
	testbed.Must(t, xvfb.Start())
	t.Cleanup(func() {
		_ = xvfb.Process.Signal(os.Interrupt)
		_ = xvfb.Wait()
	})
	display, err := bufio.NewReader(out).ReadString('\n')
	testbed.Must(t, err)
	h.Desktop = append(h.Desktop, "DISPLAY=:"+strings.TrimSpace(display), "FYNE_SCALE=1")
}

func openWindow(t *testing.T, h *testbed.Home, ring *testbed.Keyring) *desktop {
	t.Helper()
	program := testbed.WindowProgram(t)
	startDisplay(t, h)
	d := &desktop{t: t, home: h, bus: ring.Bus}
	d.start(program)
	return d
}

func (d *desktop) start(program string) {
	d.app = d.home.Command(program)
	testbed.Start(d.t, d.app)
	d.awaitWindow()
}

func (d *desktop) shown() string { return d.xdotool("search", "--onlyvisible", "--name", "^MCP Tray$") }

func (d *desktop) awaitWindow() {
	d.t.Helper()
	testbed.Eventually(d.t, "the window shows", func() bool {
		d.window = d.shown()
		return d.window != ""
	})
	d.xdotool("windowfocus", "--sync", d.window)
}

func (d *desktop) xdotool(args ...string) string {
	out, _ := d.home.Command("xdotool", args...).Output() // a search that finds nothing fails
	return strings.TrimSpace(string(out))
}

// click leaves the window time to draw what the click brought.
func (d *desktop) click(x, y int) {
	d.xdotool("mousemove", "--window", d.window, strconv.Itoa(x), strconv.Itoa(y), "sleep", "0.3", "click", "1", "sleep", "0.7")
}

type menuItem struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (d *desktop) tray() dbus.BusObject {
	return d.bus.Object(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", d.app.Process.Pid), "/StatusNotifierMenu")
}

// awaitTrayItem returns the id of the item with the given label. Each rebuild renumbers them.
func (d *desktop) awaitTrayItem(label string) (id int32) {
	d.t.Helper()
	testbed.Eventually(d.t, "the tray has "+label, func() bool {
		var revision uint32
		var menu menuItem
		_ = d.tray().Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &menu)
		for _, child := range menu.Children {
			var item menuItem
			if child.Store(&item) == nil && item.Properties["label"].Value() == label {
				id = item.ID
				return true
			}
		}
		return false
	})
	return id
}

func (d *desktop) clickTray(label string) {
	d.t.Helper()
	var id int32
	testbed.Eventually(d.t, "the menu holds still", func() bool { // a click during a rebuild is lost
		id = d.awaitTrayItem(label)
		time.Sleep(300 * time.Millisecond)
		return id == d.awaitTrayItem(label)
	})
	_ = d.tray().Call("com.canonical.dbusmenu.Event", 0, id, "clicked", dbus.MakeVariant(""), uint32(0)) // Quit may not reply
}

func TestRestartInTheTray(t *testing.T) {
	h, api, ring := withFigma(t)
	client := h.Open(h.Cursor, "figma", testbed.Legacy)
	client.Call("get_design", design)
	pid := figmaPID(t, h, 0)

	d := openWindow(t, h, ring)
	d.awaitTrayItem("Figma: Working")
	d.clickTray("Restart Figma")
	figmaPID(t, h, pid)
	testbed.Holds(t, client.Call("get_design", design), "Welcome")

	api.Accept(secondToken, "Studio")
	client.Fail("get_design", design)
	d.awaitTrayItem("Figma: Needs attention")

	d.clickTray("Quit")
	d.awaitEnd()
	api.Accept(firstToken, "Studio")
	testbed.Holds(t, client.Call("get_design", design), "Welcome")
}

func TestFigmaIsSetUpWithTheMouse(t *testing.T) {
	h, api := testbed.NewHome(t), figmatest.Start(t)
	ring := h.AddKeychain()
	api.Accept(firstToken, "Studio")
	d := openWindow(t, h, ring)
	d.awaitTrayItem("No servers yet")

	d.click(850, 138) // Add Figma
	d.click(310, 630) // Advanced
	d.click(600, 534) // the address
	d.xdotool("type", api.URL)
	d.click(600, 146) // the token
	d.xdotool("type", firstToken)
	d.click(790, 630) // Add to Claude Desktop and Cursor
	d.awaitTrayItem("Figma: Waiting for Claude")
	testbed.Eventually(t, "both apps have it", func() bool { return statusOf(t, h, "figma").Connections[1].State == manager.Waiting })

	testbed.Holds(t, h.Open(h.Claude, "figma", testbed.Legacy).Call("get_design", design), "Welcome")
	pid := figmaPID(t, h, 0)
	d.click(870, 43) // Restart
	figmaPID(t, h, pid)
	if found := h.FilesHolding(firstToken[5:]); len(found) > 0 {
		t.Errorf("the token is in %v", found)
	}
}

func TestAToolIsTriedCancelledAndTurnedOffWithTheMouse(t *testing.T) {
	h := withPuppet(t)
	d, m := openWindow(t, h, h.AddKeychain()), managerOf(t, h)
	d.awaitTrayItem("Restart puppet")
	h.Run("call", "puppet") // so that the list is there at once

	d.click(385, 100) // Tools
	d.click(875, 600) // Try it, for work
	d.xdotool("type", "never")
	d.click(600, 352) // Count
	d.xdotool("type", "4")
	d.click(895, 630) // Run
	testbed.Eventually(t, "the call has its arguments", func() bool {
		running := m.Activity("puppet").Running
		return len(running) == 1 && running[0].Progress == 4
	})
	d.click(880, 630) // Cancel
	testbed.Eventually(t, "the call is cancelled", func() bool {
		recent := m.Activity("puppet").Recent
		return len(recent) == 1 && recent[0].Outcome == store.Cancelled
	})

	d.click(300, 630) // All tools
	d.click(292, 187) // the switch of crash
	testbed.Eventually(t, "the tool is off", func() bool { return slices.Equal(statusOf(t, h, "puppet").ToolsOff, []string{"crash"}) })
}

func TestWithNoDisplayItShowsTheStatus(t *testing.T) {
	h := testbed.NewHome(t)
	h.Program = testbed.WindowProgram(t)
	h.Desktop = append(h.Desktop, "LANG=C.UTF-8") // which Fyne complains of, unless it is hushed
	for _, display := range []string{"DISPLAY=", "DISPLAY=" + h.Path("no-such-socket:0")} {
		h.Desktop = append(h.Desktop, display)
		testbed.Holds(t, h.Run(), "no display", "Claude Desktop   Found", "mcptray add figma")
	}
}
