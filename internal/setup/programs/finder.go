// Package programs finds what other people's servers need, and gives them the
// surroundings that they would have in the user's terminal.
package programs

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"mcptray/internal/base/computer"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/state/store"
)

// A Finder looks for programs on one computer.
type Finder struct {
	computer.Computer
	Terminal store.Terminal
}

// Here returns the Finder for this computer.
func Here(home string, terminal store.Terminal) Finder { return Finder{computer.This(home), terminal} }

// These are where installers and version managers put programs, for when no PATH has them.
// A * is a version, and the newest comes first.
var (
	unixFolders = []string{
		"~/.local/bin", "~/.cargo/bin", "~/.volta/bin", "~/.bun/bin", "~/.deno/bin", "~/.docker/bin",
		"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin",
		"/opt/homebrew/opt/node@*/bin", "/usr/local/opt/node@*/bin",
		"$NVM_DIR/versions/node/*/bin", "~/.nvm/versions/node/*/bin", "~/.config/nvm/versions/node/*/bin",
		"~/.local/share/fnm/node-versions/*/installation/bin", "~/.fnm/node-versions/*/installation/bin",
		"~/Library/Application Support/fnm/node-versions/*/installation/bin",
		"~/.volta/tools/image/node/*/bin", "~/.local/share/mise/installs/node/*/bin", "~/.asdf/installs/nodejs/*/bin",
		"~/.npm-global/bin", "~/go/bin", "~/.dotnet/tools",
		"/Applications/Docker.app/Contents/Resources/bin", "/usr/bin", "/bin",
		"~/*conda3/bin", "~/miniforge3/bin", "/opt/*conda3/bin", "~/opt/*conda3/bin", "~/.pyenv/shims",
		"~/Library/Python/*/bin", "/Library/Frameworks/Python.framework/Versions/*/bin",
		"~/Library/pnpm", "~/.local/share/pnpm", "~/.orbstack/bin", "~/.rd/bin", "/snap/bin",
		"~/Library/Android/sdk/platform-tools", "~/Android/Sdk/platform-tools",
	}
	windowsFolders = []string{
		"$ProgramFiles/nodejs", "$APPDATA/npm", "~/.local/bin", "~/.cargo/bin", "~/.bun/bin", "~/scoop/shims",
		"$APPDATA/nvm/v*", "$LOCALAPPDATA/nvm/v*", "$APPDATA/fnm/node-versions/*/installation",
		"$LOCALAPPDATA/Volta/tools/image/node/*",
		"$LOCALAPPDATA/Microsoft/WinGet/Links", "$ProgramFiles/Docker/Docker/resources/bin",
		"$LOCALAPPDATA/Programs/Python/Python*/Scripts", "$APPDATA/Python/Python*/Scripts", "~/*conda3/Scripts",
		"$LOCALAPPDATA/pnpm", "$LOCALAPPDATA/Android/Sdk/platform-tools",
	}
)

// folders lists where to look, in order.
func (f Finder) folders() []string {
	folders := slices.Concat(f.Terminal.Path, filepath.SplitList(f.Getenv("PATH")))
	usual := unixFolders
	if f.OS == "windows" {
		usual = windowsFolders
	}
	for _, place := range usual {
		top, _ := f.Split(place)
		version := func(folder string) string {
			return runtimes.VersionIn(strings.TrimPrefix(folder, filepath.Clean(top)))
		}
		matches := f.Glob(place)
		slices.SortStableFunc(matches, func(a, b string) int { return semver.Compare(version(b), version(a)) })
		folders = append(folders, matches...)
	}
	return searchPath(append(folders, f.ownFolders(runtimes.Kinds...)...))
}

// Depot has MCP Tray's own runtimes.
func (f Finder) Depot() runtimes.Depot { return runtimes.In(f.Computer) }

// ownFolders have the programs of those.
func (f Finder) ownFolders(kinds ...runtimes.Kind) (folders []string) {
	for _, kept := range f.Depot().Kept(kinds...) {
		folders = append(folders, filepath.Dir(kept.Program))
	}
	return folders
}

// searchPath leaves out the folders that are repeated, or depend on the current one.
func searchPath(folders []string) []string {
	return distinct(slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) }))
}

// windowsEndings are those of programs, in the order in which Windows tries them.
var windowsEndings = []string{".exe", ".cmd", ".bat"}

func distinct(all []string) (kept []string) {
	for _, one := range all {
		if one != "" && !slices.Contains(kept, one) {
			kept = append(kept, one)
		}
	}
	return kept
}

// All returns each program of the given name, the one that a terminal would run first.
func (f Finder) All(name string) (found []string) {
	endings := []string{""}
	if f.OS == "windows" && !slices.Contains(windowsEndings, strings.ToLower(filepath.Ext(name))) {
		endings = windowsEndings
	}
	anyFileRuns := f.OS == "windows" || runtime.GOOS == "windows"
	for _, folder := range f.folders() {
		for _, ending := range endings {
			path := filepath.Join(folder, name+ending)
			if info, err := os.Stat(path); err == nil && !info.IsDir() && (anyFileRuns || info.Mode()&0o111 != 0) {
				found = append(found, path)
			}
		}
	}
	return found
}

// BaseName is a program's name without its folder or its ending on Windows.
func BaseName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	for _, ending := range windowsEndings {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}

// Locate returns command with its program's full path, and reports whether that was found. A batch
// file that only starts a script becomes Node and that script, so that no shell reads the arguments.
func (f Finder) Locate(command []string) (_ []string, found bool) {
	program := command[0]
	if !isBare(program) {
		found = computer.Exists(program) || f.OS == "windows" && computer.Exists(program+".exe")
	} else {
		program = cmp.Or(f.All(program)...)
		found = program != ""
	}
	if !found {
		return command, false
	}
	start := []string{program}
	if script := scriptOfBatch(program); script != "" {
		beside := filepath.Join(filepath.Dir(program), "node.exe")
		if node := firstExisting(append([]string{beside}, f.All("node")...)...); node != "" {
			start = []string{node, script}
		}
	}
	return append(start, command[1:]...), true
}

func firstExisting(paths ...string) string {
	if i := slices.IndexFunc(paths, computer.Exists); i >= 0 {
		return paths[i]
	}
	return ""
}

// scriptOfBatch returns the script that one of npm's batch files starts, or "".
func scriptOfBatch(program string) string {
	if !strings.EqualFold(filepath.Ext(program), ".cmd") {
		return ""
	}
	text, _ := os.ReadFile(program)
	scripts := regexp.MustCompile(`(?i)%~?dp0%?\\([^"%\r\n]+\.[cm]?js)"`)
	for _, found := range scripts.FindAllStringSubmatch(string(text), -1) {
		if !strings.HasSuffix(found[1], "npm-prefix.js") { // npm's own batch files consult that one first
			return firstExisting(filepath.Join(filepath.Dir(program), strings.ReplaceAll(found[1], `\`, "/")))
		}
	}
	return ""
}
