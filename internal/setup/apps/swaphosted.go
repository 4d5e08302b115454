package apps

import (
	"cmp"
	"strings"

	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps/oldmemory"
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// hostedFor returns a server as it would be with an address in its place: its service's own server, or the one that
// it reaches through mcp-remote.
func hostedFor(server definition.Server) (_ definition.Server, ok bool) {
	portable := source.Portable(server)
	hosted, ok := fromCatalogue(portable)
	if !ok {
		hosted, ok = fromMCPRemote(portable)
	}
	if !ok || len(server.Passed) > 0 {
		return server, false
	}
	before := server
	server.Source, server.Listed, server.SignIn = hosted.Source, hosted.Listed, hosted.SignIn
	server.Settings, server.Secrets, server.TakenOver, server.Unusable = nil, nil, false, ""
	for variable, secret := range hosted.Secrets {
		if before.HasToken(variable) {
			secret = before.Secrets[variable]
			secret.For = server.Hosts()
		}
		server.SetSecret(variable, secret)
	}
	return server, true
}

// fromCatalogue keeps to a token that the hosted server takes too.
func fromCatalogue(server definition.Server) (_ definition.Server, ok bool) {
	listing := catalogue.Simpler(server)
	if listing == nil {
		return server, false
	}
	hosted := listing.Server(server.Name)
	if token := listing.MainToken(); token != nil && server.HasToken(token.Variable) {
		hosted.SignIn = nil
		hosted.SetSecret(token.Variable, definition.Secret{})
	}
	return hosted, true
}

func fromMCPRemote(server definition.Server) (_ definition.Server, ok bool) {
	in := server.Invocation()
	for variable := range server.Secrets {
		in.Env[variable] = cmp.Or(in.Env[variable], definition.Mark(variable))
	}
	remote, ok := bridged(in, nil)
	if !ok {
		return server, false
	}
	hosted := definition.Server{Source: definition.SourceOf(remote)}
	sent := strings.Join(remote.Lines(), "\n")
	for variable := range server.Secrets {
		if strings.Contains(sent, definition.Mark(variable)) {
			hosted.SetSecret(variable, definition.Secret{})
		}
	}
	if l := catalogue.Recognise(remote); l != nil && l.SignIn && len(hosted.Secrets)+len(remote.Headers) == 0 {
		hosted.SignIn = &definition.SignIn{}
	}
	return hosted, source.Validate(hosted) == nil
}

// hostedBenefit says what a swap to an address brings, and what it asks.
func hostedBenefit(hosted definition.Server) string {
	switch {
	case hosted.Listed == "":
		return text.T("MCP Tray can reach its address without mcp-remote or Node. If it has a sign-in, you sign in once more.")
	case hosted.SignIn != nil:
		return text.T("You sign in with your browser, and it needs no token or Node. It may have other tools, and they start turned on.")
	}
	return text.T("Its service runs it for you, so it needs no Node. It may have other tools, and they start turned on.")
}

// isHostedFor reports whether a server is at the address that has taken a former one's place. If not, that swap was
// cut short, or has been overtaken.
func isHostedFor(server, former definition.Server) bool {
	wasCommand := source.FactsOf(former).URL == ""
	return source.FactsOf(server).URL != "" && (wasCommand || server.Listed != former.Listed)
}

// labelOf names what a server runs: its package, its address, or else its program.
func labelOf(server definition.Server) string {
	in := bare(source.Portable(server).Invocation())
	if p, _, ok := source.PackageOf(definition.Invocation{Command: in.Command}); ok {
		return p.Name
	}
	if oldmemory.Runs(in.Command) {
		return oldmemory.Package
	}
	return cmp.Or(in.URL, programs.BaseName(cmp.Or(in.Command...)))
}
