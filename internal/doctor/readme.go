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
