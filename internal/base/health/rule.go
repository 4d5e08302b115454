package health

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/base/lazy"
	"mcptray/internal/base/text"
)

// A Rule is one diagnosis: how a cause is recognised, what is said of it, and what mends it.
type Rule struct {
	Code Code
	// Message has a %s for the server or the app.
	Message, Next text.Phrase
	Link          string // a page that helps
	// Many, if set, says that the cause is one for all the servers that show it. It has a %d for their number.
	Many text.Phrase

	// Sign, if set, is a pattern for how the cause shows in a server's output. Its first group that matches,
	// if any, names the variable or the program concerned.
	Sign   string
	Naming text.Phrase         // if set, the Message once that is known, with a second %s for it
	When   func(Evidence) bool // what else must hold, where one sign has several causes
	// InUse says that the cause can show in a server that starts well.
	InUse bool
	// Installing says that the cause shows only as MCP Tray installs a package or a runtime, which its Message
	// is about.
	Installing bool

	// Quotes says that a finding is to show the server's own words, which say more than the Message.
	Quotes bool
	Blame  Blame // if set, the party that has to mend it

	Fixes []Fix // the first that suits the server is offered
}

func ruleFor(code Code) (Rule, bool) {
	i := slices.IndexFunc(Rules, func(r Rule) bool { return r.Code == code && !r.Installing })
	return Rules[max(i, 0)], i >= 0
}

// RuleOf returns a cause's Rule, which is the zero one if it has none.
func RuleOf(code Code) Rule {
	if r, ok := ruleFor(code); ok {
		return r
	}
	return Rule{}
}

// FixesFor returns those of a cause's Rule.
func FixesFor(code Code) []Fix { return RuleOf(code).Fixes }

// Many returns the Message for several servers that share a cause, or "" if each has its own.
func Many(code Code, count int) string {
	if r, ok := ruleFor(code); ok && r.Many != "" {
		return fmt.Sprintf(r.Many.String(), count)
	}
	return ""
}

func (r Rule) problem(title string) *Problem {
	p := &Problem{Code: r.Code, Message: r.Message.With(title), Next: r.Next.String(), Link: r.Link}
	if r.Link != "" {
		p.Fix = FixOpenPage
	}
	return p
}

// naming is the rule's problem, with the variable, program or other thing that it concerns, if that is known.
func (r Rule) naming(title, name string) *Problem {
	p := r.problem(title)
	p.Setting = name
	if r.Naming != "" && name != "" {
		p.Message = fmt.Sprintf(r.Naming.String(), title, name)
	}
	return p
}

// fits reports whether the rule is one to try on some evidence.
func (r Rule) fits(e Evidence) bool {
	if r.Sign == "" || e.Output == "" || r.Installing != e.Installing {
		return false
	}
	return (r.InUse || !e.Started) && (r.When == nil || r.When(e))
}

// Evidence is what a server wrote, and what is known of its surroundings.
type Evidence struct {
	Title, Output string
	Started       bool // it got as far as its tool list
	Installing    bool // the output is npm's or uv's, or a download's
	Misnamed      bool // its command gives npx or uvx something that is no package's name
	Proxy         bool // the computer has a proxy that the server was not given
	Logged        bool // the output is an AI app's log, and so has the app's own lines too
	InCall        bool // the output is a tool's answer, where an argument is the tool's and not the server's

	failed bool // it ends with why something failed
}

// Explain returns the problem of a cause that is known by other means than a sign. A code may have no Rule,
// as when another version of MCP Tray has recorded it.
func Explain(code Code, title string) *Problem {
	r, ok := ruleFor(code)
	if !ok {
		return &Problem{
			Code: code, Details: string(code),
			Message: text.T("%s has run into a problem.", title),
			Next:    text.T("Try again. If it keeps happening, the details may help."),
		}
	}
	return r.problem(title)
}

// About is Explain for a cause whose variable, argument or file is known.
func About(code Code, title, name string) *Problem {
	if r, ok := ruleFor(code); ok {
		return r.naming(title, name)
	}
	return Explain(code, title)
}

// Reworded returns a copy of a problem with the words of its cause's Rule, in the language that is in use.
func (p Problem) Reworded(title string) *Problem {
	plain := About(p.Code, title, p.Setting)
	p.Message, p.Next = plain.Message, plain.Next
	return &p
}

var signs = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, r := range Rules {
		all = append(all, regexp.MustCompile(r.Sign))
	}
	return all
})

// Recognise returns the first cause whose sign is in the evidence, or nil. Its Details are the line with that sign.
func Recognise(e Evidence) *Problem {
	for i, r := range Rules {
		if !r.fits(e) {
			continue
		}
		if p := r.shownBy(signs()[i], e.Title, e.Output); p != nil {
			return p
		}
	}
	return nil
}

// errorCode is written as a variable's name is, and is a service's word for a failure.
var errorCode = lazy.Regexp(`^(?:ERR|ERROR|INVALID|MISSING)_|_(?:REQUIRED|MISSING|ERROR|FAILED|DENIED|EXCEEDED|INVALID|FOUND)$`)

// shownBy returns the rule's problem if a pattern is in some output, and else nil.
func (r Rule) shownBy(pattern *regexp.Regexp, title, output string) *Problem {
	const around = 100
	at := pattern.FindStringIndex(output)
	if at == nil {
		return nil
	}
	p := r.naming(title, strings.TrimSpace(strings.Join(pattern.FindStringSubmatch(output)[1:], "")))
	if r.Code == TokenMissing && errorCode().MatchString(p.Setting) {
		return nil
	}
	start := strings.LastIndexByte(output[:at[0]], '\n') + 1
	line, _, _ := strings.Cut(output[start:], "\n")
	if skipped := at[0] - around - start; skipped > 0 {
		line = "…" + line[skipped:]
	}
	return p.WithDetails(strings.ToValidUTF8(line[:min(len(line), 3*around)], ""))
}

// DiesOnNewMCP reports whether a Python server's output shows that it was written for version 1 of the SDK.
func DiesOnNewMCP(output string) bool { return regexp.MustCompile(oldMCP).MatchString(output) }
