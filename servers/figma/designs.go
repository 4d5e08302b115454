package figma

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mcptray/internal/base/toolerror"
	"mcptray/internal/state/definition"
	"mcptray/servers/internal/outline"
	"mcptray/servers/kit"
)

const (
	ending    = ".fig"
	howToSave = "in Figma, choose File > Save local copy, and drop the file on MCP Tray."
	// maxLookedAt bounds the search of a chosen folder, which every call makes.
	maxLookedAt = 20_000
)

var designs = definition.Setting{
	Key: "designs", Type: definition.Documents, Ending: ending, Clean: definition.CleanFileOrFolder(ending),
	Label: "Saved designs",
	Help:  "In Figma, choose File > Save local copy, and drop the file on this window. No other file is ever read.",
}

// A shelf is the saved designs that the user has chosen, as they are now.
type shelf struct {
	files   []*savedFile // the newest first
	trouble []string     // sentences on what could not be looked through
}

func (s *server) shelf() (found shelf) {
	for _, chosen := range s.config.Settings[designs.Key] {
		switch info, err := os.Stat(chosen); {
		case err != nil:
			found.trouble = append(found.trouble, outline.Quote(chosen)+" is not there, or may not be read.")
		case info.IsDir():
			found.addFolder(chosen)
		default:
			found.add(chosen, info)
		}
	}
	slices.SortFunc(found.files, func(a, b *savedFile) int {
		return cmp.Or(b.info.ModTime().Compare(a.info.ModTime()), strings.Compare(a.path, b.path))
	})
	found.files = slices.CompactFunc(found.files, func(a, b *savedFile) bool { return a.path == b.path })

	uses := map[string]int{}
	for _, f := range found.files {
		uses[plainName(f.name)]++
	}
	for _, f := range found.files {
		if uses[plainName(f.name)] > 1 {
			f.name = f.path
		}
	}
	return found
}

func (s *shelf) add(path string, info fs.FileInfo) {
	s.files = append(s.files, &savedFile{path: path, name: filepath.Base(path), info: info})
}

// addFolder looks through the nearest folders first. It follows no link, which could lead out of the chosen one.
func (s *shelf) addFolder(top string) {
	left := maxLookedAt
	for folders := []string{top}; len(folders) > 0; folders = folders[1:] {
		if left < 0 {
			s.trouble = append(s.trouble, outline.Quote(top)+" holds too much to look through all its folders.")
			return
		}
		entries, err := os.ReadDir(folders[0])
		if err != nil {
			s.trouble = append(s.trouble, outline.Quote(folders[0])+" may not be read.")
		}
		left -= len(entries)
		for _, entry := range entries {
			name := entry.Name()
			switch {
			case strings.HasPrefix(name, ".") || name == "node_modules":
			case entry.IsDir():
				folders = append(folders, filepath.Join(folders[0], name))
			case definition.HasEnding(name, ending) && entry.Type()&fs.ModeSymlink == 0:
				if info, err := entry.Info(); err == nil {
					s.add(filepath.Join(folders[0], name), info)
				}
			}
		}
	}
}

// plainName is a file's name or path, however it is typed.
func plainName(name string) string {
	name = strings.ToLower(norm.NFC.String(filepath.ToSlash(name)))
	return strings.TrimSuffix(name, ending)
}

// slugOf keeps of a name what a link keeps.
func slugOf(name string) string {
	isSign := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }
	return strings.Join(strings.FieldsFunc(plainName(name), isSign), "-")
}

func (s shelf) matching(fits func(*savedFile) bool) []*savedFile {
	return slices.DeleteFunc(slices.Clone(s.files), func(f *savedFile) bool { return !fits(f) })
}

