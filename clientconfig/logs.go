package clientconfig

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/charset"
	"mcptray/internal/base/lazy"
)

// maxLog is how much of the end of a log is read.
const maxLog = 256 << 10

// What the apps log as they start a server, as they end one on purpose, and when one has stopped.
var (
	startMarks = []string{"Initializing server...", "Starting new stdio process", "[info] Starting server "}
	endMarks   = []string{
		"Shutting down server", "Client transport closed", "intentional shutdown", // Claude Desktop
		"Handling DeleteClient", "Handling ReloadClient", "Cleaning up", // Cursor
		"Stopping server", // VS Code
	}
	stopMarks = []string{
		"Server transport closed unexpectedly", "] Server disconnected", // Claude Desktop
		"Client closed for command", "conn=failed", "Connection failed", // Cursor, and Claude Code
		"Connection state: Error", "Server exited before responding", // VS Code
	}
	// workMarks show that it has been reached since.
	workMarks = []string{"Successfully connected", "conn=connected"}
)

// listFailed begins the line with which a Log tells that the app has not been given the tools.
const listFailed = "Listing the tools failed: "

// closedMark is what Claude Desktop logs before it closes its own side.
const closedMark = "Server transport closed"

// stderrMark is what Claude Code puts before a server's own words.
const stderrMark = "Server stderr: "

// logPrefixes are what comes before a server's name in that of its log.
var logPrefixes = []string{"mcp-server-", "mcp-server-user-", "MCP user-", "mcpServer.mcp.config.usrlocal."}

// notInFolderName is what Claude Code replaces in a server's name, for the folder of its logs.
var notInFolderName = lazy.Regexp(`[^a-zA-Z0-9]`)

// logOf returns an app's newest log of one of its servers, if that was written since a time.
func (s System) logOf(c Client, entry string, since time.Time) (newest string) {
	paths := slices.DeleteFunc(s.Glob(c.traces...), func(path string) bool {
		return !slices.ContainsFunc(logPrefixes, func(prefix string) bool {
			return strings.HasPrefix(filepath.Base(path), prefix+entry+".")
		})
	})
	for _, folder := range s.Glob(c.runLogs...) {
		folder = filepath.Join(folder, "mcp-logs-"+notInFolderName().ReplaceAllString(entry, "-"))
		runs, _ := os.ReadDir(folder) // most projects have none
		for _, run := range runs {
			paths = append(paths, filepath.Join(folder, run.Name()))
		}
	}
	for _, path := range paths {
		if modified(path).After(since) {
			newest, since = path, modified(path)
		}
	}
	return newest
}

// modified is zero for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// NotStarted reports whether an app that has logged other things since a time has logged nothing of a server.
func (s System) NotStarted(c Client, entry string, since time.Time) bool {
	hasOtherName := strings.ContainsAny(entry, `<>:"/\|?*`) // as its log then has
	if hasOtherName || s.logOf(c, entry, since) != "" {
		return false
	}
	for _, place := range c.traces {
		for _, path := range s.Glob(strings.TrimSuffix(place, "mcp*") + "*") {
			if modified(path).After(since) {
				return true
			}
		}
	}
	return false
}

