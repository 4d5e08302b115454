package manager

import (
	"context"
	"fmt"
	"iter"

	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/internal/watch"
)

// Logs returns the last lines of all copies of a server, oldest first.
func (m *Manager) Logs(name string, limit int) []store.LogLine {
	return m.store.Logs(name).Tail().Next(limit)
}

// FollowLogs gives what Logs does, and then new lines as they are written, until ctx ends.
func (m *Manager) FollowLogs(ctx context.Context, name string, limit int) iter.Seq[[]store.LogLine] {
	return func(yield func([]store.LogLine) bool) {
		const batchLimit = 20_000 // more than launchers can write in one breather
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		journal := m.store.Logs(name)
		tail := journal.Tail()
		for range watch.Changes(ctx, func() []watch.Target { return []watch.Target{journal.Target()} }) {
			if lines := tail.Next(limit); len(lines) > 0 && !yield(lines) {
				return
			}
			limit = batchLimit
			rest(ctx)
		}
	}
}

// Caller names who started the copy of a server that a record came from.
func Caller(client string, own bool) string {
	switch {
	case own:
		return text.T("MCP Tray")
	case client == "":
		return text.T("Another app")
	}
	return AppName(client)
}

// FormatLogLine writes a line as plain text, for a terminal or the clipboard.
func FormatLogLine(l store.LogLine) string {
	return fmt.Sprintf("%s %-7s [%s] %s", l.Time.Local().Format("2006-01-02 15:04:05.000"), l.Level, Caller(l.Client, l.Own), l.Text)
}
