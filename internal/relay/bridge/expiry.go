package bridge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
)

// errSessionOver is the error of a request that was turned away unread.
var errSessionOver = errors.New("the session has ended")

// pingID is the id of the bridge's own ping, whose answer reaches nobody else.
const pingID = `"mcptray-session-check"`

// turnedAway reports whether a reply shows that the server never read a request, because its
// session was over. The launcher then sends the request again, so a doubt must give false.
func (b *bridge) turnedAway(ctx context.Context, m wire.Message, reply webclient.Reply) bool {
	if !b.inSession() {
		return false
	}
	switch reply.Status {
	case http.StatusNotFound: // the protocol's sign, unless it comes with an answer to this very request
		isAnswer := wire.KeyOf(gjson.GetBytes(reply.Body, "id")) == wire.KeyOf(m.ID)
		return !isAnswer || b.refusesPingAlike(ctx, reply)
	case http.StatusBadRequest: // many servers' sign, but also how some report a tool's failure
		reason := strings.ToLower(reasonIn(reply))
		blamesSession := strings.Contains(reason, "session") || strings.Contains(reason, "not initialized")
		return blamesSession && b.refusesPingAlike(ctx, reply)
	}
	return false
}

// refusesPingAlike reports whether a ping gets the same refusal, which then has nothing to do with
// what was asked.
func (b *bridge) refusesPingAlike(ctx context.Context, refusal webclient.Reply) bool {
	ctx, cancel := context.WithTimeout(ctx, briefly)
	defer cancel()
	ping, _ := wire.Envelope(wire.Request(pingID, wire.MethodPing, "{}"))
	reply, err := b.send(ctx, b.request(http.MethodPost, b.postAddress(), ping), ignore)
	return err == nil && reply.Status == refusal.Status && reasonIn(reply) == reasonIn(refusal)
}

// reasonIn returns a refusal's words, without the id or the time that JSON may have beside them.
func reasonIn(reply webclient.Reply) string {
	body := gjson.ParseBytes(reply.Body)
	return cmp.Or(body.Get("error.message").Str, body.Get("message").Str, body.Get("error").Str, string(reply.Body))
}
