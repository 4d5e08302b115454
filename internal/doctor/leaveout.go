package doctor

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/relay/launcher"
)

// mostLeftOut is how many parts of an entry are tried, each of which costs a start.
const mostLeftOut = 6

// A part is an option with its value, an argument or a variable.
type part struct {
	name    string // it holds no token
	without launcher.Command
}

// refusalCauses may come of one part of an entry that the server does not take.
var refusalCauses = []health.Code{
	health.Unknown, health.SilentExit, health.ArgumentUnknown, health.UsageShown, health.ValueWrong, health.CodeFault,
	health.NeedsTerminal, health.HTTPMode, health.StartedWrongly, health.ListFails,
}

// withoutOnePart finds the part of an entry without which its server starts.
func (p *patient) withoutOnePart(ctx context.Context) *health.Problem {
	quote := health.Quote(p.output)
	parts := slices.Concat(p.argumentParts(quote), p.variableParts())
	rank := func(part part) int { return -strings.Count(quote, part.name) }
	slices.SortStableFunc(parts, func(a, b part) int { return rank(a) - rank(b) })
	for _, part := range parts[:min(len(parts), mostLeftOut)] {
		if probe := p.retry(ctx, part.without, patience); probe.Listed && !offersNothing(probe) {
			return health.About(health.PartRefused, p.title, part.name)
		}
	}
	return nil
}

// mustStay reports whether a part keeps a server safe. With no address of its own, it might send its token to another.
func (p *patient) mustStay(name, value string) bool {
	const (
		guards = `(?i)read.?only|sandbox|safe|allow|deny|block|restrict|isolat|headless|dry|ssl|tls|cert|proxy|^--?(?:y|yes)$`
		places = `(?i)host|url|uri\b|domain|endpoint|server|site|region|instance|base|env\b|config|://`
	)
	sendsElsewhere := len(p.started.Secrets) > 0 && regexp.MustCompile(places).MatchString(name+" "+value)
	return sendsElsewhere || regexp.MustCompile(guards).MatchString(name)
}

// argumentParts are the server's own options, and any other word that its error names. Without the name of its
// package or image, a runner would fetch whatever the next word names.
func (p *patient) argumentParts(quote string) (parts []part) {
	args := p.started.Args
	firstOwn := len(args) - len(p.ownArguments())
	for i, word := range args {
		name, value, isJoined := strings.Cut(word, "=")
		isNamed := cites(quote, name)
		end := i + 1
		switch {
		case i < firstOwn && (!isNamed || !isOption(word)), !isNamed && !isOption(word):
			continue
		case i >= firstOwn && isOption(word) && !isJoined && end < len(args) && !isOption(args[end]):
			value, end = args[end], end+1
		}
		if p.masked(name) != name || p.mustStay(name, value) {
			continue
		}
		without := p.started
		without.Args = slices.Concat(args[:i], args[end:])
		parts = append(parts, part{name, without})
	}
	return parts
}

// variableParts leave a token in, since many a server starts with none and then has nothing to offer.
func (p *patient) variableParts() (parts []part) {
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		if redact.SuggestsSecret(name) || name == "PATH" || p.mustStay(name, p.invocation.Env[name]) {
			continue
		}
		without := p.started
		without.Env = slices.DeleteFunc(slices.Clone(without.Env), func(v string) bool { return strings.HasPrefix(v, name+"=") })
		parts = append(parts, part{name, without})
	}
	return parts
}
