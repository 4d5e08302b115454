package clientconfig

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxLog is how much of the end of a log is read.
const maxLog = 256 << 10

// startMarks are what the apps log as they start a server.
var startMarks = []string{"Initializing server...", "Starting new stdio process"}

// logOf returns an app's newest log of one of its servers, if that was written since a time.
func (s System) logOf(c Client, entry string, since time.Time) (newest string) {
	for _, place := range c.traces {
		for _, path := range s.glob(place) {
			isOwn := func(prefix string) bool { return strings.HasPrefix(filepath.Base(path), prefix+entry+".") }
			if info, err := os.Stat(path); err == nil && info.ModTime().After(since) && slices.ContainsFunc([]string{"mcp-server-", "mcp-server-user-", "MCP user-"}, isOwn) {
				newest, since = path, info.ModTime()
			}
		}
	}
	return newest
}

// NotStarted reports whether an app that has logged other things since a time has logged nothing of a server.
func (s System) NotStarted(c Client, entry string, since time.Time) bool {
	plain := !strings.ContainsAny(entry, `<>:"/\|?*`) // or else its log has another name
	return plain && s.logOf(c, entry, since) == "" && slices.ContainsFunc(c.traces, func(place string) bool {
		return slices.ContainsFunc(s.glob(strings.TrimSuffix(place, "mcp*")+"*"), func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && info.ModTime().After(since)
		})
	})
}

// Log returns what an app has logged about one of its servers in its last run, and since a time. Of a
// message in the protocol it keeps only one that tells of an error, since the rest may hold anything.
func (s System) Log(c Client, entry string, since time.Time) string {
	var lines []string
	for line := range strings.Lines(string(endOf(s.logOf(c, entry, since), maxLog))) {
		at, stamped := timeOf(line)
		traffic := strings.Contains(line, `"jsonrpc"`)
		failed := strings.Contains(line, `"isError":true`) || strings.Contains(line, `"error":{`)
		worked := traffic && !failed && strings.Contains(line, `"result":{"content"`)
		switch {
		case stamped && at.Before(since), worked, slices.ContainsFunc(startMarks, func(mark string) bool { return strings.Contains(line, mark) }):
			lines = nil
		case !traffic || failed:
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

func timeOf(line string) (time.Time, bool) {
	first, _, _ := strings.Cut(line, " ")
	if at, err := time.Parse(time.RFC3339, first); err == nil {
		return at, true
	}
	const cursors = "2006-01-02 15:04:05.000"
	at, err := time.ParseInLocation(cursors, line[:min(len(line), len(cursors))], time.Local)
	return at, err == nil
}

func endOf(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-size), size))
	return content
}
