package health

import (
	"regexp"
	"slices"

	"mcptray/internal/base/text"
)

// A Blame says whose fault something most likely is.
type Blame string

// The parties.
const (
	BlameServer   Blame = "server"
	BlameSetUp    Blame = "set-up"
	BlameComputer Blame = "computer"
	BlameApp      Blame = "app"
	BlameService  Blame = "service"
)

type blameSign struct {
	blame Blame
	sign  string
}

// blameSigns are tried in order.
var blameSigns = []blameSign{
	{BlameServer, `^(?:(?:Type|Reference|Syntax|Range|Name|Attribute|Import|Index|Indentation|Assertion)Error|panic: )|` +
		`panicked at|NullPointerException|NullReferenceException`},
	{BlameComputer, `(?i)EACCES|EPERM|ENOSPC|ENOMEM|permission denied|out of memory|shared librar|Library not loaded|GLIBC`},
	{BlameService, `(?i)\bAPI (?:error|request|call|response)|\b(?:HTTP|status)\D{0,12}\b[45]\d\d\b|gateway|upstream|time(?:d )?out`},
	{BlameSetUp, `(?i)usage|argument|option|flag|command|config|setting|variable|required|missing|invalid|must |` +
		`credential|token|key\b|password|log ?in|auth|connect|no such file|not exist|not found`},
}

// BlameFor judges by a Quote. A server that gives no reason that a user could act on is itself at fault.
func BlameFor(quote string) Blame {
	at := slices.IndexFunc(blameSigns, func(b blameSign) bool { return regexp.MustCompile(b.sign).MatchString(quote) })
	if at < 0 {
		return BlameServer
	}
	return blameSigns[at].blame
}

// Sentence says so, and what to do.
func (b Blame) Sentence() string {
	switch b {
	case BlameSetUp:
		return text.T("Most likely it is not given something that it needs. Compare its set-up with its instructions.")
	case BlameComputer:
		return text.T("Most likely something on this computer is in its way. IT can help with a report.")
	case BlameApp:
		return text.T("Most likely the fault is in how the AI app starts it. Restart that app first.")
	case BlameService:
		return text.T("Most likely the service behind it turns it away, or is down. Look at your account there, and try again.")
	case BlameServer:
	}
	return text.T("Most likely the fault is in the server itself. Send its maker a report.")
}
