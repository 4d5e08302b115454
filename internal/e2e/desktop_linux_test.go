package e2e

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/manager"
	"mcptray/internal/testbed"
)

// notifications stands in for the desktop's own, and keeps what it is told.
type notifications struct{ testbed.Log }

func (n *notifications) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	_, _ = n.Write([]byte(title + " " + body + "\n"))
	return 1, nil
}

func listenForNotifications(t *testing.T, ring *testbed.Keyring) *notifications {
	t.Helper()
	const name = "org.freedesktop.Notifications"
	n := &notifications{}
	testbed.Must(t, ring.Bus.Export(n, "/org/freedesktop/Notifications", name))
	_, err := ring.Bus.RequestName(name, 0)
	testbed.Must(t, err)
	return n
}

func (n *notifications) await(t *testing.T, want string) {
	t.Helper()
	testbed.Eventually(t, "the user is told: "+want, func() bool { return strings.Contains(n.String(), want) })
}

func (d *desktop) press(keys ...string) {
	for _, key := range keys {
		d.xdotool("key", key, "sleep", "0.25")
	}
}

func (d *desktop) awaitEnd() {
	d.t.Helper()
	testbed.Eventually(d.t, "the app has quit", func() bool { return !running(strconv.Itoa(d.app.Process.Pid)) })
	testbed.Must(d.t, d.app.Wait())
}

func TestAServerIsAddedUsedAndRemovedByKeyboardAlone(t *testing.T) {
	h := testbed.NewHome(t)
	ring := h.AddKeychain()
	told, d := listenForNotifications(t, ring), openWindow(t, h, ring)
	d.awaitTrayItem("No servers yet")
	d.press("ctrl+n", "Tab", "Tab", "Tab", "Return") // Add Inventory
	d.press(strings.Fields(strings.Repeat("Tab ", 9) + "Return")...)
	d.awaitTrayItem("Inventory: Waiting for Claude")
	testbed.Eventually(t, "both apps have it", func() bool { return statusOf(t, h, "inventory").Connections[1].State == manager.Waiting })
	h.Open(h.Cursor, "inventory", testbed.Legacy).Call("search_products", `{}`)
	told.await(t, "It works. Cursor has just used Inventory.")

	remove := func(answer ...string) {
		d.press("ctrl+1")
		d.press(strings.Fields(strings.Repeat("Tab ", 15) + "Return")...)
		d.press(answer...)
	}
	remove("Return", "Escape") // Enter never presses a dangerous button
	statusOf(t, h, "inventory")
	remove("Tab", "Tab", "Return")
	d.awaitTrayItem("No servers yet")
	d.press("ctrl+equal", "ctrl+q")
	if d.awaitEnd(); managerOf(t, h).Preferences().TextSize != 110 {
		t.Error("the text is no larger")
	}
}

func TestASecondLaunchRaisesTheFirstAndOnlyATrayLetsItHide(t *testing.T) {
	h := withPuppet(t)
	ring := h.AddKeychain()
	told, d := listenForNotifications(t, ring), openWindow(t, h, ring)
	d.awaitTrayItem("Restart puppet")
	_, err := ring.Bus.RequestName("org.kde.StatusNotifierWatcher", 0)
	testbed.Must(t, err)
	d.press("ctrl+w")
	testbed.Eventually(t, "it hides", func() bool { return d.shown() == "" })
	testbed.Must(t, h.Command(d.app.Path).Run())
	d.awaitWindow()

	_, err = ring.Bus.ReleaseName("org.kde.StatusNotifierWatcher")
	testbed.Must(t, err)
	d.press("ctrl+w")
	told.await(t, "Your connections keep working.")
	d.awaitEnd()
}

func TestItStartsHiddenAtLoginUntilItIsUninstalled(t *testing.T) {
	h := testbed.NewHome(t)
	ring := h.AddKeychain()
	item, d := h.Path(".config", "autostart", "mcptray.desktop"), openWindow(t, h, ring)
	d.awaitTrayItem("No servers yet")
	d.press("ctrl+comma", "Tab", "Tab", "Tab", "Tab", "space")
	testbed.Eventually(t, "it is on", func() bool { _, err := os.Stat(item); return err == nil })
	testbed.Holds(t, testbed.ReadFile(t, item), `Exec="`+d.app.Path+`" --hidden`)
	h.Run("quit")
	d.awaitEnd()

	d.app = h.Command(d.app.Path, "--hidden")
	testbed.Start(t, d.app)
	if d.awaitTrayItem("No servers yet"); d.shown() != "" {
		t.Error("the window shows")
	}
	h.Run("uninstall", "--yes", "--purge")
	d.awaitEnd()
	for _, path := range []string{item, h.Path(".mcptray")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}

func TestACrashIsKeptForTheNextLaunchAndASignalIsNone(t *testing.T) {
	h := testbed.NewHome(t)
	d := openWindow(t, h, h.AddKeychain())
	for range 5 { // Fyne hears the signal too, and the two race
		d.awaitTrayItem("No servers yet")
		testbed.Must(t, d.app.Process.Signal(syscall.SIGTERM))
		d.awaitEnd()
		d.start(d.app.Path)
	}
	testbed.Must(t, d.app.Process.Signal(syscall.SIGABRT))
	_ = d.app.Wait()
	seat, err := managerOf(t, h).TakeSeat(t.Context(), true, nil)
	testbed.Must(t, err)
	defer seat.Leave()
	testbed.Holds(t, seat.Crash.Error()+seat.Crash.Details, "closed because of a fault", "goroutine")
}

func TestWithNoOpenGLItSaysSo(t *testing.T) {
	h := testbed.NewHome(t)
	told := listenForNotifications(t, h.AddKeychain())
	startDisplay(t, h, "-extension", "GLX")
	h.Program, h.Desktop = testbed.WindowProgram(t), append(h.Desktop, "PATH=/nonexistent") // so that no dialog waits
	if r := h.Try(""); r.Exit != 1 || !strings.Contains(r.Stderr, "OpenGL") {
		t.Errorf("it gave %+v", r)
	}
	told.await(t, "lack OpenGL")
}

func TestChineseReachesTheTerminalTheTrayAndTheChat(t *testing.T) {
	h := testbed.NewHome(t)
	ring := h.AddKeychain()
	h.Run("add", "figma")
	h.Run("connect", "figma")
	h.Desktop = append(h.Desktop, "LANG=zh_CN.UTF-8")
	testbed.Holds(t, h.Run("doctor", "--help")+h.Try("", "doctor").Stdout, "检查每个 AI 应用", "Figma 需要令牌。")
	d := openWindow(t, h, ring)
	d.awaitTrayItem("Figma：需要设置")
	testbed.Holds(t, h.Open(h.Cursor, "figma", testbed.Legacy).Fail("get_design", design), "Figma 需要令牌。") // which is told no language

	d.press("ctrl+comma", "Tab", "Right")
	d.awaitTrayItem("Figma: Needs set-up")
	testbed.Holds(t, h.Try("", "doctor").Stdout, "Figma needs a token.")
}
