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
	addReopen(delegate.Class(), reopen)
	app.Send(objc.RegisterName("setDelegate:"), delegate) // AppKit may have noted which methods it has
}

func addReopen(delegate objc.Class, reopen func()) {
	method := objc.NewIMP(func(objc.ID, objc.SEL, objc.ID, bool) bool {
		reopen()
		return true
	})
	delegate.AddMethod(objc.RegisterName("applicationShouldHandleReopen:hasVisibleWindows:"), method, "B@:@B")
}

// LiveInMenuBar keeps this process out of the Dock. macOS still takes it for the app, and so opening that calls
// reopen. Call it on the main thread, before the app starts with a delegate of the named class.
func LiveInMenuBar(delegateClass string, reopen func()) {
	const accessory = 1 // NSApplicationActivationPolicyAccessory
	app := objc.ID(objc.GetClass("NSApplication")).Send(objc.RegisterName("sharedApplication"))
	app.Send(objc.RegisterName("setActivationPolicy:"), accessory)
	addReopen(objc.GetClass(delegateClass), reopen)
}

func openPage(page string) error { return start("/usr/bin/open", page) }
