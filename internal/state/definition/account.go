package definition

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
)

// MaxTitle is the longest title, in characters. A model reads it with each tool.
const MaxTitle = 40

// CleanTitle returns what the user typed as a server's Title. An empty one is none.
func CleanTitle(typed string) (string, error) {
	title := text.OneLine(typed)
	switch {
	case redact.HoldsSecret(title):
		return "", health.Invalid(text.T("That title looks like a token."), text.T("Give a few words, such as Work Figma."))
	case utf8.RuneCountInString(title) > MaxTitle:
		return "", health.Invalid(text.T("A title has at most %d characters.", MaxTitle),
			text.T("Give a few words, such as Work Figma."))
	case !utf8.ValidString(title) || strings.ContainsFunc(title, unicode.IsControl):
		return "", health.Invalid(text.T("That title has characters that cannot be shown."),
			text.T("Give a few words, such as Work Figma."))
	}
	return title, nil
}

// Account is whose sign-in or token the server uses, if its service has said.
func (s Server) Account() string {
	if s.SignedIn() {
		return s.SignIn.Account
	}
	for variable, secret := range s.Secrets { // only a MainToken is checked, so at most one has an account
		if secret.Account != "" && s.HasToken(variable) {
			return secret.Account
		}
	}
	return ""
}
