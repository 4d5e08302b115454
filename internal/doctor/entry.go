package doctor

import (
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// flawIn returns the first thing in a subject's entry that its app does not accept, or nil.
func flawIn(s subject) *health.Problem {
	if s.isOurs() {
		if from, to := clientconfig.SplitPathIn(s.command()); from < to {
			return splitPath(s, strings.Join(s.command()[from:to], " "))
		}
		return nil
	}
	return flawOf(s, s.raw())
}

// flawOf is flawIn for someone else's entry, which need not be in its app's own list.
func flawOf(s subject, raw clientconfig.Entry) *health.Problem {
	if !s.app.Client().TakesName(s.title) {
		p := health.Explain(health.EntryInvalid, s.title)
		p.Message = text.T("%s does not accept the name %q. Use only letters, digits, - and _.", s.app.Name, s.title)
		return p
	}
	flaws := s.app.Client().Flaws(raw)
	if len(flaws) == 0 {
		return nil
	}
	flaw, p := flaws[0], health.Explain(health.EntryInvalid, s.title)
	switch flaw.Kind {
	case clientconfig.NoStart:
		if s.app.Client().OnlyCommands() && strings.Contains(raw.Raw, `"url"`) {
			p = health.Explain(health.URLInDesktop, s.title)
			p.Next = text.T("Paste just that address under Add a server, and take this set-up out.")
			return p
		}
		return health.Explain(health.EntryEmpty, s.title)
	case clientconfig.SplitPath:
		return splitPath(s, flaw.Right)
	case clientconfig.WrongKey, clientconfig.PaddedName:
		p.Message = text.T("The set-up of %s has %q where %s needs %q.", s.title, flaw.Wrong, s.app.Name, flaw.Right)
	case clientconfig.AddressAsCommand:
		p.Message = text.T("The set-up of %s has an address as its command. An address belongs under url.", s.title)
	case clientconfig.WrongType:
		p.Message = text.T("%s skips %s unless its set-up has the type %q.", s.app.Name, s.title, flaw.Right)
	case clientconfig.ArgsNotList:
		p.Message = text.T("The arguments of %s are one text, and must be a list.", s.title)
	case clientconfig.EnvNotObject:
		p.Message = text.T("The variables of %s must be names and values in curly brackets.", s.title)
	case clientconfig.NotText:
		p.Message = text.T("%s needs the value of %s as a text in quotes, in the set-up of %s.", s.app.Name, flaw.Wrong, s.title)
	case clientconfig.OutsideEnv:
		p.Message = text.T("The set-up of %s has the variable %s outside env, where nothing reads it.", s.title, flaw.Wrong)
	case clientconfig.Nested:
		p.Message = text.T("%s is a list of servers inside the list of servers, so %s sees none of them.", s.title, s.app.Name)
	case clientconfig.PaddedProgram:
		p.Message = text.T("The command of %s has a stray space at one end.", s.title)
	}
	return p
}

func splitPath(s subject, whole string) *health.Problem {
	return health.Explain(health.FolderSplit, s.title).WithDetails(whole)
}
