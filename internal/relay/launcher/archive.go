package launcher

import (
	"fmt"
	"maps"
	"os"
	"time"

	"mcptray/internal/state/store"
)

// A Basis is all that a server's handshake and lists are taken to follow from, besides the client. With the zero
// Basis it never sleeps.
type Basis struct {
	Code  string   // a digest of which code it is
	Setup string   // a digest of that, its settings and its tokens
	Files []string // that it may read as it starts

	// Program is the path of MCP Tray, whose rules for someone else's tools may change with it.
	Program string
}

// An archive reads the recordings that hold for a server as it is at one moment.
type archive struct {
	store    store.Store
	name     string
	basis    Basis
	restarts int
	stamps   map[string]string          // of the basis's files, at that moment
	loaded   map[string]store.Recording // by client
}

func newArchive(files store.Store, name string, basis Basis, restarts int) *archive {
	a := &archive{
		store: files, name: name, basis: basis, restarts: restarts,
		stamps: map[string]string{}, loaded: map[string]store.Recording{},
	}
	for _, path := range basis.Files {
		a.stamps[path] = stamp(path)
	}
	return a
}

// stamp changes when a file does. Of a folder it says only that it is there.
func stamp(path string) string {
	switch info, err := os.Stat(path); {
	case err != nil:
		return "missing"
	case !info.Mode().IsRegular():
		return "there"
	default:
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
}

// wakefulness is what keeps the server from sleeping, if it could otherwise.
func (a *archive) wakefulness() store.Wakefulness {
	if a.basis.Code == "" {
		return ""
	}
	return a.store.Wakefulness(a.name, a.basis.Code)
}

// allowsSleep reports whether the server may sleep for some client.
func (a *archive) allowsSleep() bool {
	return a.basis.Code != "" && a.store.HasRecordings(a.name, a.basis.Setup) && a.wakefulness() == ""
}

// earlier returns what the server answered a client before. It is empty if a file has changed since.
func (a *archive) earlier(client string) store.Recording {
	recording, isLoaded := a.loaded[client]
	if isLoaded {
		return recording
	}
	recording, _ = a.store.Recording(a.name, a.basis.Setup, client)
	if !a.fits(recording.Files) {
		recording = store.Recording{}
	}
	a.loaded[client] = recording
	return recording
}

// inherit takes the recordings that an older archive answered from, as far as they still hold.
func (a *archive) inherit(older *archive) {
	for client, recording := range older.loaded {
		if a.basis.Setup == older.basis.Setup && recording.Answers != nil && a.fits(recording.Files) {
			a.loaded[client] = recording
		}
	}
}

func (a *archive) fits(stamps map[string]string) bool {
	for path, then := range stamps {
		if a.stamps[path] != then {
			return false
		}
	}
	return true
}

// current is earlier, unless the user has pressed Restart since, and so wants a fresh look.
func (a *archive) current(client string) store.Recording {
	if recording := a.earlier(client); recording.Restarts == a.restarts {
		return recording
	}
	return store.Recording{}
}

// settles is the longest that the server has gone on getting ready, by the recordings that have been read.
func (a *archive) settles() (longest time.Duration) {
	for _, recording := range a.loaded {
		longest = max(longest, recording.Settles)
	}
	return longest
}

// steadyFiles returns the stamps that have not changed since the archive's moment. A file that changes as the
// server starts, such as its log, is one that it writes.
func (a *archive) steadyFiles() map[string]string {
	steady := maps.Clone(a.stamps)
	maps.DeleteFunc(steady, func(path, then string) bool { return stamp(path) != then })
	return steady
}