// Log returns what an app has logged about one of its servers in its last run, and since a time. Of a
// message in the protocol it keeps only one that tells of an error, since the rest may hold anything.
func (s System) Log(c Client, entry string, since time.Time) string {
	var lines []string
	isRecent := false
	asked := map[string]string{} // the method of each request, by id
	for line := range strings.Lines(endOf(s.logOf(c, entry, since), maxLog)) {
		line = plainLine(line)
		at, stamped := timeOf(line)
		traffic, message := strings.Contains(line, `"jsonrpc"`), messageIn(line)
		id, method := message.Get("id").Raw, message.Get("method").Str
		if method != "" {
			asked[id] = method
		}
		isMarked := message.Get("result.isError").Bool() || containsAny(line, `"isError":true`, `"error":{`)
		failed := isMarked && !isOptional(asked[id]) ||
			tellsOfError(message) ||
			method == "notifications/cancelled" && !isOptional(asked[message.Get("params.requestId").Raw])
		worked := traffic && !failed && strings.Contains(line, `"result":{"content"`) || containsAny(line, calledMarks...)
		isRecent = isRecent || stamped && !at.Before(since) // a server's own stamps may be of another time zone
		switch {
		case containsAny(line, calledMarks...) && errorInCall(lines) != "":
			lines = append(lines, failedMarks[0]+": "+errorInCall(lines))
		case stamped && !isRecent, worked, containsAny(line, startMarks...):
			lines = nil
		case traffic && method == "tools/call":
			lines = append(lines, "[info] Calling MCP tool: "+message.Get("params.name").Str+"\n")
		case failed && method == "" && asked[id] == "tools/list":
			lines = append(lines, listFailed+message.Get("error.message").Str+"\n")
		case traffic && method == "" && asked[id] == "tools/list":
			lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, listFailed) })
		case !traffic || failed:
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

// isOptional reports whether an app gets on without the answer to a request of some method.
func isOptional(method string) bool {
	return method != "" && method != "initialize" && !strings.HasPrefix(method, "tools/")
}

// messageIn returns the JSON with which a line ends, if any.
func messageIn(line string) gjson.Result {
	if at := strings.Index(line, `{"`); at >= 0 {
		return gjson.Parse(line[at:])
	}
	return gjson.Result{}
}

// plainLine gives a record of Claude Code's log as the others would have written it.
func plainLine(line string) string {
	if !strings.HasPrefix(line, `{"`) || !gjson.Get(line, "timestamp").Exists() {
		return line
	}
	record := gjson.Parse(line)
	words := record.Get("debug").Str + record.Get("error").Str
	if record.Get("debug").Exists() && !strings.HasPrefix(words, stderrMark) {
		words = "[info] " + strings.ReplaceAll(words, "\n", " ")
	}
	return record.Get("timestamp").Str + " " + words + "\n"
}

// Stop returns the line in which a Log tells that the server stopped, and the server's own lines before that. stop is
// empty if it did not, or if the app itself was ending it.
func Stop(log string) (stop, said string) {
	var own strings.Builder
	isEnding, wentFirst := false, false
	for line := range strings.Lines(log) {
		switch {
		case containsAny(line, workMarks...):
			stop, isEnding = "", false
		case containsAny(line, endMarks...):
			isEnding = isEnding || !wentFirst
		case stop != "" || isEnding:
		case containsAny(line, stopMarks...):
			stop = strings.TrimSpace(stamp().ReplaceAllString(line, ""))
		case strings.Contains(line, closedMark):
			wentFirst = true
		case !strings.Contains(line, "[info]"):
			own.WriteString(stamp().ReplaceAllString(line, ""))
		}
	}
	return stop, own.String()
}

// stamp is the time, and the tags after it, that an app puts in front of a line.
var stamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d{4}-\d\d-\d\d[T ][\d:.]+Z? (?:\[[^\]]*\] )*(?:` + stderrMark + `)?`)
})

// RewritesFile reports whether the app saves its file again as it runs, so that the file's age says little of an
// entry's.
func (c Client) RewritesFile() bool { return c.erasesEdits != nil || c.locks }

func timeOf(line string) (time.Time, bool) {
	first, _, _ := strings.Cut(line, " ")
	if at, err := time.Parse(time.RFC3339, first); err == nil {
		return at, true
	}
	const cursors = "2006-01-02 15:04:05.000"
	at, err := time.ParseInLocation(cursors, line[:min(len(line), len(cursors))], time.Local)
	return at, err == nil
}

// endOf returns the text in a file's last bytes, or "" if it cannot be read.
func endOf(path string, size int64) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-size), size))
	content, _ = charset.Decode(content, charset.UTF8)
	return string(content)
}
