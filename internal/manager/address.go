package manager

import (
	"context"

	"mcptray/internal/base/health"
	"mcptray/internal/relay/bridge"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// Asker returns what asks the address of a server that is yet to be added what it is, which stores nothing. It is nil
// for a server that has no address, or whose address goes with a token.
func Asker(choice gallery.Choice) func(context.Context) bridge.Answer {
	server, _, err := choice.Define()
	if err != nil || !source.CanAsk(server) {
		return nil
	}
	return func(ctx context.Context) bridge.Answer { return source.Ask(ctx, source.Describe(server), nil) }
}

// askBeforeAdding gives a new server what its address answers, and refuses one that is plainly no MCP server.
func askBeforeAdding(ctx context.Context, server *definition.Server, tokens map[string]string) error {
	if !source.CanAsk(*server) {
		return nil
	}
	answer := source.Ask(ctx, source.Describe(*server), tokens)
	if answer.Is(health.NotAServer) {
		answer.Problem.Fix = "" // there is no server yet whose address could be changed
		return answer.Problem
	}
	source.Learn(server, answer)
	return ctx.Err()
}

// AskAddress asks a saved server's address what it is, and keeps the answer for its status. It does nothing for
// a server that has none, or that is signed in.
func (m *Manager) AskAddress(ctx context.Context, name string) error {
	asked, err := m.Host.Server(name)
	if err != nil || !source.CanAsk(asked.Server) || asked.SignedIn() {
		return err
	}
	tokens, err := m.tokens.ForStart(ctx, asked)
	if err != nil {
		return err
	}
	answer := source.Ask(ctx, asked, tokens)
	_, err = m.store.Update(ctx, name, func(server *definition.Server) error {
		if server.StartsLike(asked.Server) {
			source.Learn(server, answer)
		}
		return ctx.Err()
	})
	return err
}
