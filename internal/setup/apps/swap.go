package apps

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps/oldmemory"
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
	"mcptray/servers"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

// swapBenefits says, by the built-in server's kind, what a swap brings and keeps.
var swapBenefits = map[string]text.Phrase{
	"figma":     "It starts faster and needs no Node. Your token is carried over.",
	"files":     "It starts faster, needs no Node, and reads Office files too. Your folders are carried over.",
	memory.Kind: "It loses nothing when several AI apps use it, and you can read and correct it. All that is remembered comes across.",
}

// SwapBenefit says what the built-in server does for the one in an entry. It is empty if there is none.
func (a App) SwapBenefit(entry string) string {
	builtIn, ok := examine(a.Client(), a.entries[entry]).swapped()
	if !ok {
		return ""
	}
	return swapBenefits[source.FactsOf(builtIn.server).Kind].String()
}

// bare returns an invocation with no shell or variables round its command.
func bare(in definition.Invocation) definition.Invocation {
	in.Command = slices.Clone(in.Command)
	in, _ = snippet.Unwrapped(in)
	return in
}

// swapped returns the built-in server that can take the entry's place, with its token or its folders.
func (f foreign) swapped() (_ foreign, ok bool) {
	if len(f.passed) > 0 || f.obstacle != "" {
		return f, false
	}
	command := bare(f.server.Invocation()).Command
	p, args, _ := programs.PackageIn(command)
	builtIn := foreign{tokens: map[string]string{}, moved: f.moved, original: f.original}
	switch {
	case p.Name == catalogue.Framelink:
		variable := servers.ByKind("figma").MainToken().Variable // its flag gets the same name
		builtIn.server.Source = definition.BuiltIn{Kind: "figma"}
		builtIn.server.SetSecret(variable, definition.Secret{})
		builtIn.tokens[variable] = f.tokens[variable]
		return builtIn, f.tokens[variable] != "" && len(f.sureTokens()) == 1
	case p.Name == catalogue.Filesystem:
		settings, err := servers.ByKind("files").Clean(definition.Settings{"folders": args})
		builtIn.server.Source, builtIn.server.Settings = definition.BuiltIn{Kind: "files"}, settings
		unclear := func(arg string) bool {
			return !filepath.IsAbs(definition.ExpandHome(arg)) || strings.Contains(arg, "{{")
		}
		return builtIn, err == nil && len(args) > 0 && !slices.ContainsFunc(args, unclear)
	case oldmemory.Runs(command):
		builtIn.server.Source = definition.BuiltIn{Kind: memory.Kind}
		onlyAppKnowsFile := f.original.Env[oldmemory.PathVariable] != "" && !slices.Contains(f.moved, oldmemory.PathVariable)
		return builtIn, !onlyAppKnowsFile
	}
	return f, false
}

// withFolders gives a command of the official filesystem server other folders.
func withFolders(command, folders []string) []string {
	unwrapped := bare(definition.Invocation{Command: command}).Command
	_, args, _ := programs.PackageIn(unwrapped)
	if len(command) < len(unwrapped) { // it was written as one line
		command = unwrapped
	}
	return slices.Concat(command[:len(command)-len(args)], folders)
}

func isMemory(server definition.Server) bool { return source.FactsOf(server).Kind == memory.Kind }

// placesOf lists where the official memory server, started in some way, keeps its memory.
func (e *Editor) placesOf(in definition.Invocation) []graph.Place {
	if in = bare(in); !oldmemory.Runs(in.Command) {
		return nil
	}
	return oldmemory.Places(programs.Finder{Computer: e.System.Computer, Terminal: e.Host.Store.Terminal()}, in)
}

// brought is what came across to the built-in Memory.
type brought struct {
	entities int
	warnings []string
}

func (e *Editor) bringAcross(ctx context.Context, name string, places []graph.Place) (b brought, _ error) {
	kept := memory.In(e.Host.Store.DataPath(name))
	for _, place := range places {
		file, err := kept.Bring(ctx, place)
		if err != nil {
			return b, memory.Problem(kept, err)
		}
		b.entities += file.Counts().Entities
		if unread := memory.Unread(place.String(), file); unread != "" {
			b.warnings = append(b.warnings, unread)
		}
	}
	if len(places) == 0 {
		b.warnings = append(b.warnings, text.T("No earlier memory was found. If you have a memory.jsonl, import it on Memory's page."))
	}
	return b, nil
}

// bringMemory gives a built-in Memory that is taking an entry's place all that the entry's server remembers.
func (e *edit) bringMemory(ctx context.Context, server definition.Server, f foreign) error {
	if !isMemory(server) {
		return nil
	}
	b, err := e.bringAcross(ctx, server.Name, e.placesOf(f.original))
	if err == nil && len(b.warnings) > 0 {
		e.app.ledger.Notices = append(e.app.ledger.Notices, health.Problem{
			Code: health.Unknown, Client: e.Client,
			Message: text.T("Check what the built-in Memory has from %s.", e.Entry),
			Next:    strings.Join(b.warnings, " "),
		})
	}
	return err
}

// returnMemory gives the server of an entry that is coming back all that the built-in Memory has learnt in its place.
func (e *edit) returnMemory(ctx context.Context, change store.Change, before clientconfig.Entry) error {
	server, _ := e.store.Server(change.Server)
	if !isMemory(server) || !change.Verb.Imports() || serverOf(e.app.entries[change.Entry]) != change.Server {
		return nil
	}
	places := e.placesOf(e.app.Client().Define(before))
	if len(places) == 0 {
		return nil
	}
	if err := e.requireQuit(ctx); err != nil {
		return err
	}
	kept := memory.In(e.store.DataPath(server.Name))
	return memory.Problem(kept, kept.Return(ctx, places[0]))
}
