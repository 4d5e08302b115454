package wire

import "mcptray/internal/base/toolerror"

// The methods that MCP Tray has a part in. All others only pass through.
const (
	MethodCall        = "tools/call"
	MethodDiscover    = "server/discover"
	MethodInitialize  = "initialize"
	MethodListRoots   = "roots/list"
	MethodListTools   = "tools/list"
	MethodListen      = "subscriptions/listen"
	MethodPing        = "ping"
	MethodSetLevel    = "logging/setLevel"
	MethodSubscribe   = "resources/subscribe"
	MethodUnsubscribe = "resources/unsubscribe"

	NoticeAcknowledged = "notifications/subscriptions/acknowledged"
	NoticeCancelled    = "notifications/cancelled"
	NoticeInitialized  = "notifications/initialized"
	NoticeLog          = "notifications/message"
	NoticeProgress     = "notifications/progress"
	NoticeRootsChanged = "notifications/roots/list_changed"
	NoticeUpdated      = "notifications/resources/updated"
)

// Headers of the streamable HTTP transport.
const (
	HeaderSession = "Mcp-Session-Id"
	HeaderVersion = "Mcp-Protocol-Version"
)

// Keys in _meta, as gjson paths.
const (
	MetaPrefix       = `io\.modelcontextprotocol/`
	MetaVersion      = MetaPrefix + "protocolVersion"
	MetaSubscription = MetaPrefix + "subscriptionId"
)

// IsModern reports whether a request belongs to the era without a handshake.
func (m Message) IsModern() bool { return m.Params.Get("_meta." + MetaVersion).Exists() }

// ModernVersion is the protocol version that such a request carries.
func (m Message) ModernVersion() string { return m.Params.Get("_meta." + MetaVersion).Str }

// NoSuchMethod is the answer to a request that nobody here handles.
func NoSuchMethod(m Message) string {
	return ErrorResponse(m.ID.Raw, CodeNoSuchMethod, "Method not found")
}

// Failure answers a request with e. A tool call gets a result that is an error, so that the model reads it.
func Failure(m Message, e *toolerror.Error) string {
	if m.Method != MethodCall {
		return ErrorResponse(m.ID.Raw, CodeInternal, e.Message)
	}
	result := `{"content":[{"type":"text","text":` + Encode(e.Text(toolerror.NewOperationID())) + `}],"isError":true`
	if m.IsModern() {
		result += `,"resultType":"complete"`
	}
	return Response(m.ID.Raw, result+"}")
}
