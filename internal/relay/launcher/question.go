package launcher

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/wire"
	"mcptray/internal/state/store"
)

// A question is a request that has the same answer from every new process of a server, and so can be answered
// while it sleeps.
type question struct {
	client string // a digest of what the client says about itself
	method string
	params string // in one spelling, and without _meta
}

// key is what a recording has the answer under. It is a digest, since the params are the client's.
func (q question) key() string { return q.method + " " + store.Digest(q.params) }

// questionOf reports false for a request that needs the server.
func (s *session) questionOf(m wire.Message) (question, bool) {
	q := question{method: m.Method, params: canonical(wire.Delete(paramsOf(m), "_meta"))}
	switch {
	case opens(m):
		q.client, q.params = s.legacyClient(), ""
		return q, true
	case m.IsModern():
		q.client = store.Digest(canonical(clientMeta(m)))
		listensToLists := m.Method == wire.MethodListen && !watchesResources(m)
		return q, s.era != legacy && (harmless(m.Method) || listensToLists)
	default:
		q.client = s.legacyClient()
		return q, s.era == legacy && s.initialized && (isList(m.Method) || m.Method == wire.MethodSetLevel)
	}
}

func (s *session) legacyClient() string { return store.Digest(canonical(s.hello)) }

// isSettled reports whether the server would give an answer again, which it might not after trouble of its own.
func isSettled(method string, answer wire.Message) bool {
	code := answer.Failure.Get("code").Int()
	switch {
	case !answer.Failed():
		return cmp.Or(answer.Result.Get("resultType").Str, "complete") == "complete"
	case method == wire.MethodDiscover: // older servers each refuse it in their own way
		return code != wire.CodeInternal
	}
	return code == wire.CodeNoSuchMethod && method != wire.MethodInitialize
}

// sameAnswer reports whether two lines say the same, whatever their ids and the order of their lists.
func sameAnswer(a, b string) bool {
	first, _ := wire.Envelope(a)
	second, _ := wire.Envelope(b)
	switch {
	case first.Failed() || second.Failed(): // the words may quote the request
		return first.Failure.Get("code").Raw == second.Failure.Get("code").Raw
	case !first.IsResponse(): // a listen's acknowledgement
		return canonical(first.Params.Get("notifications").Raw) == canonical(second.Params.Get("notifications").Raw)
	}
	return first.Result.Raw == second.Result.Raw || unordered(first.Result) == unordered(second.Result)
}

// unordered is canonical, with the items of each of a result's lists sorted.
func unordered(result gjson.Result) string {
	members := map[string]string{}
	for name, value := range result.ForEach {
		if !value.IsArray() {
			members[name.Str] = canonical(value.Raw)
			continue
		}
		var items []json.RawMessage
		for _, item := range value.Array() {
			items = append(items, json.RawMessage(item.Raw))
		}
		members[name.Str] = fingerprint(items)
	}
	return wire.Encode(members)
}

// fingerprint is equal for the same items in any order and spelling.
func fingerprint(items []json.RawMessage) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = canonical(string(item))
	}
	slices.Sort(texts)
	return wire.Encode(texts)
}

// canonical is equal for the same JSON in any spelling.
func canonical(text string) string {
	var value any // anyone's JSON; encoding it again sorts its keys
	_ = json.Unmarshal([]byte(text), &value)
	return wire.Encode(value)
}
