package oauth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// A Challenge is what a server said as it turned a request away for want of a sign-in.
type Challenge struct {
	Metadata string   `json:"metadata,omitempty"` // the address of its resource metadata
	Scopes   []string `json:"scopes,omitempty"`
	Wider    bool     `json:"wider,omitempty"` // the token is good, and lacks those Scopes
}

// ChallengeIn reads a refusal's headers. Malformed ones say nothing.
func ChallengeIn(header http.Header) (c Challenge) {
	challenges, _ := oauthex.ParseWWWAuthenticate(header.Values("WWW-Authenticate"))
	for _, one := range challenges {
		c.Metadata = cmp.Or(c.Metadata, one.Params["resource_metadata"])
		if one.Scheme == "bearer" {
			c.Scopes = Union(c.Scopes, strings.Fields(one.Params["scope"]))
			c.Wider = c.Wider || one.Params["error"] == "insufficient_scope"
		}
	}
	return c
}

// Expired reports whether a reply turns a request away for its token, so that a new one may do.
func Expired(status int, header http.Header) bool {
	if status == http.StatusForbidden { // as some have it
		return strings.Contains(header.Get("WWW-Authenticate"), "invalid_token")
	}
	return status == http.StatusUnauthorized && !ChallengeIn(header).Wider
}

// With adds what an earlier challenge asked for.
func (c Challenge) With(earlier Challenge) Challenge {
	return Challenge{
		Metadata: cmp.Or(c.Metadata, earlier.Metadata),
		Scopes:   Union(c.Scopes, earlier.Scopes),
		Wider:    c.Wider || earlier.Wider,
	}
}

// Union is the scopes in any of some lists, sorted.
func Union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// Within reports whether each of some scopes is among all.
func Within(some, all []string) bool { return len(Union(some, all)) == len(Union(all)) }
