package programs

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/procgroup"
	"mcptray/internal/state/store"
)

var (
	proxyVariables = []string{
		"HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "all_proxy", "no_proxy",
	}
	otherVariables = []string{
		"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE",
		"NPM_CONFIG_REGISTRY", "NPM_CONFIG_USERCONFIG", "NPM_CONFIG_GLOBALCONFIG", "NPM_CONFIG_PREFIX",
		"npm_config_registry", "npm_config_userconfig", "npm_config_globalconfig", "npm_config_prefix",
		"UV_DEFAULT_INDEX", "UV_PYTHON_INSTALL_MIRROR", "DOCKER_HOST", "DOCKER_CONTEXT",
		"LANG", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR",
	}
)

// shellLimit is for start-up files that load a version manager, or wait for a key.
const shellLimit = 5 * time.Second

// Survey asks the user's login shell, which takes a moment. What this process has comes first, since
// it may itself be in a terminal. An address with a user's name is left out, since this is saved.
func (f Finder) Survey(ctx context.Context) store.Terminal {
	login := f.loginShell(ctx)
	paths := [][]string{filepath.SplitList(f.Getenv("PATH")), filepath.SplitList(login["PATH"])}
	if f.Getenv("TERM") == "" { // a desktop app's PATH is only the system's
		slices.Reverse(paths)
	}
	t := store.Terminal{Path: searchPath(slices.Concat(paths...)), Variables: map[string]string{}}
	for _, name := range slices.Concat(proxyVariables, otherVariables) {
		if value := cmp.Or(f.Getenv(name), login[name]); value != "" && !strings.Contains(value, "@") {
			t.Variables[name] = value
		}
	}
	return t
}

// Exported returns the names of the variables that the user's terminal has. That takes a moment.
func (f Finder) Exported(ctx context.Context) []string {
	return slices.Sorted(maps.Keys(f.loginShell(ctx)))
}

func (f Finder) loginShell(ctx context.Context) map[string]string {
	const mark = "MCPTRAY-ENVIRONMENT"
	shell := f.Getenv("SHELL")
	if f.OS == "windows" || !filepath.IsAbs(shell) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, shellLimit)
	defer cancel()
	cmd := procgroup.Command(ctx, shell, "-i", "-l", "-c", "echo "+mark+"; /usr/bin/env")
	cmd.Dir = f.Home
	output, _ := cmd.Output() // a start-up file that fails may still have set things
	_, listing, _ := strings.Cut(string(output), mark+"\n")
	variables := map[string]string{}
	for line := range strings.Lines(listing) {
		if name, value, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "="); ok {
			variables[name] = value
		}
	}
	return variables
}

// Run runs a program as a terminal would, and waits for it.
func (f Finder) Run(ctx context.Context, words ...string) error {
	words, _ = f.Locate(words)
	return procgroup.Command(ctx, words[0], words[1:]...).Run()
}
