package manager

import (
	"context"
	"errors"
	"io"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
	"mcptray/internal/relay/bridge"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// SignIn takes the user through a remote server's sign-in, and restarts its running copies. open is given the page
// for the browser. app is the zero App unless the user has just made one. Cancelling ctx ends the wait.
func (m *Manager) SignIn(ctx context.Context, name string, app credential.App, open func(page string)) error {
	server, err := m.remote(name)
	if err != nil {
		return err
	}
	return forServer(m.signIn(ctx, server, app, open), name)
}

func (m *Manager) signIn(ctx context.Context, server definition.Described, app credential.App, open func(string)) error {
	if server.SignIn == nil { // so that it is asked without any token that the sign-in will replace
		server.SignIn = &definition.SignIn{}
	}
	tokens, err := m.tokens.ForStart(ctx, server)
	if err != nil {
		return err
	}
	answer := source.Ask(ctx, server, tokens)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case answer.Is(health.Offline), answer.Is(health.NotAServer):
		return answer.Problem
	}
	attempt := credential.Attempt{Address: answer.Address, Challenge: answer.Challenge, App: app, Open: open}
	return m.tokens.SignIn(ctx, server, attempt)
}

// forServer says which server a problem's fix acts on. Trying again means signing in again.
func forServer(err error, name string) error {
	problem, ok := errors.AsType[*health.Problem](err)
	if !ok {
		return err
	}
	own := *problem
	own.Server = name
	if own.Code == health.Offline {
		own.Fix = health.FixSignIn
	}
	return &own
}

// SignOut forgets a server's sign-in, and reports whether the service has ended it too.
func (m *Manager) SignOut(ctx context.Context, name string) (revoked bool, _ error) {
	server, err := m.remote(name)
	if err != nil {
		return false, err
	}
	if server.SignIn == nil || server.SignIn.Saved.IsZero() {
		return false, health.Invalid(text.T("You are not signed in to %s.", server.Title()),
			text.T("There is nothing to do."))
	}
	revoked, err = m.tokens.SignOut(ctx, name)
	if err == nil {
		_ = m.AskAddress(ctx, name) // some also work with no sign-in
	}
	return revoked, err
}

func (m *Manager) remote(name string) (definition.Described, error) {
	server, err := m.Host.Server(name)
	if err == nil && source.FactsOf(server.Server).URL == "" {
		err = health.Invalid(text.T("%s runs on this computer, and has no sign-in.", server.Title()),
			text.T("Only a server at a web address has one."))
	}
	return server, err
}

// Bridge is the process behind a remote server's launcher. It returns when in ends.
func (m *Manager) Bridge(ctx context.Context, target bridge.Target, in io.Reader, out, log io.Writer) {
	opts := bridge.Options{Web: webclient.New(), Keeper: m.Host.Keeper(target), In: in, Out: out, Log: log}
	bridge.Bridge(ctx, target, opts)
}
