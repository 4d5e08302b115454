package definition

import (
	"strings"
	"time"

	"mcptray/internal/base/oauth"
)

// SignIn describes a remote server's sign-in with the browser, whose tokens are in the keychain. One that has not
// been Saved is still to come.
type SignIn struct {
	oauth.Options
	Saved   time.Time `json:"saved,omitzero"`
	For     string    `json:"for,omitempty"` // the server's Hosts at that time
	Account string    `json:"account,omitempty"`

	// Challenge is set if the server has since turned a request away, last at Challenged.
	Challenge  *oauth.Challenge `json:"challenge,omitempty"`
	Challenged time.Time        `json:"challenged,omitzero"`
}

// SignedIn reports whether the user has signed in, and for the hosts that the server has now.
func (s Server) SignedIn() bool {
	return s.SignIn != nil && !s.SignIn.Saved.IsZero() && s.SignIn.For == s.Hosts()
}

// SignOut leaves a server that signs in waiting for that.
func (s *Server) SignOut() {
	if s.SignIn != nil {
		s.SignIn = &SignIn{Options: s.SignIn.Options}
	}
}

// IsBearer reports whether a variable's token goes in the Authorization header, where a sign-in takes its place.
func (s Server) IsBearer(variable string) bool {
	for name, value := range s.Invocation().Headers {
		if strings.EqualFold(name, Authorization) && strings.Contains(value, Mark(variable)) {
			return true
		}
	}
	return false
}
