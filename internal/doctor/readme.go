package doctor

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/setup/snippet"
)

const readmeName = "[Rr][Ee][Aa][Dd][Mm][Ee].md"

// readme returns the instructions that were installed with a patient, or "".
func (p *patient) readme() string {
	l := p.newLab()
	switch {
	case l.pkg != nil && l.kind == runtimes.Node:
		return newestIn(l.folder(), "node_modules/"+l.pkg.Name+"/"+readmeName)
	case l.pkg != nil && l.isLocked():
		return metadataIn(l.folder(), "*/", l.pkg.Name)
	case l.pkg != nil:
		usual := cmp.Or(p.Host.Finder().Glob("$XDG_CACHE_HOME/uv", "~/.cache/uv", "{local}/uv/cache")...)
		cache := cmp.Or(valueIn(p.started, "UV_CACHE_DIR"), usual)
		return newestIn(cache, "archive-v0/*/"+metadataOf(l.pkg.Name))
	}
	if project := p.project(); project != "" {
		if slices.Contains(outputFolders, filepath.Base(project)) { // which may have a package.json too
			project = filepath.Dir(project)
		}
		return newestIn(project, readmeName)
	}
	program, name := p.started.Path, p.valueOf("-m")
	if name == "" {
		program, _ = filepath.EvalSymlinks(program) // as pipx links it; it has just been started
		name = programs.BaseName(program)
	}
	name, _, _ = strings.Cut(name, ".")
	return metadataIn(filepath.Join(program, "..", ".."), "", name)
}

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

// metadataIn reads that of a Python package, which ends with its README, from a virtual environment.
func metadataIn(folder, venv, name string) string {
	return cmp.Or(
		newestIn(folder, venv+"lib/*/site-packages/"+metadataOf(name)),
		newestIn(folder, venv+"Lib/site-packages/"+metadataOf(name)))
}

func metadataOf(name string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name)) + "-*.dist-info/METADATA"
}

// newestIn returns the text of the newest file in a folder that fits a pattern, or "".
func newestIn(folder, pattern string) string {
	if !filepath.IsAbs(folder) {
		return ""
	}
	files := os.DirFS(folder)
	paths, _ := fs.Glob(files, pattern) // a name that spoils the pattern has no file
	newest, changed := "", time.Time{}
	for _, path := range paths {
		info, err := fs.Stat(files, path)
		if err == nil && info.Mode().IsRegular() && info.Size() <= snippet.MaxSize && info.ModTime().After(changed) {
			newest, changed = path, info.ModTime()
		}
	}
	content, _ := fs.ReadFile(files, newest) // with none, there are no instructions
	return string(content)
}
