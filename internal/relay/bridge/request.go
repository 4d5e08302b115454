package bridge

import (
	"cmp"
	"encoding/base64"
	"math"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
)

// request makes the HTTP request for a message, which is empty unless the method is POST.
func (b *bridge) request(method, address string, m wire.Message) webclient.Request {
	header := http.Header{}
	for name, value := range b.Headers {
		header.Set(name, value)
	}
	set := func(name, value string) {
		if value != "" {
			header.Set(name, value)
		}
	}
	set("Accept", "application/json, text/event-stream")
	if method == http.MethodPost {
		set("Content-Type", "application/json")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	set(wire.HeaderVersion, cmp.Or(m.ModernVersion(), b.version))
	set(wire.HeaderSession, b.session)
	if m.IsModern() {
		set("Mcp-Method", m.Method)
		switch name := m.Params.Get("name").Str; m.Method {
		case "resources/read":
			set("Mcp-Name", headerValue(m.Params.Get("uri").Str))
		case "prompts/get":
			set("Mcp-Name", headerValue(name))
		case wire.MethodCall:
			set("Mcp-Name", headerValue(name))
			for _, mirror := range b.mirrored[name] {
				if value := m.Params.Get(mirror.path); value.Type != gjson.Null && value.Type != gjson.JSON {
					header.Set("Mcp-Param-"+mirror.header, headerValue(value.String()))
				}
			}
		}
	}
	return webclient.Request{
		Service: b.Title, Method: method, URL: address, Header: header, Body: []byte(m.Raw), Relayed: true,
		Repeatable: m.Method == wire.MethodInitialize || isList(m),
		Limit:      math.MaxInt64 - 1, // a stream has no end, and each message has its own limit
	}
}

// headerValue wraps text that a header cannot carry as it is, as the protocol prescribes.
func headerValue(text string) string {
	const before, after = "=?base64?", "?="
	unsafe := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if unsafe || strings.TrimSpace(text) != text || strings.HasPrefix(text, before) && strings.HasSuffix(text, after) {
		return before + base64.StdEncoding.EncodeToString([]byte(text)) + after
	}
	return text
}
