package files

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

// maxResult keeps an answer inside the smallest limit among the apps, 25,000 tokens.
const maxResult = 60_000

func (f folders) listAllowed(context.Context, struct{}) (string, error) {
	return "Allowed directories:\n" + strings.Join(f, "\n"), f.configured()
}

type listInput struct {
	Path   string `json:"path" jsonschema:"the folder; absolute, or relative to a shared folder"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many names to skip, to continue a long listing"`
}

func (f folders) listDirectory(_ context.Context, in listInput) (string, error) {
	dir, info, err := f.open(in.Path)
	if err != nil {
		return "", err
	}
	defer dir.Close()
	if !info.IsDir() {
		return "", kit.Fail(toolerror.InvalidArgument, "%s is a file. Use read_text_file to read it.", in.Path)
	}
	entries, err := dir.ReadDir(-1)
	if err != nil {
		return "", f.explain(in.Path, err)
	}
	if len(entries) == 0 {
		return "The folder is empty.", nil
	}
	if in.Offset < 0 || in.Offset >= len(entries) {
		return "", kit.Fail(toolerror.InvalidArgument, "offset must be from 0 to %d for this folder.", len(entries)-1)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	var out strings.Builder
	for i, entry := range entries[in.Offset:] {
		if out.Len() > maxResult {
			fmt.Fprintf(&out, "[%d more. Call again with offset=%d.]", len(entries)-in.Offset-i, in.Offset+i)
			break
		}
		mark := "[FILE]"
		if isFolder(dir.Name(), entry) {
			mark = "[DIR]"
		}
		fmt.Fprintln(&out, mark, entry.Name())
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

func isFolder(dir string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	target, err := os.Stat(filepath.Join(dir, entry.Name()))
	return err == nil && target.IsDir()
}
