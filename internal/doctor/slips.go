package doctor

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/cmdline"
	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/programs"
)

// A slip is a word in an entry that would be right on a command line, or nearly. A server may cope with one, so it is
// a cause only if the server fails on it.
type slip struct {
	code  health.Code
	word  string
	meant []string // what a shell would have made of it, if that is known
	// isSure says that no program could have wanted it so.
	isSure bool
}

// interpreters read their arguments as a shell does, or hand them to one.
var interpreters = []string{"sh", "bash", "zsh", "fish", "cmd", "powershell", "pwsh", "wsl", "ssh", "env"}

const (
	operators  = `^(?:&&|\|\|?|;|&|[12]?>>?(?:&[12]|/\S+)?)$`
	references = `\$\{\w+\}|\$[A-Z_]\w+|%[A-Za-z_]\w{2,}%|\$\(\w+\)`
	assignment = `^([A-Z][A-Z0-9_]+)=`
)

// slipIn reads one argument, or a variable's value. Its code is empty if it is as it should be.
func (p *patient) slipIn(word string, isArgument bool) slip {
	has := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(word) }
	value, isVariable := p.invocation.Env[word]
	switch {
	case has(`(?:^|[=:])~(?:[/\\]|$)`), has(references):
		return slip{code: health.ShellSyntax, word: word, meant: p.expanded(word)}
	case has(`^(?:-[\w-]+=)?(?:"[^"]+"|'[^']+')$`):
		bare := strings.NewReplacer(`"`, "", `'`, "").Replace(word)
		return slip{code: health.ShellSyntax, word: word, meant: []string{bare}}
	case word != strings.TrimSpace(word):
		return slip{code: health.ArgumentMistyped, word: word, meant: []string{strings.TrimSpace(word)}}
	case !isArgument:
	case has(operators):
		return slip{code: health.ShellSyntax, word: word, isSure: true}
	case has(`^[–—]+\w`):
		return slip{health.ArgumentMistyped, word, []string{"--" + strings.TrimLeft(word, "–—")}, true}
	case has(`\\[ ~()]`) && strings.HasPrefix(word, "/"):
		bare := regexp.MustCompile(`\\([ ~()])`).ReplaceAllString(word, "$1")
		return slip{code: health.ShellSyntax, word: word, meant: []string{bare}}
	case has(`^/.*\\$`): // it was cut at an escaped space
		return slip{code: health.ShellSyntax, word: word}
	case has(`^-[\w-]+,`):
		words := strings.FieldsFunc(word, func(letter rune) bool { return letter == ',' || letter == ' ' })
		return slip{health.ArgumentsJoined, word, words, true}
	case has(`^-[\w-]+ \S|^[^\s{]+ --?\w|^(?:run|exec|tool|mcp|serve) \S`):
		words, _ := cmdline.Split(word) // with a quote that is not closed, there are none
		return slip{health.ArgumentsJoined, word, words, has(`^-[\w-]+ `)}
	case p.isInDocker():
	case isVariable:
		return slip{code: health.VariableAsArgument, word: word, meant: []string{value}}
	case has(assignment):
		return slip{code: health.VariableAsArgument, word: word}
	}
	return slip{}
}

// expanded fills in ~ and the variables in a word. It gives nil if one is unknown, or is a token of this computer's.
func (p *patient) expanded(word string) []string {
	isKnown := true
	word = regexp.MustCompile(references).ReplaceAllStringFunc(word, func(reference string) string {
		name := strings.Trim(reference, "${}%()")
		value := p.invocation.Env[name]
		if (value == "" || strings.Contains(value, reference)) && !redact.NamesSecret(name) {
			value = p.variable(name)
		}
		isKnown = isKnown && value != "" && value != reference
		return value
	})
	if !isKnown {
		return nil
	}
	home := strings.ReplaceAll(p.Apps.System.Home, "$", "$$")
	return []string{regexp.MustCompile(`(^|[=:])~([/\\]|$)`).ReplaceAllString(word, "${1}"+home+"${2}")}
}

// slips are those in the arguments with which a patient was started, and then in its variables.
func (p *patient) slips() (all []slip) {
	if !slices.Contains(interpreters, programs.BaseName(p.started.Path)) {
		for _, word := range p.started.Args {
			all = append(all, p.slipIn(word, true))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		all = append(all, p.slipIn(p.invocation.Env[name], false))
	}
	return slices.DeleteFunc(all, func(s slip) bool { return s.code == "" })
}

// asMeant returns a command without some slips, and whether that differs from it.
func asMeant(command launcher.Command, slips []slip) (_ launcher.Command, differs bool) {
	command.Args, command.Env = slices.Clone(command.Args), slices.Clone(command.Env)
	for _, s := range slips {
		if len(s.meant) == 0 {
			continue
		}
		if at := slices.Index(command.Args, s.word); at >= 0 {
			command.Args, differs = slices.Replace(command.Args, at, at+1, s.meant...), true
		}
		for i, variable := range command.Env {
			if name, value, _ := strings.Cut(variable, "="); value == s.word && s.code != health.VariableAsArgument {
				command.Env[i], differs = name+"="+s.meant[0], true
			}
		}
	}
	return command, differs
}

// problemOf names a slip, and notes how to amend it.
func (p *patient) problemOf(s slip) *health.Problem {
	shown := s.word
	switch {
	case s.code == health.VariableAsArgument:
		shown, _, _ = strings.Cut(shown, "=")
	case p.masked(shown) != shown, redact.MentionsSecret(shown) && !regexp.MustCompile(references).MatchString(shown):
		shown = "" // it may have a token
	case len(s.meant) == 1:
		p.amendment = amendment{s.word, s.meant[0]}
	}
	return health.About(s.code, p.title, p.masked(shown))
}

// slipProblem returns the problem of a slip that a patient's failure points to, or nil.
func (p *patient) slipProblem(read *health.Problem) *health.Problem {
	isVague := slices.Contains(vagueCauses, read.Code)
	lastWords := health.Quote(p.output) + "\n" + read.Setting
	for _, s := range p.slips() {
		var isNamed bool
		if s.code == health.VariableAsArgument {
			isNamed = read.Setting != "" && strings.HasPrefix(s.word, read.Setting+"=")
		} else {
			isNamed = strings.Contains(lastWords, s.word)
		}
		if isNamed || s.isSure && isVague && p.failed() {
			return p.problemOf(s)
		}
	}
	return nil
}

var (
	argumentCauses = []health.Code{health.ArgumentUnknown, health.ArgumentMissing, health.UsageShown}
	// vagueCauses leave room for a narrower one in how the entry is written.
	vagueCauses = slices.Concat(unexplained, argumentCauses, []health.Code{health.NeedsTerminal})
)
