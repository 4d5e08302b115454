package manager

import (
	"context"

	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// TokenTaker returns a server as it is once it has a token. A hosted server that takes none, as Notion's, then
// gives way to the one from npm.
func (m *Manager) TokenTaker(name string) (definition.Described, error) {
	server, err := m.Host.Server(name)
	if local, ok := source.LocalFor(server.Server); ok {
		return source.Describe(local), err
	}
	return server, err
}

// changeToLocal is SetToken for a server that gives way to a local one. It keeps its name, its title and its AI apps.
// Nothing changes unless the token is taken and the package is installed.
func (m *Manager) changeToLocal(
	ctx context.Context, local definition.Server, given string, pasted credential.Pasted,
) (credential.Token, error) {
	variable, token, err := source.AddToken(ctx, &local, given, pasted)
	if err != nil {
		return credential.Token{}, err
	}
	install := m.Host.Install
	if pasted.Agreed {
		install = m.Host.Provide
	}
	if err := install(ctx, &local, nil); err != nil {
		return credential.Token{}, err
	}
	err = m.store.Reconfigure(ctx, local.Name, func(server *definition.Server) error {
		server.Source, server.Listed, server.Secrets = local.Source, local.Listed, local.Secrets
		server.SignIn, server.Unusable = nil, ""
		return m.tokens.Set(ctx, local.Name, map[string]string{variable: token})
	})
	if err == nil {
		err = m.deleteLoose(ctx) // the sign-in
	}
	return credential.TokenOf(source.Describe(local), variable, nil), err
}
