package health

import (
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/lazy"
	"mcptray/internal/base/text"
)

// maxQuote is the most characters that are quoted.
const maxQuote = 300

// The kinds of line in a server's output.
var (
	fillerLine = lazy.Regexp(`^(?:\PL*$|at |File "|Node\.js v|throw |Traceback |Require stack|Caused by:$|note: run with|` +
		`goroutine \d|Try '.* for help|For more information, try|See '.* --help|npm (?:warn|notice)|` +
		`npm (?:error|ERR!) (?:A complete log|path|command|code))|(?i:^warning|\wWarning:)`)
	exceptionLine = lazy.Regexp(`^(?:[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S|panic: |thread '.*panicked at)`)
	failureLine   = lazy.Regexp(`(?i)^(?:\S+ ){0,3}\W*(?:error|fatal)\W{0,2}(?::|\] )`)
	complaintLine = lazy.Regexp(`(?i)error|fatal|fail|cannot|can't|could not|unable|invalid|missing|unknown|` +
		`required|must |should |not found|not defined|denied|refused|错误|失败`)
	markedLine = lazy.Regexp(`^.{0,60}?(?:\b(?:ERROR|FATAL|CRITICAL)\b|"level":"error"|level=error)|❌|(?i:can.t start)`)
	usageLine  = lazy.Regexp(`(?i)^usage(?:(?: of \S+)?:|$)`)
	reasonLine = lazy.Regexp(`(?i)^(?:╰─▶|\[?cause\]?:|caused by: |reason:|detail:)`)
	adviceLine = lazy.Regexp(`(?i)^\W*(?:(?:help|hint|tip|fix|solution):|please |make sure |did you |to fix |` +
		`(?:try|run|use|set|install|enable|ensure) |请)`)
	stepLine     = lazy.Regexp(`\pL.*(?:\.\.\.|…)(?:$| \|)|\d%`)
	onlyStarting = lazy.Regexp(`(?i)^(?:\[.*\] )?starting(?: (?:\S+ ){0,3}server)?(?:\.\.\.|…)$`)

	// preamble is a time, or what is put before any error at all.
	preamble = lazy.Regexp(`^\[?\d{4}-\d\d-\d\d[T ][\d:.,]+Z?\]?[ |-]*|` +
		`MCP error -32603: |^#+ Error\b ?|^Error calling tool: `)
)

// linesOf returns those of some output that say something.
func linesOf(output string) (lines []string) {
	for line := range strings.Lines(text.WithoutColours(output)) {
		line = strings.Trim(line, " \t\r\n|│║")
		line = preamble().ReplaceAllString(line, "")
		if !fillerLine().MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Quote returns the words of a server's output that say most about why it stopped, or "" if it has none: its last
// exception, or else its last error, its last complaint, its usage or its last line.
func Quote(output string) string {
	lines := linesOf(output)
	if len(lines) == 0 {
		return ""
	}
	at, beforeUsage := len(lines)-1, lines
	if usage := slices.IndexFunc(lines, usageLine().MatchString); usage >= 0 {
		at, beforeUsage = usage, lines[:usage] // what follows describes its options
	}
	at = lastOf(beforeUsage, complaintLine().MatchString, at)
	at = lastOf(lines, failureLine().MatchString, at)
	at = lastOf(lines, exceptionLine().MatchString, at)
	return shortened(withSequel(lines[at], lines[at+1:]))
}

// QuoteOn is Quote for a known cause. If that lacks the cause's sign, it gives the line that has it.
func QuoteOn(code Code, output string) string {
	quote, lines := Quote(output), linesOf(output)
	patterns := patternsOf(code)
	showsIt := func(line string) bool {
		return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(line) })
	}
	if at := lastOf(lines, showsIt, -1); at >= 0 && !showsIt(quote) {
		return shortened(withSequel(lines[at], lines[at+1:]))
	}
	return quote
}

// patternsOf are a cause's signs and shapes.
func patternsOf(code Code) (patterns []*regexp.Regexp) {
	for i, r := range Rules {
		if r.Code == code && r.Sign != "" && !r.Installing {
			patterns = append(patterns, signs()[i])
		}
	}
	for i, s := range shapes {
		if s.code == code {
			patterns = append(patterns, shapePatterns()[i]...)
		}
	}
	return patterns
}

// withSequel adds to an error what the lines after it give as its point, its reason or its remedy.
func withSequel(line string, after []string) string {
	const near = 4
	isMessage := func(next string) bool { return strings.HasPrefix(next, `"message":`) }
	if at := slices.IndexFunc(after, isMessage); at >= 0 && strings.HasSuffix(line, ": [") { // a validator's list of faults
		return strings.TrimSuffix(line, "[") + strings.Trim(strings.TrimPrefix(after[at], `"message":`), ` ",`)
	}
	after = after[:min(len(after), near)]
	if strings.HasSuffix(line, ":") && len(after) > 0 {
		line, after = line+" "+after[0], after[1:]
	}
	if reason := lastOf(after, reasonLine().MatchString, -1); reason >= 0 {
		line += " " + after[reason]
	}
	if advice := slices.IndexFunc(after, adviceLine().MatchString); advice >= 0 {
		line += " " + after[advice]
	}
	return line
}

// Complaint is Quote for a server that has not stopped, and gives "" if it has complained of nothing.
func Complaint(output string) string {
	if quote := Quote(output); complaintLine().MatchString(quote) {
		return quote
	}
	return ""
}

// LastStep returns the last line in which a server has told of work under way, or "".
func LastStep(output string) string {
	lines := linesOf(output)
	isWork := func(line string) bool { return stepLine().MatchString(line) && !onlyStarting().MatchString(line) }
	if at := lastOf(lines, isWork, -1); at >= 0 {
		return shortened(lines[at])
	}
	return ""
}

func shortened(quote string) string {
	if letters := []rune(quote); len(letters) > maxQuote {
		return string(letters[:maxQuote]) + "…"
	}
	return quote
}

// lastOf returns the index of the last line of a kind, or else at.
func lastOf(lines []string, isOfKind func(string) bool, at int) int {
	for i, line := range lines {
		if isOfKind(line) {
			at = i
		}
	}
	return at
}

// Errors returns the lines of some output that are marked as errors, and are not just worded as such.
func Errors(output string) string {
	lines := slices.DeleteFunc(linesOf(output), func(line string) bool {
		return !exceptionLine().MatchString(line) && !failureLine().MatchString(line) && !markedLine().MatchString(line)
	})
	return strings.Join(lines, "\n")
}
