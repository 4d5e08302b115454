package apps

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// entryInUse returns the entry that an import replaced, with the tokens and settings that its server has now.
// If nothing has changed, that is the same text. If the record has been lost, it is made from the server alone.
func (e *edit) entryInUse(ctx context.Context, c clientconfig.Client, change store.Change) (clientconfig.Entry, error) {
	before, lost := e.entryBefore(ctx, c, change)
	if lost != nil && !health.Is(lost, health.TokenMissing) {
		return before, lost
	}
	server, err := e.Host.Server(change.Server)
	if err != nil || !slices.Contains(server.ImportedFrom, e.Client) || before.Exists() && goesBackAsItWas(server.Server) {
		return before, lost
	}
	was := examine(c, before)
	tokens, err := e.tokensInUse(ctx, server, was)
	switch {
	case err != nil:
		return before, err
	case source.FactsOf(server.Server).BuiltIn():
		return unswapped(c, before, was, server, tokens), lost
	case len(was.original.Command) > 0 && source.FactsOf(server.Server).URL != "":
		return asCommand(before, was, server.Server, tokens), lost
	case before.Exists() && server.Listed != "": // it has been swapped for the gallery's
		return before, lost
	}
	// What only the app can fill in was left in our entry, or if that has gone, is as it was.
	left := c.Define(e.app.entries[change.Entry]).Env
	if serverOf(e.app.entries[change.Entry]) != server.Name {
		left = c.Define(before).Env
		maps.DeleteFunc(left, func(variable, _ string) bool { return slices.Contains(was.moved, variable) })
		maps.Copy(left, was.passed)
	}
	return c.Redefined(before, standAlone(server.Server, tokens, left)), nil
}

// goesBackAsItWas is true of a server that was made in another form and has not changed since, and of one that
// has been pointed at a host that its tokens must not go to.
func goesBackAsItWas(server definition.Server) bool {
	remade := server.TakenOver || source.FactsOf(server).BuiltIn()
	return remade && server.Restarts == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(server.Secrets)), server.HasMoved)
}

// tokensInUse falls back on the imported token for one that the keychain lacks, and then on a placeholder.
func (e *edit) tokensInUse(ctx context.Context, server definition.Described, was foreign) (map[string]string, error) {
	tokens := map[string]string{}
	for variable := range server.Secrets {
		tokens[variable] = cmp.Or(was.tokens[variable], "YOUR_"+variable)
		if !server.HasToken(variable) {
			continue
		}
		token, err := e.vault.Get(ctx, server, variable)
		if err == nil {
			tokens[variable] = token
		} else if !health.Is(err, health.TokenMissing) {
			return nil, err
		}
	}
	return tokens, nil
}

// standAlone says how an app starts a server without MCP Tray. left are the variables of our entry for it.
func standAlone(server definition.Server, tokens, left map[string]string) definition.Invocation {
	passed := maps.Clone(left)
	maps.DeleteFunc(passed, func(variable, _ string) bool { return !strings.HasPrefix(variable, source.PassedPrefix) })
	in := source.Portable(server).Filled(tokens, passed)
	for variable, value := range left {
		if _, isOurs := in.Env[variable]; !isOurs && passed[variable] == "" {
			in.Env[variable] = value
		}
	}
	return in
}

// unswapped gives the server that a built-in one replaced that one's token or folders.
func unswapped(
	c clientconfig.Client, before clientconfig.Entry, was foreign, server definition.Described, tokens map[string]string,
) clientconfig.Entry {
	swapped, ok := was.swapped()
	if !ok {
		return before
	}
	for variable, old := range swapped.tokens {
		if tokens[variable] != old {
			return before.Replacing(old, tokens[variable])
		}
	}
	folders := server.Settings["folders"]
	if len(folders) == 0 || slices.Equal(folders, swapped.server.Settings["folders"]) {
		return before
	}
	in := c.Define(before)
	in.Command = withFolders(in.Command, folders)
	return c.Redefined(before, in)
}
