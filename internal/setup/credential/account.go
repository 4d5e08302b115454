package credential

import (
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
)

// OtherAccountError stops a token that would replace someone else's, until the user has agreed.
type OtherAccountError struct{ Was, Now string }

func (e *OtherAccountError) Error() string { return e.Unwrap().Error() }

func (e *OtherAccountError) Unwrap() error {
	return health.Invalid(e.Cause(), text.T("Nothing was changed. To replace it, add --yes. To use both, add a second server."))
}

// Cause names the two accounts.
func (e *OtherAccountError) Cause() string {
	return text.T("This token belongs to %s, and the one that it would replace belongs to %s.", e.Now, e.Was)
}

// KeepsAccount fails if a new token is known to be another account's than the one that a server has used so far.
func KeepsAccount(before definition.Server, token definition.Secret) error {
	was := before.Account()
	if was == "" || token.Account == "" || before.SignedIn() || strings.EqualFold(was, token.Account) {
		return nil // a sign-in names its account in another way
	}
	return &OtherAccountError{Was: was, Now: token.Account}
}
