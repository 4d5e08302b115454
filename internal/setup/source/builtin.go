package source

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/credential"
	"mcptray/internal/state/definition"
	"mcptray/servers"
	"mcptray/servers/kit"
)

// builtIn is one of our own servers, which this program runs with "serve".
type builtIn struct {
	plain
	description *kit.Description
}

func builtInOf(name string) kind {
	if description := servers.ByKind(name); description != nil {
		return builtIn{description: description}
	}
	return unknown{}
}

func (b builtIn) facts() Facts                           { return Facts{Kind: b.description.Kind, Locked: true} }
func (b builtIn) form(definition.Server) definition.Form { return b.description.Form }

func (b builtIn) configure(server *definition.Server, changes definition.Settings) error {
	if err := credential.CheckSettings(*server, changes); err != nil {
		return err
	}
	cleaned, err := b.description.Clean(changes)
	if err != nil {
		return err
	}
	// A folder that was chosen earlier may stay while its disk is unplugged.
	added := definition.Settings{}
	for key, values := range cleaned {
		isOld := func(value string) bool { return slices.Contains(server.Settings[key], value) }
		added[key] = slices.DeleteFunc(slices.Clone(values), isOld)
	}
	if missing := b.description.MissingPath(added); missing != nil {
		return missing
	}
	if server.Settings == nil {
		server.Settings = definition.Settings{}
	}
	b.description.Apply(server.Settings, withRemovals(cleaned, changes))
	return nil
}

// withRemovals puts back the empty values that cleaning drops, since each removes what a setting held.
func withRemovals(cleaned, given definition.Settings) definition.Settings {
	for key, values := range given {
		key = strings.ToLower(key) // a built-in server's keys are read in any letter case
		if len(cleaned[key]) == 0 || slices.Contains(values, "") {
			cleaned[key] = slices.Insert(cleaned[key], 0, "")
		}
	}
	return cleaned
}

func (b builtIn) command(_ context.Context, h Host, l launch) (launcher.Command, error) {
	args := []string{"serve", b.description.Kind, "--data", "."}
	for _, key := range slices.Sorted(maps.Keys(l.server.Settings)) {
		for _, value := range l.server.Settings[key] {
			args = append(args, "--set", key+"="+value)
		}
	}
	return launcher.Command{Path: h.Self, Args: args, Env: definition.Invocation{Env: l.tokens}.Environ(), BuiltIn: true}, nil
}

// BuiltInTools lists a built-in server's tools without starting it. It gives nil for any other.
func (h Host) BuiltInTools(server definition.Server) (listed []json.RawMessage) {
	description := servers.ByKind(FactsOf(server).Kind)
	if description == nil {
		return nil
	}
	for _, tool := range kit.NewServer(description, kit.Config{Settings: server.Settings}, h.Version, io.Discard).Tools() {
		encoded, _ := json.Marshal(tool) // the kit made it
		listed = append(listed, encoded)
	}
	return listed
}
