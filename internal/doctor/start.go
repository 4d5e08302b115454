package doctor

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

// commandOf says how a subject is started. It gives no command for one that only its app can start.
func (c *checkup) commandOf(ctx context.Context, s subject) (command launcher.Command, _ error) {
	if !s.isOurs() {
		return c.entryCommand(s)
	}
	server, err := c.Host.Store.Server(s.server.Name)
	if err != nil || len(server.Passed) > 0 {
		return command, err
	}
	client, _ := clientconfig.ByID(cmp.Or(server.ImportedFrom...))
	env, appDir := c.Apps.System.Surroundings(client, c.Environ)
	command, err = c.Host.Command(ctx, server, source.Caller{Client: client.ID, Environ: env})
	if !command.Exact {
		return command, err
	}
	dir := server.Invocation().Dir
	if problem := missingEntryFolder(s.title, dir); problem != nil {
		return launcher.Command{}, problem
	}
	command.Dir = cmp.Or(dir, appDir)
	return command, err
}

// invocationOf is what someone else's entry starts, with its app's variables filled in, unless only that app can.
func (c *checkup) invocationOf(s subject) (in definition.Invocation, onlyAppKnows bool) {
	known := strings.NewReplacer("${userHome}", c.Apps.System.Home, "${/}", string(os.PathSeparator))
	variables := s.app.Client().Variables()
	in = s.starts.Map(func(_, value string) string {
		value = known.Replace(value)
		onlyAppKnows = onlyAppKnows || variables != nil && variables.MatchString(value)
		return value
	})
	if s.app.IsBridged(s.entry.Name) && len(s.secrets()) == 0 { // mcp-remote itself would open a browser
		in, _ = snippet.Bridged(in)
	}
	return in, onlyAppKnows
}

// entryCommand starts someone else's entry as its app would.
func (c *checkup) entryCommand(s subject) (launcher.Command, error) {
	client, system := s.app.Client(), c.Apps.System
	in, onlyAppKnows := c.invocationOf(s)
	switch {
	case onlyAppKnows || client.Obstacle(s.raw()) != "":
		return launcher.Command{}, nil
	case in.URL != "":
		bridge, err := c.Host.Bridge(s.title, in, len(s.secrets()) > 0)
		bridge.Secrets = s.secrets()
		return bridge, err
	}
	if problem := missingEntryFolder(s.title, in.Dir); problem != nil {
		return launcher.Command{}, problem
	}
	env, appDir := system.Surroundings(client, c.Environ)
	in.Dir = cmp.Or(in.Dir, appDir)
	for _, candidate := range candidates(in) {
		if path, err := exec.LookPath(candidate); err == nil {
			env = append(env, in.Environ()...)
			return launcher.Command{Path: path, Args: in.Command[1:], Env: env, Exact: true, Dir: in.Dir, Secrets: s.secrets()}, nil
		}
	}
	if info, err := os.Stat(in.Command[0]); err == nil && info.Mode().IsRegular() && filepath.IsAbs(in.Command[0]) {
		return launcher.Command{}, health.Explain(health.NotExecutable, s.title).WithDetails(in.Command[0])
	}
	return launcher.Command{}, c.notFound(s.title, in.Command[0])
}

// candidates are where an app looks for an entry's program.
func candidates(in definition.Invocation) (paths []string) {
	program := in.Command[0]
	isBare := filepath.Base(program) == program
	switch {
	case !isBare && !filepath.IsAbs(program):
		return []string{filepath.Join(in.Dir, program)}
	case !isBare || in.Env["PATH"] == "":
		return []string{program}
	}
	for _, folder := range filepath.SplitList(in.Env["PATH"]) {
		paths = append(paths, filepath.Join(folder, program))
	}
	return paths
}

// missingEntryFolder is for an entry that its AI app starts in a folder of the entry's choice.
func missingEntryFolder(title, dir string) *health.Problem {
	p := source.MissingFolder(title, dir)
	if p != nil && p.Code == health.FolderMissing {
		p.Next = text.T("Put the folder back, or plug in its disk. If it has moved, correct cwd in the AI app's settings file.")
	}
	return p
}

// whyUnrun explains a program that is there, and that the system would not start.
func (p *patient) whyUnrun(err error) *health.Problem {
	first, isText := firstLine(p.started.Path)
	interpreter, hasHeader := strings.CutPrefix(first, "#!")
	interpreter, _, _ = strings.Cut(strings.TrimSpace(interpreter), " ")
	switch {
	case isText && (!hasHeader || strings.HasSuffix(first, "\r")) && p.Apps.System.OS != "windows":
		return health.Explain(health.ScriptHeader, p.title).WithDetails(err.Error())
	case hasHeader && !definition.Exists(interpreter):
		return health.About(health.InterpreterMissing, p.title, interpreter)
	}
	return cmp.Or(health.Recognise(health.Evidence{Title: p.title, Output: err.Error()}), launcher.CannotRun(p.title, err))
}

// firstLine returns that of a file, and whether the file begins as a text does.
func firstLine(path string) (line string, isText bool) {
	const enough = 512
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, enough))
	line, _, _ = strings.Cut(string(head), "\n")
	return line, err == nil && !bytes.Contains(head, []byte{0})
}
