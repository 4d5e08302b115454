package health

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/base/lazy"
	"mcptray/internal/base/text"
)

// A shape is a way in which languages, their libraries and people word one kind of error. Unlike a Rule's Sign, it
// could as well be in a harmless line, and so counts only among the last words of something that has failed.
type shape struct {
	code Code
	// patterns are tried in order. A group that matches names what the error is about.
	patterns []string
}

const (
	lastWords   = 40   // lines
	longestLine = 1500 // a longer one is bundled code, which Node prints above an error
)

var (
	shapePatterns = sync.OnceValue(func() [][]*regexp.Regexp {
		all := make([][]*regexp.Regexp, len(shapes))
		for i, s := range shapes {
			for _, pattern := range s.patterns {
				all[i] = append(all[i], regexp.MustCompile(pattern))
			}
		}
		return all
	})
	warning = lazy.Regexp(`^.{0,60}?(?:\bWARN(?:ING)?\b|[wW]arning:|"level":"warn|npm warn)|\([oO]ptional\)`)
)

// Read returns the cause of a failure from the output that led to it, or nil. A known sign comes first, then the shape
// of its last error, and only then what it had merely warned of.
func Read(e Evidence) *Problem {
	e.failed = true
	e.Output = text.WithoutColours(e.Output)
	var lines []string
	for line := range strings.Lines(e.Output) {
		if len(line) <= longestLine && !warning().MatchString(line) {
			lines = append(lines, line)
		}
	}
	serious := e
	serious.Output = strings.Join(lines, "")
	last := strings.Join(lines[max(0, len(lines)-lastWords):], "")
	return cmp.Or(Recognise(serious), byShape(e, Quote(serious.Output)), byShape(e, last), Recognise(e))
}

var (
	lacksToken = lazy.Regexp(`(?i:not (?:been )?(?:set|defined|provided|configured|found)|missing|\bno\b|required|未设置)`)
	tokenName  = lazy.Regexp(`\b[A-Z][A-Z0-9_]*_(?:KEY|TOKEN|SECRET|PASSWORD|PAT|COOKIE)\b`)
	needsIt    = lazy.Regexp(`(?i)required|must |(?:will|shall) (?:not work|fail|return (?:an )?errors?)|won't work|^\W*error`)
	copes      = lazy.Regexp(`(?i)optional|keyless|anonymous|free|limit|\b(?:some|other|certain|only|if)\b|fall\w* ?back`)
)

// NeededToken returns the variable of a token that a server, as it starts, says that it cannot do without, and the line.
func NeededToken(output string) (name, line string) {
	for line := range strings.Lines(text.WithoutColours(output)) {
		name := tokenName().FindString(line)
		if name != "" && lacksToken().MatchString(line) && needsIt().MatchString(line) && !copes().MatchString(line) {
			return name, strings.TrimSpace(line)
		}
	}
	return "", ""
}

var wantsInput = lazy.Regexp(`(?i)\b(?:argument|parameter|param|input|field|query|id|name|path|url)s?\b.{0,60}` +
	`(?:required|missing|must be|empty)|(?:missing|provide|specify|either|select|choose)\b|validation error|必填|参数`)

// WantsInput reports whether a tool's error may only mean that it was called with too little.
func WantsInput(said string) bool { return wantsInput().MatchString(said) }

// ofArguments are the causes that lie in a server's own arguments and settings.
var ofArguments = []Code{ArgumentMissing, ArgumentUnknown, UsageShown, SettingAbsent}

func byShape(e Evidence, output string) *Problem {
	for i, s := range shapes {
		if e.InCall && slices.Contains(ofArguments, s.code) || !e.InCall && s.code == CallsHitBug {
			continue
		}
		rule := RuleOf(s.code)
		for _, pattern := range shapePatterns()[i] {
			if p := rule.shownBy(pattern, e.Title, output); p != nil {
				return p
			}
		}
	}
	return nil
}
