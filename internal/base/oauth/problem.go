package oauth

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
)

// maxDetails keeps a service's error page out of the window.
const maxDetails = 400

func signInProblem(code health.Code, message, next string) *health.Problem {
	return &health.Problem{Code: code, Fix: health.FixSignIn, Message: message, Next: next}
}

func needs(message string) *health.Problem {
	return signInProblem(health.SignInNeeded, message,
		text.T("Press Sign in on its page in MCP Tray, then approve in your browser."))
}

// Needed is the problem of a server that the user has not signed in to.
func Needed(title string) *health.Problem { return needs(text.T("%s needs you to sign in.", title)) }

// Ended is the problem of a sign-in that the service no longer takes.
func Ended(title string) *health.Problem {
	return needs(text.T("%s needs you to sign in again.", title))
}

// TooNarrow is the problem of a sign-in that lacks some scopes.
func TooNarrow(title string, scopes []string) *health.Problem {
	p := needs(text.T("%s needs you to sign in again, and allow more than before.", title))
	return p.WithDetails(details(strings.Join(scopes, " ")))
}

func (s Service) appNeeded() *health.Problem {
	return signInProblem(health.SignInAppNeeded,
		text.T("%s lets you sign in only through an app that you make there first.", s.Title),
		text.T("Make one in its developer settings, with the redirect address %s. Then give MCP Tray its client ID.",
			OwnAppRedirect))
}

func (s Service) notApproved(cause string) *health.Problem {
	return &health.Problem{
		Code: health.SignInRefused, Fix: health.FixToken, Details: details(cause),
		Message: text.T("%s lets only apps that it has approved sign in, and MCP Tray is not one.", s.Title),
		Next:    text.T("If it gives out tokens, add one. If not, add its address in your AI app's own settings."),
	}
}

func (s Service) notOffered() *health.Problem {
	return &health.Problem{
		Code: health.SignInFailed, Fix: health.FixToken,
		Message: text.T("%s does not offer a sign-in with the browser.", s.Title),
		Next:    text.T("If it needs a token, its instructions say where to get one."),
	}
}

// unsound is for metadata or an answer that breaks the rules which keep a sign-in safe.
func (s Service) unsound(cause string) *health.Problem {
	return &health.Problem{
		Code: health.SignInFailed, Fix: health.FixToken, Details: details(cause),
		Message: text.T("The sign-in that %s describes is not safe to follow, so MCP Tray stopped.", s.Title),
		Next:    text.T("Check its address against its instructions, or add a token if it gives them out."),
	}
}

func (s Service) failed(cause string) *health.Problem {
	p := signInProblem(health.SignInFailed, text.T("The sign-in to %s did not work.", s.Title),
		text.T("Try again. If it keeps happening, the details may help."))
	return p.WithDetails(details(cause))
}

// unanswered is the error of a request that got no usable reply.
func (s Service) unanswered(ctx context.Context, err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok { // its address may hold a secret
		err = request.Err
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errUnsafe):
		return s.unsound(err.Error())
	}
	return &health.Problem{
		Code: health.Offline, Details: details(err.Error()),
		Message: text.T("%s cannot be reached.", s.Title),
		Next:    text.T("Check the internet connection, then try again."),
	}
}

// details makes a stranger's words fit to show.
func details(cause string) string {
	cause = strings.Map(func(r rune) rune { return max(r, ' ') }, redact.MaskShapes(cause))
	return strings.ToValidUTF8(cause[:min(len(cause), maxDetails)], "")
}
