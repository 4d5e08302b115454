package doctor

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
)

// pathCauses are those that a wrong path in an entry may be behind.
var pathCauses = []health.Code{
	health.Unknown, health.UpdateBrokeIt, health.NodeModuleMissing, health.FolderWrong, health.FileMissing,
	health.UsageShown, health.StartedWrongly, health.ValueWrong, health.ArgumentUnknown, health.CallsFail,
}

// pathProblem returns what is wrong with a path that a patient's output is about, or nil.
func (p *patient) pathProblem(read *health.Problem) *health.Problem {
	if p.isInDocker() { // whose paths are not this computer's
		return nil
	}
	if read.Code == health.SilentExit {
		if gone := missingPath(p.subject, ""); gone != "" && filepath.Ext(gone) == "" {
			return health.About(health.FolderWrong, p.title, p.masked(gone))
		}
	}
	if p.output == "" || !slices.Contains(pathCauses, read.Code) {
		return nil
	}
	missing := missingPath(p.subject, p.output)
	if moved := p.movedPath(missing); moved != nil {
		return moved
	}
	switch {
	case cutPath(p.subject, p.output) != "":
		return health.Explain(health.FolderSplit, p.title)
	case isUnbuilt(missing):
		return health.Explain(health.NotBuilt, p.title)
	case missing != "":
		return health.About(health.FolderWrong, p.title, p.masked(missing))
	case p.failed() && relativeScript(p.subject, p.started.Dir) != "":
		return health.Explain(health.PathRelative, p.title)
	}
	return nil
}

// outputFolders are where projects put what they build.
var outputFolders = []string{"dist", "build", "out", "lib"}

// isUnbuilt reports whether a missing script would be in the output folder of a project that has none.
func isUnbuilt(script string) bool {
	folder := filepath.Dir(script)
	isOutput := isScript(script) && slices.Contains(outputFolders, filepath.Base(folder))
	return isOutput && !definition.Exists(folder) && definition.Exists(filepath.Join(folder, "..", "package.json"))
}

// cutPath returns an argument that is a real path with a space, if some output names only its first part.
func cutPath(s subject, output string) string {
	for _, word := range s.arguments() {
		if !filepath.IsAbs(word) || !definition.Exists(word) {
			continue
		}
		for at, letter := range word {
			if letter == ' ' && regexp.MustCompile(`(?m)`+regexp.QuoteMeta(word[:at])+`(?:['":]|$)`).MatchString(output) {
				return word
			}
		}
	}
	return ""
}

var scriptEndings = []string{".js", ".mjs", ".cjs", ".ts", ".py", ".jar"}

func isScript(word string) bool { return slices.Contains(scriptEndings, filepath.Ext(word)) }

// relativeScript returns an argument that names a script by a relative path, which leads nowhere from dir.
func relativeScript(s subject, dir string) string {
	if slices.Contains(s.command(), "--directory") { // uv starts elsewhere
		return ""
	}
	for _, word := range s.arguments() {
		isRelative := isScript(word) && !filepath.IsAbs(word) && word != programs.SpecIn(s.unwrapped())
		if isRelative && !strings.Contains(word, ":") && !definition.Exists(filepath.Join(dir, word)) {
			return word
		}
	}
	return ""
}

// fileProblem finds the path in a patient's entry that is behind a file that it misses, or gives nil.
func (p *patient) fileProblem(read *health.Problem) *health.Problem {
	if read.Code == health.LoginNeeded || read.Code == health.CallsFail || read.Code == health.Unknown {
		return p.absentKeyFile()
	}
	if read.Code != health.FileMissing && read.Code != health.FolderWrong {
		return nil
	}
	quote := health.Quote(p.output)
	for _, value := range slices.Concat(p.ownArguments(), slices.Sorted(maps.Values(p.invocation.Env))) {
		isPath := strings.ContainsAny(value, `./\`) && !strings.Contains(value, ":") && !isOption(value)
		isNamed := len(value) > 2 && strings.Contains(quote, strings.TrimPrefix(value, "./"))
		if isPath && isNamed && !filepath.IsAbs(value) && !definition.Exists(filepath.Join(p.started.Dir, value)) {
			return health.Explain(health.PathRelative, p.title).WithDetails(value)
		}
	}
	return nil
}

// othersPath returns the problem of a variable with a path in a home folder that this computer does not have, or nil.
func (p *patient) othersPath() *health.Problem {
	if p.isInDocker() || slices.Contains(interpreters, p.program()) {
		return nil
	}
	home := regexp.MustCompile(`^(?:/Users|/home|[A-Za-z]:\\Users)[/\\][^/\\:;$%{]+[/\\]`)
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		isLocal := name != "PATH" && !regexp.MustCompile(`REMOTE|SSH|HOST|CONTAINER|WSL`).MatchString(name)
		if folder := home.FindString(p.invocation.Env[name]); isLocal && folder != "" && !definition.Exists(folder) {
			return health.About(health.OthersPath, p.title, name)
		}
	}
	return nil
}

// keyFile is in the name of a variable for a file that the user provides, and no server writes.
const keyFile = `APPLICATION_CREDENTIALS|SERVICE_ACCOUNT|^KUBECONFIG$|(?:KEY|SECRETS?|CERT)_?(?:FILE|PATH)$|OAUTH_CREDENTIALS$`

// absentKeyFile returns the problem of such a file that is not there, or nil.
func (p *patient) absentKeyFile() *health.Problem {
	if p.isInDocker() || p.program() == "wsl" {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		path := p.invocation.Env[name]
		isOnePath := filepath.IsAbs(path) && filepath.Ext(path) != "" && len(filepath.SplitList(path)) == 1
		if isOnePath && regexp.MustCompile(keyFile).MatchString(name) && !definition.Exists(path) {
			p.output = health.Complaint(p.output)
			return health.About(health.FileMissing, p.title, p.masked(path))
		}
	}
	return nil
}
