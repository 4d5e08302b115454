package trial

import (
	"cmp"
	"fmt"
	"time"

	"mcptray/clientconfig"
	"mcptray/internal/base/wire"
	"mcptray/internal/relay/launcher"
)

// discoverLimit is about how long an app waits for an answer to server/discover before it initializes.
const discoverLimit = 3 * time.Second

// initializeParams are those that an app sends, and our own where that is not known.
func initializeParams(as clientconfig.Handshake) string {
	return fmt.Sprintf(`{"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":%q,"version":"1.0.0"}}`,
		cmp.Or(as.Version, "2025-11-25"), cmp.Or(as.Capabilities, "{}"), cmp.Or(as.Name, "mcptray"))
}

// greet opens a session as an app does, and gives the server's answer. isModern says that the server goes on with no
// handshake. It reports false if the server ended while it owed an answer.
func greet(server *launcher.Child, as clientconfig.Handshake) (greeting wire.Message, isModern, answered bool) {
	if as.Discovers {
		if found, ok := discover(server); ok {
			return found, true, true
		}
	}
	greeting, answered = ask(server, "0", wire.MethodInitialize, initializeParams(as))
	return greeting, greeting.Failed() && !as.OnlyInitializes, answered
}

// discover reports false for a server that has only older versions, refuses the question, ignores it, or ends.
func discover(server *launcher.Child) (wire.Message, bool) {
	server.Send(wire.Request(`"discover"`, wire.MethodDiscover, modernParams))
	limit := time.After(discoverLimit)
	for {
		select {
		case <-limit:
			return wire.Message{}, false
		case f, open := <-server.Frames:
			if !open || f.Kind == wire.Whole && f.IsResponse() {
				return f.Message, f.Result.Get(`supportedVersions.#(=="2026-07-28")`).Exists()
			}
		}
	}
}
