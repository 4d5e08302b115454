package manager

import (
	"context"
	"io"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// Run is the launcher that an AI app starts. It returns when the app hangs up or ctx ends.
func (m *Manager) Run(ctx context.Context, name, client string, in io.Reader, out, stderr io.Writer) {
	server, _ := m.Host.Server(name) // the launcher reads it too, and explains any error
	opts := m.Host.Launcher(server, source.Caller{Client: client, Environ: m.Environ})
	opts.In, opts.Out, opts.Err = in, out, stderr
	opts.Policy = policyOf(server, client)
	opts.Basis = func(now definition.Server) launcher.Basis { return m.Host.Basis(now, m.Environ) }
	launcher.Run(ctx, opts)
}

// KeepRunning says whether a server starts with its AI apps, or may sleep until they need it. Copies that are
// asleep wake; none that runs is stopped.
func (m *Manager) KeepRunning(ctx context.Context, name string, on bool) error {
	_, err := m.store.Update(ctx, name, func(server *definition.Server) error {
		server.KeepRunning = on
		return nil
	})
	return err
}

// Restarted says how a restart went.
type Restarted struct {
	Copies int // the running copies that were replaced
	Tools  int // with no copies, the number of tools at a trial start
}

func (r Restarted) String() string {
	if r.Copies > 0 {
		return text.T("Restarted. Your AI apps stayed connected.")
	}
	return text.T("Not in use now. A trial start worked, with %s.", text.Count(r.Tools, "1 tool", "%d tools"))
}

// Restart replaces the process of every running copy of a server, wakes those that are asleep, and waits for the
// outcome. With no copies, it starts one as a trial.
func (m *Manager) Restart(ctx context.Context, name string) (Restarted, error) {
	if server, err := m.store.Server(name); err == nil && !source.FactsOf(server).BuiltIn() {
		if err := m.Host.Survey(ctx); err != nil { // a program may have been installed, or the proxy changed
			return Restarted{}, err
		}
	}
	server, err := m.store.Update(ctx, name, func(server *definition.Server) error {
		server.Restart()
		return nil
	})
	if err != nil {
		return Restarted{}, err
	}
	m.store.SaveCheckup(name, store.Checkup{Worked: m.store.Checkup(name).Worked}) // the outcome replaces any finding
	runs, allReacted := m.store.AwaitRuns(ctx, name, store.RestartLimit, func(run store.Run) bool {
		return run.Own || run.Restarts >= server.Restarts && run.Phase != store.Starting
	})
	runs = store.OfApps(runs)
	failed := slices.IndexFunc(runs, func(run store.Run) bool { return run.Problem != nil })
	switch {
	case failed >= 0:
		return Restarted{}, runs[failed].Problem.ForServer(name)
	case ctx.Err() != nil:
		return Restarted{}, ctx.Err()
	case !allReacted:
		return Restarted{}, &health.Problem{
			Code:    health.StartTimeout,
			Message: text.T("%s did not react to the restart.", source.Describe(server).Title()),
			Next:    text.T("Quit the AI app that uses it, and open it again."),
		}
	case len(runs) == 0:
		tools, err := m.Tools(ctx, name)
		return Restarted{Tools: len(tools)}, err
	}
	return Restarted{Copies: len(runs)}, nil
}
