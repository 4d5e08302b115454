//go:build !linux

package tray

import (
	"context"
	"runtime"
	"strings"

	"github.com/ncruces/zenity"

	"mcptray/internal/manager"
)

func hasSession(*manager.Manager) bool { return true }

// sessionEnded never is, since the system ends the tray itself.
func sessionEnded() <-chan struct{} { return nil }

func displayed() bool { return true }

// notify hands the words to Windows as they are, and to macOS as JSON. Neither reads them as a script.
func notify(ctx context.Context, title, words string) error {
	return zenity.Notify(words, zenity.Title(title), zenity.Context(ctx))
}

// literal keeps a menu on Windows from taking an ampersand for the mark of a shortcut.
func literal(label string) string {
	if runtime.GOOS == "windows" {
		return strings.ReplaceAll(label, "&", "&&")
	}
	return label
}
