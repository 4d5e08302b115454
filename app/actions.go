package app

import (
	"context"

	"mcptray/app/ui"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
	"mcptray/internal/state/store"
	"mcptray/internal/status"
)

// A notice is news about a server, shown on its page: work under way, or how an action went.
// It is kept by the window, so that it outlasts a visit to another page.
type notice struct {
	message string
	cancel  context.CancelFunc // set while the work is under way
	problem *health.Problem
}

func (n *notice) underWay() bool { return n != nil && n.cancel != nil }

// notify replaces a server's notice. Good news goes away by itself.
func (w *window) notify(name string, n *notice) {
	w.notices[name] = n
	if n != nil && n.cancel == nil && n.problem == nil {
		ui.After(w.ctx, ui.ConfirmationTime, func() {
			if w.notices[name] == n {
				w.notify(name, nil)
			}
		})
	}
	w.setState(w.state)
}

// report returns what to call when an action on a server ends. success may be empty.
func (w *window) report(name, success string) func(error) {
	return func(err error) {
		problem := failure(err)
		switch {
		case problem != nil:
			w.notify(name, &notice{problem: problem})
		case err == nil && success != "":
			w.notify(name, &notice{message: success})
		default:
			w.notify(name, nil)
		}
	}
}

func (w *window) restart(name string) {
	if n := w.notices[name]; n.underWay() {
		n.cancel()
	}
	ctx, cancel := context.WithCancel(w.ctx)
	mine := &notice{message: text.T("Restarting…"), cancel: cancel}
	w.notify(name, mine)
	ui.Background(func() func() {
		result, err := w.manager.Restart(ctx, name)
		return func() {
			cancel()
			if w.notices[name] != mine {
				return
			}
			w.report(name, result.String())(err)
		}
	})
}

func (w *window) pause(name string, paused bool) {
	w.save(func(ctx context.Context) error { return w.manager.Pause(ctx, name, paused) }, w.report(name, ""))
}

// connect adds a server to each of the AI apps. One that fails does not stop the others.
func (w *window) connect(name string, clients ...string) {
	var actions []apps.Action
	for _, client := range clients {
		actions = append(actions, apps.Action{Verb: store.Connect, Client: client, Server: name})
	}
	w.act(text.T("Connecting"), w.report(name, ""), actions...)
}

func (w *window) disconnect(name, client string) {
	action := apps.Action{Verb: store.Disconnect, Client: client, Server: name}
	w.act(text.T("Disconnecting"), w.report(name, ""), action)
}

func (w *window) remove(server status.Server) {
	consequence := text.T("It will be taken out of your AI apps. You can undo this for 7 days.")
	if server.HasSavedToken() {
		consequence = text.T("It will be taken out of your AI apps, and its token deleted. You can undo the rest for 7 days.")
	}
	w.Confirm(text.T("Remove the %s server?", server.Title), consequence, text.T("Remove"), func() {
		w.act(text.T("Removing %s", server.Title), func(err error) {
			if _, stays := w.state.Server(server.Name); stays {
				w.report(server.Name, "")(err)
				return
			}
			w.notify(server.Name, nil)
			w.showRemoved()
			w.alert(err)
		}, apps.Action{Verb: store.Remove, Server: server.Name})
	})
}
