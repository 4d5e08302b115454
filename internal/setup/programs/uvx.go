package programs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/setup/runtimes"
	"mcptray/internal/state/definition"
)

// pythonRunners are the commands that fetch a package from PyPI and run it.
var pythonRunners = [][]string{{"uvx"}, {"uv", "tool", "run"}, {"pipx", "run"}}

// idlePythonOptions are those of the runners that change nothing about what is run.
var idlePythonOptions = []string{
	"-q", "--quiet", "--refresh", "-n", "--no-cache", "--isolated", "--no-progress", "--native-tls", "--system-certs",
	"-U", "--upgrade", "--reinstall", "--",
}

// PythonPackageIn is PackageIn for a package on PyPI.
func PythonPackageIn(command []string) (p definition.Package, args []string, ok bool) {
	runner := runnerOf(command, pythonRunners)
	if runner == nil {
		return p, nil, false
	}
	options, args := optionsIn(command[len(runner):], idlePythonOptions)
	from := ""
	p.Python = &definition.Python{}
	for _, o := range options {
		switch o.name {
		case "--from", "--spec":
			from = o.value
		case "--with", "-w":
			p.Python.With = append(p.Python.With, o.value)
		case "--python", "-p":
			p.Python.Version = o.value
		case "--default-index", "--index-url", "-i":
			p.Registry = o.value
		case "--link-mode", "--refresh-package":
		default:
			return p, nil, false
		}
	}
	if len(args) == 0 {
		return p, nil, false
	}
	name, isNamed := readRequirement(cmp.Or(from, args[0]))
	if from != "" {
		p.Bin = args[0]
	}
	p.Name, p.Python.Extras, p.Version = name.name, name.extras, name.version
	return p, args[1:], isNamed && isLockable(p)
}

// isLockable leaves out a package with a path, a token or a Git address anywhere in what is asked for.
func isLockable(p definition.Package) bool {
	isOther := func(with string) bool {
		_, isNamed := readRequirement(with)
		return !isNamed
	}
	isVersion := regexp.MustCompile(`^(3\.\d+(\.\d+)?)?$`).MatchString(p.Python.Version)
	isPlain := !strings.ContainsAny(p.Bin, `/\{`) && !strings.Contains(p.Registry, "{{")
	return isVersion && isPlain && !slices.ContainsFunc(p.Python.With, isOther) && p.Name != "python"
}

// A pythonName is a package as it is asked for, such as notes[pdf]>=1.2.
type pythonName struct {
	name, extras string // extras have their brackets
	version      string // exact, or a range that begins with its sign, or empty for the latest
}

func readRequirement(spec string) (pythonName, bool) {
	const pattern = `^([A-Za-z0-9][\w.-]*)(\[[\w.,-]+\])?(?:@latest|(?:@|==)(\d[\w.!+]*)|([<>=~!]=?\d[\w.*,<>=~!]*))?$`
	parts := regexp.MustCompile(pattern).FindStringSubmatch(strings.ReplaceAll(spec, " ", ""))
	isFile := slices.ContainsFunc([]string{".whl", ".tar.gz", ".zip", ".py"}, func(ending string) bool {
		return strings.HasSuffix(spec, ending)
	})
	if parts == nil || isFile {
		return pythonName{}, false
	}
	return pythonName{name: parts[1], extras: parts[2], version: parts[3] + parts[4]}, true
}

// LeastPython is the version that a package's instructions ask for, as Finder.Python takes it, or "".
func LeastPython(p definition.Package) string {
	if p.Python == nil || p.Python.Version == "" {
		return ""
	}
	return runtimes.VersionIn(p.Python.Version)
}
