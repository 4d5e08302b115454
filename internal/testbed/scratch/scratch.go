// Package scratch is a user's computer for the tests of a single package: a home folder with two AI apps, and a
// keychain in memory. It needs no built program, and is the same on every system.
package scratch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"mcptray/clientconfig"
	"mcptray/internal/base/computer"
	"mcptray/internal/base/health"
	"mcptray/internal/manager"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
	"mcptray/internal/testbed"
	"mcptray/keychain/keychaintest"
)

// The AI apps that a Home has. Neither has to quit for a change, so one that is really open is not in the way.
const (
	Cursor   = "cursor"
	Windsurf = "windsurf"
)

// A Home is a Manager on such a computer. Its own methods end the test if they fail.
type Home struct {
	*manager.Manager
	Dir      string
	Store    store.Store
	Tokens   credential.Store
	Keychain *keychaintest.Keychain

	tb testing.TB
}

// New returns an empty Home. Until the test ends, it is this process's home, and the proxy leads nowhere.
func New(tb testing.TB) *Home {
	tb.Helper()
	root := testbed.TempDir(tb)
	h := &Home{Dir: filepath.Join(root, "my hôme"), Keychain: &keychaintest.Keychain{}, tb: tb}
	h.Store = store.In(h.Dir)
	h.Tokens = credential.Store{Files: h.Store, Secrets: h.Keychain}
	for _, folder := range []string{".cursor", ".codeium/windsurf"} {
		testbed.Must(tb, os.MkdirAll(filepath.Join(h.Dir, folder), 0o700))
	}
	environment := map[string]string{"HOME": h.Dir, "USERPROFILE": h.Dir, "SHELL": "", "HTTPS_PROXY": "http://127.0.0.1:9"}
	for variable, value := range environment {
		tb.Setenv(variable, value)
	}
	self := filepath.Join(root, "mcptray")
	testbed.WriteFile(tb, self, "It is copied, and never run.")
	system := clientconfig.System{Computer: computer.Computer{OS: runtime.GOOS, Root: root, Home: h.Dir, Getenv: func(string) string { return "" }}}
	h.Manager = manager.On(system, source.Host{Store: h.Store, Tokens: h.Tokens, Self: self, Version: "1.0.0"})
	return h
}

// App reads an AI app as it is now.
func (h *Home) App(id string) apps.App {
	h.tb.Helper()
	found, err := h.Apps.Find(id)
	testbed.Must(h.tb, err)
	return found[0]
}

// Config returns the text of an AI app's file.
func (h *Home) Config(id string) string {
	h.tb.Helper()
	return testbed.ReadFile(h.tb, h.App(id).File)
}

// WriteEntries gives an AI app's file these members as its servers, and returns its text.
func (h *Home) WriteEntries(id string, entries ...string) string {
	h.tb.Helper()
	config := "{\n  \"theme\": \"dark\",\n  \"mcpServers\": {\n    " + strings.Join(entries, ",\n    ") + "\n  }\n}\n"
	testbed.WriteFile(h.tb, h.App(id).File, config)
	h.Apps.ForgetReadings() // a test writes faster than some disks keep time
	return config
}

// Do carries out actions.
func (h *Home) Do(actions ...apps.Action) {
	h.tb.Helper()
	testbed.Must(h.tb, h.Apps.Do(h.tb.Context(), actions...).Err)
}

// Paste adds the first server in a text. It installs nothing.
func (h *Home) Paste(name, pasted string) {
	h.tb.Helper()
	drafts, err := gallery.Read(pasted)
	testbed.Must(h.tb, err)
	asItIs := func(context.Context, *definition.Server, source.Progress) error { return nil }
	testbed.Must(h.tb, h.AddBy(h.tb.Context(), asItIs, gallery.Choice{Name: name, Draft: &drafts[0]}, nil))
}

// Server reads a server as it is now.
func (h *Home) Server(name string) definition.Described {
	h.tb.Helper()
	server, err := h.Host.Server(name)
	testbed.Must(h.tb, err)
	return server
}

// Token returns what the keychain has for one of a server's variables, which is "" if it has nothing.
func (h *Home) Token(name, variable string) string {
	h.tb.Helper()
	token, err := h.Tokens.Get(h.tb.Context(), definition.Described{Server: definition.Server{Name: name}}, variable)
	if !health.Is(err, health.TokenMissing) {
		testbed.Must(h.tb, err)
	}
	return token
}

// ReplaceToken gives a server another token.
func (h *Home) ReplaceToken(name, variable, token string) {
	h.tb.Helper()
	_, err := h.SetToken(h.tb.Context(), name, variable, credential.Pasted{Text: token})
	testbed.Must(h.tb, err)
}

// Stored returns the text of all of MCP Tray's own files.
func (h *Home) Stored() string {
	h.tb.Helper()
	var all strings.Builder
	err := filepath.WalkDir(h.Store.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all.WriteString(path + "\n" + testbed.ReadFile(h.tb, path))
		}
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		testbed.Must(h.tb, err)
	}
	return all.String()
}

// Equal checks that two values are the same.
func Equal[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("got %+v, want %+v", got, want)
	}
}

// Fails checks that err is a problem with the given code.
func Fails(tb testing.TB, err error, code health.Code) {
	tb.Helper()
	if !health.Is(err, code) {
		tb.Errorf("got %+v, want %s", health.From(err), code)
	}
}
