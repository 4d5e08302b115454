package credential

import (
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// SignIn is what is known about a sign-in without opening the keychain.
type SignIn struct {
	State    SignInState `json:"state"`
	Account  string      `json:"account,omitempty"`
	Lacks    []string    `json:"lacks,omitempty"`    // the scopes that the service has asked for since
	ClientID string      `json:"clientId,omitempty"` // of the user's own app
	Redirect string      `json:"redirect,omitempty"` // and its address, if not the usual one
}

// SignInState is how a sign-in stands.
type SignInState string

// The states of a sign-in.
const (
	SignedOut SignInState = "signed-out"
	SignedIn  SignInState = "signed-in"
	Ended     SignInState = "ended" // the service no longer takes it
	TooNarrow SignInState = "too-narrow"
)

// SignInOf says how a server's sign-in stands, or gives nil if it has none. calls are its recent ones.
func SignInOf(server definition.Server, calls []store.Call) *SignIn {
	stored := server.SignIn
	if stored == nil {
		return nil
	}
	s := &SignIn{State: SignedIn, Account: stored.Account, ClientID: stored.ClientID, Redirect: stored.Redirect}
	workedSince := func(c store.Call) bool { return c.Outcome == store.Succeeded && c.Started.After(stored.Challenged) }
	switch {
	case !server.SignedIn():
		s.State, s.Account = SignedOut, ""
	case stored.Challenge == nil:
	case stored.Challenge.Wider:
		s.State, s.Lacks = TooNarrow, stored.Challenge.Scopes
	case !slices.ContainsFunc(calls, workedSince):
		s.State = Ended
	}
	return s
}

func (s SignIn) String() string {
	words := text.T("Signed in")
	switch s.State {
	case SignedOut:
		return text.T("Not signed in")
	case Ended:
		words = text.T("The sign-in has ended")
	case TooNarrow:
		words = text.T("Needs more permission")
	case SignedIn:
	}
	if s.Account != "" {
		return words + " · " + s.Account
	}
	return words
}

// Problem is nil if the user has nothing to do, or if s is nil.
func (s *SignIn) Problem(server definition.Described) *health.Problem {
	switch {
	case s == nil || s.State == SignedIn:
		return nil
	case s.State == Ended:
		return oauth.Ended(server.Title()).ForServer(server.Name)
	case s.State == TooNarrow:
		return oauth.TooNarrow(server.Title(), s.Lacks).ForServer(server.Name)
	}
	return oauth.Needed(server.Title()).ForServer(server.Name)
}

// signInNeeded is the problem of a server that there is no point in starting. One that has asked for a sign-in in
// the midst of its work may have tools that need none.
func signInNeeded(server definition.Described) *health.Problem {
	if server.SignIn == nil || server.SignedIn() || server.SignIn.Challenge != nil {
		return nil
	}
	return oauth.Needed(server.Title()).ForServer(server.Name)
}

// givesWay reports whether a server's sign-in takes the place of a token.
func givesWay(server definition.Described, variable string) bool {
	return server.SignIn != nil && server.IsBearer(variable)
}
