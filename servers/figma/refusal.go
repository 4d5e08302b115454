package figma

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"mcptray/internal/base/toolerror"
	"mcptray/internal/base/webclient"
	"mcptray/servers/kit"
)

// A refusal is a reply that is not a success. Figma's statuses are ambiguous (403 has four
// meanings), so its text counts first.
type refusal struct {
	kit.Reply
	text string // in lower case; empty if the reply is not in one of Figma's two envelopes
}

func refusalOf(reply kit.Reply) refusal {
	var envelope struct {
		Err     string `json:"err"`
		Message string `json:"message"`
	}
	_ = json.Unmarshal(reply.Body, &envelope) // a proxy's page leaves both empty
	return refusal{reply, strings.ToLower(cmp.Or(envelope.Err, envelope.Message))}
}

func (r refusal) says(words string) bool { return strings.Contains(r.text, words) }

func (r refusal) lacksScope() bool { return strings.HasPrefix(r.text, "invalid scope") }

func (r refusal) rejectsToken() bool {
	return !r.lacksScope() && (r.says("token") && (r.says("invalid") || r.says("expired")) ||
		r.Status == http.StatusUnauthorized && r.text != "")
}

func (r refusal) Error() string { return r.Unwrap().Error() }

// Unwrap gives the refusal's meaning and remedy.
func (r refusal) Unwrap() error {
	switch {
	case r.lacksScope():
		scope := contentScope
		if _, needs, _ := strings.Cut(r.text, "requires"); strings.Contains(needs, "comments") {
			scope = commentsScope
		}
		return kit.Fail(toolerror.PermissionDenied,
			"The Figma token lacks a permission. "+
				"Ask the user to make a new one with %s ticked, and to replace it in MCP Tray.", scope)
	case r.rejectsToken():
		return kit.Fail(toolerror.AuthExpired,
			"Figma no longer accepts the token. It may have expired: tokens last 90 days at most. "+
				"Ask the user to replace it in MCP Tray.")
	case r.Status == http.StatusTooManyRequests:
		return r.rateLimited()
	case r.says("render timeout"):
		return kit.Fail(toolerror.TooLarge,
			"That is too much for Figma to draw at once. Ask for fewer or smaller layers, or a lower scale.")
	case r.Status == http.StatusRequestEntityTooLarge || r.Status == http.StatusRequestURITooLong:
		return kit.Fail(toolerror.InvalidArgument, "That is too many ids for one request. Ask for fewer layers at once.")
	case r.Status >= http.StatusInternalServerError:
		return kit.Fail(toolerror.UpstreamDown, "Figma is having trouble. Try again in a few minutes.")
	case r.Status == http.StatusUnauthorized: // with words that are not Figma's
		return r.Err()
	case r.text == "":
		return notFromFigma()
	case r.says("not exportable"):
		return kit.Fail(toolerror.PermissionDenied,
			"The file's owner does not let viewers copy or export it. Ask the owner to allow that, or to give edit access.")
	case r.says("too large"):
		return kit.Fail(toolerror.TooLarge,
			"That is too much for Figma to send at once. Ask the user for a link to one frame.")
	case r.says("file type not supported"):
		return unsupportedFile()
	case r.Status == http.StatusForbidden || r.Status == http.StatusNotFound:
		return kit.Fail(toolerror.NotFound,
			"The file does not exist, or the token's account cannot open it. "+
				"Ask the user to check the link, and that the file is shared with that account.")
	}
	return kit.Fail(toolerror.InvalidArgument,
		"Figma refused the request: %.200q. Ask the user to copy the link again.", r.text)
}

func (r refusal) rateLimited() error {
	const orSave = "A saved copy has no limit: " + howToSave
	when := webclient.When(r.RetryAfter())
	switch {
	case r.Header.Get("X-Figma-Plan-Tier") == "starter" && r.RetryAfter() > time.Minute:
		return kit.Fail(toolerror.RateLimited,
			"This file is in a free Figma team, which allows about 6 reads a month. "+
				"Try again %s, or ask the user to copy it to a paid team. %s", when, orSave)
	case r.Header.Get("X-Figma-Rate-Limit-Type") == "low" && r.RetryAfter() > time.Minute:
		return kit.Fail(toolerror.RateLimited,
			"A View or Collab seat in Figma allows about 6 reads a month. Try again %s, or use a Dev or Full seat. %s", when, orSave)
	}
	return kit.Fail(toolerror.RateLimited, "Figma is limiting how often it is asked. Try again %s.", when)
}

func notFromFigma() error {
	return kit.Fail(toolerror.UpstreamDown,
		"The answer was not one that Figma gives. A company proxy or a Wi-Fi sign-in page may be in the way. "+
			"Ask the user to check their network.")
}
