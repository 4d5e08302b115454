package native

import (
	"context"
	"os/exec"
)

// Alert shows a message without Fyne, by the first program that the desktop has for it.
func Alert(ctx context.Context, title, message string) {
	for _, command := range [][]string{
		{"zenity", "--error", "--no-markup", "--title", title, "--text", message},
		{"kdialog", "--title", title, "--error", message},
		{"notify-send", "--urgency=critical", "--", title, message},
		{"xmessage", "-center", "-title", title, message},
	} {
		if exec.CommandContext(ctx, command[0], command[1:]...).Run() == nil {
			return
		}
	}
}

// OnReopen is for macOS's Dock.
func OnReopen(func()) {}
