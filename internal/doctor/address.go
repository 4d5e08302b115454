package doctor

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
	"mcptray/internal/relay/trial"
	"mcptray/internal/state/definition"
)

const plainInitialize = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"mcptray","version":"0"}}`

// An answer is what an address gave to one plain request.
type answer struct {
	status int
	kind   string // its media type, if it is a success
	body   string // its beginning, if it is a failure
	err    error

	wasSent bool // the request had gone out when it failed
}

func (a answer) isSuccess() bool { return a.err == nil && a.status < http.StatusBadRequest }

// knock opens a session at an address by one transport, with none of the bridge's cleverness.
func knock(ctx context.Context, in definition.Invocation, transport clientconfig.Transport) answer {
	const enough = 1000
	method, body := http.MethodPost, wire.Request("0", wire.MethodInitialize, plainInitialize)
	if transport == clientconfig.OnlySSE {
		method, body = http.MethodGet, ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var sent atomic.Bool
	trace := &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }}
	reply, err := send(httptrace.WithClientTrace(ctx, trace), in, method, body)
	if err != nil {
		return answer{err: err, wasSent: sent.Load()}
	}
	defer reply.Body.Close()
	if reply.StatusCode < http.StatusBadRequest {
		kind, _, _ := strings.Cut(reply.Header.Get("Content-Type"), ";")
		return answer{status: reply.StatusCode, kind: kind}
	}
	said, _ := io.ReadAll(io.LimitReader(reply.Body, enough)) // the status says most
	return answer{status: reply.StatusCode, body: string(said)}
}

// send makes one plain request of an address, with its entry's headers.
func send(ctx context.Context, in definition.Invocation, method, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, in.URL, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"}}
	for name, value := range in.Headers {
		request.Header.Set(name, value)
	}
	return webclient.New().Standard().Do(request)
}

// cause is what an answer shows by itself, or "".
func (a answer) cause() health.Code {
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](a.err)
	body := strings.ToLower(a.body)
	switch {
	case isUntrusted:
		return health.CertificateUntrusted
	case errors.Is(a.err, http.ErrSchemeMismatch), strings.Contains(body, "http request") && strings.Contains(body, "https"):
		return health.EncryptionMismatch
	case a.status == http.StatusMisdirectedRequest, strings.Contains(body, "invalid host"):
		return health.HostRefused
	case a.wasSent && errors.Is(a.err, context.DeadlineExceeded):
		return health.AddressSilent
	case errors.Is(a.err, io.EOF):
		return health.ConnectionCut
	case a.status == http.StatusTooManyRequests:
		return health.RateLimit
	case a.status >= http.StatusInternalServerError:
		return health.ServiceFails
	}
	return ""
}

// speaksOtherTransport reports whether an address that our bridge has reached refuses the one transport that its
// app would try.
func speaksOtherTransport(ctx context.Context, s subject) bool {
	transport := s.app.Client().Transport(s.raw())
	if transport == clientconfig.EitherTransport {
		return false
	}
	refusals := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotAcceptable}
	reply := knock(ctx, s.starts, transport)
	isNoStream := transport == clientconfig.OnlySSE && reply.isSuccess() && reply.kind != "text/event-stream"
	return isNoStream || slices.Contains(refusals, reply.status)
}

// whyUnreached is what the bridge's word means for a patient. It is nil for one to which only its app can sign in.
func (p *patient) whyUnreached(ctx context.Context) *health.Problem {
	said := p.probe.Problem
	read := health.Recognise(health.Evidence{Title: p.title, Output: said.Details})
	if read != nil && read.Code == health.EndpointElsewhere {
		return read
	}
	var address string
	switch {
	case p.isOurs():
		address = p.server.URL
	case p.awaitsSignIn():
		return nil
	default:
		in, _ := p.invocationOf(p.subject)
		if problem := p.examineAddress(ctx, in); problem != nil {
			return problem
		}
		address = in.URL
	}
	if said.Code == health.Offline && isOnThisComputer(address) {
		return health.Explain(health.CompanionClosed, p.title)
	}
	return said
}

func isOnThisComputer(address string) bool {
	u, err := url.Parse(address)
	return err == nil && webclient.OnThisComputer(u)
}

// examineAddress looks for a narrower cause than the bridge has given.
func (p *patient) examineAddress(ctx context.Context, in definition.Invocation) *health.Problem {
	reply := knock(ctx, in, clientconfig.OnlyHTTP)
	said, cause := p.probe.Problem.Code, reply.cause()
	failure, hasFailed := errors.AsType[*url.Error](reply.err)
	isSentAstray := hasFailed && said == health.Offline && failure.URL != in.URL && !strings.Contains(in.URL, "@")
	if said == health.NotAServer || cause == health.EncryptionMismatch || isSentAstray {
		if problem := p.nearAddressOf(ctx, in); problem != nil {
			return problem
		}
	}
	switch {
	case regexp.MustCompile(`(?i)already (?:initialized|connected)`).MatchString(reply.body):
		cause = health.OneClientOnly
	case cause == health.CertificateUntrusted && isOnThisComputer(in.URL):
		cause = health.CertificateOwn
	case cause != "":
	case said == health.TokenRejected && p.answersAt(ctx, withBearer(in)):
		cause = health.BearerMissing
	case said == health.TokenMissing && knock(ctx, in, clientconfig.OnlySSE).kind == "text/html":
		cause = health.NotAServer
	case said == health.TokenMissing && reply.status == http.StatusForbidden:
		cause = health.AccessRefused
	default:
		return nil
	}
	problem := health.Explain(cause, p.title).WithDetails(p.probe.Problem.Details)
	if cause == health.ServiceFails && isOnThisComputer(in.URL) {
		problem.Next = text.T("Restart it, and close any other AI app that uses it. Its own window or log may say more.")
	}
	return problem
}

// nearAddressOf returns the problem of an address that has a server beside it, and notes how to amend it. It gives nil
// if there is none.
func (p *patient) nearAddressOf(ctx context.Context, in definition.Invocation) *health.Problem {
	for _, near := range nearAddresses(in.URL) {
		other := in
		other.URL = near.String()
		if p.answersAt(ctx, other) {
			p.amendment = amendment{in.URL, other.URL}
			near.RawQuery, near.User = "", nil
			return health.About(health.AddressWrong, p.title, p.masked(near.String()))
		}
	}
	return nil
}

// answersAt reports whether there is a server at an address, even one that asks for a sign-in.
func (p *patient) answersAt(ctx context.Context, in definition.Invocation) bool {
	probe := p.askAt(ctx, in)
	return probe.Listed || probe.Problem != nil && probe.Problem.Code == health.SignInNeeded
}

// askAt goes to an address by our own bridge, as far as the tool list.
func (p *patient) askAt(ctx context.Context, in definition.Invocation) *trial.Probe {
	bridge, err := p.Host.Bridge(p.title, in, len(p.secrets()) > 0)
	if err != nil {
		return &trial.Probe{Problem: health.From(err)}
	}
	return p.retry(ctx, bridge, patience)
}

// nearAddresses are those on the same host that someone may have meant. None sends a token unencrypted
// beyond this computer.
func nearAddresses(address string) (near []url.URL) {
	given, err := url.Parse(address)
	if err != nil {
		return nil
	}
	add := func(scheme, path string) {
		other := *given
		other.Scheme, other.Path, other.RawPath = scheme, path, ""
		if other != *given && !slices.Contains(near, other) {
			near = append(near, other)
		}
	}
	if given.Scheme == "http" {
		add("https", given.Path)
	} else if webclient.OnThisComputer(given) {
		add("http", given.Path)
	}
	bare := strings.TrimRight(given.Path, "/")
	stem := strings.TrimSuffix(strings.TrimSuffix(bare, "/sse"), "/mcp")
	for _, path := range []string{bare, bare + "/", strings.ToLower(bare), stem + "/mcp", stem + "/sse", stem, "/mcp", "/sse"} {
		add(given.Scheme, path)
	}
	return near
}

// withBearer writes an Authorization header in the usual way.
func withBearer(in definition.Invocation) definition.Invocation {
	in.Headers = maps.Clone(in.Headers)
	for name, value := range in.Headers {
		if words := strings.Fields(value); strings.EqualFold(name, definition.Authorization) && len(words) > 0 {
			in.Headers[name] = definition.Bearer + words[len(words)-1]
		}
	}
	return in
}

// retype gives an entry the type of the other transport, if its app has one.
func (p patient) retype() *Remedy {
	was, now := "sse", p.app.Client().HTTPType()
	if p.isOurs() || now == "" || !strings.Contains(p.raw().Raw, `"type"`) {
		return nil
	}
	if p.app.Client().Transport(p.raw()) == clientconfig.OnlyHTTP {
		was, now = now, was
	}
	r := p.replacing(was, now)
	r.Label, r.Change = text.T("Correct it"), text.T("Changes the type of %s from %s to %s.", p.title, was, now)
	return r
}
