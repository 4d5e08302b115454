package doctor

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/lazy"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// mostNamed is how many variables and arguments a finding lists.
const mostNamed = 4

// A gap is what one set-up in a server's instructions has the user fill in, and a patient's entry lacks.
type gap struct {
	variables, arguments []string
	token                string // the first of those that is a token's
	fillsIn              bool   // that set-up has anything at all to fill in
}

func (g gap) all() []string { return slices.Concat(g.variables, g.arguments) }

// gapsTo holds a patient's entry against each set-up in a README. The smallest gap comes first.
func (p *patient) gapsTo(readme string) (gaps []gap) {
	examples, _ := snippet.Parse(readme) // many have none
	for _, example := range examples {
		isSetUp := example.Name != "" || programs.SpecIn(example.Command) != "" // and not just any line for a terminal
		if isSetUp && len(example.Command) > 0 {
			gaps = append(gaps, p.gapTo(example.Invocation))
		}
	}
	slices.SortStableFunc(gaps, func(a, b gap) int { return len(a.all()) - len(b.all()) })
	return gaps
}

func (p *patient) gapTo(example definition.Invocation) (g gap) {
	template, blanks := snippet.Template(example, false)
	noteToken := func(name, marked string) {
		isToken := func(b snippet.Blank) bool {
			return b.Secret && !b.Presumed && strings.Contains(marked, definition.Mark(b.Variable))
		}
		if g.token == "" && slices.ContainsFunc(blanks, isToken) {
			g.token = name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(example.Env)) {
		if !strings.Contains(template.Env[name], "{{") || slices.Contains(codeVariables, name) {
			continue
		}
		g.fillsIn = true
		if valueIn(p.started, name) == "" && !p.hasArgument(name) {
			g.variables = append(g.variables, name)
			noteToken(name, template.Env[name])
		}
	}
	if _, isDocker := dockerOptions(example.Command); isDocker {
		return g
	}
	for i := 2; i < len(example.Command); i++ { // after the runner, and what it runs
		word, before := example.Command[i], example.Command[i-1]
		isCode := isScript(word) || before == "--directory" || before == "--project" || before == "--from"
		if !strings.Contains(template.Command[i], "{{") || isCode {
			continue
		}
		g.fillsIn = true
		name := nameOfArgument(before, word)
		if name != word && !p.hasArgument(name) || len(p.ownArguments()) == 0 {
			g.arguments = append(g.arguments, name)
			noteToken(name, template.Command[i])
		}
	}
	return g
}

// gapToDotEnv has the tokens that a project's sample of a .env file asks for, if nobody has made that file.
func (p *patient) gapToDotEnv() (g gap) {
	project := p.project()
	if project == "" || len(p.started.Secrets) > 0 {
		return g
	}
	for _, folder := range []string{project, filepath.Dir(project)} {
		if definition.Exists(filepath.Join(folder, ".env")) {
			return gap{}
		}
		for _, found := range assigned().FindAllStringSubmatch(newestIn(folder, ".env.[es][xa]*ple"), -1) {
			if redact.NamesSecret(found[1]) && valueIn(p.started, found[1]) == "" {
				g.variables = append(g.variables, found[1])
			}
		}
	}
	return g
}

var (
	assigned     = lazy.Regexp(`(?m)^([A-Z][A-Z0-9_]+)=`)
	variableName = lazy.Regexp(`\b[A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+\b`)
)

// gapToItsError has the variables that a server lists as it stops for want of something, and is not given in any way.
func (p *patient) gapToItsError() (g gap) {
	_, after, isListed := strings.Cut(strings.ToLower(p.output), "environment variables")
	if !isListed || !p.failed() {
		return g
	}
	for _, name := range variableName().FindAllString(p.output[max(0, len(p.output)-len(after)):], -1) {
		option := "--" + strings.ToLower(name[strings.LastIndexByte(name, '_')+1:])
		if valueIn(p.started, name) == "" && !p.hasArgument(option) && !slices.Contains(g.variables, name) {
			g.variables = append(g.variables, name)
		}
	}
	return g
}

// nameOfArgument is the option that a sample belongs to, or else the sample itself.
func nameOfArgument(before, sample string) string {
	if option, _, isJoined := strings.Cut(sample, "="); isJoined && isOption(option) {
		return option
	}
	if strings.HasPrefix(before, "--") && !strings.Contains(before, "=") {
		return before
	}
	return sample
}

func (p *patient) hasArgument(name string) bool {
	return slices.ContainsFunc(p.started.Args, func(word string) bool { return strings.HasPrefix(word, name) })
}

// lackingCauses may come of a variable or an argument that was left out, and do not say which.
var lackingCauses = []health.Code{
	health.Unknown, health.SilentExit, health.UsageShown, health.ArgumentMissing, health.SettingAbsent, health.TokenMissing,
	health.ValueWrong, health.CallsFail, health.NoTools, health.TokenRejected, health.LoginNeeded,
}

// instructionsProblem returns what a failing patient's entry lacks by its own instructions, or nil.
func (p *patient) instructionsProblem(read *health.Problem) *health.Problem {
	if p.started.Path == "" || read.Setting != "" || !slices.Contains(lackingCauses, read.Code) {
		return nil
	}
	readme := p.readme()
	gaps := slices.DeleteFunc(p.gapsTo(readme), func(g gap) bool { return !g.fillsIn })
	if len(gaps) == 0 {
		gaps = []gap{p.gapToDotEnv(), p.gapToItsError()}
		gaps = slices.DeleteFunc(gaps, func(g gap) bool { return len(g.variables) == 0 })
	}
	if len(gaps) == 0 || len(gaps[0].all()) == 0 {
		return nil
	}
	if problem := p.misnamed(gaps[0].variables, readme); problem != nil {
		return problem
	}
	lacking := gaps[0].all()
	if len(lacking) == 1 && len(gaps[0].variables) == 1 {
		return health.About(health.TokenMissing, p.title, lacking[0])
	}
	return health.About(health.SetUpIncomplete, p.title, text.List(lacking[:min(len(lacking), mostNamed)]))
}

// lackedToken is for a patient that starts with no token. It returns the one that each set-up in its instructions
// has, or "", and any problem that shows in its entry having that under another name.
func (p *patient) lackedToken() (name string, _ *health.Problem) {
	readme := p.readme()
	gaps := p.gapsTo(readme)
	if len(gaps) == 0 || slices.ContainsFunc(gaps, func(g gap) bool { return g.token == "" }) {
		return "", nil
	}
	if problem := p.misnamed([]string{gaps[0].token}, readme); problem != nil {
		return "", problem
	}
	hasDotEnv := p.project() != "" && definition.Exists(filepath.Join(p.project(), ".env"))
	if hasDotEnv || len(p.started.Secrets) > 0 {
		return "", nil
	}
	return gaps[0].token, nil
}
