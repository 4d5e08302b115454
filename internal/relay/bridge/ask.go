package bridge

import (
	"cmp"
	"context"
	"io"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
)

// askLimit is how long someone who is adding an address is kept waiting.
const askLimit = 10 * time.Second

// An Answer is what an address is.
type Answer struct {
	// Problem is nil if the server can be used as it was asked. Its Code is otherwise SignInNeeded, TokenMissing,
	// TokenRejected, NotAServer or Offline.
	Problem *health.Problem

	Address   string // the one that answered, which may be the newer sibling of the one that was asked
	Challenge oauth.Challenge
}

// Is reports whether the Problem has a code.
func (a Answer) Is(code health.Code) bool { return a.Problem != nil && a.Problem.Code == code }

// String is for someone who is about to add the address.
func (a Answer) String() string {
	switch {
	case a.Problem == nil:
		return text.T("It answers, and needs nothing more.")
	case a.Is(health.SignInNeeded):
		return text.T("It asks you to sign in. Your browser opens when you add it.")
	case a.Is(health.TokenMissing):
		return text.T("It needs a token. You can add one afterwards.")
	}
	return a.Problem.Error()
}

// Ask goes as far as a server's list of tools, with the target's own headers and no sign-in. It calls no tool.
func Ask(ctx context.Context, web *webclient.Client, target Target) Answer {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	b := newBridge(target, Options{Web: web, Keeper: NoKeeper(target.Title), Out: io.Discard, Log: io.Discard})
	defer b.part(ctx)
	o, understood := b.askTools(ctx)
	answer := Answer{Address: cmp.Or(o.address, target.URL), Challenge: oauth.ChallengeIn(o.reply.Header)}
	if o.denied() || !understood {
		answer.Problem = b.problem(ctx, o)
	}
	return answer
}

// askTools reports whether anything that came back was MCP.
func (b *bridge) askTools(ctx context.Context) (_ outcome, understood bool) {
	const (
		hello  = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"mcptray","version":"0"}}`
		modern = `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
			`"io.modelcontextprotocol/clientCapabilities":{}}}`
	)
	handshake, _ := wire.Envelope(wire.Request("1", wire.MethodInitialize, hello))
	o := b.deliver(ctx, handshake)
	if !o.answered() && refusalIn(handshake, o.reply).Raw == "" {
		return o, false
	}
	params := modern
	if o.answered() && !o.answer.Failed() {
		params = "{}"
		notice, _ := wire.Envelope(wire.Notification(wire.NoticeInitialized, "{}"))
		b.notify(ctx, notice)
	}
	list, _ := wire.Envelope(wire.Request("2", wire.MethodListTools, params))
	return b.deliver(ctx, list), true
}
