package oldmemory

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/health"
	"mcptray/internal/base/procgroup"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

const (
	image        = "mcp/memory"
	imageScripts = "/app/dist"
	dockerLimit  = 2 * time.Minute
)

// A container is the official server as "docker run" starts it.
type container struct {
	in     definition.Invocation
	image  string
	named  string // its PathVariable
	mounts []mount
}

// A mount is a volume's name or a path on this computer, and where the container sees it.
type mount struct{ source, target string }

func containerOf(in definition.Invocation) (c container, ok bool) {
	words := in.Command
	name := programs.BaseName(words[0])
	if name != "docker" && name != "podman" || len(words) < 3 || words[1] != "run" {
		return c, false
	}
	c.in, c.image = in, words[len(words)-1]
	for i, word := range words[:len(words)-1] {
		option, value, joined := strings.Cut(word, "=")
		if !joined {
			value = words[i+1]
		}
		switch option {
		case "-v", "--volume":
			c.mounts = append(c.mounts, volumeOption(value))
		case "--mount":
			c.mounts = append(c.mounts, mountOption(value))
		case "-e", "--env":
			if variable, given, _ := strings.Cut(value, "="); variable == PathVariable {
				c.named = cmp.Or(given, in.Env[variable])
			}
		case "--env-file", "--volumes-from": // its file could be anywhere
			return c, false
		}
	}
	repository, _, _ := strings.Cut(strings.ReplaceAll(c.image, "@", ":"), ":")
	return c, strings.TrimPrefix(repository, "docker.io/") == image
}

// volumeOption reads SOURCE:TARGET[:OPTIONS], whose source may begin with a drive.
func volumeOption(value string) mount {
	i := strings.LastIndex(value, ":/")
	if i < 0 {
		return mount{}
	}
	target, _, _ := strings.Cut(value[i+1:], ":")
	return mount{value[:i], target}
}

func mountOption(value string) (m mount) {
	for pair := range strings.SplitSeq(value, ",") {
		switch key, given, _ := strings.Cut(pair, "="); key {
		case "source", "src":
			m.source = given
		case "target", "destination", "dst":
			m.target = given
		}
	}
	return m
}

// places has none if the file is in no mount, and so goes with each container.
func (c container) places(finder programs.Finder) (places []graph.Place) {
	var paths []string
	switch {
	case path.IsAbs(c.named):
		paths = []string{path.Clean(c.named)}
	case c.named != "":
		paths = []string{path.Join(imageScripts, c.named)}
	}
	// An old image ignores the variable, and the newest renames the older file, so each is looked for.
	for _, name := range usualNames {
		paths = append(paths, path.Join(imageScripts, name))
	}
	var onHost []string
	inVolumes := volume{container: c, finder: finder}
	for _, inside := range paths {
		m, rest, ok := c.mountOf(inside)
		switch source := definition.ExpandHome(m.source); {
		case !ok:
		case filepath.IsAbs(source):
			onHost = append(onHost, filepath.Join(source, rest))
		case !strings.ContainsAny(source, `/\`):
			inVolumes.add(m, inside)
		}
	}
	if i := slices.IndexFunc(onHost, computer.Exists); len(onHost) > 0 {
		places = append(places, file(onHost[max(i, 0)]))
	}
	if len(inVolumes.paths) > 0 {
		places = append(places, inVolumes)
	}
	return places
}

// mountOf returns the innermost mount that has a path, and the rest of the path.
func (c container) mountOf(inside string) (found mount, rest string, ok bool) {
	for _, m := range c.mounts {
		after, within := strings.CutPrefix(inside+"/", path.Clean(m.target)+"/")
		if within && m.source != "" && len(m.target) > len(found.target) {
			found, rest, ok = m, after, true
		}
	}
	return found, rest, ok
}

// A volume is a memory that only Docker can reach. It is the first of its paths that has a file.
type volume struct {
	container
	finder  programs.Finder
	volumes []mount
	paths   []string
}

func (v *volume) add(m mount, inside string) {
	if !slices.Contains(v.volumes, m) {
		v.volumes = append(v.volumes, m)
	}
	v.paths = append(v.paths, inside)
}

func (v volume) String() string { return v.volumes[0].source + ":" + v.paths[0] }

// chooseFile is the start of a script, which sets f to the first of its arguments that is a file, or to the first.
const chooseFile = `f=$1; for p; do if [ -f "$p" ]; then f=$p; break; fi; done; `

func (v volume) Read(ctx context.Context) (graph.File, error) {
	content, err := v.shell(ctx, chooseFile+`[ ! -f "$f" ] || cat "$f"`, nil)
	if err != nil {
		return graph.File{}, err
	}
	return memory.ReadFile(v.String(), bytes.NewReader(content))
}

func (v volume) Write(ctx context.Context, g graph.Graph) error {
	var content bytes.Buffer
	if err := g.WriteFile(&content); err != nil {
		return err
	}
	// The last line shows that the input was not cut short.
	const script = `k="$f` + keptSuffix + `"; { [ ! -f "$f" ] || [ -f "$k" ] || cp -p "$f" "$k"; } && cat > "$f.new" && ` +
		`[ "$(tail -n 1 "$f.new")" = " " ] && mv "$f.new" "$f"`
	content.WriteString(" \n")
	_, err := v.shell(ctx, chooseFile+script, &content)
	return err
}

// shell runs a script in the server's own image, with its volumes and no network.
func (v volume) shell(ctx context.Context, script string, input io.Reader) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, dockerLimit)
	defer cancel()
	words := []string{v.in.Command[0], "run", "-i", "--rm", "--network", "none", "--entrypoint", "sh"}
	for _, m := range v.volumes {
		words = append(words, "-v", m.source+":"+m.target)
	}
	words, _ = v.finder.Locate(slices.Concat(words, []string{v.image, "-c", script, "sh"}, v.paths))
	cmd := procgroup.Command(ctx, words[0], words[1:]...)
	var complaint strings.Builder
	cmd.Stdin, cmd.Stderr = input, &complaint
	cmd.Env = slices.Concat(cmd.Environ(), v.finder.Inherited(), v.in.Environ())
	out, err := cmd.Output()
	if err != nil {
		return nil, &health.Problem{
			Code: health.DockerNotRunning, Details: cmp.Or(complaint.String(), err.Error()),
			Message: text.T("The memory is in the Docker volume %s, which cannot be reached.", v.volumes[0].source),
			Next:    text.T("Nothing was changed. Start Docker Desktop, then try again."),
		}
	}
	return out, nil
}
