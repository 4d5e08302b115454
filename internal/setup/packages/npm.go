package packages

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/mod/semver"

	"mcptray/internal/base/atomicfile"
	"mcptray/internal/base/computer"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/state/definition"
)

// NPM installs with npm, on the Node that a Finder gives.
type NPM struct{ programs.Finder }

// lockFile is npm's record of the exact version of everything in an installation.
type lockFile struct {
	Packages map[string]struct {
		Version string            `json:"version"`
		Bin     map[string]string `json:"bin"`
		Engines json.RawMessage   `json:"engines"` // old packages have a list here
	} `json:"packages"`
}

// An installation is what its lock file says about a package.
type installation struct {
	version, program string // the program is relative to its folder
	bin              string // its name
	leastNode        string
	packages         int
}

func readInstallation(dir string, p Request) (i installation, _ error) {
	lock, err := atomicfile.ReadJSON[lockFile](filepath.Join(dir, "package-lock.json"))
	if err != nil {
		return i, err
	}
	own := lock.Packages["node_modules/"+p.Name]
	// As npx does: the only program, or else the one that is named like the package.
	bin := cmp.Or(p.Bin, path.Base(p.Name))
	if all := slices.Compact(slices.Sorted(maps.Values(own.Bin))); p.Bin == "" && len(all) == 1 {
		bin = slices.Min(slices.Collect(maps.Keys(own.Bin)))
	}
	program := own.Bin[bin]
	if !filepath.IsLocal(program) || !semver.IsValid("v"+own.Version) {
		return i, p.noProgram()
	}
	return installation{
		version:   own.Version,
		bin:       bin,
		program:   filepath.Join("node_modules", p.Name, program),
		leastNode: programs.LeastOf(gjson.GetBytes(own.Engines, "node").Str),
		packages:  len(lock.Packages) - 1,
	}, nil
}

// Install puts a package on the shelf at one exact version, which it returns. Its versions are
// worked out first, so that no code of its runs on a Node that is too old.
func (f NPM) Install(ctx context.Context, shelf Shelf, in Request) (version string, _ error) {
	n, done, err := f.npm(ctx, string(shelf), in)
	if err != nil {
		return "", err
	}
	defer done()
	in.tellFinding()
	resolve := []string{
		"install", "--package-lock", "--package-lock-only", "--lockfile-version", "3", "--save-exact", "--ignore-scripts",
		"--", in.Name + "@" + cmp.Or(in.Version, "latest"),
	}
	_, err = n.run(ctx, func() {}, append(resolve, in.With...)...)
	if err != nil {
		return "", err
	}
	i, err := readInstallation(n.dir, in)
	if err != nil {
		return "", err
	}
	if n.node, err = f.nodeFor(ctx, in, i.leastNode); err != nil {
		return "", err
	}
	if _, err := readWhole(shelf.folder(i.version), in); err == nil && !in.Afresh { // as after going back
		return i.version, nil
	}
	shipped, err := n.unpack(ctx, i)
	if err != nil {
		return "", err
	}
	return i.version, shelf.put(in.Name, i.version, n.dir, shipped)
}

// nodeFor returns the Node that a package is held to, if the computer has it, and else any that is new enough.
func (f NPM) nodeFor(ctx context.Context, in Request, least string) (string, error) {
	if held := f.OfLine(ctx, runtimes.Node, in.Node); held != "" {
		return held, nil
	}
	return f.Node(ctx, in.Title, in.LeastNode, least)
}

// unpack installs what the lock file in npm's folder names, and lists the result.
func (n *npm) unpack(ctx context.Context, i installation) (listing, error) {
	fetched := 0
	count := func() {
		fetched++
		n.tellParts(fetched, i.packages)
	}
	// "ci" refuses some of the lock files that npm itself writes.
	if _, err := n.run(ctx, count, "install", "--package-lock"); err != nil {
		return nil, err
	}
	if err := os.RemoveAll(n.cache()); err != nil {
		return nil, err
	}
	return listShipped(n.dir)
}

// EnsureListed gives an installation the list of what came with it, if it has none, by installing the
// very same packages once more beside it.
func (f NPM) EnsureListed(ctx context.Context, shelf Shelf, in Request) error {
	dir := shelf.folder(in.Version)
	if readListing(dir, shippedList) != nil {
		return nil
	}
	i, err := readInstallation(dir, in)
	if err != nil {
		return err
	}
	in.LeastNode = i.leastNode
	n, done, err := f.npm(ctx, string(shelf), in)
	if err != nil {
		return err
	}
	defer done()
	for _, file := range []string{"package.json", "package-lock.json"} {
		if err := copyEntry(filepath.Join(dir, file), filepath.Join(n.dir, file)); err != nil {
			return err
		}
	}
	shipped, err := n.unpack(ctx, i)
	if err != nil {
		return err
	}
	return shipped.write(dir, shippedList)
}

// Start returns an installed package with the words that start it: a Node and a script, or a native program.
func (f NPM) Start(ctx context.Context, shelf Shelf, in Request) (definition.Package, error) {
	i, err := readWhole(shelf.folder(in.Version), in)
	if err != nil {
		return in.Package, err
	}
	if len(in.With) > 0 || in.Node != "" { // for its Runner
		in.Bin = i.bin
	}
	in.Start = []string{i.program}
	first, _, _ := strings.Cut(head(i.program), "\n")
	if strings.HasSuffix(i.program, "js") || strings.HasPrefix(first, "#!") && strings.Contains(first, "node") {
		var node string
		node, err = f.nodeFor(ctx, in, i.leastNode)
		in.Start = []string{node, i.program}
	}
	return in.Package, err
}

// readWhole is readInstallation for one whose program is there, and gives that program's full path.
func readWhole(dir string, in Request) (installation, error) {
	i, err := readInstallation(dir, in)
	i.program = filepath.Join(dir, i.program)
	if err != nil || !computer.Exists(i.program) {
		return i, in.filesMissing()
	}
	return i, nil
}

// Newer returns the latest version of an installed package, or "" if it has that.
func (f NPM) Newer(ctx context.Context, in Request) (string, error) {
	n, done, err := f.npm(ctx, os.TempDir(), in)
	if err != nil {
		return "", err
	}
	defer done()
	said, err := n.run(ctx, func() {}, "view", "--no-json", "--", in.Name+"@latest", "version")
	latest := strings.TrimSpace(said)
	if err != nil || semver.Compare("v"+latest, "v"+in.Version) <= 0 {
		return "", err
	}
	return latest, nil
}

// Runner is the command that has npx run the version that is in use, without its arguments.
func (NPM) Runner(p definition.Package) []string {
	words := []string{"npx", "-y"}
	if p.Registry != "" {
		words = append(words, "--registry="+p.Registry)
	}
	if p.Bin == "" {
		return append(words, p.Name+"@"+p.Version)
	}
	words = append(words, "-p", p.Name+"@"+p.Version)
	for _, with := range p.With {
		words = append(words, "-p", with)
	}
	if p.Node != "" {
		words = append(words, "-p", "node@"+p.Node)
	}
	return append(words, p.Bin)
}
