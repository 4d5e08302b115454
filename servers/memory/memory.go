// Package memory is the server that gives all of a user's AI apps one memory. Its tools have the names and
// parameters of the official memory server.
package memory

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/base/plainjson"
	"mcptray/internal/base/toolerror"
	"mcptray/internal/state/definition"
	"mcptray/servers/kit"
	"mcptray/servers/memory/graph"
)

// Kind is Memory's name on the command line.
const Kind = "memory"

// Description describes the Memory server.
var Description = kit.Description{
	Form: definition.Form{
		Kind:     Kind,
		Title:    "Memory",
		Summary:  "One memory for all your AI apps, kept on this computer.",
		Try:      "Remember that our brand colour is teal.",
		Settings: []definition.Setting{kit.LogLevel},
	},
	Register: register,
	Lasting:  true,
}

const shelfName = "memory"

// In returns the memory of the server that has this data folder.
func In(dataDir string) graph.Store {
	return graph.Store(kit.Config{DataDir: dataDir}.Shelf(shelfName))
}

func register(s *kit.Server, cfg kit.Config) {
	shelf := cfg.Shelf(shelfName)
	kit.AddTool(s, kit.Tool{
		Name: "search_nodes", Title: "Search the memory",
		Description: "Find what is remembered about the user and their work, from any chat in any of their AI apps. " +
			"Give a few words in any order; the best matches come first.",
	}, on(shelf, searchNodes))
	kit.AddTool(s, kit.Tool{
		Name: "open_nodes", Title: "Look up by name",
		Description: "Get all that is remembered of some entities, with their relations.",
	}, on(shelf, openNodes))
	kit.AddTool(s, kit.Tool{
		Name: "read_graph", Title: "Read everything",
		Description: "Read the whole memory, with the latest first. A large one comes in parts, so search it instead.",
	}, on(shelf, readGraph))
	kit.AddTool(s, kit.Tool{
		Name: "create_entities", Title: "Remember people or things", Effect: kit.Adds, Idempotent: true,
		Description: "Remember people, projects or things, with facts about each. " +
			"One that is already there keeps its facts and gains the new ones.",
	}, on(shelf, createEntities))
	kit.AddTool(s, kit.Tool{
		Name: "add_observations", Title: "Remember more facts", Effect: kit.Adds, Idempotent: true,
		Description: "Add facts to entities that are already remembered.",
	}, on(shelf, addObservations))
	kit.AddTool(s, kit.Tool{
		Name: "create_relations", Title: "Remember connections", Effect: kit.Adds, Idempotent: true,
		Description: "Remember how entities are connected, in the active voice.",
	}, on(shelf, createRelations))
	kit.AddTool(s, kit.Tool{
		Name: "delete_entities", Title: "Forget people or things", Effect: kit.Destroys, Idempotent: true,
		Description: "Forget entities, with their facts and relations. The user can undo this for 7 days.",
	}, on(shelf, deleteEntities))
	kit.AddTool(s, kit.Tool{
		Name: "delete_observations", Title: "Forget facts", Effect: kit.Destroys, Idempotent: true,
		Description: "Forget some facts, given word for word. The user can undo this for 7 days.",
	}, on(shelf, deleteObservations))
	kit.AddTool(s, kit.Tool{
		Name: "delete_relations", Title: "Forget connections", Effect: kit.Destroys, Idempotent: true,
		Description: "Forget some relations. The user can undo this for 7 days.",
	}, on(shelf, deleteRelations))

	kit.AddResource(s, mcp.Resource{
		URI: "memory://knowledge-graph", Name: "knowledge-graph", Title: "Memory", MIMEType: "application/json",
		Description: "What is remembered, as the first part of read_graph.",
	}, func(ctx context.Context) (string, error) {
		first, err := on(shelf, readGraph)(ctx, continued{})
		if err != nil {
			return "", err
		}
		return plainjson.Marshal(first)
	})
}

// on gives a tool its caller's memory: over HTTP, each key has one of its own.
func on[In, Out any](
	shelf kit.Shelf, tool func(context.Context, graph.Store, In) (Out, error),
) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		out, err := tool(ctx, graph.Store(shelf.Private(ctx)), in)
		return out, explain(err)
	}
}

func explain(err error) error {
	unknown, isUnknown := errors.AsType[graph.UnknownError](err)
	switch {
	case isUnknown:
		return kit.Fail(toolerror.NotFound, "There is no entity named %.200q, so nothing was added. "+
			"Find its exact name with search_nodes, or use create_entities.", unknown.Name)
	case errors.Is(err, graph.ErrDamaged):
		return kit.Fail(toolerror.NotConfigured,
			"The memory's file is damaged, and was left as it is. Ask the user to open Memory in MCP Tray.")
	case errors.Is(err, graph.ErrTooNew):
		return kit.Fail(toolerror.NotConfigured,
			"A newer MCP Tray has written this memory. Ask the user to update MCP Tray and restart this app.")
	}
	return err
}
