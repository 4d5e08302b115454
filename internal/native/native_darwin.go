package native

import (
	"context"
	"os/exec"

	"github.com/ebitengine/purego/objc"
)

// Alert shows a message without Fyne.
func Alert(ctx context.Context, title, message string) {
	_ = exec.CommandContext(ctx, "/usr/bin/osascript", // the terminal has the message too
		"-e", "on run argv", "-e", "display alert (item 1 of argv) message (item 2 of argv) as critical", "-e", "end run", title, message).Run()
}

// OnReopen has a click on the Dock's icon call reopen. Call it on the main thread, once the app has started.
func OnReopen(reopen func()) {
	app := objc.ID(objc.GetClass("NSApplication")).Send(objc.RegisterName("sharedApplication"))
	delegate := app.Send(objc.RegisterName("delegate"))
	if delegate == 0 {
		return
	}
	delegate.Class().AddMethod(objc.RegisterName("applicationShouldHandleReopen:hasVisibleWindows:"), objc.NewIMP(func(objc.ID, objc.SEL, objc.ID, bool) bool {
		reopen()
		return true
	}), "B@:@B")
	app.Send(objc.RegisterName("setDelegate:"), delegate) // AppKit may have noted which methods it has
}
