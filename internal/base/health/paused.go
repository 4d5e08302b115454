package health

import "mcptray/internal/base/text"

// Paused is the answer of a server that the user has paused. It is no fault.
const (
	Paused    Code = "paused"
	FixResume Fix  = "resume"
)

// PausedServer is that answer.
func PausedServer(name, title string) *Problem {
	return &Problem{
		Code: Paused, Fix: FixResume, Server: name,
		Message: text.T("%s is paused.", title),
		Next:    text.T("Resume it in MCP Tray to use it again."),
	}
}
