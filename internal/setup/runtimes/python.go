package runtimes

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/procgroup"
	"mcptray/internal/base/redact"
)

// bringPython has uv fetch a Python, which it checks against the checksums that are built into it.
// These builds run wherever they are moved to.
func (f Fetcher) bringPython(ctx context.Context, _ Kind, line, scratch string) (string, error) {
	uv, ok := f.meeting(Need{Kind: UV})
	if !ok {
		return "", os.ErrNotExist // an Offer has uv before Python
	}
	top := filepath.Join(scratch, "top")
	cmd := procgroup.Command(ctx, uv.Program, "python", "install", "--no-bin", "--no-registry", "--no-config",
		"--color", "never", "--install-dir", top, "--cache-dir", filepath.Join(scratch, "cache"), line[1:])
	cmd.Dir = scratch
	cmd.Env = slices.Concat(cmd.Environ(), f.Environment)
	said, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	entries, _ := os.ReadDir(top)
	for _, entry := range entries { // beside it are a link and uv's own files
		if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), "cpython-"+line[1:]+".") {
			return filepath.Join(top, entry.Name()), nil
		}
	}
	details := redact.MaskShapes(cmp.Or(strings.TrimSpace(string(said)), "uv said nothing"))
	return "", health.Recognise(health.Evidence{Title: Python.Name(), Output: details, Installing: true}).WithDetails(details)
}
