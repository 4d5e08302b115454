package source

import (
	"cmp"
	"context"
	"os"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
	"mcptray/internal/relay/bridge"
	"mcptray/internal/state/definition"
)

// Ask asks a remote server's address what it is. tokens are by variable; a header whose token is not among them is
// left out.
func Ask(ctx context.Context, server definition.Described, tokens map[string]string) bridge.Answer {
	passed := map[string]string{}
	for _, variable := range server.Passed {
		passed[variable] = os.Getenv(variable)
	}
	return bridge.Ask(ctx, webclient.New(), targetOf(launch{server: server, tokens: tokens, passed: passed}))
}

// CanAsk reports whether a server is at an address that the catalogue does not vouch for, and has all of its tokens.
func CanAsk(server definition.Server) bool {
	for variable := range server.Secrets {
		if !server.HasToken(variable) {
			return false
		}
	}
	return FactsOf(server).URL != "" && server.Listed == "" && len(server.Passed) == 0
}

// Learn gives a server what its address has answered.
func Learn(server *definition.Server, answer bridge.Answer) {
	server.Unusable = ""
	if answer.Is(health.SignInNeeded) {
		server.SignIn = cmp.Or(server.SignIn, &definition.SignIn{})
		return
	}
	if answer.Problem != nil {
		server.Unusable = answer.Problem.Code
	}
	// One that is open so far may have asked for a sign-in at a tool call.
	isOpen := answer.Problem == nil && server.SignIn != nil && server.SignIn.Challenge == nil
	if !server.SignedIn() && (isOpen || answer.Is(health.TokenMissing)) {
		server.SignIn = nil
	}
}

// Unusable is the problem of an address that has not worked since it was asked, or nil.
func Unusable(server definition.Described) *health.Problem {
	if server.Unusable == "" {
		return nil
	}
	p := bridge.Explain(server.Unusable, server.Title()).ForServer(server.Name)
	if p.Code == health.Offline {
		p.Message = text.T("%s has not answered at its address yet.", server.Title())
	}
	return p
}
