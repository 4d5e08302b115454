package e2e

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"mcptray/internal/testbed"
	"mcptray/servers/figma/figmatest"
)

// drop drags a file onto the window as a file manager does, by the XDND protocol.
func (d *desktop) drop(path string) {
	d.t.Helper()
	display := d.home.Desktop[slices.IndexFunc(d.home.Desktop, func(v string) bool { return strings.HasPrefix(v, "DISPLAY=") })]
	x, err := xgb.NewConnDisplay(strings.TrimPrefix(display, "DISPLAY="))
	testbed.Must(d.t, err)
	defer x.Close()
	defer time.AfterFunc(time.Minute, x.Close).Stop()
	atom := func(name string) xproto.Atom {
		reply, err := xproto.InternAtom(x, false, uint16(len(name)), name).Reply()
		testbed.Must(d.t, err)
		return reply.Atom
	}
	target, err := strconv.ParseUint(d.window, 10, 32)
	testbed.Must(d.t, err)
	source, err := xproto.NewWindowId(x)
	testbed.Must(d.t, err)
	xproto.CreateWindow(x, 0, source, xproto.Setup(x).DefaultScreen(x).Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	xproto.SetSelectionOwner(x, source, atom("XdndSelection"), xproto.TimeCurrentTime)
	send := func(message string, data ...uint32) {
		event := xproto.ClientMessageEvent{Format: 32, Window: xproto.Window(target), Type: atom(message)}
		event.Data = xproto.ClientMessageDataUnionData32New(append([]uint32{uint32(source)}, data...))
		xproto.SendEvent(x, false, event.Window, 0, string(event.Bytes()))
	}
	const version5, middle = 5 << 24, 640<<16 | 400
	send("XdndEnter", version5, uint32(atom("text/uri-list")), 0, 0)
	send("XdndPosition", 0, middle, 0, uint32(atom("XdndActionCopy")))
	send("XdndDrop", 0, 0, 0, 0)

	list := []byte((&url.URL{Scheme: "file", Path: path}).String() + "\r\n")
	for {
		switch event, _ := x.WaitForEvent(); e := event.(type) {
		case nil:
			d.t.Fatal("the window did not take the drop")
		case xproto.SelectionRequestEvent:
			xproto.ChangeProperty(x, xproto.PropModeReplace, e.Requestor, e.Property, e.Target, 8, uint32(len(list)), list)
			ready := xproto.SelectionNotifyEvent{Requestor: e.Requestor, Selection: e.Selection, Target: e.Target, Property: e.Property}
			xproto.SendEvent(x, false, e.Requestor, 0, string(ready.Bytes()))
		case xproto.ClientMessageEvent:
			if e.Type == atom("XdndFinished") {
				return
			}
		}
	}
}

func TestADesignerSavesDropsAndAsksWithNoToken(t *testing.T) {
	h := testbed.NewHome(t)
	d := openWindow(t, h, h.AddKeychain())
	d.see("Add Figma")
	d.drop(figmatest.Shop("Welcome").Write(t, h.Path("Downloads", "My shop.fig")))
	d.see("Saved designs", "My shop.fig", "Personal access token")
	d.clickOn("Add to Claude Desktop and Cursor")
	d.awaitTrayItem("Figma: Waiting for Claude")
	client := h.Open(h.Claude, "figma", testbed.Legacy)
	testbed.Holds(t, client.Call("get_design", `{"url":"My shop.fig"}`), `"Welcome"`)

	d.clickOn("Settings") // a drop on any page finds the server
	d.drop(figmatest.Shop("Pay now").Write(t, h.Path("Downloads", "Checkout.fig")))
	d.see("Checkout.fig is added")
	figmatest.Shop("Not chosen").Write(t, h.Path("Downloads", "Other.fig"))
	testbed.Eventually(t, "the server has it", func() bool {
		list, _ := client.Try("list_designs", "{}")
		return strings.Contains(list, "Checkout.fig")
	})
	testbed.Holds(t, client.Fail("get_design", `{"url":"Other.fig"}`), "NOT_FOUND")

	d.clickBeside("My shop.fig", "Remove")
	d.seeNo("My shop.fig")
	d.clickBeside("Checkout.fig", "Remove")
	d.see("Figma needs a token")
}
