package status

import (
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/credential"
	"mcptray/internal/state/store"
)

// Status is a server's state in a word.
type Status string

// The statuses. Working needs a real call from an AI app that succeeded, and a server that is
// not asleep.
const (
	Paused         Status = "paused"
	NeedsSetup     Status = "needs-setup"
	NeedsAttention Status = "needs-attention"
	NotConnected   Status = "not-connected"
	WaitingForApp  Status = "waiting"
	Ready          Status = "ready"
	Working        Status = "working"
)

func (s Server) status() Status {
	has := func(states ...ConnectionState) bool {
		return slices.ContainsFunc(s.Connections, func(c Connection) bool { return slices.Contains(states, c.State) })
	}
	started := has(Connected, Outdated) || slices.ContainsFunc(s.Runs, func(r store.Run) bool { return !isKnownApp(r.Client) })
	switch {
	case s.Problem != nil && (s.Problem.Code == health.TokenMissing || s.Problem.Code == health.SettingMissing):
		return NeedsSetup
	case s.SignIn != nil && s.SignIn.State == credential.SignedOut:
		return NeedsSetup
	case s.Problem != nil:
		return NeedsAttention
	case started && !s.LastUsed.IsZero() && !s.Asleep():
		return Working
	case started:
		return Ready
	case has(Waiting, Pending):
		return WaitingForApp
	}
	return NotConnected
}

// isKnownApp is false for an app that the user gave the entry by hand.
func isKnownApp(id string) bool { return apps.NameOf(id) != id }

// StatusText is the status in a few words.
func (s Server) StatusText() string {
	switch s.Status {
	case Paused:
		return text.T("Paused")
	case NeedsSetup:
		return text.T("Needs set-up")
	case NeedsAttention:
		return text.T("Needs attention")
	case WaitingForApp:
		i := slices.IndexFunc(s.Connections, func(c Connection) bool { return c.State == Waiting || c.State == Pending })
		return text.T("Waiting for %s", s.Connections[i].Client.Short)
	case Ready:
		return text.T("Ready")
	case Working:
		return text.T("Working")
	case NotConnected:
	}
	return text.T("Not connected")
}

// Summary is the status, with when the server was last used.
func (s Server) Summary() string {
	switch {
	case s.Status != Working:
		return s.StatusText()
	case s.UsedIn == "":
		return text.T("Working · last used %s", text.Ago(s.LastUsed))
	}
	return text.T("Working · last used %s in %s", text.Ago(s.LastUsed), apps.NameOf(s.UsedIn))
}

// Troubled reports whether the user has something to do before the server works.
func (s Server) Troubled() bool { return s.Problem != nil }
