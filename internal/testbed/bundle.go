package testbed

import (
	"archive/zip"
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"testing"
)

// Bundle zips some files, given by name, as notes.mcpb in a new folder. Like Windows, it marks none as a program.
func Bundle(tb testing.TB, files map[string]string) (path string) {
	tb.Helper()
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := zipped.Create(name)
		Must(tb, err)
		_, err = file.Write([]byte(files[name]))
		Must(tb, err)
	}
	Must(tb, zipped.Close())
	path = filepath.Join(TempDir(tb), "my downloads", "notes.mcpb")
	WriteFile(tb, path, archive.String())
	return path
}
