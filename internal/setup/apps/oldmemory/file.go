package oldmemory

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/computer"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

// keptSuffix ends the name of a copy of the server's file, as it was before MCP Tray first replaced it.
const keptSuffix = ".before-mcptray"

// A file is a memory on this computer.
type file string

func (f file) String() string { return string(f) }

func (f file) Read(context.Context) (graph.File, error) {
	content, err := os.Open(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return graph.File{}, nil
	}
	if err != nil {
		return graph.File{}, err
	}
	defer content.Close()
	return memory.ReadFile(string(f), content)
}

func (f file) Write(_ context.Context, g graph.Graph) error {
	path := string(f)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := keepCopy(path); err != nil {
		return err
	}
	var content bytes.Buffer
	if err := g.WriteFile(&content); err != nil {
		return err
	}
	return atomicfile.Write(path, &content, atomicfile.Options{Keep: true})
}

func keepCopy(path string) error {
	if !computer.Exists(path) || computer.Exists(path+keptSuffix) {
		return nil
	}
	old, err := os.Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	return atomicfile.Write(path+keptSuffix, old, atomicfile.Options{})
}
