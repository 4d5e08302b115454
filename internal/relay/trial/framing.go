package trial

import (
	"context"
	"fmt"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/wire"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/state/store"
)

// WantsHeaders reports whether a server answers a handshake that has its length in front, as an editor would send it to
// a language server. It waits until the context ends.
func WantsHeaders(ctx context.Context, c launcher.Command) bool {
	const header = "Content-Length: "
	waiting, answered := context.WithCancel(ctx)
	defer answered()
	server, err := launcher.Start(c, func(source store.Source, line string) {
		if source == store.Stdout && strings.HasPrefix(line, header) {
			answered()
		}
	})
	if err != nil {
		return false
	}
	request := wire.Request("0", wire.MethodInitialize, initializeParams(clientconfig.Handshake{}))
	server.Send(fmt.Sprintf("%s%d\r\n\r\n%s", header, len(request), request))
	defer context.AfterFunc(waiting, server.Stop)()
	for range server.Frames { // until it has ended
	}
	return waiting.Err() != nil && ctx.Err() == nil
}
