package programs

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/computer"
	"mcptray/internal/base/webclient"
	"mcptray/internal/setup/runtimes"
)

// Inherited returns the terminal's variables that this process lacks, as NAME=VALUE. The proxy's go
// together, so that two different ones are never mixed.
func (f Finder) Inherited() []string { return f.lacking(f.terminalVariables()) }

func (f Finder) terminalVariables() map[string]string {
	variables := map[string]string{}
	maps.Copy(variables, f.Terminal.Variables)
	if slices.ContainsFunc(proxyVariables, func(name string) bool { return f.Getenv(name) != "" }) {
		maps.DeleteFunc(variables, func(name, _ string) bool { return slices.Contains(proxyVariables, name) })
	}
	return variables
}

func (f Finder) lacking(variables map[string]string) (env []string) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if variables[name] != "" && f.Getenv(name) == "" {
			env = append(env, name+"="+variables[name])
		}
	}
	return env
}

// Environment is what to add to this process's environment for someone else's program.
func (f Finder) Environment(ctx context.Context, program string) []string {
	variables := f.terminalVariables()
	maps.Copy(variables, map[string]string{
		"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1",
		"NODE_USE_SYSTEM_CA": "1", "UV_SYSTEM_CERTS": "1",
	})
	for name, mirror := range f.Depot().Mirrors() {
		variables[name] = cmp.Or(variables[name], variables[strings.ToUpper(name)], mirror)
	}
	if f.Depot().Holds(program) {
		maps.Copy(variables, f.Depot().Confinement())
	}
	f.addProxy(ctx, variables)
	if f.OS == "windows" {
		variables["PATHEXT"] = ".COM;.EXE;.BAT;.CMD"
		maps.Copy(variables, f.WindowsDefaults())
	}
	path := slices.Concat(f.Terminal.Path, filepath.SplitList(f.Getenv("PATH")), f.ownFolders(runtimes.Kinds...))
	// A script finds "node" on the PATH, where an AI app may have put the oldest one first. Likewise for the
	// programs of a virtual environment, which has "activate".
	folder := filepath.Dir(program)
	isBeside := func(name string) bool { return computer.Exists(filepath.Join(folder, name)) }
	if filepath.IsAbs(program) && slices.ContainsFunc([]string{"node", "node.exe", "uv", "docker", "activate"}, isBeside) {
		path = slices.Insert(path, 0, folder)
	}
	return append(f.lacking(variables), "PATH="+strings.Join(distinct(path), string(filepath.ListSeparator)))
}

// addProxy sets the system's proxy if no variable names one, and has Node use whichever there is.
func (f Finder) addProxy(ctx context.Context, variables map[string]string) {
	value := func(name string) string {
		lower := strings.ToLower(name)
		return cmp.Or(f.Getenv(name), variables[name], f.Getenv(lower), variables[lower])
	}
	if value("HTTPS_PROXY") == "" && value("HTTP_PROXY") == "" {
		system := webclient.Settings(ctx)
		variables["HTTPS_PROXY"] = system.HTTPSProxy
		variables["HTTP_PROXY"] = system.HTTPProxy
		variables["NO_PROXY"] = system.NoProxy
	}
	// Node ignores a proxy unless told, and unlike Go it would then use it for this computer too.
	if strings.HasPrefix(value("HTTPS_PROXY"), "http") {
		variables["NODE_USE_ENV_PROXY"] = "1"
		variables["NO_PROXY"] = strings.Trim(value("NO_PROXY")+",localhost,127.0.0.1,::1", ",")
	}
}
