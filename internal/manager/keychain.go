package manager

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/keychain"
)

func (m *Manager) deleteTokens(ctx context.Context, server store.Server) error {
	ctx, cancel := context.WithTimeout(ctx, keychainLimit)
	defer cancel()
	for _, variable := range slices.Sorted(maps.Keys(server.Secrets)) {
		if server.Secrets[variable].Saved.IsZero() {
			continue
		}
		if err := m.keychain().Delete(ctx, itemName(server.Name, variable)); err != nil {
			return keychainProblem(err)
		}
	}
	return nil
}

// saveExactly makes sure of a text whose only other copy is about to go.
func (m *Manager) saveExactly(ctx context.Context, item, secret string) error {
	ctx, cancel := context.WithTimeout(ctx, keychainLimit)
	defer cancel()
	saved, err := "", m.keychain().Set(ctx, item, secret)
	if err == nil {
		saved, err = m.keychain().Get(ctx, item)
	}
	if err == nil && saved != secret {
		return &health.Problem{
			Code:    health.KeychainUnavailable,
			Message: text.T("Your keychain did not give back the token that it was given."),
			Next:    text.T("Nothing was changed. Sign out and in again, then try again."),
		}
	}
	return cmp.Or(keychainProblem(err), m.recordBus())
}

func (m *Manager) loadToken(ctx context.Context, limit time.Duration, server store.Server, variable string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	token, err := m.keychain().Get(ctx, itemName(server.Name, variable))
	if errors.Is(err, keychain.ErrNotFound) {
		return "", &health.Problem{
			Code: health.TokenMissing, Fix: health.FixToken, Server: server.Name,
			Message: text.T("The token for %s is not in your keychain.", titleOf(server)),
			Next:    text.T("Add it in MCP Tray."),
		}
	}
	return token, keychainProblem(err)
}

func keychainProblem(err error) error {
	switch {
	case errors.Is(err, keychain.ErrLocked):
		return &health.Problem{
			Code: health.KeychainLocked, Details: err.Error(),
			Message: text.T("Your keychain is locked."),
			Next:    text.T("Unlock it, then try again."),
		}
	case errors.Is(err, keychain.ErrTimeout):
		return &health.Problem{
			Code:    health.KeychainSlow,
			Message: text.T("Your keychain did not answer in time."),
			Next:    text.T("Look for a window that asks for its password, then try again."),
		}
	case errors.Is(err, keychain.ErrUnavailable):
		next := text.T("Sign out and in again, then try again.")
		if runtime.GOOS == "linux" {
			next = text.T("Install GNOME Keyring or KWallet, then sign out and in again.")
		}
		return &health.Problem{
			Code: health.KeychainUnavailable, Details: err.Error(), Next: next,
			Message: text.T("No keychain is available, and MCP Tray keeps tokens nowhere else."),
		}
	}
	return err
}
