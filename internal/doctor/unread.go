package doctor

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/runtimes"
)

// mostSearched is how many bytes of a server's files are searched. Of a larger one nothing is said.
const mostSearched = 30 << 20

// unreadCauses may come of a setting that a server has not read.
var unreadCauses = []health.Code{
	health.Unknown, health.CallsFail, health.CompanionClosed, health.ServiceClosed, health.AddressNotRead, health.Offline,
	health.PasswordRefused, health.FileMissing, health.NoTools, health.DatabaseAbsent, health.LoginNeeded,
}

// ofItsRuntime are the variables that something other than a server's own code reads.
const ofItsRuntime = `(?i)^(?:PATH|HOME|TZ|LANG|DEBUG|DISPLAY|NODE_.*|PYTHON.*|UV_.*|NPM_.*|SSL_.*|AWS_.*|PG.*|.*_PROXY)$`

// noteUnread adds to a patient's problem the variables of its entry that none of its own files has a word of.
func (p *patient) noteUnread() {
	folder := p.project()
	if l := p.newLab(); l.pkg != nil && l.kind == runtimes.Node && l.folder() != "" {
		folder = filepath.Join(l.folder(), "node_modules", l.pkg.Name)
	}
	isItsOwn := folder != "" && folder != filepath.Clean(p.Apps.System.Home)
	if !isItsOwn || p.started.Path == "" || !slices.Contains(unreadCauses, p.problem.Code) {
		return
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.invocation.Env)), regexp.MustCompile(ofItsRuntime).MatchString)
	if names = absentFrom(folder, names); len(names) > 0 {
		p.problem.Next = text.Sentences(p.problem.Next,
			text.T("Its own code and instructions never mention %s, so it may read that under another name.",
				text.List(names[:min(len(names), mostNamed)])))
	}
}

// noteStray adds to a patient's problem the file that has a second entry for it, which the user may have been editing.
func (p *patient) noteStray() {
	if p.isOurs() {
		return
	}
	for _, stray := range p.Apps.System.Strays(p.app.Client()) {
		if !stray.IsOff && slices.Contains(stray.Servers, p.entry.Name) && p.problem.Code != health.TokenExposed {
			p.problem.Next = text.Sentences(p.problem.Next,
				text.T("It is also set up in %s, which %s does not read.", stray.File, p.app.Name))
		}
	}
}

// absentFrom returns the names that are in no code or text in a folder, but for its libraries. It gives none if it
// cannot be sure.
func absentFrom(folder string, names []string) []string {
	searched, files := int64(0), os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case len(names) == 0:
			return fs.SkipAll
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || slices.Contains(libraryFolders, entry.Name())):
			return fs.SkipDir
		}
		const leastCost = 10 << 10 // so that a folder of many files ends the search too
		searched += leastCost
		info, err := entry.Info()
		isText := err == nil && info.Mode().IsRegular() && (isScript(path) || filepath.Ext(path) == ".md")
		if isText {
			searched += info.Size()
		}
		if searched > mostSearched {
			return fs.ErrInvalid
		}
		if isText {
			content, _ := fs.ReadFile(files, path) // one that cannot be read is not run either
			names = slices.DeleteFunc(names, func(name string) bool { return mentions(string(content), name) })
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return names
}

var libraryFolders = []string{"node_modules", "venv", "site-packages"}

// mentions is also true of code that makes its variables' names of a prefix and its own settings.
func mentions(code, name string) bool {
	return strings.Contains(code, name) || strings.Contains(code, "BaseSettings") || strings.Contains(code, ".env(")
}
