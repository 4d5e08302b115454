package programs

import (
	"slices"
	"strings"
)

// A UVRun is a "uv run" command, which installs a project's dependencies and then runs a program among them.
type UVRun struct {
	Start   []string // uv, "run" and their options
	Program []string // with its arguments
}

// uvValueOptions are those of "uv run" that take a value.
var uvValueOptions = strings.Fields(`--directory --project --package --python -p --with -w --with-editable
	--with-requirements --extra --no-extra --group --only-group --no-group --env-file --index --default-index --index-url -i
	--extra-index-url --find-links -f --index-strategy --cache-dir --config-file --link-mode --prerelease --resolution
	--exclude-newer --python-preference --color`)

// UVRunIn reads such a command. It reports false for any other.
func UVRunIn(command []string) (_ UVRun, ok bool) {
	if len(command) == 0 || BaseName(command[0]) != "uv" {
		return UVRun{}, false
	}
	hasRun := false
	for i := 1; i < len(command); i++ {
		word := command[i]
		namesProgram := slices.Contains([]string{"-m", "--module", "-s", "--script", "--"}, word)
		switch {
		case slices.Contains(uvValueOptions, word):
			i++
		case strings.HasPrefix(word, "-") && !namesProgram:
		case word == "run" && !hasRun:
			hasRun = true
		default:
			return UVRun{Start: command[:i], Program: command[i:]}, hasRun
		}
	}
	return UVRun{}, false
}

// Has reports whether uv is given any of some options.
func (r UVRun) Has(options ...string) bool {
	return slices.ContainsFunc(r.Start, func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return slices.Contains(options, option)
	})
}

// With returns the command with more options for uv.
func (r UVRun) With(options ...string) UVRun {
	r.Start = slices.Concat(r.Start, options)
	return r
}

// Words are the whole command.
func (r UVRun) Words() []string { return slices.Concat(r.Start, r.Program) }
