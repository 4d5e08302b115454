package packages

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/procgroup"
	"mcptray/internal/setup/programs"
)

// An npm is one that works in a folder of its own. Its cache is there too, since the user's may be
// damaged or belong to root.
type npm struct {
	Request
	finder       programs.Finder
	node, script string
	dir          string
}

func (f NPM) npm(ctx context.Context, parent string, r Request) (_ *npm, done func(), _ error) {
	node, err := f.nodeFor(ctx, r, "")
	if err != nil {
		return nil, nil, err
	}
	n := &npm{Request: r, finder: f.Finder, node: node, script: f.NPM(node)}
	if n.script == "" {
		return nil, nil, f.Missing(r.Title, "npm")
	}
	if n.dir, done, err = scratch(parent); err != nil {
		return nil, nil, err
	}
	if err := os.WriteFile(filepath.Join(n.dir, "package.json"), []byte(`{"private":true}`), 0o600); err != nil {
		done()
		return nil, nil, err
	}
	return n, done, nil
}

func (n *npm) cache() string { return filepath.Join(n.dir, ".cache") }

// inOwnFolder keeps npm to the folder that it is started in, whatever its settings or the folders above say.
// --prefix would too, but npm then looks there for its machine-wide settings, with a company's registry and proxy.
var inOwnFolder = []string{"--global=false", "--location=project", "--workspaces=false"}

// run returns npm's output. fetched is called for each package that it has downloaded.
func (n *npm) run(ctx context.Context, fetched func(), args ...string) (string, error) {
	options := []string{
		"--cache", n.cache(), "--loglevel", "http", "--no-audit", "--no-fund", "--no-update-notifier", "--no-color",
		"--fetch-retries", "1", "--fetch-retry-mintimeout", "1000", "--fetch-retry-maxtimeout", "3000",
	}
	if n.Registry != "" {
		options = append(options, "--registry", n.Registry)
	}
	cmd := procgroup.Command(ctx, n.node, slices.Concat([]string{n.script}, args[:1], inOwnFolder, options, args[1:])...)
	var out, complaints strings.Builder
	log, logged := io.Pipe()
	cmd.Dir = n.dir
	cmd.Stdout, cmd.Stderr = &out, logged
	cmd.Env = slices.Concat(cmd.Environ(), n.finder.Environment(ctx, n.node), n.Environ)
	ended := make(chan error, 1)
	go func() {
		defer logged.Close()
		ended <- runToItsEnd(cmd)
	}()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "npm http fetch") && strings.Contains(line, ".tgz"):
			fetched()
		case !strings.HasPrefix(line, "npm http") && !strings.HasPrefix(line, "npm warn") && complaints.Len() < 4000:
			complaints.WriteString(line + "\n")
		}
	}
	_, _ = io.Copy(io.Discard, log) // after a line too long to scan
	if err := <-ended; err != nil {
		return "", cmp.Or[error](ctx.Err(), n.explain(cmp.Or(complaints.String(), err.Error())))
	}
	return out.String(), nil
}
