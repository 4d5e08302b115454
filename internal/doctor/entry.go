package doctor

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
	"mcptray/internal/state/definition"
)

// flawIn returns the first thing in a subject's entry that its app does not accept, or nil.
func flawIn(s subject) *health.Problem {
	if s.isOurs() {
		if from, to := clientconfig.SplitPathIn(s.command()); from < to {
			return splitPath(s, strings.Join(s.command()[from:to], " "))
		}
		return nil
	}
	flaws := s.app.Client().Flaws(s.raw())
	if len(flaws) == 0 {
		return nil
	}
	flaw, p := flaws[0], health.Explain(health.EntryInvalid, s.title)
	switch flaw.Kind {
	case clientconfig.NoStart:
		return health.Explain(health.EntryEmpty, s.title)
	case clientconfig.SplitPath:
		return splitPath(s, flaw.Right)
	case clientconfig.WrongKey, clientconfig.PaddedName:
		p.Message = text.T("The entry for %s has %q where %s needs %q.", s.title, flaw.Wrong, s.app.Name, flaw.Right)
	case clientconfig.WrongType:
		p.Message = text.T("%s skips %s unless its entry has the type %q.", s.app.Name, s.title, flaw.Right)
	case clientconfig.ArgsNotList:
		p.Message = text.T("The arguments of %s are one text, and must be a list.", s.title)
	case clientconfig.PaddedProgram:
		p.Message = text.T("The command of %s has a stray space at one end.", s.title)
	}
	return p
}

func splitPath(s subject, whole string) *health.Problem {
	return health.Explain(health.FolderSplit, s.title).WithDetails(whole)
}

// speaksOtherTransport reports whether an address that our bridge has reached refuses the one transport that its
// app would try.
func speaksOtherTransport(ctx context.Context, s subject, in definition.Invocation) bool {
	method, body := http.MethodGet, ""
	transport := s.app.Client().Transport(s.raw())
	switch transport {
	case clientconfig.EitherTransport:
		return false
	case clientconfig.OnlyHTTP:
		method, body = http.MethodPost, wire.Request("0", wire.MethodInitialize, plainInitialize)
	case clientconfig.OnlySSE:
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, in.URL, strings.NewReader(body))
	if err != nil {
		return false
	}
	request.Header = http.Header{"Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"}}
	for name, value := range in.Headers {
		request.Header.Set(name, value)
	}
	reply, err := webclient.New().Standard().Do(request)
	if err != nil {
		return false
	}
	defer reply.Body.Close()
	refusals := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}
	return slices.Contains(refusals, reply.StatusCode)
}

const plainInitialize = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"mcptray","version":"0"}}`

// retype gives an entry the type of the other transport, if its app has one.
func (p patient) retype() *Remedy {
	was, now := "sse", p.app.Client().HTTPType()
	if p.isOurs() || now == "" {
		return nil
	}
	if p.app.Client().Transport(p.raw()) == clientconfig.OnlyHTTP {
		was, now = now, was
	}
	r := p.replacing(was, now)
	r.Label, r.Change = text.T("Correct it"), text.T("Changes the type of %s from %s to %s.", p.title, was, now)
	return r
}
