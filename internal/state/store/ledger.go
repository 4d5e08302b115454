package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/health"
)

// A Ledger is what MCP Tray remembers about one AI app's file. An entry's text in it is sealed if it
// may have a secret.
type Ledger struct {
	Known   map[string]Known `json:"known,omitempty"`   // the entries last seen, by name
	Broken  string           `json:"broken,omitempty"`  // the digest of the last broken version that was backed up
	Changes []Change         `json:"changes,omitempty"` // oldest first
	Pending []Action         `json:"pending,omitempty"` // they wait for the app to quit
	Notices []health.Problem `json:"notices,omitempty"` // for the user to read and dismiss
	Begun   *Intent          `json:"begun,omitempty"`   // the write that is under way, or was when its process died
	Sealed  bool             `json:"sealed,omitempty"`  // none of its texts has a secret in plain text
}

// An Intent is a Change that is noted before it is written.
type Intent struct {
	Change Change `json:"change"`
	Was    string `json:"was"` // as the Change's After, for the file without it
}

// Known is an entry as it was last seen.
type Known struct {
	Digest string `json:"digest"`
	Text   string `json:"text,omitempty"`   // empty if it could not be kept
	Server string `json:"server,omitempty"` // the server that it runs, if it is ours

	Starts  string    `json:"starts,omitempty"` // the digest of what it starts
	Changed time.Time `json:"changed,omitzero"` // when that changed, if MCP Tray saw it happen
}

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

// Ledger reads an app's ledger, which is empty at first. Its error wraps ErrDamaged if that is the cause.
func (s Store) Ledger(client string) (Ledger, error) {
	ledger := Ledger{Known: map[string]Known{}}
	content, err := s.ledgerText(client)
	if err != nil {
		return ledger, err
	}
	if err := json.Unmarshal(content, &ledger); err != nil {
		return Ledger{Known: map[string]Known{}}, fmt.Errorf("%s: %w: %w", s.LedgerFile(client), ErrDamaged, err)
	}
	if ledger.Known == nil {
		ledger.Known = map[string]Known{}
	}
	return ledger, nil
}

// ledgerText gives that of an empty ledger if there is no file.
func (s Store) ledgerText(client string) ([]byte, error) {
	content, err := atomicfile.Read(s.LedgerFile(client))
	if errors.Is(err, fs.ErrNotExist) {
		return fileJSON(Ledger{Sealed: true})
	}
	return content, err
}

// LedgerIsSealed gives a ledger's Sealed, and is much quicker than decoding it.
func (s Store) LedgerIsSealed(client string) bool {
	content, _ := s.ledgerText(client)
	return gjson.ValidBytes(content) && gjson.GetBytes(content, "sealed").Bool()
}

// ErrDamaged says that a file of ours does not hold what was written to it.
var ErrDamaged = errors.New("the file is damaged")

// LedgerFile is where an app's ledger is, or would be.
func (s Store) LedgerFile(client string) string { return s.path("apps", client+".json") }

// SaveLedger writes it. Hold the Lock from reading it until then.
func (s Store) SaveLedger(client string, ledger Ledger) error {
	content, err := fileJSON(ledger)
	if err != nil {
		return err
	}
	if stored, _ := s.ledgerText(client); bytes.Equal(stored, content) { // a write wakes whoever watches
		return nil
	}
	return atomicfile.Save(s.LedgerFile(client), bytes.NewReader(content), atomicfile.Options{})
}
