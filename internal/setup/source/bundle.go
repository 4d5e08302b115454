package source

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/bundle"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/packages"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// bundled is a server that came in a bundle. Once that is unpacked, its command is installed and started as any
// program is.
type bundled struct {
	plain
	definition.Bundle
}

func (h Host) bundleShelf(name string) packages.Shelf {
	return packages.Shelf(filepath.Join(h.Store.DataPath(name), "bundle"))
}

func (b bundled) facts() Facts {
	fetchers := []string{"npx", "uvx", "docker"} // what they run could not be installed, as from a Git address
	return Facts{Bundle: &b.Edition, Locked: !slices.Contains(fetchers, programs.BaseName(b.Words()[0]))}
}

func (b bundled) form(server definition.Server) definition.Form { return b.Form(server.Secrets) }

func (b bundled) configure(server *definition.Server, changes definition.Settings) (err error) {
	form, mayBeSecret := b.form(*server), definition.Settings{}
	for key, values := range changes {
		setting := form.Setting(key)
		isToken := func(t *definition.Token) bool { return strings.EqualFold(t.Variable, key) }
		switch {
		case slices.ContainsFunc(form.Tokens, isToken):
			return credential.InPlainText()
		case setting == nil || b.Field(setting.Key).Type != definition.TextField:
		case slices.ContainsFunc(values, snippet.IsPlaceholder):
			return snippet.StillSample(setting.Label.String())
		default:
			mayBeSecret[key] = values
		}
	}
	if err := credential.CheckSettings(*server, mayBeSecret); err != nil {
		return err
	}
	settings, err := form.Changed(server.Settings, changes)
	if err == nil {
		server.Settings = settings
	}
	return err
}

// program is the server as one that has only the bundle's command, with its marks. The first word is filled in,
// since that must be found.
func (b bundled) program(server definition.Described) definition.Described {
	server.Source = b.Bundle
	in, words := server.Invocation(), slices.Clone(b.Words())
	words[0] = in.Command[0]
	inner := definition.Server{Name: server.Name, Title: server.Title(), Source: b.Running(words).Runs}
	inner.Redefine(definition.Invocation{Command: words, Env: in.Env})
	return Describe(inner)
}

// uvRun returns the command if it is a "uv run" whose dependencies can be installed ahead of time. They cannot be
// if a setting chooses them, or if the command has its own ideas about uv's cache.
func (b bundled) uvRun() (programs.UVRun, bool) {
	run, ok := programs.UVRunIn(b.Words())
	options := strings.ReplaceAll(strings.Join(run.Start, " "), definition.Mark(definition.BundleFolder), "")
	hasOwnCache := run.Has("--offline", "--cache-dir", "--no-cache", "-n", "--refresh", "--upgrade", "-U")
	return run, ok && !hasOwnCache && !strings.Contains(options, "{{")
}

func (b bundled) install(
	ctx context.Context, h Host, server definition.Described, progress Progress,
) (_ definition.Source, err error) {
	if b.Runs, err = b.withRuntime(ctx, h, server); err != nil { // which is quick, and so comes first
		return nil, err
	}
	if b.File == "" { // it is only to get back what it runs on
		if err := b.checkFolder(server); err != nil {
			return nil, err
		}
		return b.installCommand(ctx, h, server, progress)
	}
	_, err = h.bundleShelf(server.Name).Receive(func(dir string) (err error) {
		b.Folder = dir
		if err := b.unpack(ctx, h, progress); err != nil {
			return err
		}
		b.Bundle, err = b.installCommand(ctx, h, server, progress)
		return err
	})
	b.File, b.Digest = "", ""
	return b.Bundle, err
}

// withRuntime gives the command a Node, uv or Python that is as new as the bundle asks for.
func (b bundled) withRuntime(ctx context.Context, h Host, server definition.Described) (_ definition.Source, err error) {
	finder, title, words := h.Finder(), server.Title(), slices.Clone(b.Words())
	_, isCommand := b.Runs.(definition.Command)
	isGone := filepath.IsAbs(words[0]) && !definition.Exists(words[0]) && finder.Missing(title, words[0]) != nil
	if isGone {
		words = byName(words)
	}
	switch name := words[0]; {
	case !isCommand:
		return b.Runs, nil
	case name == "node":
		words[0], err = finder.Node(ctx, title, b.LeastNode)
	case name == "uv":
		words[0], err = finder.UV(ctx, title)
	case (name == "python" || name == "python3") && b.LeastPython != "":
		words[0], err = finder.Python(ctx, title, b.LeastPython)
	}
	return definition.Command{Words: words}, err
}

