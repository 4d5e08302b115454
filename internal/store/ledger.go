package store

import (
	"errors"
	"io/fs"
	"os"
	"reflect"
	"time"

	"mcptray/internal/atomicfile"
	"mcptray/internal/health"
)

// A Ledger is what MCP Tray remembers about one AI app's file. An entry's text in it refers to the
// Vault for any secret.
type Ledger struct {
	Known   map[string]Known `json:"known,omitempty"`   // the entries last seen, by name
	Broken  string           `json:"broken,omitempty"`  // the digest of the last broken version that was backed up
	Changes []Change         `json:"changes,omitempty"` // oldest first
	Pending []Action         `json:"pending,omitempty"` // they wait for the app to quit
	Notices []health.Problem `json:"notices,omitempty"` // for the user to read and dismiss
}

// Known is an entry as it was last seen.
type Known struct {
	Digest string `json:"digest"`
	Text   string `json:"text,omitempty"`   // empty if it could not be kept
	Server string `json:"server,omitempty"` // the server that it runs, if it is ours

	Starts  string    `json:"starts,omitempty"` // the digest of what it starts
	Changed time.Time `json:"changed,omitzero"` // when that changed, if MCP Tray saw it happen
}

// An Action is something to do to an AI app's file.
type Action struct {
	Verb   Verb   `json:"verb"`
	Client string `json:"client"`
	Name   string `json:"name,omitempty"`
	With   string `json:"with,omitempty"` // what a TakeOver changes as well, or what a Correct puts in
	Was    string `json:"was,omitempty"`  // what a Correct takes out
}

// A Verb is a kind of Action.
type Verb string

// The verbs, with what an Action's Name is for each.
const (
	Connect    Verb = "connect"    // a server
	Disconnect Verb = "disconnect" // a server
	Remove     Verb = "remove"     // a server, which goes from every app and from MCP Tray
	Import     Verb = "import"     // an entry
	Swap       Verb = "swap"       // an entry, for which there is a bundled server
	TakeOver   Verb = "take-over"  // an entry, which is imported and then started as a pasted one is
	Correct    Verb = "correct"    // an entry, in which one text is wrong
	Bring      Verb = "bring"      // an entry in a file that the app does not read
	PutBack    Verb = "put-back"   // an entry that has vanished
	Withdraw   Verb = "withdraw"   // one of our entries, which becomes what it was before
	Repair     Verb = "repair"     // the digest of the file whose repair the user saw
	Undo       Verb = "undo"       // a Change's ID
)

// A Change is an Action that was written, and what it takes to undo it.
type Change struct {
	ID    string    `json:"id"`
	Batch string    `json:"batch"` // shared by those that the user asked for at once
	Time  time.Time `json:"time"`
	Verb  Verb      `json:"verb"`

	Entry  string   `json:"entry,omitempty"`
	Server string   `json:"server,omitempty"`
	Kept   bool     `json:"kept,omitempty"`   // however old it gets, since it has the only copy of an imported entry
	Tokens []string `json:"tokens,omitempty"` // the names of those that Before has in plain text
	Before string   `json:"before,omitempty"` // the entry's text, or for a repair the backup's name
	After  string   `json:"after,omitempty"`  // the digest of what the entry then started, or of the repaired file
}

// Ledger reads an app's ledger, which is empty at first.
func (s Store) Ledger(client string) (Ledger, error) {
	ledger, err := readIfThere[Ledger](s.path("apps", client+".json"))
	if ledger.Known == nil {
		ledger.Known = map[string]Known{}
	}
	return ledger, err
}

// SaveLedger writes it. Hold the Lock from reading it until then.
func (s Store) SaveLedger(client string, ledger Ledger) error {
	if stored, err := s.Ledger(client); err == nil && reflect.DeepEqual(stored, ledger) { // a write wakes whoever watches
		return nil
	}
	return writeJSON(s.path("apps", client+".json"), ledger, atomicfile.Options{})
}

// ForgetApp deletes an app's ledger and backups.
func (s Store) ForgetApp(client string) error {
	return errors.Join(os.RemoveAll(s.path("apps", client+".json")), os.RemoveAll(s.BackupDir(client)))
}

// A Sealed is a text that ledgers and backups refer to, and the keychain holds.
type Sealed struct {
	ID       string `json:"id"`
	Imported bool   `json:"imported,omitempty"` // it is kept out of backups too
}

// Vault lists the texts that are sealed.
func (s Store) Vault() ([]Sealed, error) { return readIfThere[[]Sealed](s.path("vault.json")) }

// SaveVault writes that list. Hold the Lock from reading it until then.
func (s Store) SaveVault(vault []Sealed) error {
	return writeJSON(s.path("vault.json"), vault, atomicfile.Options{})
}

func readIfThere[T any](path string) (T, error) {
	value, err := atomicfile.ReadJSON[T](path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	} else if err != nil {
		err = &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return value, err
}
