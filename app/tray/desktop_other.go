//go:build !linux

package tray

import (
	"context"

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
