// Package oldmemory finds, reads and writes what the official memory server has kept, however that was started.
package oldmemory

import (
	"crypto/sha512"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/computer"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
	"mcptray/servers/memory/graph"
)

const (
	// Package is the server's name on npm.
	Package = "@modelcontextprotocol/server-memory"
	// PathVariable names the server's file, in full or from the folder of its script.
	PathVariable = "MEMORY_FILE_PATH"

	program = "mcp-server-memory" // as npm install -g names it
	scripts = "node_modules/" + Package + "/dist"
)

// usualNames are the server's file when nothing names one. It renames the second to the first.
var usualNames = []string{"memory.jsonl", "memory.json"}

// Runs reports whether a command, with no shell round it, starts the official server.
func Runs(command []string) bool {
	if len(command) == 0 {
		return false
	}
	p, _, _ := programs.PackageIn(command)
	_, inDocker := containerOf(definition.Invocation{Command: command})
	return p.Name == Package || inDocker || scriptIn(command) != "" || programs.BaseName(command[0]) == program
}

// scriptIn returns the server's script, if a command has Node run that.
func scriptIn(command []string) string {
	script := command[len(command)-1]
	isOurs := strings.HasSuffix(strings.ReplaceAll(script, `\`, "/"), scripts+"/index.js")
	if programs.BaseName(command[0]) != "node" || !isOurs || !filepath.IsAbs(script) {
		return ""
	}
	return script
}

// Places lists where a server that Runs keeps its memory. The first is the one that it would use now, and need
// not have a file yet. There is none for a server that has never run, or that keeps nothing.
func Places(finder programs.Finder, in definition.Invocation) (places []graph.Place) {
	if c, ok := containerOf(in); ok {
		return c.places(finder)
	}
	named := in.Env[PathVariable]
	folders := scriptFolders(finder, in)
	var paths []string
	for _, folder := range folders {
		paths = append(paths, fileOf(folder, named))
	}
	if expanded := definition.ExpandHome(named); filepath.IsAbs(expanded) {
		if len(folders) == 0 || computer.Exists(expanded) {
			paths = append(paths, filepath.Clean(expanded))
		}
	}
	for i, path := range paths {
		if slices.Index(paths, path) == i && (i == 0 || computer.Exists(path)) {
			places = append(places, file(path))
		}
	}
	return places
}

// fileOf returns the file of the server whose script is in a folder. Early versions ignore the variable, and
// know only the older name.
func fileOf(folder, named string) string {
	script, _ := os.ReadFile(filepath.Join(folder, "index.js"))
	if named != "" && strings.Contains(string(script), PathVariable) {
		if filepath.IsAbs(named) {
			return filepath.Clean(named)
		}
		return filepath.Join(folder, named)
	}
	newer, older := filepath.Join(folder, usualNames[0]), filepath.Join(folder, usualNames[1])
	knowsNewer := strings.Contains(string(script), usualNames[0])
	if knowsNewer && (computer.Exists(newer) || !computer.Exists(older)) {
		return newer
	}
	return older
}

// scriptFolders finds the installations that a command may have run.
func scriptFolders(finder programs.Finder, in definition.Invocation) []string {
	if script := scriptIn(in.Command); script != "" {
		return []string{filepath.Dir(script)}
	}
	p, _, isFetched := programs.PackageIn(in.Command)
	if !isFetched {
		return installedWith(finder, in.Command[0])
	}
	switch programs.BaseName(in.Command[0]) {
	case "bunx":
		found, _ := filepath.Glob(filepath.Join(os.TempDir(), fmt.Sprintf("bunx-%d-@*", os.Getuid()), "*", scripts))
		return found
	case "pnpx", "pnpm":
		const dlx = "/dlx/*/pkg/" + scripts
		return finder.Glob("~/.cache/pnpm"+dlx, "~/Library/Caches/pnpm"+dlx, "{local}/pnpm-cache"+dlx)
	}
	spec := strings.TrimSuffix(p.Name+"@"+p.Version, "@")
	sum := sha512.Sum512([]byte(spec)) // which npx names its folder after
	cache := computer.Computer{Home: npmCache(finder, in)}
	own := cache.Glob(fmt.Sprintf("~/_npx/%x/%s", sum[:8], scripts))
	if found := slices.Concat(own, installedWith(finder, program)); len(found) > 0 {
		return found
	}
	return cache.Glob("~/_npx/*/" + scripts)
}

// installedWith finds the installation of a program that npm install -g made.
func installedWith(finder programs.Finder, name string) []string {
	command, found := finder.Locate([]string{name})
	script, err := filepath.EvalSymlinks(command[len(command)-1])
	if !found || err != nil || filepath.Base(script) != "index.js" {
		return nil
	}
	return []string{filepath.Dir(script)}
}

func npmCache(finder programs.Finder, in definition.Invocation) string {
	var chosen []string
	for _, variable := range []string{"npm_config_cache", "NPM_CONFIG_CACHE"} {
		chosen = append(chosen, in.Env[variable], finder.Getenv(variable))
	}
	settings, _ := os.ReadFile(finder.Path("~/.npmrc"))
	for line := range strings.Lines(string(settings)) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "cache" {
			chosen = append(chosen, definition.ExpandHome(strings.Trim(value, "\"' \r\n")))
		}
	}
	if i := slices.IndexFunc(chosen, filepath.IsAbs); i >= 0 {
		return chosen[i]
	}
	if finder.OS == "windows" {
		return finder.Path("{local}/npm-cache")
	}
	return finder.Path("~/.npm")
}
