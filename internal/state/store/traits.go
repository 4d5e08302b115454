package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"mcptray/internal/state/definition"
)

// Digest is how the store's files tell one text from another without holding it.
func Digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:12])
}

// Traits are digests of what can change about a server.
type Traits struct {
	Version  string `json:"version,omitempty"`
	Settings string `json:"settings,omitempty"`
	Token    string `json:"token,omitempty"`
	Entry    string `json:"entry,omitempty"`
}

// TraitsOf gives those of one of our servers.
func TraitsOf(server definition.Server) (t Traits) {
	in := server.Invocation()
	if installed, ok := server.Source.(definition.Package); ok { // its path follows from its version
		t.Version, in.Command = installed.Version, installed.Args
	}
	if bundle, ok := server.Source.(definition.Bundle); ok { // likewise
		t.Version, in.Command = bundle.Version, nil
	}
	saved := map[string]int64{}
	for variable, secret := range server.Secrets {
		saved[variable] = secret.Saved.UnixNano()
	}
	t.Settings = Digest(fmt.Sprint(in.Command, in.URL, in.Headers, server.Settings))
	t.Token = Digest(fmt.Sprint(saved))
	return t
}

// RecentRecords is how far back a server's status looks among its calls and its log.
const RecentRecords = 400

// RecentCalls returns the last of a server's calls, oldest first.
func (s Store) RecentCalls(name string) []Call { return s.Calls(name).Tail().Next(RecentRecords) }

// NoteWorking remembers a server's traits before they change, if a call has succeeded with them.
func (s Store) NoteWorking(server definition.Server) {
	worked := func(c Call) bool { return c.Outcome == Succeeded && c.Started.After(server.Since) }
	if slices.ContainsFunc(s.RecentCalls(server.Name), worked) {
		s.SaveCheckup(server.Name, Checkup{Worked: new(TraitsOf(server))})
	}
}
