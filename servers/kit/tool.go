package kit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/toolerror"
)

// Tool describes a tool that only reads.
type Tool struct {
	Name        string
	Title       string
	Description string
	Online      bool // it reaches beyond this computer
	Deadline    time.Duration
}

// toolFailure marks an error as the tool's own. Any other in a result is the SDK's complaint
// about the arguments.
type toolFailure struct{ error }

// AddTool adds a tool that answers with a document. Its input schema follows from In.
func AddTool[In any](s *Server, t Tool, run func(context.Context, In) (string, error)) {
	tool := &mcp.Tool{
		Name: t.Name, Title: t.Title, Description: t.Description,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: &t.Online},
	}
	mcp.AddTool(s.mcp, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, _ any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = toolFailure{fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
			}
		}()
		ctx, cancel := context.WithTimeout(ctx, t.Deadline)
		defer cancel()
		document, err := run(ctx, in)
		if err != nil {
			return nil, nil, toolFailure{err}
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: document}}}, nil, nil
	})
}

// reportCalls gives every failed call the same shape, and every call one line in the log.
func (s *Server) reportCalls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		started := time.Now()
		result, err := next(ctx, method, req)
		call, isCall := req.(*mcp.CallToolRequest)
		answer, answered := result.(*mcp.CallToolResult)
		if !isCall || !answered || err != nil {
			return result, err
		}
		operation := toolerror.NewOperationID()
		log := s.log.With("tool", call.Params.Name, "op", operation, "ms", time.Since(started).Milliseconds())
		if answer.GetError() == nil {
			log.InfoContext(ctx, "call")
			return answer, nil
		}
		failure := Fail(toolerror.InvalidArgument, "The arguments do not fit this tool's schema: %v.", answer.GetError())
		level := slog.LevelWarn
		if own, ok := errors.AsType[toolFailure](answer.GetError()); ok {
			if failure = classify(own.error); failure.Code == toolerror.Internal {
				level, log = slog.LevelError, log.With("cause", s.masker.Apply(own.Error()))
			}
		}
		log.Log(ctx, level, "call", "error", failure.Code)
		failure.Message = s.masker.Apply(failure.Message)
		answer.Content = []mcp.Content{&mcp.TextContent{Text: failure.Text(operation)}}
		return answer, nil
	}
}
