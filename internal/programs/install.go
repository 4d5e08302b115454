package programs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"mcptray/internal/atomicfile"
	"mcptray/internal/health"
	"mcptray/internal/text"
)

// lockFile is npm's record of the exact version of everything in an installation.
type lockFile struct {
	Packages map[string]struct {
		Version string            `json:"version"`
		Bin     map[string]string `json:"bin"`
		Engines json.RawMessage   `json:"engines"` // old packages have a list here
	} `json:"packages"`
}

// A Shelf is the folder that holds a server's installations, one for each version.
type Shelf string

func (s Shelf) folder(version string) string { return filepath.Join(string(s), version) }

// An installation is what its lock file says about a package.
type installation struct {
	version, program string // the program is relative to its folder
	leastNode        string
	packages         int
}

func readInstallation(dir string, p Package) (i installation, _ error) {
	data, err := os.ReadFile(filepath.Join(dir, "package-lock.json"))
	var lock lockFile
	if err == nil {
		err = json.Unmarshal(data, &lock)
	}
	if err != nil {
		return i, err
	}
	own := lock.Packages["node_modules/"+p.Name]
	var engines struct {
		Node string `json:"node"`
	}
	_ = json.Unmarshal(own.Engines, &engines)
	// As npx does: the only program, or else the one that is named like the package.
	program := own.Bin[cmp.Or(p.Bin, path.Base(p.Name))]
	if programs := distinct(slices.Collect(maps.Values(own.Bin))); p.Bin == "" && len(programs) == 1 {
		program = programs[0]
	}
	if !filepath.IsLocal(program) || !semver.IsValid("v"+own.Version) {
		return i, health.Invalid(text.T("The package %s has no program to run.", p.Name), text.T("Check the name against the server's own instructions."))
	}
	return installation{own.Version, filepath.Join("node_modules", p.Name, program), leastOf(engines.Node), len(lock.Packages) - 1}, nil
}

// An Install is a request to install a package.
type Install struct {
	Package
	Title     string // the server's, for messages
	LeastNode string // if the package needs a newer one than it says
	// Progress is told how many packages have been downloaded. The total is zero until it is known.
	Progress func(done, total int)
}

// Install puts a package on the shelf at one exact version, which it returns. Its versions are
// worked out first, so that no code of its runs on a Node that is too old.
func (f Finder) Install(ctx context.Context, shelf Shelf, in Install) (version string, _ error) {
	n, done, err := f.npm(ctx, in.Title, in.LeastNode, string(shelf), in.Package)
	if err != nil {
		return "", err
	}
	defer done()
	if err := os.WriteFile(filepath.Join(n.dir, "package.json"), []byte(`{"private":true}`), 0o600); err != nil {
		return "", err
	}
	in.Progress(0, 0)
	spec := in.Name + "@" + cmp.Or(in.Version, "latest")
	if _, err := n.run(ctx, func() {}, "install", "--package-lock", "--package-lock-only", "--lockfile-version", "3", "--save-exact", "--ignore-scripts", "--", spec); err != nil {
		return "", err
	}
	i, err := readInstallation(n.dir, in.Package)
	if err != nil {
		return "", err
	}
	if n.node, err = f.Node(ctx, in.Title, slices.MaxFunc([]string{in.LeastNode, i.leastNode}, semver.Compare)); err != nil {
		return "", err
	}
	if _, err := readInstallation(shelf.folder(i.version), in.Package); err == nil { // as after going back
		return i.version, nil
	}
	fetched := 0
	if _, err := n.run(ctx, func() {
		fetched++
		in.Progress(min(fetched, i.packages), i.packages)
	}, "install", "--package-lock"); err != nil { // "ci" refuses some of the lock files that npm itself writes
		return "", err
	}
	err = errors.Join(os.RemoveAll(filepath.Join(n.dir, ".cache")), os.RemoveAll(shelf.folder(i.version)), os.WriteFile(filepath.Join(n.dir, installedMark), nil, 0o600))
	return i.version, cmp.Or(err, atomicfile.Rename(n.dir, shelf.folder(i.version)))
}

// Start returns the start of the command that runs an installed package: a Node and a script, or a
// native program.
func (f Finder) Start(ctx context.Context, shelf Shelf, in Install) ([]string, error) {
	i, err := readInstallation(shelf.folder(in.Version), in.Package)
	program := filepath.Join(shelf.folder(in.Version), i.program)
	if err != nil || len(existing(program)) == 0 {
		return nil, &health.Problem{
			Code:    health.PackageMissing,
			Message: text.T("The files of %s are missing.", in.Title),
			Next:    text.T("Remove the server and add it again."),
		}
	}
	if !isScript(program) {
		return []string{program}, nil
	}
	node, err := f.Node(ctx, in.Title, slices.MaxFunc([]string{in.LeastNode, i.leastNode}, semver.Compare))
	return []string{node, program}, err
}

// installedMark is a file whose date is that of the end of the installation.
const installedMark = ".installed"

// CarryOver copies what a package has written into its own folder from one version to another. The
// official memory server, for one, keeps all of its user's data there.
func (s Shelf) CarryOver(name, from, to string) error {
	mark, err := os.Stat(filepath.Join(s.folder(from), installedMark))
	if err != nil {
		return nil //nolint:nilerr // That version is gone.
	}
	inside := filepath.Join("node_modules", name)
	return fs.WalkDir(os.DirFS(filepath.Join(s.folder(from), inside)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil || !info.ModTime().After(mark.ModTime()) {
			return err
		}
		source, err := os.Open(filepath.Join(s.folder(from), inside, name))
		if err != nil {
			return err
		}
		defer source.Close()
		target := filepath.Join(s.folder(to), inside, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		if err := atomicfile.Write(target, source, atomicfile.Options{Mode: info.Mode().Perm()}); err != nil {
			return err
		}
		return os.Chtimes(target, time.Time{}, time.Now().Add(time.Second)) // a coarse clock must still count it as written since
	})
}

// Keep deletes every installation but those of the given versions.
func (s Shelf) Keep(versions ...string) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if !slices.Contains(versions, entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			_ = os.RemoveAll(s.folder(entry.Name())) // one that is in use goes the next time
		}
	}
}
