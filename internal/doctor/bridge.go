package doctor

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// A bridge is a program that only passes an app's messages on to an address. Asking there ourselves shows which of the
// two is at fault.

// bridgedAddress returns the one that a patient passes its messages on to, if it seems to do no more.
func (p *patient) bridgedAddress() (_ definition.Invocation, isBridge bool) {
	if p.probe.Problem != nil { // our own bridge has already taken its place
		return definition.Invocation{}, false
	}
	if in, isBridge := snippet.Bridged(p.invocation); isBridge && !p.isOurs() {
		return in, true
	}
	at := slices.IndexFunc(p.started.Args, regexp.MustCompile(`^https?://[^?]+/(?:sse|mcp)/?(?:\?|$)`).MatchString)
	if at < 0 || len(p.started.Secrets) > 0 || p.isInDocker() {
		return definition.Invocation{}, false
	}
	return definition.Invocation{URL: p.started.Args[at]}, true
}

// lacksAllowHTTP reports whether mcp-remote would refuse a subject's address, which our own bridge takes in its place.
func (s subject) lacksAllowHTTP() bool {
	in, isBridge := snippet.Bridged(s.starts)
	isPlain := strings.HasPrefix(in.URL, "http://") && !strings.Contains(in.URL, "${") && !isOnThisComputer(in.URL)
	return isBridge && isPlain && !strings.Contains(strings.Join(s.command(), " "), allowHTTP)
}

const allowHTTP = "--allow-http"

// bridgeCauses leave open whether it is the bridge or the server.
var bridgeCauses = slices.Concat(unexplained, muteCauses, []health.Code{health.Offline, health.ConnectionCut})

// pastTheBridge asks at a patient's address without it.
func (p *patient) pastTheBridge(ctx context.Context) *health.Problem {
	in, isBridge := p.bridgedAddress()
	if !isBridge {
		return nil
	}
	direct := *p
	direct.probe = p.askAt(ctx, in)
	switch said := direct.probe.Problem; {
	case direct.probe.Listed:
		return health.Explain(health.BridgeTransport, p.title)
	case said == nil && direct.probe.Exit == "" && knock(ctx, in, clientconfig.OnlyHTTP).isSuccess():
		return health.Explain(health.AddressSilent, p.title)
	case said == nil || said.Code == health.SignInNeeded:
		return nil
	}
	return direct.examineAddress(ctx, in)
}

// atNearAddress is for a bridge that is told an address, and has been turned away there.
func (p *patient) atNearAddress(ctx context.Context) *health.Problem {
	at := slices.IndexFunc(p.started.Args, regexp.MustCompile(`^https?://`).MatchString)
	if at < 0 || !regexp.MustCompile(`\b40[0456]\b`).MatchString(p.output) {
		return nil
	}
	given := definition.Invocation{URL: p.started.Args[at]}
	if regexp.MustCompile(`(?i)sse[ _]?(?:client|error)`).MatchString(p.output) && p.answersAt(ctx, given) {
		return health.Explain(health.BridgeTransport, p.title)
	}
	return p.nearAddressOf(ctx, given)
}
