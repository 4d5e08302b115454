package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/text"
	"mcptray/internal/base/watch"
)

// A server's sleep folder holds:
//
//	SETUP.CLIENT.json a Recording, named by digests of how the server is set up and of what its client said
//	CODE.awake        why that version of it does not sleep
//	alarm             changes when its sleeping copies are to wake
func (s Store) sleepDir(name string) string { return s.path("run", name+".sleep") }

func (s Store) sleepFile(name, file string) string { return filepath.Join(s.sleepDir(name), file) }

// maxRecordings bounds a server's folder: each new setting, token and version of an AI app adds one.
const maxRecordings = 32

// A Recording is what a server answered one client before it was first used. A launcher answers from it while
// the server sleeps.
type Recording struct {
	Restarts int               `json:"restarts"`        // the server's at the time
	Files    map[string]string `json:"files,omitempty"` // the stamps of the files that it depends on, by path
	Answers  map[string]string `json:"answers"`         // whole lines, by what was asked

	// Settles is how long after its answers it was still getting ready, as its log showed.
	Settles time.Duration `json:"settles,omitempty"`
	// AsksRoots says that it asks for the client's roots as it starts. Roots are digests of those that it was given.
	AsksRoots bool     `json:"asksRoots,omitempty"`
	Roots     []string `json:"roots,omitempty"`
}

// recordingFile has a digest, since damage that leaves valid JSON would be passed off as the server's words.
type recordingFile struct {
	Digest    string          `json:"digest"`
	Recording json.RawMessage `json:"recording"`
}

// Recording returns what a server with some set-up answered some client. One that is damaged is not found.
func (s Store) Recording(name, setup, client string) (r Recording, found bool) {
	file, err := atomicfile.ReadJSON[recordingFile](s.sleepFile(name, setup+"."+client+".json"))
	if err != nil || file.Digest != Digest(string(file.Recording)) || json.Unmarshal(file.Recording, &r) != nil {
		return Recording{}, false
	}
	return r, true
}

// HasRecordings reports whether there is one for any client.
func (s Store) HasRecordings(name, setup string) bool {
	files, _ := namesIn(s.sleepDir(name), setup+".", ".json")
	return len(files) > 0
}

// SaveRecording keeps r, and drops the oldest if there are too many.
func (s Store) SaveRecording(name, setup, client string, r Recording) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	content, err := json.Marshal(recordingFile{Digest: Digest(string(body)), Recording: body})
	if err != nil {
		return err
	}
	err = atomicfile.Save(s.sleepFile(name, setup+"."+client+".json"), strings.NewReader(string(content)), volatile)
	files, _ := namesIn(s.sleepDir(name), "", ".json")
	if len(files) > maxRecordings {
		oldest := slices.MinFunc(files, func(a, b string) int {
			return modified(s.sleepFile(name, a)).Compare(modified(s.sleepFile(name, b)))
		})
		_ = os.Remove(s.sleepFile(name, oldest)) // or else the next time
	}
	return err
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// ForgetRecordings has a server start at once the next time.
func (s Store) ForgetRecordings(name string) {
	if !ValidName(name) {
		return
	}
	files, _ := namesIn(s.sleepDir(name), "", ".json")
	for _, file := range files {
		_ = os.Remove(s.sleepFile(name, file)) // another launcher may have been quicker
	}
}

// Wakefulness is something that a server was seen to do, and that it could not do asleep.
type Wakefulness string

// What keeps a server awake.
const (
	ListsVary   Wakefulness = "lists-vary"
	Listens     Wakefulness = "listens"
	ActsAlone   Wakefulness = "acts-alone"
	ShowsSecret Wakefulness = "shows-secret" // in its handshake or lists, which therefore cannot be kept
)

// Explain says to the user why the server does not sleep.
func (why Wakefulness) Explain() string {
	switch why {
	case ListsVary:
		return text.T("It stays awake, because what it offers changes.")
	case Listens:
		return text.T("It stays awake, because other programs can connect to it.")
	case ShowsSecret:
		return text.T("It stays awake, because its description of itself seems to hold a token.")
	case ActsAlone:
	}
	return text.T("It stays awake, because it does things without being asked.")
}

// Wakefulness returns what keeps a version of a server awake, or "". A damaged file keeps it awake too.
func (s Store) Wakefulness(name, code string) Wakefulness {
	content, err := atomicfile.Read(s.sleepFile(name, code+".awake"))
	switch why := Wakefulness(content); {
	case os.IsNotExist(err):
		return ""
	case why == ListsVary, why == Listens, why == ShowsSecret:
		return why
	}
	return ActsAlone
}

// KeepAwake ends the sleep of a version of a server for good.
func (s Store) KeepAwake(name, code string, why Wakefulness) error {
	s.ForgetRecordings(name) // first, since this works on a full disk
	return atomicfile.Save(s.sleepFile(name, code+".awake"), strings.NewReader(string(why)), volatile)
}

// Wake has a server's sleeping copies start it.
func (s Store) Wake(name string) error {
	if !exists(s.sleepDir(name)) {
		return nil
	}
	return atomicfile.Save(s.sleepFile(name, "alarm"), strings.NewReader(NewRunID()), volatile)
}

// Alarm returns a text that changes at each Wake.
func (s Store) Alarm(name string) string {
	content, _ := atomicfile.Read(s.sleepFile(name, "alarm"))
	return string(content)
}

// SleepTargets are the files that can end a server's sleep, besides its own. One that never slept has none.
func (s Store) SleepTargets(name string) []watch.Target {
	if !ValidName(name) || !exists(s.sleepDir(name)) {
		return nil
	}
	return []watch.Target{{Dir: s.sleepDir(name), Pattern: "alarm"}, {Dir: s.sleepDir(name), Pattern: "*.awake"}}
}
