package testbed

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// Home is a scratch home folder in which Claude Desktop and Cursor seem to be installed.
type Home struct {
	Dir            string
	Program        string
	Claude, Cursor string // their config files
	// Desktop is what a desktop session has in its environment, and AI apps strip.
	Desktop []string
	As      *syscall.SysProcAttr // if set, whom commands run as

	tb testing.TB
}

// NewHome returns a home with no keychain. Its path has a space and letters beyond ASCII.
func NewHome(tb testing.TB) *Home {
	tb.Helper()
	h := &Home{Dir: filepath.Join(TempDir(tb), "my hôme"), Program: Program(tb), tb: tb}
	config := map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "AppData/Roaming"}[runtime.GOOS]
	h.Claude, h.Cursor = h.Path(config, "Claude", "claude_desktop_config.json"), h.Path(".cursor", "mcp.json")
	Must(tb, os.MkdirAll(filepath.Dir(h.Claude), 0o700))
	Must(tb, os.MkdirAll(filepath.Dir(h.Cursor), 0o700))
	// The check-up starts servers without our proxy, so npm is kept on this computer by its own file.
	WriteFile(tb, h.Path(".npmrc"), "registry=http://127.0.0.1:9/\nfetch-retries=0\n")
	// An address that leads nowhere keeps the program from the keychain of whoever runs the tests.
	h.Desktop = []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=/nonexistent"}
	return h
}

// Path returns a path inside the home.
func (h *Home) Path(parts ...string) string {
	return filepath.Join(append([]string{h.Dir}, parts...)...)
}

// Stripped is the environment that an AI app gives a server. Its proxy leads nowhere, so that no
// request can leave this computer.
func (h *Home) Stripped() []string {
	env := []string{"HTTPS_PROXY=http://127.0.0.1:9", "PATH=" + os.Getenv("PATH")}
	if runtime.GOOS == "windows" {
		return append(env, "USERPROFILE="+h.Dir, "APPDATA="+h.Path("AppData", "Roaming"),
			"LOCALAPPDATA="+h.Path("AppData", "Local"), "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
	}
	return append(env, "HOME="+h.Dir)
}

// Command returns a command as the user would start it from their desktop.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(h.tb.Context(), program, args...)
	cmd.Env, cmd.Dir = slices.Concat(h.Stripped(), h.Desktop), h.Dir
	cmd.SysProcAttr = h.As
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Try runs mcptray with the given input.
func (h *Home) Try(stdin string, args ...string) Result {
	h.tb.Helper()
	var stdout, stderr strings.Builder
	cmd := h.Command(h.Program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		h.tb.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Pipe runs mcptray with the given input, and returns its output. It must succeed.
func (h *Home) Pipe(stdin string, args ...string) string {
	h.tb.Helper()
	r := h.Try(stdin, args...)
	if r.Exit != 0 || r.Stderr != "" {
		h.tb.Fatalf("mcptray %s: exit %d\n%s%s", strings.Join(args, " "), r.Exit, r.Stdout, r.Stderr)
	}
	return r.Stdout
}

// Run is Pipe with no input.
func (h *Home) Run(args ...string) string {
	h.tb.Helper()
	return h.Pipe("", args...)
}

// Entry returns the command that an AI app would start for the named server in its config file.
func (h *Home) Entry(config, name string) *exec.Cmd {
	h.tb.Helper()
	var file struct {
		Servers map[string]struct {
			Command string   `json:"command"`
			Args    []string `json:"args"`
		} `json:"mcpServers"`
	}
	Must(h.tb, json.Unmarshal([]byte(ReadFile(h.tb, config)), &file))
	entry := file.Servers[name]
	if !filepath.IsAbs(entry.Command) {
		h.tb.Fatalf("the command for %s is %q, want an absolute path", name, entry.Command)
	}
	cmd := exec.Command(entry.Command, entry.Args...) //nolint:noctx // As with an AI app, closing its input ends it.
	cmd.Env, cmd.Dir = h.Stripped(), filepath.VolumeName(h.Dir)+string(filepath.Separator)
	return cmd
}

// FilesHolding lists the files in the home that hold text, but for the copy of the program.
func (h *Home) FilesHolding(text string) []string {
	h.tb.Helper()
	var found []string
	Must(h.tb, filepath.WalkDir(h.Dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() && filepath.Dir(path) != h.Path(".mcptray", "bin") {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), text) { //nolint:gosec // A scratch folder.
				found = append(found, path)
			}
		}
		return nil
	}))
	return found
}

// StandInClaude returns a copy of sleep that is installed the way Claude Desktop is on Linux.
func StandInClaude(tb testing.TB) *exec.Cmd {
	tb.Helper()
	program := filepath.Join(TempDir(tb), "lib", "claude-desktop", "claude-desktop")
	Must(tb, os.MkdirAll(filepath.Dir(program), 0o700))
	// cp, since a file that this process writes may still be open in a child that it is forking.
	Must(tb, exec.CommandContext(tb.Context(), "cp", "/bin/sleep", program).Run())
	cmd := exec.CommandContext(tb.Context(), program, "300")
	cmd.Args[0] = "sleep" // some systems have one program for many names
	return cmd
}

// OpenClaude runs that stand-in for this home, until the test ends.
func (h *Home) OpenClaude() *exec.Cmd {
	h.tb.Helper()
	claude := StandInClaude(h.tb)
	claude.Env = h.Stripped()
	Start(h.tb, claude)
	return claude
}
