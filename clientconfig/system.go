package clientconfig

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/text"
)

// System is the computer that the apps are on. It is a value so that each system's rules can
// be tested on any other.
type System struct {
	OS     string // as runtime.GOOS
	Root   string // the top of the file system, on macOS and Linux
	Home   string
	Getenv func(string) string
}

// ThisSystem describes this computer, for the user whose home folder is home.
func ThisSystem(home string) System {
	return System{OS: runtime.GOOS, Root: "/", Home: home, Getenv: os.Getenv}
}

// folder returns one of the named folders, or "" if this system has none such.
func (s System) folder(name string) string {
	fromEnv := func(variable string, fallback ...string) string {
		if dir := s.Getenv(variable); filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(append([]string{s.Home}, fallback...)...)
	}
	switch [2]string{name, s.OS} {
	case [2]string{"{home}", s.OS}:
		return s.Home
	case [2]string{"{config}", "darwin"}:
		return filepath.Join(s.Home, "Library", "Application Support")
	case [2]string{"{config}", "windows"}:
		return fromEnv("APPDATA", "AppData", "Roaming")
	case [2]string{"{config}", "linux"}:
		return fromEnv("XDG_CONFIG_HOME", ".config")
	case [2]string{"{local}", "windows"}:
		return fromEnv("LOCALAPPDATA", "AppData", "Local")
	case [2]string{"{applications}", "darwin"}:
		return filepath.Join(s.Root, "Applications")
	case [2]string{"{lib}", "linux"}:
		return filepath.Join(s.Root, "usr", "lib")
	}
	return ""
}

// expand splits a place into its folder and the rest.
func (s System) expand(place string) (dir, rest string) {
	name, rest, _ := strings.Cut(place, "/")
	return s.folder(name), rest
}

// glob finds what matches a place. The folder is not part of the pattern: it may hold brackets.
func (s System) glob(place string) []string {
	dir, pattern := s.expand(place)
	if dir == "" {
		return nil
	}
	matches, _ := fs.Glob(os.DirFS(dir), path.Clean(pattern)) // the table's patterns are valid
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	return matches
}

// Installed reports whether the app is on this computer.
func (s System) Installed(c Client) bool {
	return slices.ContainsFunc(c.installed, func(place string) bool { return len(s.glob(place)) > 0 })
}

// File returns the path of the config file that the app reads, which need not exist yet.
func (s System) File(c Client) (string, error) {
	folder, inside := s.expand(c.file)
	classic := filepath.Join(folder, inside)
	// Windows shows a packaged app its private file if there is one, and else the classic one.
	// So creating a private file beside a classic one would hide all of the user's servers.
	var existing, possible []string
	for _, dir := range s.glob(c.packaged[0]) {
		private := filepath.Join(dir, c.packaged[1])
		possible = append(possible, private)
		if exists(private) {
			existing = append(existing, private)
		}
	}
	if len(existing) == 0 && !exists(classic) {
		existing = possible
	}
	if len(existing) > 1 {
		return "", &health.Problem{
			Code:    health.ConfigWrongFile,
			Message: text.T("%s is installed more than once, and MCP Tray cannot tell which one you use.", c.Name),
			Next:    text.T("Uninstall the one that you do not use, then try again."),
			Details: strings.Join(existing, "\n"),
		}
	}
	return cmp.Or(append(existing, classic)...), nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
