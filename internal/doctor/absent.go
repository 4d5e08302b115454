package doctor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
)

// notFound looks at the disk to tell a program that is missing from one that the app cannot see.
func (c *checkup) notFound(title, program string) *health.Problem {
	if isForShell(program) {
		name, _, _ := strings.Cut(program, "=") // what follows may be a token
		return health.About(health.ShellSyntax, title, name)
	}
	if isForOtherSystem(program, c.Apps.System.OS) {
		return health.About(health.OtherSystem, title, program)
	}
	if regexp.MustCompile(`^@[\w.-]+/[\w.-]+(?:@\S+)?$|^[\w.-]+@(?:latest|\d[\d.]*)$`).MatchString(program) {
		return health.About(health.PackageAsCommand, title, program)
	}
	if isOption(program) {
		return health.About(health.OptionAsCommand, title, program)
	}
	if hasArgumentsBehind(program) {
		problem := health.Explain(health.ArgumentsJoined, title)
		problem.Message = text.T("The set-up of %s has its arguments behind its program's path, in its command.", title)
		return problem
	}
	if python := c.Host.Finder().OtherPython(program); python != "" {
		return health.About(health.ProgramMisnamed, title, filepath.Base(python)).WithDetails(python)
	}
	if found := c.Host.Finder().All(programs.BaseName(program)); len(found) > 0 {
		return health.Explain(health.GUIPath, title).WithDetails(found[0])
	}
	shown := redact.MaskShapes(program)
	return cmp.Or(c.Host.Finder().Missing(title, program), health.About(health.ProgramMissing, title, shown)).WithDetails(shown)
}

// hasArgumentsBehind reports whether a full path that leads nowhere is that of a file, as far as one of its spaces.
func hasArgumentsBehind(program string) bool {
	if !filepath.IsAbs(program) {
		return false
	}
	for at, letter := range program {
		if letter != ' ' {
			continue
		}
		if info, err := os.Stat(program[:at]); err == nil && info.Mode().IsRegular() {
			return true
		}
	}
	return false
}

// lacksRuntime reports whether the program that a script could not find is the one that was to run it.
func lacksRuntime(p *health.Problem) bool {
	return p.Code == health.HelperMissing && slices.Contains([]string{"node", "python3"}, p.Setting)
}

// runtimeNotFound is notFound for that program.
func (p *patient) runtimeNotFound(program string) *health.Problem {
	problem := p.notFound(p.title, program)
	if problem.Code == health.GUIPath {
		return health.About(health.GUIPath, p.title, program)
	}
	return problem
}

// unseenHelper returns the problem of a program that a patient has missed, if that is installed and not on its PATH.
// One that its error does not name may be among its arguments.
func (p *patient) unseenHelper(read *health.Problem) *health.Problem {
	if read.Code != health.HelperMissing || p.isOurs() || p.isInDocker() {
		return nil
	}
	names := []string{read.Setting}
	if read.Setting == "" {
		names = p.ownArguments()
	}
	seen := filepath.SplitList(valueIn(p.started, "PATH"))
	isSeen := func(path string) bool { return slices.Contains(seen, filepath.Dir(path)) }
	for _, name := range names {
		if found := p.Host.Finder().All(name); len(found) > 0 && !slices.ContainsFunc(found, isSeen) {
			return health.About(health.GUIPath, p.title, name)
		}
	}
	return nil
}

// isForShell reports whether a word in the place of a program is a shell's own command, or has its quotes or variables.
func isForShell(program string) bool {
	return regexp.MustCompile(`^(?:cd|source|export|set|nvm|\.)$|^\w+=|^["']|\$[\w{(]|%\w+%`).MatchString(program)
}

// shellWordInFront returns the first word of a line that a subject's app splits by itself, if only a shell could read
// that word, and else "".
func (s subject) shellWordInFront() string {
	if !s.app.Client().SplitsItself(s.starts) {
		return ""
	}
	line := s.command()[0]
	word, _, _ := strings.Cut(line, " ")
	appFillsIn := strings.Contains(line, "${")
	if appFillsIn || !isForShell(word) {
		return ""
	}
	return word
}

func isForOtherSystem(program, system string) bool {
	if system == "windows" {
		return program == "env" || strings.HasPrefix(program, "/")
	}
	return regexp.MustCompile(`(?i)^(?:cmd|powershell|wsl)$|\.(?:exe|cmd|bat)$|^[a-z]:[/\\]`).MatchString(program)
}

// whatWasMeant looks in the rest of an entry whose program is not there. It gives nil if that shows nothing.
func (p *patient) whatWasMeant(ctx context.Context) *health.Problem {
	command := p.command()
	if len(command) == 0 {
		return nil
	}
	if moved := p.movedPath(command[0]); moved != nil || len(command) < 2 {
		return moved
	}
	first := command[1]
	switch {
	case slices.Contains(needArguments, first) && len(command) > 2:
		return health.About(health.CommandMisplaced, p.title, first)
	case len(command) == 2 && isOnThisComputer(first) && p.answersAt(ctx, definition.Invocation{URL: first}):
		return health.Explain(health.AddressAsArgument, p.title)
	}
	return nil
}

// movedPath returns the problem of a full path that has gone with an update, and notes how to amend it. It gives nil if
// no folder beside it differs only in its numbers, and has the same file.
func (p *patient) movedPath(path string) *health.Problem {
	if !filepath.IsAbs(path) || definition.Exists(path) {
		return nil
	}
	gone := path
	for !definition.Exists(filepath.Dir(gone)) && gone != filepath.Dir(gone) {
		gone = filepath.Dir(gone)
	}
	numbers := regexp.MustCompile(`\d+(?:[._]\d+)*`)
	beside, _ := os.ReadDir(filepath.Dir(gone)) // one that cannot be read has no successor
	for _, other := range slices.Backward(beside) {
		isLike := numbers.ReplaceAllString(other.Name(), "0") == numbers.ReplaceAllString(filepath.Base(gone), "0")
		now := filepath.Join(filepath.Dir(gone), other.Name(), strings.TrimPrefix(path, gone))
		if isLike && definition.Exists(now) {
			p.amendment = amendment{path, now}
			if strings.Count(strings.Join(p.command(), " "), gone) > 1 { // one change would not do
				p.amendment = amendment{}
			}
			return health.About(health.PathMoved, p.title, filepath.Join(filepath.Dir(gone), other.Name())).WithDetails(path)
		}
	}
	return nil
}
