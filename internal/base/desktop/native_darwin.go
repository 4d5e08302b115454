package desktop

import (
	"github.com/ebitengine/purego/objc"
)

// OnReopen has a click on the Dock's icon call reopen. Call it on the main thread, once the app has started.
func OnReopen(reopen func()) {
	app := objc.ID(objc.GetClass("NSApplication")).Send(objc.RegisterName("sharedApplication"))
	delegate := app.Send(objc.RegisterName("delegate"))
	if delegate == 0 {
		return
	}
	method := objc.NewIMP(func(objc.ID, objc.SEL, objc.ID, bool) bool {
		reopen()
		return true
	})
	delegate.Class().AddMethod(objc.RegisterName("applicationShouldHandleReopen:hasVisibleWindows:"), method, "B@:@B")
	app.Send(objc.RegisterName("setDelegate:"), delegate) // AppKit may have noted which methods it has
}

func openPage(page string) error { return start("/usr/bin/open", page) }
