package manager

import (
	"context"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/setup/apps"
	"mcptray/internal/setup/gallery"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// Set changes the given settings, removes those given as empty, and restarts the server's running copies.
func (m *Manager) Set(ctx context.Context, name string, changes definition.Settings) error {
	err := m.store.Reconfigure(ctx, name, func(server *definition.Server) error { return source.Configure(server, changes) })
	if err != nil {
		return err
	}
	m.ForgetOtherFolders(name)
	return m.AskAddress(ctx, name)
}

// CorrectArgument changes a word of a server's command, or the value of an option in it.
func (m *Manager) CorrectArgument(ctx context.Context, name, was, now string) error {
	if err := apps.CheckCorrection(now); err != nil {
		return err
	}
	return m.store.Reconfigure(ctx, name, func(server *definition.Server) error {
		in := server.Invocation()
		in.Command = slices.Clone(in.Command)
		for i, word := range in.Command {
			option, found := strings.CutSuffix(word, was)
			if found && (option == "" || strings.HasSuffix(option, "=")) {
				in.Command[i] = option + now
			}
		}
		server.Redefine(in)
		return nil
	})
}

// PreviewNew says how a server that is yet to be added would read a source. It stores nothing.
func PreviewNew(ctx context.Context, choice gallery.Choice, setting definition.Setting) definition.Preview {
	server := definition.Server{Source: definition.BuiltIn{Kind: choice.Kind}}
	if err := source.Configure(&server, choice.Settings); err != nil {
		return definition.Preview{Problem: health.From(err)}
	}
	return setting.Preview(ctx, server.Settings, strings.TrimSpace(choice.Token.Text))
}

// Preview says how a server would read a source after some changes to its settings. It stores nothing.
func (m *Manager) Preview(ctx context.Context, name string, changes definition.Settings, setting definition.Setting) definition.Preview {
	server, err := m.Host.Server(name)
	if err == nil {
		err = source.Configure(&server.Server, changes)
	}
	token, main := "", server.Form.MainToken()
	isOnWeb := slices.ContainsFunc(server.Settings[setting.Key], definition.IsAddress)
	if err == nil && isOnWeb && main != nil && server.HasToken(main.Variable) {
		token, err = m.tokens.Get(ctx, server, main.Variable)
	}
	if err != nil {
		return definition.Preview{Problem: health.From(err)}
	}
	return setting.Preview(ctx, server.Settings, token)
}
