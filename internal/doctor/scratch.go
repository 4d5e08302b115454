package doctor

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcptray/internal/base/health"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/relay/trial"
	"mcptray/internal/setup/packages"
	"mcptray/internal/state/definition"
)

// maxStandIn is the size of the largest file of the user's that a scratch copy gets a copy of.
const maxStandIn = 64 << 20

// A scratchFolder is where one experiment runs. It stands in for the home folder, and for each of the user's
// files and folders that the server is given, so that a server finds nothing of the user's to change.
type scratchFolder struct {
	dir   string
	paths int // how many it stands in for
}

func newScratch(parent string) (*scratchFolder, error) {
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	s := &scratchFolder{dir: dir}
	return s, os.MkdirAll(filepath.Join(s.home(), "tmp"), 0o700)
}

func (s *scratchFolder) home() string { return filepath.Join(s.dir, "home") }

// environ points all of a user's own folders into the scratch one.
func (s *scratchFolder) environ() []string {
	env := []string{"HOME=" + s.home(), "USERPROFILE=" + s.home(), "PYTHONDONTWRITEBYTECODE=1"}
	for _, name := range []string{"TMPDIR", "TEMP", "TMP"} {
		env = append(env, name+"="+filepath.Join(s.home(), "tmp"))
	}
	for _, name := range []string{
		"APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME",
		"npm_config_cache", "UV_CACHE_DIR",
	} {
		env = append(env, name+"="+filepath.Join(s.home(), name))
	}
	return env
}

// standIn returns the word to give in the place of one that is, or ends in, a full path. A file is copied, a folder
// is empty, and what is missing stays so.
func (s *scratchFolder) standIn(word string) string {
	prefix, path := splitAtPath(word)
	if path == "" {
		return word
	}
	s.paths++
	twin := filepath.Join(s.dir, strconv.Itoa(s.paths), filepath.Base(path))
	// A stand-in that cannot be made only fails the experiment.
	if definition.Exists(filepath.Dir(path)) {
		_ = os.Mkdir(filepath.Dir(twin), 0o700)
	}
	switch info, err := os.Stat(path); {
	case err != nil:
	case info.IsDir():
		_ = os.Mkdir(twin, 0o700)
	case info.Mode().IsRegular() && info.Size() <= maxStandIn:
		_ = copyFile(path, twin, info.Mode().Perm())
	}
	return prefix + twin
}

// splitAtPath finds the full path in a word such as /a, --data=/a or sqlite:///a.
func splitAtPath(word string) (prefix, path string) {
	for _, separator := range []string{"", "=", ":///", "://", ":"} {
		before, after, found := strings.Cut(word, separator)
		if found && filepath.IsAbs(after) && !strings.HasPrefix(after, "//") {
			return before + separator, after
		}
	}
	return "", ""
}

func copyFile(from, to string, mode os.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer target.Close()
	_, err = io.Copy(target, source)
	return err
}

// arguments keeps a script, which is the server's code.
func (s *scratchFolder) arguments(args []string) []string {
	args = slices.Clone(args)
	for i, word := range args {
		if !isScript(word) {
			args[i] = s.standIn(word)
		}
	}
	return args
}

// codeVariables lead to programs and libraries.
var codeVariables = []string{"PATH", "NODE_PATH", "NODE_OPTIONS", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH"}

// variables gives stand-ins to those of env that are named.
func (s *scratchFolder) variables(env []string, named map[string]string) (changed []string) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if _, isNamed := named[name]; isNamed && !slices.Contains(codeVariables, strings.ToUpper(name)) {
			changed = append(changed, name+"="+s.standIn(value))
		}
	}
	return append(changed, s.environ()...)
}

// valueIn returns a variable as a command gets it.
func valueIn(command launcher.Command, name string) string {
	ignoresCase := runtime.GOOS == "windows" || strings.HasPrefix(name, "npm_") // as npm does
	for _, variable := range slices.Backward(command.Env) {
		found, value, _ := strings.Cut(variable, "=")
		if found == name || ignoresCase && strings.EqualFold(found, name) {
			return value
		}
	}
	if command.Exact {
		return ""
	}
	return os.Getenv(name)
}

// A bench starts scratch copies side by side.
type bench struct {
	dir   string // which holds them all
	turns sync.RWMutex

	// What the fresh installation has, once there is one.
	libraries []packages.Library
	servers   []string // its package's other programs that may be one
}

// try starts a command as far as its tool list. One that finds its port taken, perhaps by another experiment, is
// started again alone.
func (b *bench) try(ctx context.Context, like *trial.Probe, command launcher.Command) (worked bool, met health.Code) {
	start := func(turn sync.Locker) {
		turn.Lock()
		defer turn.Unlock()
		ctx, cancel := context.WithTimeout(ctx, experimentLimit)
		defer cancel()
		probe := &trial.Probe{As: like.As}
		worked, met = probe.Run(ctx, command) == nil && probe.Listed, ""
		if p := health.Read(health.Evidence{Output: said(probe)}); p != nil && !worked {
			met = p.Code
		}
	}
	start(b.turns.RLocker())
	if met == health.PortInUse {
		start(&b.turns)
	}
	return worked, met
}
