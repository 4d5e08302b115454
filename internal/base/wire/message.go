// Package wire reads and writes JSON-RPC lines, as MCP's stdio transport carries them. No line,
// however broken, spoils the next.
package wire

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// JSON-RPC's error codes, and MCP's for a protocol version that a server lacks.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeNoSuchMethod   = -32601
	CodeInvalidParams  = -32602
	CodeInternal       = -32603
	CodeWrongVersion   = -32022
)

// The codes with which MCP Tray's own bridge speaks to its launcher.
const (
	CodeSessionOver = -31001 // the request was turned away unread, and needs a new session
	CodeExplained   = -31002 // the error's data is a health.Problem
)

// A Message is one JSON-RPC line. Only its envelope is decoded, and it is passed on byte for
// byte unless a rule changes it.
type Message struct {
	Raw                         string
	Method                      string
	ID, Params, Result, Failure gjson.Result
}

// Envelope picks out a message's members, and reports whether they make a JSON-RPC message.
func Envelope(raw string) (Message, bool) {
	m := Message{Raw: raw}
	var version, method gjson.Result
	repeated := false // peers differ on which of two they take
	for name, value := range gjson.Parse(raw).ForEach {
		var member *gjson.Result
		switch name.Str {
		case "jsonrpc":
			member = &version
		case "method":
			member = &method
		case "id":
			member = &m.ID
		case "params":
			member = &m.Params
		case "result":
			member = &m.Result
		case "error":
			member = &m.Failure
		default:
			continue
		}
		repeated = repeated || member.Exists()
		*member = value
	}
	m.Method = method.Str
	switch {
	case version.Str != "2.0" || repeated:
		return m, false
	case method.Exists():
		return m, m.Method != "" && !m.Failed() && (!m.ID.Exists() || KeyOf(m.ID) != "")
	case m.Failed():
		var failure struct {
			Code    *int64  `json:"code"`
			Message *string `json:"message"`
		}
		valid := json.Unmarshal([]byte(m.Failure.Raw), &failure) == nil && failure.Code != nil && failure.Message != nil
		return m, valid && KeyOf(m.ID) != ""
	default:
		return m, m.Result.Exists() && KeyOf(m.ID) != ""
	}
}

// IsRequest reports whether m wants an answer.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID.Exists() }

// IsResponse reports whether m is an answer.
func (m Message) IsResponse() bool { return m.Method == "" }

// Failed reports whether m is an error.
func (m Message) Failed() bool { return m.Failure.Type != gjson.Null }

// A Key is an id in a form that is equal however the id was spelled.
type Key string

// KeyOf returns "" for what is not an id: MCP allows only strings and integers.
func KeyOf(id gjson.Result) Key {
	switch {
	case id.Type == gjson.String:
		return Key(`"` + id.Str)
	case id.Type != gjson.Number || id.Num != math.Trunc(id.Num) || math.Abs(id.Num) >= math.MaxInt64:
		return ""
	case strings.ContainsAny(id.Raw, ".eE"):
		return Key(strconv.FormatFloat(id.Num, 'f', -1, 64))
	default:
		return Key(id.Raw) // exact, even above 2^53
	}
}

// Notification writes a notification, whose params are JSON.
func Notification(method, params string) string {
	return `{"jsonrpc":"2.0","method":` + Encode(method) + `,"params":` + params + `}`
}

// Request writes a request, whose id and params are JSON.
func Request(id, method, params string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":` + Encode(method) + `,"params":` + params + `}`
}

// Response writes an answer, whose id and result are JSON.
func Response(id, result string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":` + result + `}`
}

// ErrorResponse writes a failure, whose id is JSON.
func ErrorResponse(id string, code int, text string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"error":{"code":` + strconv.Itoa(code) + `,"message":` + Encode(text) + `}}`
}

// Encode returns the JSON text of a value that cannot fail to have one, such as a string or what was read from JSON.
func Encode[T any](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// Set returns the JSON text with the value at a gjson path replaced or added. All three must be valid.
func Set(text, path, value string) string {
	changed, err := sjson.SetRaw(text, path, value)
	if err != nil {
		return text
	}
	return changed
}

// Delete returns the JSON text without the value at a gjson path. Both must be valid.
func Delete(text, path string) string {
	changed, err := sjson.Delete(text, path)
	if err != nil {
		return text
	}
	return changed
}
