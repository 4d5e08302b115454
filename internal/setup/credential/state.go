package credential

import (
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/toolerror"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// Token is what is known about a token without opening the keychain.
type Token struct {
	Variable string    `json:"variable"`
	State    State     `json:"state"`
	Account  string    `json:"account,omitempty"`
	Expires  time.Time `json:"expires,omitzero"`
	Lacks    string    `json:"lacks,omitempty"`    // a permission that the server needs
	Presumed bool      `json:"presumed,omitempty"` // it may be no secret; see Reveal
}

// State is how a token stands.
type State string

// The states of a token.
const (
	Missing   State = "missing"
	Saved     State = "saved" // there is no way to check it
	Unchecked State = "unchecked"
	Accepted  State = "accepted"
	Rejected  State = "rejected"
)

func (t Token) String() string {
	switch {
	case t.State == Missing:
		return text.T("No token yet")
	case t.State == Rejected && t.Account != "":
		return text.T("No longer accepted · %s", t.Account)
	case t.State == Rejected:
		return text.T("No longer accepted")
	case t.State == Unchecked:
		return text.T("In your keychain · unchecked")
	case t.Account != "":
		return text.T("In your keychain · %s", t.Account)
	}
	return text.T("In your keychain")
}

// TokensOf says how the tokens stand that a server has or wants. calls are its recent ones.
func TokensOf(server definition.Described, calls []store.Call) (tokens []Token) {
	for _, t := range server.Form.Tokens {
		_, has := server.Secrets[t.Variable]
		if (has || t.Wanted(server.Settings)) && !givesWay(server, t.Variable) {
			tokens = append(tokens, TokenOf(server, t.Variable, calls))
		}
	}
	return tokens
}

// TokenOf is TokensOf for one variable.
func TokenOf(server definition.Described, variable string, calls []store.Call) Token {
	if !server.HasToken(variable) {
		return Token{Variable: variable, State: Missing}
	}
	described, secret := server.Form.Token(variable), afterCalls(server.Secrets[variable], calls)
	t := Token{
		Variable: variable, State: Accepted, Account: secret.Account, Lacks: secret.Lacks,
		Presumed: secret.Presumed, Expires: expiryOf(described, secret),
	}
	switch {
	case secret.Rejected:
		t.State = Rejected
	case !server.Form.CanCheck(described, server.Settings):
		t.State = Saved
	case secret.Checked.IsZero():
		t.State = Unchecked
	}
	return t
}

// afterCalls returns what is known about a token, given the calls made with it since its last check.
func afterCalls(secret definition.Secret, calls []store.Call) definition.Secret {
	for _, call := range calls {
		switch {
		case call.Started.Before(secret.Saved) || call.Started.Before(secret.Checked):
		case call.Outcome == store.Succeeded:
			secret.Checked, secret.Rejected, secret.Lacks = call.Started, false, ""
		case call.Code == toolerror.AuthExpired:
			secret.Rejected = true
		}
	}
	return secret
}

// lacking lists the variables whose tokens a server needs and does not have.
func lacking(server definition.Described) (variables []string) {
	for _, t := range server.Form.Tokens {
		if t.Required(server.Settings) && !server.HasToken(t.Variable) && !givesWay(server, t.Variable) {
			variables = append(variables, t.Variable)
		}
	}
	return variables
}

// Needed returns the problem of a server that cannot start for want of a token or a sign-in, or nil.
func Needed(server definition.Described) *health.Problem {
	variables := lacking(server)
	if len(variables) == 0 {
		return signInNeeded(server)
	}
	if server.HasMoved(variables[0]) {
		return addressChanged(server)
	}
	p := tokenProblem(server, health.TokenMissing, text.T("%s needs a token.", server.Title()),
		text.T("Its instructions say where to get %s. Add it in MCP Tray.", variables[0]))
	if main := server.Form.MainToken(); main != nil {
		p.Next, p.Link = text.T("Get one at %s, and add it in MCP Tray.", main.Page), main.Page
	}
	return p
}

// Refused returns the problem of a token that its service does not take as it is, or nil.
func (t Token) Refused(server definition.Described) *health.Problem {
	switch {
	case t.State == Rejected:
		return noLongerAccepted(server)
	case t.Lacks != "":
		return tokenProblem(server, health.TokenScope,
			text.T("Your token lacks the permission %s, which %s needs.", t.Lacks, server.Title()),
			text.T("Make a new one with that box ticked."))
	}
	return nil
}

func tokenProblem(server definition.Described, code health.Code, message, next string) *health.Problem {
	return &health.Problem{Code: code, Fix: health.FixToken, Server: server.Name, Message: message, Next: next}
}

func addressChanged(server definition.Described) *health.Problem {
	return tokenProblem(server, health.TokenMissing,
		text.T("The address of %s has changed since its token was saved.", server.Title()),
		text.T("Add the token for the new address, or change the address back."))
}

func noLongerAccepted(server definition.Described) *health.Problem {
	next := text.T("It may have expired. Get a new one.")
	if account := server.Account(); account != "" {
		next = text.T("It may have expired. Get a new one, as %s.", account)
	}
	return tokenProblem(server, health.TokenRejected, text.T("%s no longer accepts your token.", server.Title()), next)
}
