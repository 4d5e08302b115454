package doctor

import (
	"cmp"
	"path/filepath"
	"slices"

	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/runtimes"
)

// These read the words with which a patient has been started.

// project is the folder of the code that a patient starts, if it is given as a script or a folder, or else "".
func (p *patient) project() string {
	if folder := cmp.Or(p.valueOf("--directory"), p.valueOf("--project")); filepath.IsAbs(folder) {
		return folder
	}
	if script := cmp.Or(p.script(), p.newLab().linkedScript()); script != "" {
		return projectOf(script)
	}
	return ""
}

// script is the full path of the one that a patient is started with, or "".
func (p *patient) script() string {
	words := append(slices.Clone(p.started.Args), p.started.Path)
	if at := slices.IndexFunc(words, func(word string) bool { return isScript(word) && filepath.IsAbs(word) }); at >= 0 {
		return words[at]
	}
	return ""
}

// ownArguments are those that surely reach the server, and not what runs it.
func (p *patient) ownArguments() []string {
	l, args := p.newLab(), p.started.Args
	options, isDocker := dockerOptions(append([]string{p.started.Path}, args...))
	script, module := slices.IndexFunc(args, isScript), slices.Index(args, "-m")
	switch name := programs.BaseName(p.started.Path); {
	case l.pkg != nil:
		return l.args
	case isDocker:
		return args[min(len(args), len(options)+2):] // after run, and the image
	case script >= 0:
		return args[script+1:]
	case module >= 0 && l.kind == runtimes.Python:
		return args[min(len(args), module+2):]
	case slices.Contains(slices.Concat(needArguments, interpreters, otherRunners), name):
		return nil
	}
	return args
}

var otherRunners = []string{"npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "deno", "pipx", "dnx", "dotnet", "go", "podman"}

// valueOf returns the argument after an option, or "".
func (p *patient) valueOf(option string) string {
	if at := slices.Index(p.started.Args, option); at >= 0 && at+1 < len(p.started.Args) {
		return p.started.Args[at+1]
	}
	return ""
}
