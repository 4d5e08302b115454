package bridge

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
)

// An outcome is how a request ended: with an answer, or else with the reply or the error in its place.
type outcome struct {
	address string
	answer  wire.Message
	reply   webclient.Reply
	err     error
}

func (o outcome) answered() bool { return o.answer.Raw != "" }

func (o outcome) denied() bool {
	return o.reply.Status == http.StatusUnauthorized || o.reply.Status == http.StatusForbidden
}

// deliver sends a request by the route that the server is known to answer on, or else finds that.
func (b *bridge) deliver(ctx context.Context, m wire.Message) outcome {
	b.mu.Lock()
	address, old, known := b.address, b.old, b.routed
	b.mu.Unlock()
	if m.Method == wire.MethodInitialize {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, briefly)
		defer cancel()
	}
	mayBeFirst := m.Method == wire.MethodInitialize || m.Method == wire.MethodDiscover || isList(m)
	switch {
	case old != nil:
		return old.exchange(ctx, m)
	case known || !mayBeFirst:
		return b.post(ctx, address, m)
	}
	return b.findRoute(ctx, m)
}

func isList(m wire.Message) bool { return strings.HasSuffix(m.Method, "/list") }

// findRoute tries the newer sibling of an old address, the address itself, and then the old transport.
func (b *bridge) findRoute(ctx context.Context, m wire.Message) outcome {
	var tried []outcome
	for _, address := range withSibling(b.URL) {
		o := b.post(ctx, address, m)
		if o.answered() {
			b.mu.Lock()
			b.address, b.routed = address, true
			b.mu.Unlock()
			return o
		}
		if o.reply.Status == 0 && !errors.Is(o.err, errNotMCP) { // the host itself is out of reach
			return o
		}
		tried = append(tried, o)
	}
	if m.Method == wire.MethodInitialize && mayBeOld(tried[len(tried)-1]) {
		old, o := b.openOld(ctx)
		if old != nil {
			return old.exchange(ctx, m)
		}
		if o.denied() || errors.Is(o.err, errEndpointElsewhere) {
			tried = append(tried, o)
		}
	}
	if i := slices.IndexFunc(tried, func(o outcome) bool { return o.denied() || refusalIn(m, o.reply).Raw != "" }); i >= 0 {
		return tried[i]
	}
	return tried[len(tried)-1]
}

// withSibling puts the same address with /mcp before one that ends in /sse.
func withSibling(address string) []string {
	sibling, err := url.Parse(address)
	if err != nil {
		return []string{address}
	}
	before, isOld := strings.CutSuffix(strings.TrimSuffix(sibling.Path, "/"), "/sse")
	if !isOld {
		return []string{address}
	}
	sibling.Path, sibling.RawPath = strings.TrimSuffix(before, "/mcp")+"/mcp", ""
	return []string{sibling.String(), address}
}

// mayBeOld reports whether a handshake was refused as a server of the old transport would.
func mayBeOld(o outcome) bool {
	code := gjson.GetBytes(o.reply.Body, "error.code").Int()
	understood := code == wire.CodeWrongVersion || code == wire.CodeInvalidParams
	refusals := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}
	return errors.Is(o.err, errNotMCP) || slices.Contains(refusals, o.reply.Status) && !understood
}
