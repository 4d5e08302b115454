package programs

import (
	"regexp"
	"strings"

	"mcptray/internal/state/definition"
)

// runners are the commands that fetch a package and run it.
var runners = [][]string{{"npx"}, {"bunx"}, {"pnpx"}, {"npm", "exec"}, {"pnpm", "dlx"}, {"yarn", "dlx"}}

// idleOptions are those of the runners that change nothing about what is run.
var idleOptions = []string{"-y", "--yes", "-q", "--quiet", "-s", "--silent", "--prefer-online", "--prefer-offline", "--"}

// PackageIn returns the package on npm that a command would fetch and run, and the arguments for it. It
// reports false for any other command, and for one whose options it does not know.
func PackageIn(command []string) (p definition.Package, args []string, ok bool) {
	runner := runnerOf(command, runners)
	if runner == nil {
		return p, nil, false
	}
	options, args := optionsIn(command[len(runner):], idleOptions)
	spec := ""
	for _, o := range options {
		switch {
		case (o.name == "-p" || o.name == "--package") && spec == "":
			spec = o.value
		case o.name == "--registry":
			p.Registry = o.value
		default:
			return p, nil, false
		}
	}
	if len(args) == 0 {
		return p, nil, false
	}
	if spec == "" {
		spec = args[0]
	} else {
		p.Bin = args[0]
	}
	parts := regexp.MustCompile(`^((?:@\w[\w.-]*/)?\w[\w.-]*)(?:@([\w.^~<>=*+-]+))?$`).FindStringSubmatch(spec)
	if parts == nil || strings.HasSuffix(spec, ".tgz") { // such as a folder, or a Git address
		return p, nil, false
	}
	p.Name, p.Version = parts[1], parts[2]
	args = args[1:]
	if runner[0] == "npm" && len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	return p, args, true
}
