package credential

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

const checkLimit = 8 * time.Second

// Pasted is a token as the user gave it.
type Pasted struct {
	Text    string
	Expires string // for a token with a lifetime; see ReadExpiry
	Agreed  bool   // the user has agreed to a change of account, or to the download of Node.js
}

// Check finds the token in what was pasted, and asks its service about it. It fails if the token cannot be right;
// a service that cannot be reached gives the zero Verdict. It stores nothing.
func Check(
	ctx context.Context, form definition.Form, t *definition.Token, settings definition.Settings, pasted string,
) (token string, _ definition.Verdict, _ error) {
	token, err := tokenIn(t, pasted)
	if err != nil || !form.CanCheck(t, settings) {
		return token, definition.Verdict{}, err
	}
	limited, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	verdict, err := t.Check(limited, settings, token)
	return token, verdict, errors.Join(err, ctx.Err())
}

func tokenIn(t *definition.Token, pasted string) (string, error) {
	isWord := t.Known() && t.Extract == nil && !t.OfBundle
	token := strings.TrimFunc(pasted, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || isWord && strings.ContainsRune("\"'`“”‘’", r)
	})
	switch {
	case token == "":
		return "", health.Invalid(text.T("The token is empty."), text.T("Copy it again, then paste it."))
	case len(token) > MaxToken:
		return "", health.Invalid(text.T("That is over %d KB, which is too long for a token.", MaxToken>>10),
			text.T("Copy only the token, then paste it."))
	case snippet.IsPlaceholder(token):
		return "", health.Invalid(text.T("That is a sample from the instructions, not a token."),
			text.T("Get your own from the service, then paste it."))
	case t.Extract != nil:
		return t.Extract(token)
	case strings.Contains(token, "\x00"), isWord && strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", notAToken()
	}
	return token, nil
}

func notAToken() error {
	return health.Invalid(text.T("That has spaces or characters that a token does not have."),
		text.T("Copy only the token, then paste it."))
}

// Accept checks a token for one of a server's variables, and returns it with the Secret that the server is to have.
func Accept(ctx context.Context, server definition.Described, variable string, pasted Pasted) (string, definition.Secret, error) {
	server.Settings = maps.Clone(server.Settings)
	delete(server.Settings, variable) // the token takes its place
	t, old := server.Form.Token(variable), server.Secrets[variable]
	secret := definition.Secret{Saved: time.Now(), For: server.Hosts(), Inline: old.Inline, Presumed: old.Presumed}
	secret.Verbatim = old.Verbatim && old.Presumed // it may be a part of an address, with its slashes
	var err error
	switch {
	case server.Invocation().URL != "" && !httpguts.ValidHeaderFieldValue(strings.TrimSpace(pasted.Text)):
		err = notAToken()
	case t.Lifetime > 0:
		secret.Expires, err = ReadExpiry(t, pasted.Expires, secret.Saved)
	case pasted.Expires != "":
		err = health.Invalid(text.T("MCP Tray keeps no expiry date for %s.", server.Title()),
			text.T("Leave the date out."))
	}
	if err != nil {
		return "", secret, err
	}
	token, verdict, err := Check(ctx, server.Form, t, server.Settings, pasted.Text)
	return token, judged(secret, verdict), err
}

func judged(secret definition.Secret, verdict definition.Verdict) definition.Secret {
	if verdict.Accepted {
		secret.Checked, secret.Rejected = time.Now(), false
		secret.Account, secret.Lacks = verdict.Account, verdict.Lacks
	}
	return secret
}

// Recheck asks a server's service about the saved token, and records the answer.
func (s Store) Recheck(ctx context.Context, server definition.Described) (Token, error) {
	t := server.Form.MainToken()
	switch {
	case !server.Form.CanCheck(t, server.Settings) || givesWay(server, t.Variable):
		return Token{}, health.Invalid(text.T("%s has no token that MCP Tray can check.", server.Title()),
			text.T("Call one of its tools to try it."))
	case server.HasMoved(t.Variable):
		return Token{}, addressChanged(server)
	}
	token, err := s.Get(ctx, server, t.Variable)
	if err != nil {
		return Token{}, err
	}
	_, verdict, err := Check(ctx, server.Form, t, server.Settings, token)
	rejected := health.Is(err, health.TokenRejected)
	if !rejected && !verdict.Accepted {
		return Token{}, &health.Problem{
			Code:    health.Offline,
			Message: text.T("%s cannot be reached, so the token was not checked.", server.Form.Title),
			Next:    text.T("Check the internet connection, then try again."),
		}
	}
	checked := server.Secrets[t.Variable].Saved
	server.Server, err = s.Files.Update(ctx, server.Name, func(now *definition.Server) error {
		if secret, ok := now.Secrets[t.Variable]; ok && secret.Saved.Equal(checked) { // not replaced meanwhile
			secret.Rejected = rejected
			now.SetSecret(t.Variable, judged(secret, verdict))
		}
		return nil
	})
	if err == nil && rejected {
		err = noLongerAccepted(server)
	}
	return TokenOf(server, t.Variable, nil), err
}
