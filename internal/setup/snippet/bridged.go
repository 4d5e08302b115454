package snippet

import (
	"slices"

	"mcptray/internal/state/definition"
)

// Bridged returns the address and the headers that a command hands to mcp-remote, if MCP Tray's own bridge can take
// its place. Anything else comes back with no shell round it.
func Bridged(in definition.Invocation) (_ definition.Invocation, ok bool) {
	if len(in.Command) == 0 {
		return in, false
	}
	in.Command = slices.Clone(in.Command)
	inner, err := Unwrapped(in)
	if err != nil || len(inner.Command) == 0 {
		return in, false
	}
	remote := Entry{Invocation: inner}.bridged().Invocation
	return remote, remote.URL != ""
}