func (b bundled) unpack(ctx context.Context, h Host, progress Progress) error {
	progress.Tell(text.T("Unpacking…"), 0, 0)
	archive, err := bundle.Open(b.File, h.Finder().Computer)
	if err != nil {
		return err
	}
	defer archive.Close()
	if archive.Digest != b.Digest {
		return health.Invalid(text.T("%s has changed since you opened it.", filepath.Base(b.File)), text.T("Open it again."))
	}
	return archive.Unpack(ctx, b.Folder)
}

func (b bundled) installCommand(
	ctx context.Context, h Host, server definition.Described, progress Progress,
) (_ definition.Bundle, err error) {
	if strings.Contains(b.Words()[0], "{{") { // its own program, or one that the user chooses
		return b.Bundle, nil
	}
	inner := b.program(server)
	if b.Runs, err = kindOf(inner.Server).install(ctx, h, inner, progress); err != nil {
		return b.Bundle, err
	}
	run, ok := b.uvRun()
	if !ok {
		return b.Bundle, nil
	}
	needsOldMCP, err := b.prepare(ctx, h, server, progress)
	if needsOldMCP && err == nil && !slices.Contains(run.Start, packages.OldMCP) {
		b.Runs = definition.Command{Words: run.With("--with", packages.OldMCP).Words()}
		_, err = b.prepare(ctx, h, server, progress)
	}
	return b.Bundle, err
}

func (b bundled) prepare(
	ctx context.Context, h Host, server definition.Described, progress Progress,
) (needsOldMCP bool, _ error) {
	server.Source = b.Bundle
	in := server.Invocation()
	run, ok := programs.UVRunIn(in.Command)
	if !ok { // what it runs is a setting that has no value yet
		return false, nil
	}
	request := packages.Request{Title: server.Title(), Variables: in.Env, Progress: progress}
	request.Name = b.Title
	return packages.PyPI{Finder: h.Finder()}.Prepare(ctx, run, b.Folder, request)
}

func (b bundled) checkFolder(server definition.Described) error {
	if definition.Exists(b.Folder) {
		return nil
	}
	return &health.Problem{
		Code:    health.PackageMissing,
		Message: text.T("The files of %s are missing.", server.Title()),
		Next:    text.T("Open its bundle again. Its settings and tokens stay."),
	}
}

func (b bundled) missing(h Host, server definition.Described) error {
	if err := b.checkFolder(server); err != nil {
		return err
	}
	inner := b.program(server)
	return kindOf(inner.Server).missing(h, inner)
}

func (b bundled) command(ctx context.Context, h Host, l launch) (launcher.Command, error) {
	if b.Changing {
		now, err := h.afterBundleChange(ctx, l.server.Name)
		if err != nil {
			return launcher.Command{}, err
		}
		return h.Command(ctx, now, l.caller)
	}
	if err := b.checkFolder(l.server); err != nil {
		return launcher.Command{}, err
	}
	inner := b.program(l.server)
	c, err := kindOf(inner.Server).command(ctx, h, launch{server: inner, caller: l.caller})
	if err != nil {
		return c, err
	}
	b.Runs = definition.Command{Words: append([]string{c.Path}, c.Args...)}
	if run, ok := b.uvRun(); ok {
		b.Runs = definition.Command{Words: packages.Offline(run, b.Folder)}
	}
	given := map[string]definition.Secret{}
	for key := range l.tokens {
		secret := l.server.Secrets[key]
		secret.Inline = b.Field(key) != nil // the manifest says where that goes
		given[key] = secret
	}
	l.server.Source, l.server.Secrets = b.Bundle, given
	return h.asInTerminal(ctx, l.filled()), nil
}

func (b bundled) portable(definition.Source) definition.Source {
	b.Runs = Portable(definition.Server{Source: b.Runs}).Source
	return b.Bundle
}
