package credential

import (
	"context"
	"errors"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
)

// A TokenSource gives one running copy of a remote server the token of its sign-in. It is safe for concurrent use.
type TokenSource struct {
	store  Store
	server definition.Described // as the copy started
	origin string
	renew  Renewer

	busy   chan struct{} // a lock for the rest, which a wait can give up on
	access oauth.Access
	asked  []string // the grant's scopes
}

// A Renewer calls Renew, best in a process that no AI app kills.
type Renewer func(context.Context, Renewal) Renewed

// TokenSource returns the source for requests to an address.
func (s Store) TokenSource(server definition.Described, address string, renew Renewer) *TokenSource {
	return &TokenSource{store: s, server: server, origin: oauth.Origin(address), renew: renew, busy: make(chan struct{}, 1)}
}

func (t *TokenSource) lock(ctx context.Context) error {
	select {
	case t.busy <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *TokenSource) unlock() { <-t.busy }

// Token returns the token to send, or "" if the user has not signed in. rejected, if set, is one that the server has
// just turned away.
func (t *TokenSource) Token(ctx context.Context, rejected string) (string, error) {
	if !t.server.SignedIn() {
		return "", nil
	}
	if err := t.lock(ctx); err != nil {
		return "", err
	}
	defer t.unlock()
	usable := func() bool { return t.access.Fresh() && t.access.Token != rejected }
	if usable() {
		return t.access.Token, nil
	}
	err := t.read(ctx)
	if err == nil && !usable() {
		err = t.replace(ctx)
	}
	switch {
	case err == nil:
		return t.access.Token, nil
	case t.access.Unexpired() && t.access.Token != rejected: // it was only due, and lasts through a short outage
		t.access.Due = t.access.Expires
		return t.access.Token, nil
	case health.Is(err, health.SignInNeeded):
		t.note(ctx, oauth.Challenge{})
	}
	return "", err
}

// read takes up the stored token, which another copy may have renewed.
func (t *TokenSource) read(ctx context.Context) error {
	turn, err := t.store.takeTurn(ctx, t.server.Name, launcherLimit)
	if err != nil {
		return err
	}
	defer turn.end()
	grant, err := turn.load(ctx)
	if err != nil {
		return err
	}
	if grant.For != t.origin || grant.Access.Token == "" {
		t.access = oauth.Access{}
		return oauth.Ended(t.server.Title())
	}
	t.access, t.asked = grant.Access, grant.Asked
	return nil
}

func (t *TokenSource) replace(ctx context.Context) error {
	renewed := t.renew(ctx, Renewal{Server: t.server.Name, Title: t.server.Title(), Origin: t.origin, Spent: t.access.Token})
	if renewed.Problem != nil {
		return renewed.Problem
	}
	t.access = renewed.Access
	return nil
}

// Challenged explains a refusal that no renewal has mended, and has the window say so too. It asks for no scope
// twice, since another trip to the browser would end the same way.
func (t *TokenSource) Challenged(ctx context.Context, challenge oauth.Challenge) *health.Problem {
	title, problem := t.server.Title(), oauth.Ended(t.server.Title())
	switch {
	case !t.server.SignedIn():
		problem = oauth.Needed(title)
	case challenge.Wider && t.hasAsked(ctx, challenge.Scopes):
		return &health.Problem{
			Code:    health.TokenScope,
			Message: text.T("%s did not give your account the permission for that when you signed in.", title),
			Next:    text.T("Check the account's access, or sign in again in MCP Tray and allow all that is asked."),
		}
	case challenge.Wider:
		problem = oauth.TooNarrow(title, challenge.Scopes)
	}
	t.note(ctx, challenge)
	return problem
}

func (t *TokenSource) hasAsked(ctx context.Context, scopes []string) bool {
	if t.lock(ctx) != nil {
		return false
	}
	defer t.unlock()
	return oauth.Within(scopes, t.asked)
}

var errOutdated = errors.New("the server has changed since this copy started")

// note records a challenge for the window and for the next sign-in. It restarts nothing.
func (t *TokenSource) note(ctx context.Context, challenge oauth.Challenge) {
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	_, _ = t.store.Files.Update(ctx, t.server.Name, func(server *definition.Server) error { // the chat is told anyway
		if !server.StartsLike(t.server.Server) {
			return errOutdated
		}
		if server.SignIn == nil {
			server.SignIn = &definition.SignIn{}
		}
		if earlier := server.SignIn.Challenge; earlier != nil {
			challenge = challenge.With(*earlier)
		}
		server.SignIn.Challenge, server.SignIn.Challenged = &challenge, time.Now()
		return nil
	})
}
