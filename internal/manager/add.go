package manager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/redact"
	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/servers"
	"mcptray/servers/kit"
)

// NewServer is a server to add: a bundled one, or any Command that speaks MCP on stdio.
type NewServer struct {
	Name     string
	Kind     string // by default, Name
	Command  []string
	Settings kit.Settings // for a Command, its environment variables
	Token    Pasted       // for a bundled server; may be left for later
}

// Add adds a server. A token that is rejected, or a keychain that refuses it, adds nothing.
func (m *Manager) Add(ctx context.Context, n NewServer) error {
	server, err := n.server()
	if err != nil {
		return err
	}
	unlock, err := m.store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := m.store.Server(n.Name); !health.Is(err, health.ServerMissing) {
		return &health.Problem{
			Code:    health.NameTaken,
			Message: text.T("There is already a server named %q.", n.Name),
			Next:    text.T("Choose another name, or remove that server first."),
		}
	}
	if n.Token.Text != "" {
		variable, secret, err := m.storeToken(ctx, server, "", n.Token)
		if err != nil {
			return err
		}
		server.Secrets = map[string]store.Secret{variable: secret}
	}
	return m.store.Save(server)
}

func (n NewServer) server() (server store.Server, err error) {
	if !store.ValidName(n.Name) {
		return server, health.Invalid(text.T("%q cannot be a server's name.", redact.MaskShapes(n.Name)),
			text.T("Use up to %d lower-case letters, digits and hyphens, such as my-notes.", store.MaxName))
	}
	server.Name = n.Name
	switch {
	case len(n.Command) == 0:
		server.Kind = cmp.Or(n.Kind, n.Name)
		_, err = Bundled(server.Kind)
	case n.Kind != "":
		err = health.Invalid(text.T("A server is either built in or a command, not both."), text.T("Leave out the kind or the command."))
	default:
		server.Command, server.Dir, err = pin(n.Command)
	}
	if err != nil {
		return server, err
	}
	return server, applySettings(&server, n.Settings)
}

// Bundled returns the description of a bundled server.
func Bundled(kind string) (*kit.Description, error) {
	if d := servers.ByKind(kind); d != nil {
		return d, nil
	}
	var kinds []string
	for _, d := range servers.Bundled {
		kinds = append(kinds, d.Kind)
	}
	return nil, health.Invalid(text.T("MCP Tray has no built-in server named %q.", kind),
		text.T("It has %s. For any other, give its command: mcptray add NAME -- COMMAND", text.List(kinds)))
}

// pin makes a command typed in a terminal mean the same when an AI app starts it, with another
// PATH and in another folder. dir is the current folder if an argument names something in it.
func pin(command []string) (pinned []string, dir string, err error) {
	for i, arg := range command[1:] {
		name, value, joined := strings.Cut(arg, "=")
		if !joined || strings.ContainsAny(name, " /") {
			name, value = "", arg
			if before := command[i]; strings.HasPrefix(before, "-") && !strings.HasPrefix(arg, "-") {
				name = before
			}
		}
		// In a command, $NAME is for a shell or the server to look up. In a setting it is the value itself.
		if !strings.HasPrefix(value, "$") && exposesSecret(name, value) {
			return nil, "", secretInPlainText()
		}
		if _, statErr := os.Stat(value); statErr == nil && !filepath.IsAbs(value) {
			dir, err = os.Getwd()
		}
	}
	program := kit.ExpandHome(command[0])
	if program == "" {
		return nil, "", health.Invalid(text.T("The command is empty."), text.T("Give the program and its arguments after --."))
	}
	// A program that is not there yet stays as it was typed, and the server's status says so.
	if found, lookErr := exec.LookPath(program); lookErr == nil || filepath.Base(program) != program {
		var absErr error
		program, absErr = filepath.Abs(cmp.Or(found, program))
		err = errors.Join(err, absErr)
	}
	return append([]string{program}, command[1:]...), dir, err
}

// FreeName returns a name for a new server of the given kind that neither MCP Tray nor any AI
// app already uses.
func (m *Manager) FreeName(kind string) string {
	taken, _ := m.store.Names()
	for _, app := range m.readApps() {
		for name := range app.entries {
			if !app.has(name) {
				taken = append(taken, name)
			}
		}
	}
	name := kind
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprintf("%s-%d", kind, n)
	}
	return name
}
