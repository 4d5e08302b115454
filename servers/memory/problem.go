package memory

import (
	"errors"
	"io"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/servers/memory/graph"
)

// Problem gives an error of a memory the words for a person.
func Problem(store graph.Store, err error) error {
	_, isUnknown := errors.AsType[graph.UnknownError](err)
	switch {
	case isUnknown:
		return health.Invalid(text.T("That is no longer remembered."), text.T("An AI app may have changed it just now."))
	case errors.Is(err, graph.ErrNameTaken):
		return health.Invalid(text.T("Something else already has that name."), text.T("Choose another name."))
	case errors.Is(err, graph.ErrNotKept):
		return health.Invalid(text.T("That can no longer be undone."), text.T("It has been undone already, or erased."))
	case errors.Is(err, graph.ErrTooNew):
		return health.Invalid(text.T("A newer version of MCP Tray has written this memory."),
			text.T("Update MCP Tray to use it."))
	case errors.Is(err, graph.ErrDamaged):
		return &health.Problem{
			Code: health.StateUnreadable, Fix: health.FixShowFile, File: store.File(), Details: err.Error(),
			Message: text.T("The memory's file is damaged."),
			Next:    text.T("Put back %s from a backup. Or move it away to start afresh, and import an earlier export.", store.File()),
		}
	}
	return err
}

// ReadFile reads a file of the official server, and names it in what it says of a wrong one.
func ReadFile(name string, content io.Reader) (graph.File, error) {
	file, err := graph.ReadFile(content)
	switch {
	case errors.Is(err, graph.ErrTooLarge):
		return file, health.Invalid(text.T("%s is over %d MB, so nothing was changed.", name, graph.MaxFile>>20),
			text.T("Divide its lines among smaller files, and import each."))
	case errors.Is(err, graph.ErrNotMemory):
		return file, health.Invalid(text.T("%s cannot be read as a memory, so nothing was changed.", name),
			text.T("It should be a memory.jsonl or memory.json that a Memory server wrote."))
	}
	return file, err
}

// Unread says which lines of a file were passed over. It is empty if none were.
func Unread(name string, file graph.File) string {
	switch count := len(file.Unread); count {
	case 0:
		return ""
	case 1:
		return text.T("Line %d of %s could not be read, and is still there.", file.Unread[0], name)
	default:
		return text.T("%d lines of %s could not be read, and are still there. The first is line %d.", count, name, file.Unread[0])
	}
}
