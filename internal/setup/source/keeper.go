package source

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
	"mcptray/internal/base/procgroup"
	"mcptray/internal/relay/bridge"
	"mcptray/internal/setup/credential"
	"mcptray/internal/state/definition"
)

// A keeper is a bridge's way to one of the user's servers.
type keeper struct {
	*credential.TokenSource
	host    Host
	server  definition.Server
	reached sync.Once
}

// Keeper returns what a bridge needs for a target.
func (h Host) Keeper(target bridge.Target) bridge.Keeper {
	name := target.Server
	if name == "" {
		name = h.nameByFolder(target.URL)
	}
	server, err := h.Server(name)
	if err != nil || FactsOf(server.Server).URL == "" {
		return bridge.NoKeeper(target.Title)
	}
	return &keeper{TokenSource: h.Tokens.TokenSource(server, target.URL, h.renewApart), host: h, server: server.Server}
}

// nameByFolder is for a launcher of the first release, which may run for days after an upgrade. It names no server,
// but starts the bridge in the server's data folder.
func (h Host) nameByFolder(address string) string {
	dir, _ := os.Getwd()
	server, err := h.Store.Server(filepath.Base(dir))
	if err != nil || oauth.Origin(FactsOf(server).URL) != oauth.Origin(address) {
		return ""
	}
	return server.Name
}

// Reached ends any doubt about the address.
func (k *keeper) Reached(ctx context.Context) {
	if k.server.Unusable == "" {
		return
	}
	k.reached.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_, _ = k.host.Store.Update(ctx, k.server.Name, func(server *definition.Server) error { // or else the next copy does
			if server.StartsLike(k.server) {
				server.Unusable = ""
			}
			return nil
		})
	})
}

// RenewCommand is the hidden command that reads a credential.Renewal, and writes a credential.Renewed.
const RenewCommand = "renew"

// renewApart renews a token in a process of its own. AI apps kill servers at any moment, often a second after
// starting them, and a refresh token that has been spent is lost unless its successor gets saved.
func (h Host) renewApart(ctx context.Context, renewal credential.Renewal) credential.Renewed {
	done := make(chan credential.Renewed, 1)
	go func() {
		var renewed credential.Renewed
		var out bytes.Buffer
		in, _ := json.Marshal(renewal) // it has only strings
		err := procgroup.RunApart(h.Self, []string{RenewCommand}, filepath.Dir(h.Store.Dir), bytes.NewReader(in), &out)
		if err != nil || json.Unmarshal(out.Bytes(), &renewed) != nil {
			renewed = h.Tokens.Renew(ctx, renewal)
		}
		done <- renewed
	}()
	select {
	case renewed := <-done:
		return renewed
	case <-ctx.Done():
		return credential.Renewed{Problem: bridge.Explain(health.Offline, renewal.Title)}
	}
}
