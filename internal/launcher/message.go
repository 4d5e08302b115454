package launcher

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// The methods that the relay has a part in. All others only pass through.
const (
	methodCall        = "tools/call"
	methodDiscover    = "server/discover"
	methodInitialize  = "initialize"
	methodListTools   = "tools/list"
	methodListen      = "subscriptions/listen"
	methodPing        = "ping"
	methodSetLevel    = "logging/setLevel"
	methodSubscribe   = "resources/subscribe"
	methodUnsubscribe = "resources/unsubscribe"

	noticeAcknowledged = "notifications/subscriptions/acknowledged"
	noticeCancelled    = "notifications/cancelled"
	noticeInitialized  = "notifications/initialized"
	noticeProgress     = "notifications/progress"
	noticeUpdated      = "notifications/resources/updated"
)

// JSON-RPC's error codes, and MCP's for a protocol version that a server lacks.
const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoSuchMethod   = -32601
	codeInvalidParams  = -32602
	codeInternal       = -32603
	codeWrongVersion   = -32022
)

// Keys in _meta, as gjson paths.
const (
	metaPrefix       = `io\.modelcontextprotocol/`
	metaVersion      = metaPrefix + "protocolVersion"
	metaSubscription = metaPrefix + "subscriptionId"
)

// A message is one JSON-RPC line. Only its envelope is decoded, and it is passed on byte for
// byte unless a rule changes it.
type message struct {
	raw                         string
	method                      string
	id, params, result, failure gjson.Result
}

// envelope picks out a message's members, and reports whether they make a JSON-RPC message.
func envelope(raw string) (message, bool) {
	m := message{raw: raw}
	var version, method gjson.Result
	repeated := false // peers differ on which of two they take
	gjson.Parse(raw).ForEach(func(name, value gjson.Result) bool {
		var member *gjson.Result
		switch name.Str {
		case "jsonrpc":
			member = &version
		case "method":
			member = &method
		case "id":
			member = &m.id
		case "params":
			member = &m.params
		case "result":
			member = &m.result
		case "error":
			member = &m.failure
		default:
			return true
		}
		repeated, *member = repeated || member.Exists(), value
		return true
	})
	m.method = method.Str
	switch {
	case version.Str != "2.0" || repeated:
		return m, false
	case method.Exists():
		return m, m.method != "" && !m.failed() && (!m.id.Exists() || keyOf(m.id) != "")
	case m.failed():
		var failure struct {
			Code    *int64  `json:"code"`
			Message *string `json:"message"`
		}
		valid := json.Unmarshal([]byte(m.failure.Raw), &failure) == nil && failure.Code != nil && failure.Message != nil
		return m, valid && keyOf(m.id) != ""
	default:
		return m, m.result.Exists() && keyOf(m.id) != ""
	}
}

func (m message) isRequest() bool  { return m.method != "" && m.id.Exists() }
func (m message) isResponse() bool { return m.method == "" }
func (m message) failed() bool     { return m.failure.Type != gjson.Null }

// modern reports whether a request belongs to the era without a handshake.
func (m message) modern() bool { return m.params.Get("_meta." + metaVersion).Exists() }

// opens reports whether a request starts the legacy era. A modern initialize is the server's to refuse.
func (m message) opens() bool { return m.method == methodInitialize && !m.modern() }

// A key is an id in a form that is equal however the id was spelled.
type key string

// keyOf returns "" for what is not an id: MCP allows only strings and integers.
func keyOf(id gjson.Result) key {
	switch {
	case id.Type == gjson.String:
		return key(`"` + id.Str)
	case id.Type != gjson.Number || id.Num != math.Trunc(id.Num) || math.Abs(id.Num) >= math.MaxInt64:
		return ""
	case strings.ContainsAny(id.Raw, ".eE"):
		return key(strconv.FormatFloat(id.Num, 'f', -1, 64))
	default:
		return key(id.Raw) // exact, even above 2^53
	}
}

// set returns the JSON text with the value at path replaced or added. All three are valid by
// construction.
func set(text, path, value string) string {
	changed, err := sjson.SetRaw(text, path, value)
	if err != nil {
		return text
	}
	return changed
}

func encode[T any](v T) string {
	text, _ := json.Marshal(v) // the relay's own values always encode
	return string(text)
}

func notification(method, params string) string {
	return `{"jsonrpc":"2.0","method":` + encode(method) + `,"params":` + params + `}`
}

func request(id, method, params string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":` + encode(method) + `,"params":` + params + `}`
}

func response(id, result string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":` + result + `}`
}

func errorResponse(id string, code int, text string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"error":{"code":` + strconv.Itoa(code) + `,"message":` + encode(text) + `}}`
}
