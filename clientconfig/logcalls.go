package clientconfig

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/lazy"
)

// These begin a call, end one that went well, and end one that did not, in the logs that have no messages.
var (
	callingMarks = []string{"Calling tool '", "Calling MCP tool"}
	calledMarks  = []string{"Successfully called tool", "' completed successfully"}
	failedMarks  = []string{"Error calling tool", "' failed after", "Tool call failed"}
)

// calledTool finds its name in any line that has one of callingMarks.
var calledTool = lazy.Regexp(`Calling (?:tool '|MCP tool:? ?)([\w.-]*)`)

// failedAfter is what Claude Code puts before a tool's own words.
var failedAfter = lazy.Regexp(`^Tool '.*?' failed after [^:]*: `)

// closedInCallMarks are how a call fails when its server ends.
var closedInCallMarks = []string{"Connection closed", "Client closed"}

// misuseMarks show that the app or the model asked for the wrong thing.
var misuseMarks = []string{"-32601", "Invalid arguments", "Input validation error", "Unknown tool"}

// firstText is where a tool's answer begins.
const firstText = "result.content.0.text"

// toldError is how a server that marks no result as an error begins one that is.
var toldError = lazy.Regexp(`^Error\b.{0,200}(?i:time(?:d )?out)|^(?:❌|Failed to |\p{Han}{0,12}(?:失败|错误)[:：])|` +
	`^[\w ]{0,30}\b(?i:error|failed)\b[^\n:]{0,70}: |^(?:Auth\w+|Connection|Login|Request) failed\b|` +
	`^\{\s*"(?:error":\s*(?:"[^"]|\{|true)|success":\s*false|(?:status|code)":\s*(?:"error"|40[13]\b))`)

// tellsOfError reports whether a tool's answer is an error in all but its mark. A long one is more likely a document.
func tellsOfError(message gjson.Result) bool {
	const longest = 2000
	said := message.Get(firstText).Str
	return len(said) <= longest && toldError().MatchString(said)
}

var loggedError = lazy.Regexp(`\bERROR\b|\bError\b[^\n:]{0,70}: `)

// errorInCall returns the last error that a server has printed in the call with which some lines end, or "". Cursor
// logs a call as a success whatever its result.
func errorInCall(lines []string) (said string) {
	for _, line := range slices.Backward(lines) {
		own := stamp().ReplaceAllString(line, "")
		switch {
		case containsAny(line, callingMarks...):
			return said
		case said == "" && (loggedError().MatchString(own) || strings.Contains(line, "[ERROR]")):
			said = own
		}
	}
	return ""
}

// A FailedCall is one that a Log tells of.
type FailedCall struct {
	Tool string // "" if the log does not name it
	Said string
	// Refused says that the server did not take the request, and so that no tool's own work went wrong.
	Refused bool
}

// FailedCalls returns those in a Log, and so since the last that worked.
func FailedCalls(log string) (calls []FailedCall) {
	tool := ""
	for line := range strings.Lines(log) {
		message := messageIn(line)
		call := FailedCall{Tool: tool}
		switch {
		case containsAny(line, callingMarks...):
			tool = calledTool().FindStringSubmatch(line)[1]
			continue
		case containsAny(line, misuseMarks...):
			continue
		case message.Get("error.code").Exists():
			call.Said, call.Refused = message.Get("error.message").Str, message.Get("error.code").Int() != codeInternal
		case message.Get("result.isError").Bool(), tellsOfError(message):
			call.Said = message.Get(firstText).Str
		case containsAny(line, failedMarks...):
			call.Said = failedAfter().ReplaceAllString(stamp().ReplaceAllString(strings.TrimSpace(line), ""), "")
			call.Refused = containsAny(line, "-32600", "-32602")
		default:
			continue
		}
		calls = append(calls, call)
	}
	return calls
}

// codeInternal is the error with which many servers pass on a tool's own failure.
const codeInternal = -32603

// EndedInCall reports whether a Log shows that a server stopped while a call waited for its answer.
func EndedInCall(log string) bool {
	calls := FailedCalls(log)
	return len(calls) > 0 && containsAny(calls[len(calls)-1].Said, closedInCallMarks...)
}
