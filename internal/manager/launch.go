package manager

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"

	"mcptray/internal/health"
	"mcptray/internal/launcher"
	"mcptray/internal/store"
	"mcptray/servers/kit"
)

// Run is the launcher that an AI app starts. It returns when the app hangs up or ctx ends.
func (m *Manager) Run(ctx context.Context, name, client string, in io.Reader, out, stderr io.Writer) {
	opts := m.launcherOptions(name)
	opts.Client, opts.In, opts.Out, opts.Err = client, in, out, stderr
	launcher.Run(ctx, opts)
}

func (m *Manager) launcherOptions(name string) launcher.Options {
	server, _ := m.store.Server(name) // the launcher reads it too, and explains any error
	return launcher.Options{
		Store: m.store, Name: name, Title: titleOf(server), Prepare: m.command,
		Tools: func() []json.RawMessage { return m.bundledTools(server) },
	}
}

// command says how to start a server. Its tokens travel in its environment only. A bundled one
// always works in its data folder.
func (m *Manager) command(ctx context.Context, server store.Server) (launcher.Command, error) {
	if problem := needsSetup(server); problem != nil {
		return launcher.Command{}, problem
	}
	c := launcher.Command{Dir: server.Dir}
	keys := slices.Sorted(maps.Keys(server.Settings))
	if server.Kind != "" {
		c.Path, c.Args, c.Bundled = m.self, []string{"serve", server.Kind, "--data", "."}, true
		for _, key := range keys {
			for _, value := range server.Settings[key] {
				c.Args = append(c.Args, "--set", key+"="+value)
			}
		}
	} else {
		c.Path, c.Args = server.Command[0], server.Command[1:]
		for _, key := range keys {
			c.Env = append(c.Env, key+"="+kit.Settings(server.Settings).Get(key))
		}
	}
	for variable := range server.Secrets {
		token, err := m.loadToken(ctx, launcherKeychainLimit, server, variable)
		if err != nil {
			return c, forServer(health.From(err), server.Name)
		}
		c.Env, c.Secrets = append(c.Env, variable+"="+token), append(c.Secrets, token)
	}
	if _, err := os.Stat(c.Dir); err == nil && !c.Bundled {
		return c, nil
	}
	var err error
	c.Dir, err = m.store.DataDir(server.Name)
	return c, err
}

// forServer returns a launcher's problem with a fix for the named server.
func forServer(problem *health.Problem, name string) *health.Problem {
	p := *problem
	p.Server = name
	if p.Fix == "" {
		p.Fix = health.FixRestart
	}
	return &p
}