// resolve says which file a tool's url means. Only one of the user's chosen files is ever returned.
func (s *server) resolve(given string) (link, *savedFile, error) {
	l, err := parseLink(given)
	isLink := findURL(given) != nil
	switch {
	case isLink && (err != nil || s.config.Token != ""):
		return l, nil, err
	case len(s.config.Settings[designs.Key]) == 0 && definition.HasEnding(given, ending):
		return l, nil, kit.Fail(toolerror.NotConfigured, "No saved design is chosen. Ask the user to drop the file on MCP Tray.")
	case len(s.config.Settings[designs.Key]) == 0:
		return l, nil, err
	}

	all := s.shelf()
	if isLink { // with no token, a saved copy by the same name stands in for it
		copies := all.matching(func(f *savedFile) bool { return l.slug != "" && slugOf(stemOf(f.path)) == slugOf(l.slug) })
		if len(copies) == 0 {
			return l, nil, kit.Fail(toolerror.NotConfigured, "A link needs a token, and no saved design has its name. "+
				"Ask the user to add a token in MCP Tray, or to save a copy: %s%s", howToSave, all.names())
		}
		copies[0].remark = " There is no token, so it stands in for the link, which has its name."
		return l, copies[0], nil
	}

	name, node, _ := strings.Cut(strings.Trim(given, "\"'` \t\r\n"), "?node-id=")
	l.node, err = parseNode(node)
	if err != nil {
		return l, nil, err
	}
	file, err := all.named(name)
	return l, file, err
}

// named returns the file whose path ends in a name.
func (s shelf) named(name string) (*savedFile, error) {
	end := "/" + strings.TrimPrefix(plainName(definition.ExpandHome(name)), "/")
	found := s.matching(func(f *savedFile) bool { return strings.HasSuffix("/"+plainName(f.path), end) })
	if exact := s.matching(func(f *savedFile) bool { return f.path == name }); len(exact) == 1 {
		found = exact
	}
	switch len(found) {
	case 0:
		return nil, kit.Fail(toolerror.NotFound, "%.200q is not a Figma link, or one of the saved designs that the user chose. "+
			"To add one, the user drops it on MCP Tray.%s", name, s.names())
	case 1:
	default:
		return nil, kit.Fail(toolerror.InvalidArgument, "Several saved designs have that name.%s", shelf{files: found}.names())
	}
	file := found[0]
	newest := s.matching(func(f *savedFile) bool {
		return filepath.Dir(f.path) == filepath.Dir(file.path) && stemOf(f.path) == stemOf(file.path)
	})[0]
	if newest != file {
		file.remark = fmt.Sprintf(" %s is newer, and may be a later save of the same design.", outline.Quote(newest.name))
	}
	return file, nil
}

// stemOf is a file's name without the number that a browser adds to a second download, as in "Shop (1).fig".
func stemOf(path string) string {
	stem := plainName(filepath.Base(path))
	if i := strings.LastIndexByte(stem, '('); i > 0 && madeOf(strings.TrimSuffix(stem[i+1:], ")"), digits) {
		return strings.TrimSpace(stem[:i])
	}
	return stem
}

// names ends a message with the newest files, and with what could not be looked through.
func (s shelf) names() (sentences string) {
	const most = 10
	var names []string
	for _, f := range s.files[:min(len(s.files), most)] {
		names = append(names, outline.Quote(f.name))
	}
	if len(s.files) > most {
		names = append(names, "and more, which list_designs has")
	}
	if names != nil {
		sentences = " Give one of: " + strings.Join(names, ", ") + "."
	}
	return strings.Join(append([]string{sentences}, s.trouble[:min(len(s.trouble), most)]...), " ")
}

type listInput struct{ kit.Paged }

func (s *server) list(_ context.Context, in listInput) (string, error) {
	all := s.shelf()
	lines := []string{"The saved designs, newest first. Give one's name as url."}
	if len(all.files) == 0 {
		lines[0] = "There are no saved designs. The user can add one: " + howToSave
	}
	for _, f := range all.files {
		const megabyte = 1e6
		lines = append(lines, fmt.Sprintf("%s %s MB, written %s",
			outline.Quote(f.name), outline.Number(float64(f.info.Size())/megabyte), f.info.ModTime().Format(dateLayout)))
	}
	lines = append(lines, all.trouble...)
	return in.Page(len(lines), func(i int) string { return lines[i] })
}
