package doctor

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/state/definition"
)

// These are for a server that is started from a folder of its code.

// projectOf is the nearest folder above a script that looks like a project's, or else the script's own.
func projectOf(script string) string {
	for _, up := range []string{"..", "../..", "../../.."} {
		for _, mark := range []string{"package.json", "pyproject.toml", ".env"} {
			if definition.Exists(filepath.Join(script, up, mark)) {
				return filepath.Join(script, up)
			}
		}
	}
	return filepath.Dir(script)
}

// inOwnFolder starts a script in its project's folder, where it may look for its files and its .env.
func (p *patient) inOwnFolder(ctx context.Context) *health.Problem {
	return p.provedInOwnFolder(func(command launcher.Command) bool { return p.worksAs(ctx, command) })
}

// provedInOwnFolder is inOwnFolder with any test of whether it works there.
func (p *patient) provedInOwnFolder(works func(launcher.Command) bool) *health.Problem {
	if p.script() == "" || p.isOurs() && p.server.Package != nil {
		return nil
	}
	command := p.started
	command.Dir = projectOf(p.script())
	if command.Dir == p.started.Dir || !works(command) {
		return nil
	}
	problem := health.Explain(health.FolderNeeded, p.title).WithDetails(command.Dir)
	if p.program() == "uv" {
		problem.Next = text.T("Put two arguments before the others: --directory, and %s.", command.Dir)
	}
	return problem
}

// withoutItsFolder is for a patient that starts for us in the folder that its entry names, and has failed for its app.
func (p *patient) withoutItsFolder(ctx context.Context, logged *health.Problem) *health.Problem {
	if p.isOurs() || !p.probe.Listed || p.invocation.Dir == "" || !slices.Contains(surroundingCauses, logged.Code) {
		return nil
	}
	command := p.started
	_, command.Dir = p.Apps.System.Surroundings(p.app.Client(), p.Environ)
	if p.worksAs(ctx, command) {
		return nil
	}
	return health.Explain(health.FolderIgnored, p.title).WithDetails(logged.Details)
}

// withNamesake looks for a script that is not there in the other folders of its project.
func (p *patient) withNamesake(ctx context.Context) *health.Problem {
	script := p.script()
	at := slices.Index(p.started.Args, script)
	if at < 0 || definition.Exists(script) {
		return nil
	}
	project, name := projectOf(script), strings.TrimSuffix(filepath.Base(script), filepath.Ext(script))
	endings := map[string]string{".js": ".*js", ".mjs": ".*js", ".cjs": ".*js", ".py": ".py"}[filepath.Ext(script)]
	if endings == "" || !definition.Exists(filepath.Join(project, "package.json")) && endings != ".py" {
		return nil
	}
	for _, folder := range []string{"", "build/", "dist/", "out/", "lib/", "src/", "build/src/", "dist/src/", "src/*/"} {
		found, _ := fs.Glob(os.DirFS(project), folder+name+endings) // a name that spoils the pattern has no file
		if len(found) != 1 {
			continue
		}
		command := p.started
		command.Args = slices.Clone(command.Args)
		command.Args[at] = filepath.Join(project, found[0])
		if p.worksAs(ctx, command) {
			p.amendment = amendment{script, command.Args[at]}
			return health.About(health.PathElsewhere, p.title, command.Args[at])
		}
	}
	return nil
}

// asModule starts a script that is a part of a Python package in the way that such a part needs.
func (p *patient) asModule(ctx context.Context) *health.Problem {
	script := p.script()
	at := slices.Index(p.started.Args, script)
	if at < 0 || filepath.Ext(script) != ".py" {
		return nil
	}
	module, root := strings.TrimSuffix(filepath.Base(script), ".py"), filepath.Dir(script)
	for isPart := true; isPart && root != filepath.Dir(root); {
		module, root = filepath.Base(root)+"."+module, filepath.Dir(root)
		isPart = definition.Exists(filepath.Join(root, "__init__.py"))
	}
	command := p.started
	command.Args = slices.Replace(slices.Clone(command.Args), at, at+1, "-m", module)
	command.Env = append(slices.Clone(command.Env), "PYTHONPATH="+root)
	if !p.worksAs(ctx, command) {
		return nil
	}
	problem := health.Explain(health.ModuleAsScript, p.title)
	problem.Next = text.T("In the place of its file, give two arguments: -m, and %s. Under env, set PYTHONPATH to %s.",
		module, root)
	return problem
}

// mainCheckProblem is for a script that serves only if "file://" before its path gives its own address, which holds
// for a plain path and no other. It gives nil for any other script.
func (p *patient) mainCheckProblem(read *health.Problem) *health.Problem {
	script := p.script()
	isPlain := (&url.URL{Path: script}).EscapedPath() == script
	if read.Code != health.SilentExit || isPlain {
		return nil
	}
	code, _ := os.ReadFile(script) // it has just been run
	if !regexp.MustCompile(`file://(?:\$\{|["'] ?\+ ?)process\.argv\[1\]`).Match(code) {
		return nil
	}
	return health.Explain(health.MainCheck, p.title)
}
