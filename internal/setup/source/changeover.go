package source

import (
	"context"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// A server is held while it changes from one version to another: its command has
//
//	mcptray update NAME --await=WORDS --
//
// in front, where WORDS counts the words of the command that come before the server's arguments. Every
// launcher stops its process at that change, and starts no other until the shelf's LockStarts is free.
// Today's launchers wait by themselves; those of older versions run the command, which is AwaitUpdate.
// A server that is still held once the lock is free had its update killed, and stays on its version.
const (
	awaitOption = "--await="
	holdWords   = 5
)

func isHold(command []string) bool {
	return len(command) > holdWords && command[1] == "update" && strings.HasPrefix(command[3], awaitOption)
}

func isHeld(server definition.Server) bool {
	p := FactsOf(server).Package
	return p != nil && isHold(p.Start)
}

// unhold gives a package the Start that it has when it is not held.
func unhold(p *definition.Package) {
	if isHold(p.Start) {
		p.Start = p.Start[holdWords:]
	}
}

// changeOver stops every copy of a server, carries its files to another version, and has it start there.
// If that fails, it starts again as it was. Hold the shelf's LockVersions.
func (h Host) changeOver(ctx context.Context, server installed, next definition.Package, progress Progress) error {
	if err := h.listVersions(ctx, server, progress, server.pkg.Package, next); err != nil {
		return err
	}
	unlock, err := h.shelf(server.Name).LockStarts(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	h.Store.NoteWorking(server.Server)
	server.Server, err = h.restartWith(ctx, server.Name, func(p *definition.Package) {
		unhold(p)
		hold := []string{h.Self, "update", server.Name, awaitOption + strconv.Itoa(len(p.Start)), "--"}
		p.Start = append(hold, p.Start...)
	})
	if err != nil {
		return err
	}
	err = h.whileStopped(ctx, server.Described, server.pkg.Version, func() error {
		return h.shelf(server.Name).CarryOver(server.pkg.Name, server.pkg.Version, next.Version)
	})
	if err == nil {
		_, err = h.restartWith(ctx, server.Name, func(p *definition.Package) {
			p.Start, p.Previous, p.Version, p.Python = next.Start, p.Version, next.Version, next.Python
		})
	}
	if err != nil {
		_, _ = h.restartWith(context.WithoutCancel(ctx), server.Name, unhold) // or else the next start does
	}
	return err
}

// restartWith changes a server's package, and has its copies restart.
func (h Host) restartWith(ctx context.Context, name string, change func(*definition.Package)) (definition.Server, error) {
	return h.Store.Update(ctx, name, func(server *definition.Server) error {
		now, err := asInstalled(*server) // it may have been replaced by another of that name
		if err != nil {
			return err
		}
		change(&now.pkg.Package)
		server.Source = now.pkg.Package
		server.Restart()
		return nil
	})
}

// whileStopped has carry copy a held server's files once nothing runs it. A launcher that was starting as the hold
// began may show itself only later, so it copies again until it has waited for them all.
func (h Host) whileStopped(ctx context.Context, server definition.Described, version string, carry func() error) error {
	stopped := func(run store.Run) bool {
		return run.Restarts >= server.Restarts && (run.ServerPID == 0 || isWaiting(ctx, run.ServerPID))
	}
	for {
		awaited, allStopped := h.Store.AwaitRuns(ctx, server.Name, store.RestartLimit, stopped)
		if err := ctx.Err(); err != nil {
			return err
		}
		if !allStopped {
			return &health.Problem{
				Code:    health.StartTimeout,
				Message: text.T("%s did not stop, so it still has version %s.", server.Title(), version),
				Next:    text.T("Quit the AI app that uses it, then try again."),
			}
		}
		if err := carry(); err != nil {
			return err
		}
		isNew := func(run store.Run) bool {
			return !slices.ContainsFunc(awaited, func(known store.Run) bool { return known.ID == run.ID })
		}
		if !slices.ContainsFunc(h.Store.Runs(server.Name), isNew) {
			return nil
		}
	}
}

// isWaiting reports whether a launcher's process is the command of a held server.
func isWaiting(ctx context.Context, pid int) bool {
	command, _ := (&process.Process{Pid: int32(pid)}).CmdlineSliceWithContext(ctx) //nolint:gosec // A process id fits.
	return isHold(command)
}

// afterHold waits for the end of a server's hold, and returns the server as it is then.
func (h Host) afterHold(ctx context.Context, name string) (definition.Server, error) {
	unlock, err := h.shelf(name).LockStarts(ctx)
	if err != nil {
		return definition.Server{}, err
	}
	defer unlock()
	server, err := h.installed(name)
	if err != nil || !isHeld(server.Server) {
		return server.Server, err
	}
	_, _ = h.restartWith(ctx, name, unhold) // on a full disk, the next start tries again
	unhold(&server.pkg.Package)
	server.Source = server.pkg.Package
	return server.Server, nil
}

// AwaitUpdate waits for the end of a server's hold, and returns what runs it with args in the version that
// it has then.
func (h Host) AwaitUpdate(ctx context.Context, name string, args []string) (*exec.Cmd, error) {
	server, err := h.afterHold(ctx, name)
	if err != nil {
		return nil, err
	}
	command := slices.Concat(FactsOf(server).Package.Start, args)
	return exec.Command(command[0], command[1:]...), nil //nolint:noctx // The launcher ends it, with this process.
}
