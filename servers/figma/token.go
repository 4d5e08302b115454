package figma

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"mcptray/servers/kit"
)

const (
	contentScope  = "file_content:read"
	metadataScope = "file_metadata:read"
	commentsScope = "file_comments:read"
)

// readingScopes each allow reading designs. The last two are deprecated.
var readingScopes = []string{contentScope, "files:read", "file_read"}

// checkToken asks who the token's owner is, which is not a rationed read.
func checkToken(ctx context.Context, cfg kit.Config) (kit.Verdict, error) {
	reply, err := kit.Do(ctx, api{cfg}.request("/v1/me", nil))
	if err != nil {
		return kit.Verdict{}, nil //nolint:nilerr // Offline is no reason to refuse a token.
	}
	var me struct {
		Handle string `json:"handle"`
	}
	switch refusal := refusalOf(reply); {
	case reply.Status == http.StatusOK:
		accepted := json.Unmarshal(reply.Body, &me) == nil && me.Handle != ""
		return kit.Verdict{Accepted: accepted, Account: me.Handle}, nil
	case refusal.lacksScope(): // a valid token; the text lists the scopes that it does have
		held, _, _ := strings.Cut(refusal.text, "this endpoint")
		if slices.ContainsFunc(readingScopes, func(scope string) bool { return strings.Contains(held, scope) }) {
			return kit.Verdict{Accepted: true}, nil
		}
		return kit.Verdict{Accepted: true, Lacks: contentScope}, nil
	case refusal.rejectsToken():
		return kit.Verdict{}, kit.Rejected("Figma")
	}
	return kit.Verdict{}, nil
}
