package launcher

import (
	"encoding/json"

	"github.com/tidwall/sjson"

	"mcptray/internal/wire"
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

// Keys in _meta, as gjson paths.
const (
	metaPrefix       = `io\.modelcontextprotocol/`
	metaVersion      = metaPrefix + "protocolVersion"
	metaSubscription = metaPrefix + "subscriptionId"
)

// isModern reports whether a request belongs to the era without a handshake.
func isModern(m wire.Message) bool { return m.Params.Get("_meta." + metaVersion).Exists() }

// opens reports whether a request starts the legacy era. A modern initialize is the server's to refuse.
func opens(m wire.Message) bool { return m.Method == methodInitialize && !isModern(m) }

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
