package manager

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/health"
	"mcptray/internal/launcher"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

// Tools starts the server as an AI app would, and lists its tools.
func (m *Manager) Tools(ctx context.Context, name string) (tools []*mcp.Tool, err error) {
	err = m.withSession(ctx, name, func(session *mcp.ClientSession) error {
		tools, err = listTools(ctx, session)
		return err
	})
	return tools, err
}

// Call starts the server and calls one tool. The tool's schema gives each argument its type.
func (m *Manager) Call(ctx context.Context, name, tool string, typed map[string][]string) (result *mcp.CallToolResult, err error) {
	err = m.withSession(ctx, name, func(session *mcp.ClientSession) error {
		tools, err := listTools(ctx, session)
		if err != nil {
			return err
		}
		var names []string
		for _, t := range tools {
			names = append(names, t.Name)
		}
		i := slices.Index(names, tool)
		if i < 0 {
			return health.Invalid(text.T("The server has no tool named %q.", tool), text.T("It has: %s.", strings.Join(names, ", ")))
		}
		arguments, err := argumentsFor(tools[i], typed)
		if err == nil {
			result, err = session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
		}
		return err
	})
	return result, err
}

func listTools(ctx context.Context, session *mcp.ClientSession) ([]*mcp.Tool, error) {
	if capabilities := session.InitializeResult().Capabilities; capabilities == nil || capabilities.Tools == nil {
		return nil, nil
	}
	var tools []*mcp.Tool
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// withSession runs use with a client of the server, through a launcher that is marked as MCP
// Tray's own. If the launcher had to answer in the server's place, its problem is the error.
func (m *Manager) withSession(ctx context.Context, name string, use func(*mcp.ClientSession) error) error {
	if _, err := m.store.Server(name); err != nil {
		return err
	}
	launcherIn, clientOut := io.Pipe()
	clientIn, launcherOut := io.Pipe()
	var problem *health.Problem
	opts := m.launcherOptions(name)
	opts.Own, opts.In, opts.Out, opts.Err = true, launcherIn, launcherOut, io.Discard
	opts.Status = func(run store.Run) {
		if run.Phase != store.Starting {
			problem = run.Problem
		}
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		launcher.Run(ctx, opts)
		_, _ = launcherOut.Close(), launcherIn.Close()
	}()

	client := mcp.NewClient(&mcp.Implementation{Name: "mcptray", Version: m.version}, nil)
	session, err := client.Connect(ctx, &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err == nil {
		err = use(session)
		_ = session.Close()
	}
	_, _ = clientOut.Close(), clientIn.Close()
	<-ended
	if problem != nil {
		return forServer(problem, name)
	}
	return err
}
