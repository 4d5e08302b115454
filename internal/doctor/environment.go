package doctor

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/programs"
)

// ownVariableFiles are where apps keep variables of their own, beside the computer's.
var ownVariableFiles = []string{"~/.env", "~/.gemini/.env", "~/.qwen/.env", "~/.codex/.env", "~/.claude/settings.json"}

// referenceProblem returns the problem of a variable that a subject's app is to fill in, and has nowhere to take from,
// or that is a token past its date. It gives nil if there is none.
func (c *checkup) referenceProblem(s subject) *health.Problem {
	for _, name := range s.references() {
		switch {
		case !c.hasVariable(name):
			return health.About(health.ReferenceUnset, s.title, name)
		case hasRunOut(c.variable(name)):
			return health.Explain(health.TokenRunOut, s.title).WithDetails(name)
		}
	}
	return nil
}

// references are the names of this computer's variables that a subject's app is to fill in. What is written in the place
// of a name may be a token, and is left out.
func (s subject) references() (names []string) {
	const name = `([A-Z][A-Z0-9]*_[A-Z0-9_]+)`
	plain := regexp.MustCompile(`^(?:\$\{(?:env:)?|\$|\{env:)?` + name + `\}?$`)
	written := s.raw().TokenVariables()
	if variables := s.app.Client().Variables(); variables != nil && !strings.Contains(s.raw().Raw, "envFile") {
		written = append(written, variables.FindAllString(s.raw().Raw, -1)...)
	}
	for _, reference := range written {
		if found := plain.FindStringSubmatch(reference); found != nil && !strings.HasPrefix(found[1], "CLAUDE_") {
			names = append(names, found[1])
		}
	}
	return names
}

// variable returns one of this computer's.
func (c *checkup) variable(name string) string {
	return valueIn(launcher.Command{Env: c.Environ, Exact: true}, name)
}

// hasRunOut reports whether a token is a JSON Web Token that says so itself.
func hasRunOut(token string) bool {
	end := oauth.Claims(token).Get("exp").Int()
	return end > 0 && time.Unix(end, 0).Before(time.Now())
}

func (c *checkup) hasVariable(name string) bool {
	isInFile := func(place string) bool {
		content, _ := os.ReadFile(c.Host.Finder().Path(place)) // most are not there
		return strings.Contains(string(content), name)
	}
	return c.variable(name) != "" || slices.ContainsFunc(ownVariableFiles, isInFile) || slices.Contains(c.exported(), name)
}

// onlyInTerminal finds a variable of the terminal's that a failing patient is not given, and that is named
// after it.
func (p *patient) onlyInTerminal(read *health.Problem) *health.Problem {
	const shortest = 5 // letters of a name that are unlikely to be in a command by chance
	if p.isOurs() || !p.started.Exact || read.Setting != "" || !slices.Contains(lackingCauses, read.Code) {
		return nil
	}
	command := strings.ToUpper(p.title + " " + programs.BaseName(p.started.Path) + " " + programs.SpecIn(p.unwrapped()))
	for _, name := range p.exported() {
		stem, _, hasStem := strings.Cut(name, "_")
		isItsOwn := hasStem && len(stem) >= shortest && strings.Contains(command, stem)
		if isItsOwn && !slices.Contains(needArguments, strings.ToLower(stem)) && valueIn(p.started, name) == "" {
			return health.About(health.VariableWithheld, p.title, name)
		}
	}
	return nil
}
