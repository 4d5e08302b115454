package bridge

import (
	"context"
	"io"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
)

// A Keeper has a server's sign-in, and keeps what the bridge finds out about its address.
type Keeper interface {
	// Token is the one to send, or "". rejected, if set, has just been turned away.
	Token(ctx context.Context, rejected string) (string, error)
	// Challenged explains why the server wants a sign-in, or another one.
	Challenged(context.Context, oauth.Challenge) *health.Problem
	// Reached is told each time that the server does some work.
	Reached(context.Context)
}

// NoKeeper is for an address that is not one of the user's servers. Its value is the Title.
type NoKeeper string

// Token has none to give.
func (NoKeeper) Token(context.Context, string) (string, error) { return "", nil }

// Challenged keeps nothing.
func (title NoKeeper) Challenged(context.Context, oauth.Challenge) *health.Problem {
	return oauth.Needed(string(title))
}

// Reached keeps nothing.
func (NoKeeper) Reached(context.Context) {}

const (
	// maxRenewals allows for another copy renewing the token, and so ending it, while a request is on its way.
	maxRenewals = 2
	// maskedTokens is how many of the latest tokens are masked. Older ones are long dead.
	maskedTokens = 16
	// shortestMasked keeps a token that is a mere word from spoiling messages.
	shortestMasked = 8
)

// send makes a request with the sign-in's token. One that is turned away for its token has not been read, and goes
// again with a new one.
func (b *bridge) send(ctx context.Context, r webclient.Request, read func(io.Reader) error) (webclient.Reply, error) {
	var rejected string
	for renewals := 0; ; renewals++ {
		token, err := b.keeper.Token(ctx, rejected)
		if err != nil {
			return webclient.Reply{}, err
		}
		b.remember(token)
		reply, err := b.web.Stream(ctx, withToken(r, token), read)
		if token == "" || !oauth.Expired(reply.Status, reply.Header) || renewals == maxRenewals {
			return reply, err
		}
		rejected = token
	}
}

func withToken(r webclient.Request, token string) webclient.Request {
	if token != "" {
		r.Header = r.Header.Clone()
		r.Header.Set("Authorization", "Bearer "+token)
	}
	return r
}

func ignore(io.Reader) error { return nil }

func (b *bridge) remember(token string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if token != "" && !slices.Contains(b.tokens, token) {
		b.tokens = append([]string{token}, b.tokens[:min(len(b.tokens), maskedTokens-1)]...)
	}
}

// sentTokens are the latest, newest first.
func (b *bridge) sentTokens() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tokens
}

// masked keeps tokens that a server repeats from the launcher and the AI app, whose logs know nothing of them.
func (b *bridge) masked(line string) string {
	for _, token := range b.sentTokens() {
		if len(token) >= shortestMasked {
			line = strings.ReplaceAll(line, token, redact.Mask)
		}
	}
	return line
}

// maskedFailure also finds the pieces of tokens that an error's message may quote, since that is what gets logged.
func (b *bridge) maskedFailure(answer wire.Message) string {
	tokens := b.sentTokens()
	if len(tokens) == 0 || !answer.Failed() {
		return answer.Raw
	}
	message := redact.NewMasker(tokens...).Apply(answer.Failure.Get("message").Str)
	return wire.Set(answer.Raw, "error.message", wire.Encode(message))
}
