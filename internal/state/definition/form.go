package definition

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// A Form is a server's title, settings and tokens, as data. The window and the command line draw it, whatever
// the server's Source.
type Form struct {
	Kind    string // in the gallery, where it is the name on the command line and of the icon; or else empty
	Icon    string // the file of a picture, if it has one of its own
	Service string // for a pasted or imported server, the Kind in the gallery that serves the same service
	Title   text.Phrase
	Summary text.Phrase
	Notice  text.Phrase // what to know before spending any effort on it
	Try     text.Phrase // a first thing to ask

	Settings []Setting
	Tokens   []*Token
	// TakesAnyToken says that a token may be added under any variable, besides those of Tokens.
	TakesAnyToken bool
	// FirstToken, if set, is the variable for a token when the server has none and none is named.
	FirstToken string
	Meter      *Meter // nil if nothing is rationed
}

// TitleOf is a server's name as people know it: "Figma" for figma, and "Figma 2" for figma-2.
func (f Form) TitleOf(name string) string {
	if f.Service != "" {
		return f.serviceTitle(name)
	}
	rest, namedForKind := strings.CutPrefix(name+"-", f.Kind+"-")
	if f.Kind == "" || !namedForKind {
		return name
	}
	return strings.TrimSpace(f.Title.String() + " " + strings.TrimSuffix(rest, "-"))
}

// serviceTitle keeps the words of a name that tell it from another: "Linear work" for work-linear-mcp.
func (f Form) serviceTitle(name string) string {
	idle := []string{"", "mcp", "server", "api", "remote", "official"}
	idle = append(idle, strings.FieldsFunc(strings.ToLower(string(f.Title)), func(r rune) bool { return r == ' ' || r == '.' })...)
	words := []string{f.Title.String()}
	for word := range strings.SplitSeq(name, "-") {
		if !slices.Contains(idle, strings.TrimPrefix(word, f.Service)) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// Picture names its icon: a file's full path, or else a kind in the gallery.
func (f Form) Picture() string { return cmp.Or(f.Icon, f.Kind, f.Service) }

// Token returns the token that goes in a variable. Of one that the form lacks, only the variable is known.
func (f Form) Token(variable string) *Token {
	if i := slices.IndexFunc(f.Tokens, func(t *Token) bool { return t.Variable == variable }); i >= 0 {
		return f.Tokens[i]
	}
	return &Token{Variable: variable}
}

// MainToken returns the token that the gallery asks for, or nil.
func (f Form) MainToken() *Token {
	if len(f.Tokens) == 0 || !f.Tokens[0].Known() || f.Tokens[0].OfBundle {
		return nil
	}
	return f.Tokens[0]
}

// CanCheck reports whether there is a service to ask about a token.
func (f Form) CanCheck(t *Token, settings Settings) bool {
	return t != nil && t.Check != nil && f.Lacking(settings) == nil
}

// A Meter shows in the window how much of a service's monthly allowance a server has used.
type Meter struct{ Label, Help text.Phrase }

// Token describes a secret that a server needs, and how a person gets one.
type Token struct {
	Variable string      // the environment variable that carries it
	Name     text.Phrase // the service's own word for it
	Page     string      // where to get one, if that is known
	Open     text.Phrase // the button that opens it
	Steps    text.Phrase // what to do on that page
	Boxes    []Box
	Optional bool
	OfBundle bool          // it is one of any number, and may be any text, such as a password
	Lifetime time.Duration // if set, the longest that one lasts; the user is asked when theirs expires

	// Unless, if set, says when the server can do without a token that is not Optional.
	Unless func(Settings) bool

	// Addressed is set if the service has no address of its own, and says whether the settings give one.
	Addressed func(Settings) bool

	// Extract, if set, finds the token in what was pasted. Without it, a Known token is one word.
	Extract func(pasted string) (string, error)

	// Check, if set, asks the service about a token, without spending any of the user's allowance.
	// It fails only if the service rejects the token.
	Check func(ctx context.Context, settings Settings, token string) (Verdict, error)
}

// Known reports whether more is known of the token than its variable.
func (t *Token) Known() bool { return t.Name != "" }

// Required reports whether the server cannot work without the token.
func (t *Token) Required(settings Settings) bool {
	return !t.Optional && (t.Unless == nil || !t.Unless(settings))
}

// LacksAddress reports whether the token has nowhere to be sent yet.
func (t *Token) LacksAddress(settings Settings) bool {
	return t.Addressed != nil && !t.Addressed(settings)
}

// Wanted reports whether to ask the user for the token.
func (t *Token) Wanted(settings Settings) bool { return !t.Optional || !t.LacksAddress(settings) }

// Rejected is the error with which a Check fails.
func Rejected(service string) error {
	return &health.Problem{
		Code:    health.TokenRejected,
		Message: text.T("%s does not accept this token.", service),
		Next:    text.T("It may have expired, or part of it is missing. Copy it again, or make a new one."),
	}
}

// A Box is a permission to tick while making a token.
type Box struct {
	Label string // as the service spells it
	Why   text.Phrase
}

// A Verdict is what the service said about a token that it did not reject.
type Verdict struct {
	Accepted bool   // false if the service could not be asked
	Account  string // whose it is, if the token may ask that
	Lacks    string // the label of a Box that the server cannot work without
}
