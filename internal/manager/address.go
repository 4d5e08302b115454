package manager

import (
	"context"

	"mcptray/internal/base/health"
	"mcptray/internal/relay/bridge"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// AskNew asks the address of a server that is yet to be added what it is. It stores nothing, and gives nil for one
// that has no address, or lacks something that goes with it.
func AskNew(ctx context.Context, choice gallery.Choice) *bridge.Answer {
	server, found, err := choice.Define()
	if err != nil || source.FactsOf(server).URL == "" || server.Listed != "" {
		return nil
	}
	tokens, err := checkTokens(ctx, &server, found, choice.Token)
	if err != nil || !source.CanAsk(server) {
		return nil
	}
	return new(source.Ask(ctx, source.Describe(server), tokens))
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
