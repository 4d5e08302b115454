package packages

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/procgroup"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
)

// Receive has fill make an installation in a new folder, and notes what came with it. The folder's name is its
// version on the shelf. It is made in place, since a virtual environment cannot be moved.
func (s Shelf) Receive(fill func(dir string) error) (dir string, err error) {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return "", err
	}
	if dir, err = os.MkdirTemp(string(s), ""); err != nil {
		return "", err
	}
	var shipped listing
	if err = fill(dir); err == nil {
		shipped, err = listShipped(dir)
	}
	if err == nil {
		err = shipped.write(dir, shippedList)
	}
	if err != nil {
		_ = os.RemoveAll(dir) // or else Keep does
	}
	return dir, err
}

// projectCache holds what uv has downloaded for a bundle, in the bundle's folder, and projectVenv is uv's own name.
const (
	projectCache = ".uv-cache"
	projectVenv  = ".venv"
)

// Offline returns a "uv run" command that uses only what Prepare has put in a folder.
func Offline(run programs.UVRun, dir string) []string {
	return run.With("--offline", "--cache-dir", filepath.Join(dir, projectCache)).Words()
}

// Prepare installs all that a "uv run" command needs. It reports whether the server then dies on the second version
// of the SDK, as one does that was written for the first and has no lock file.
func (p PyPI) Prepare(ctx context.Context, run programs.UVRun, dir string, r Request) (needsOldMCP bool, _ error) {
	r.Progress.Tell(text.T("Downloading what it needs…"), 0, 0)
	idle := run.With("--cache-dir", filepath.Join(dir, projectCache))
	idle.Program = []string{"python", "-c", "pass"}
	words := idle.Words()
	if script := scriptWithNeeds(run.Program, dir); script != "" {
		words = []string{words[0], "sync", "--script", script, "--cache-dir", filepath.Join(dir, projectCache)}
	}
	cmd := procgroup.Command(ctx, words[0], words[1:]...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), p.Environment(ctx, words[0]), r.uvVariables())
	if said, err := cmd.CombinedOutput(); err != nil {
		return false, r.uvFailure(ctx, said, err)
	}
	return p.diesOnNewMCP(ctx, Offline(run, dir), r), ctx.Err()
}

// scriptWithNeeds returns the script that a program is, if that lists its own dependencies as PEP 723 has it.
func scriptWithNeeds(program []string, dir string) string {
	script := program[0]
	if (script == "--script" || script == "-s") && len(program) > 1 {
		script = program[1]
	}
	if !filepath.IsAbs(script) {
		script = filepath.Join(dir, script)
	}
	content, _ := os.ReadFile(script) // most programs are no file here
	if !strings.HasSuffix(script, ".py") || !strings.Contains(string(content), "# /// script") {
		return ""
	}
	return script
}
