package manager

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/source"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

// WithMemory lets use read or change what a built-in Memory remembers.
func (m *Manager) WithMemory(name string, use func(graph.Store) error) error {
	server, err := m.Host.Server(name)
	if err != nil {
		return err
	}
	if source.FactsOf(server.Server).Kind != memory.Kind {
		return health.Invalid(text.T("%s is not the built-in Memory.", server.Title()),
			text.T("Add that, or swap to it with: mcptray swap %s", name))
	}
	kept := memory.In(m.store.DataPath(name))
	return memory.Problem(kept, use(kept))
}

// A MemoryFormat is a kind of export.
type MemoryFormat int

// The formats.
const (
	MemoryBackup   MemoryFormat = iota // the official server's file
	MemoryDocument                     // plain text, for a person
)

// MemoryFormatOf goes by the end of a file's name.
func MemoryFormatOf(name string) MemoryFormat {
	if strings.EqualFold(filepath.Ext(name), ".txt") {
		return MemoryDocument
	}
	return MemoryBackup
}

// ExportMemory writes all that is remembered.
func (m *Manager) ExportMemory(ctx context.Context, name, path string, format MemoryFormat) error {
	var all graph.Graph
	err := m.WithMemory(name, func(kept graph.Store) error {
		return kept.View(ctx, func(r *graph.Reader) error {
			all = r.All()
			return nil
		})
	})
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if format == MemoryDocument {
		content.WriteString(memory.Document(all))
	} else if err := all.WriteFile(&content); err != nil {
		return err
	}
	err = atomicfile.Write(path, &content, atomicfile.Options{Keep: true})
	if errors.Is(err, fs.ErrNotExist) {
		return health.Invalid(text.T("There is no folder %s.", filepath.Dir(path)), text.T("Check the name."))
	}
	return err
}

// ImportMemory adds what a file of the official server holds, and says how that went.
func (m *Manager) ImportMemory(ctx context.Context, name, path string) (outcome string, _ error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return "", health.Invalid(text.T("There is no file %s.", path), text.T("Check the name."))
	}
	content, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer content.Close()
	file, err := memory.ReadFile(filepath.Base(path), content)
	if err != nil {
		return "", err
	}
	if err := m.WithMemory(name, func(kept graph.Store) error { return kept.Import(ctx, file.Graph) }); err != nil {
		return "", err
	}
	counts := file.Counts()
	outcome = text.T("Imported %s and %s.", memory.Topics(counts.Entities), memory.Connections(counts.Relations))
	return strings.TrimSpace(outcome + " " + memory.Unread(filepath.Base(path), file)), nil
}
